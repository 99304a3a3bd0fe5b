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

/// Four shared slots, side by side.
struct Block {
    struct Share {
        /// What it adds to leave the pulse out, and to put it in.
        Quad without{};
        Quad with = Quad{} + barred;
        Phasors match{};
        /// What the other reply's match loses, times this one's phasor.
        Phasors overlap{};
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
};

std::vector<Block> blocksOf(std::span<const SharedSlot> slots) {
    std::vector<Block> blocks(divideUp<std::size_t>(slots.size(), 4));
    for (std::size_t k = 0; k < slots.size(); ++k) {
        const std::size_t lane = k % 4;
        blocks[k / 4].unexplained[lane] = slots[k].unexplained;
        for (const int reply : {0, 1}) {
            const SlotShare& from = slots[k].shares[reply];
            Block::Share& to = blocks[k / 4].shares[reply];
            to.without[lane] = from.presence == Presence::always ? barred : 0;
            to.with[lane] = from.presence == Presence::never ? barred : from.energy;
            to.match.re[lane] = from.match.real();
            to.match.im[lane] = from.match.imag();
            to.overlap.re[lane] = slots[k].overlap.real();
            to.overlap.im[lane] = reply == 0 ? -slots[k].overlap.imag() : slots[k].overlap.imag();
            to.distances[lane] = from.distance;
        }
    }
    return blocks;
}

/// No step of the other reply can fit better, since this lets each of its pulses take any phase.
/// It stops once it is past the limit.
float boundOf(std::span<const Block> blocks, int reply, int step, float limit) {
    float misfit = 0;
    for (std::size_t i = 0; i < blocks.size() && misfit < limit; ++i) {
        const Block::Share& own = blocks[i].shares[reply];
        const Block::Share& other = blocks[i].shares[1 - reply];
        const auto withOther = [&](Phasors match) {
            return least(other.without, other.with - rootsOf(dot(match, match)));
        };
        const Phasors p = own.phasors(step);
        const Phasors lost = times(own.overlap, p);
        misfit += sumOf(blocks[i].unexplained +
                        least(own.without + withOther(other.match),
                              own.with - dot(p, own.match) +
                                  withOther({other.match.re - lost.re, other.match.im - lost.im})));
    }
    return misfit;
}

struct Guess {
    float bound;
    int step;
};

/// One reply's steps at which the bound has a minimum below the limit, the best first.
std::vector<Guess> guessSteps(std::span<const Block> blocks, int reply, float limit) {
    constexpr int count = partsOfTurn / stride;
    std::array<float, count> bounds{};
    for (int i = 0; i < count; ++i) {
        bounds[i] = boundOf(blocks, reply, i * stride, limit);
    }
    std::vector<Guess> guesses;
    for (int i = 0; i < count; ++i) {
        if (bounds[i] < limit && bounds[i] < bounds[(i + 1) % count] &&
            bounds[i] <= bounds[(i + count - 1) % count]) {
            guesses.push_back({bounds[i], i * stride});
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
                least(other.without, alone + dot(p, times(other.overlap, q)))};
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
    const std::vector<Block> blocks = blocksOf(slots);
    const std::vector<Guess> owns = guessSteps(blocks, 0, worthwhile);
    if (owns.empty()) {
        return std::nullopt;
    }
    std::vector<Fit> fits;
    int tries = 0;
    for (const Guess& other : guessSteps(blocks, 1, worthwhile)) {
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
