#include "core/transponder/secondary/carriers.hpp"

#include "core/base/portable.hpp"
#include "core/transponder/secondary/quad.hpp"

#include <algorithm>
#include <vector>

namespace cw::transponder {
namespace {

/// A carrier's step from slot to slot is a whole number of parts. The first search tries every so
/// many.
constexpr int stride = 4;
/// The logarithm of the odds by which an answer must beat every other.
constexpr float margin = 6;
/// Where more pairs of steps than this may fit, the phases say too little.
constexpr int mostTries = 40;

/// The misfit of what a slot does not allow.
constexpr float barred = 1e9F;

using Steps = std::array<int, 2>;

struct Phasors {
    Quad re;
    Quad im;
};

Quad dot(Phasors a, Phasors b) {
    return a.re * b.re + a.im * b.im;
}

Phasors times(Phasors a, Phasors b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

Quad least(Quad a, Quad b) {
    return a < b ? a : b;
}

/// What it adds to leave a pulse out, and to put it in.
float misfitWithout(const SlotShare& share) {
    return share.presence == Presence::always ? barred : 0;
}

float misfitWith(const SlotShare& share) {
    return share.presence == Presence::never ? barred : share.energy;
}

/// Four shared slots, side by side.
struct Block {
    struct Share {
        Quad without{};
        Quad with = Quad{} + barred;
        Phasors match{};
        std::array<int, 4> distances{};

        [[nodiscard]] CW_INLINE Phasors phasors(int step) const {
            const std::array p{phasorAt(step * distances[0]), phasorAt(step * distances[1]),
                               phasorAt(step * distances[2]), phasorAt(step * distances[3])};
            return {Quad{p[0].real(), p[1].real(), p[2].real(), p[3].real()},
                    Quad{p[0].imag(), p[1].imag(), p[2].imag(), p[3].imag()}};
        }
    };

    Quad unexplained{};
    std::array<Share, 2> shares{};
    Phasors overlap{};
};

std::vector<Block> blocksOf(std::span<const SharedSlot> slots) {
    std::vector<Block> blocks(divideUp<std::size_t>(slots.size(), 4));
    for (std::size_t k = 0; k < slots.size(); ++k) {
        const std::size_t lane = k % 4;
        blocks[k / 4].unexplained[lane] = slots[k].unexplained;
        blocks[k / 4].overlap.re[lane] = slots[k].overlap.real();
        blocks[k / 4].overlap.im[lane] = slots[k].overlap.imag();
        for (const int reply : {0, 1}) {
            const SlotShare& from = slots[k].shares[reply];
            Block::Share& to = blocks[k / 4].shares[reply];
            to.without[lane] = misfitWithout(from);
            to.with[lane] = misfitWith(from);
            to.match.re[lane] = from.match.real();
            to.match.im[lane] = from.match.imag();
            to.distances[lane] = from.distance;
        }
    }
    return blocks;
}

constexpr int coarseSteps = partsOfTurn / stride;
using Bounds = std::array<Quad, coarseSteps / 4>;
using Turns = std::array<Phasors, coarseSteps / 4>;

/// The phasors that each step of the first search gives so many slots from the framing pulse.
const Turns& turnsAt(int distance) {
    static const std::vector<Turns> all = [] {
        std::vector<Turns> made(coarseSteps);
        for (int slots = 0; slots < coarseSteps; ++slots) {
            for (int i = 0; i < coarseSteps; ++i) {
                const Complex phasor = phasorAt(i * stride * slots);
                made[slots][i / 4].re[i % 4] = phasor.real();
                made[slots][i / 4].im[i % 4] = phasor.imag();
            }
        }
        return made;
    }();
    return all[static_cast<unsigned>(distance) % coarseSteps];
}

Phasors everywhere(Complex value) {
    return {Quad{} + value.real(), Quad{} + value.imag()};
}

/// Adds a slot's least misfit at each of one reply's steps. No step of the other reply can fit
/// better, since this lets its pulse take any phase.
void addBound(const SharedSlot& slot, int reply, Bounds& bounds) {
    const SlotShare& own = slot.shares[reply];
    const SlotShare& other = slot.shares[1 - reply];
    const Quad otherWithout = Quad{} + misfitWithout(other);
    const Quad otherWith = Quad{} + misfitWith(other);
    const auto withOther = [&](Phasors match) {
        return least(otherWithout, otherWith - rootsOf(dot(match, match)));
    };
    const Phasors match = everywhere(own.match);
    const Phasors otherMatch = everywhere(other.match);
    const Phasors overlap = everywhere(reply == 0 ? std::conj(slot.overlap) : slot.overlap);
    const Quad apart = withOther(otherMatch);
    const Quad without = slot.unexplained + misfitWithout(own) + apart;
    const Quad with = Quad{} + (slot.unexplained + misfitWith(own));
    const Turns& turns = turnsAt(own.distance);
    const auto add = [&](const auto& beside) {
        for (std::size_t i = 0; i < bounds.size(); ++i) {
            bounds[i] += least(without, with - dot(turns[i], match) + beside(turns[i]));
        }
    };
    if (own.presence == Presence::never || other.presence == Presence::never) {
        add([&](Phasors /*p*/) { return apart; });
        return;
    }
    add([&](Phasors p) {
        const Phasors lost = times(overlap, p);
        return withOther({otherMatch.re - lost.re, otherMatch.im - lost.im});
    });
}

struct Guess {
    float bound;
    int step;
};

/// One reply's steps at which the bound has a minimum below the limit, the best first.
std::vector<Guess> guessSteps(std::span<const SharedSlot> slots, int reply, float limit) {
    Bounds bounds{};
    for (const SharedSlot& slot : slots) {
        addBound(slot, reply, bounds);
    }
    const auto at = [&](int i) -> float { return bounds[i % coarseSteps / 4][i % 4]; };
    std::vector<Guess> guesses;
    for (int i = 0; i < coarseSteps; ++i) {
        if (at(i) < limit && at(i) < at(i + 1) && at(i) <= at(i + coarseSteps - 1)) {
            guesses.push_back({at(i), i * stride});
        }
    }
    std::ranges::sort(guesses, {}, &Guess::bound);
    return guesses;
}

/// A block's misfits without the first reply's pulses, and with them.
CW_INLINE std::array<Quad, 2> misfitsOf(const Block& block, Steps steps) {
    const auto& [own, other] = block.shares;
    const Phasors p = own.phasors(steps[0]);
    const Phasors q = other.phasors(steps[1]);
    const Quad alone = other.with - dot(q, other.match);
    return {block.unexplained + own.without + least(other.without, alone),
            block.unexplained + own.with - dot(p, own.match) +
                least(other.without, alone + dot(p, times(block.overlap, q)))};
}

float misfitOf(std::span<const Block> blocks, Steps steps) {
    Quad sums{};
    for (const Block& block : blocks) {
        const auto [without, with] = misfitsOf(block, steps);
        sums += least(without, with);
    }
    return sumOf(sums);
}

struct Fit {
    float misfit = 0;
    unsigned pulses = 0;
    /// What it would cost to change the first reply's least certain slot.
    float lead = INFINITY;
};

Fit bestFitNear(std::span<const Block> blocks, Steps steps, float misfit) {
    for (const int size : {stride, stride / 2, 1}) {
        for (const int reply : {0, 1}) {
            for (const int move : {size, -size}) {
                Steps next = steps;
                next[reply] += move;
                if (const float better = misfitOf(blocks, next); better < misfit) {
                    misfit = better;
                    steps = next;
                    break;
                }
            }
        }
    }
    Fit fit{misfit};
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const auto [without, with] = misfitsOf(blocks[i], steps);
        for (std::size_t lane = 0; lane < 4; ++lane) {
            fit.pulses |= static_cast<unsigned>(with[lane] < without[lane]) << (4 * i + lane);
            fit.lead = std::min(fit.lead, std::abs(with[lane] - without[lane]));
        }
    }
    return fit;
}

} // namespace

const std::array<Complex, partsOfTurn> phasorsOfParts = [] {
    std::array<Complex, partsOfTurn> phasors;
    for (int part = 0; part < partsOfTurn; ++part) {
        phasors[part] = Complex(std::polar(1.0, twoPi * part / partsOfTurn));
    }
    return phasors;
}();

std::optional<unsigned> separateCarriers(std::span<const SharedSlot> slots) {
    // Noise adds up to two variances to a slot.
    const float limit = 1.5F * static_cast<float>(slots.size()) + 8;
    // What the stride may add to a misfit.
    constexpr float coarse = 8;
    float worthwhile = limit + margin + coarse;
    const std::vector<Guess> owns = guessSteps(slots, 0, worthwhile);
    if (owns.empty()) {
        return std::nullopt;
    }
    const std::vector<Block> blocks = blocksOf(slots);
    std::vector<Fit> fits;
    int tries = 0;
    for (const Guess& other : guessSteps(slots, 1, worthwhile)) {
        for (const Guess& own : owns) {
            if (std::max(own.bound, other.bound) > worthwhile) {
                break;
            }
            if (++tries > mostTries) {
                return std::nullopt;
            }
            const Steps steps{own.step, other.step};
            if (const float misfit = misfitOf(blocks, steps); misfit < worthwhile + coarse) {
                fits.push_back(bestFitNear(blocks, steps, misfit));
                worthwhile = std::min(worthwhile, fits.back().misfit + margin + coarse);
            }
        }
    }
    const auto best = std::ranges::min_element(fits, {}, &Fit::misfit);
    if (best == fits.end() || best->misfit > limit) {
        return std::nullopt;
    }
    const bool isInDoubt = std::ranges::any_of(fits, [&](const Fit& fit) {
        return fit.misfit + (fit.pulses == best->pulses ? fit.lead : 0) < best->misfit + margin;
    });
    return isInDoubt ? std::nullopt : std::optional(best->pulses);
}

} // namespace cw::transponder
