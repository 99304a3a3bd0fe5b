#include "core/transponder/secondary/carriers.hpp"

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
constexpr int mostTries = 64;

using Steps = std::array<int, 2>;

Complex phasorOf(const SlotShare& share, int step) {
    return phasorAt(step * share.distance);
}

float dot(Complex a, Complex b) {
    return a.real() * b.real() + a.imag() * b.imag();
}

/// The least misfit that the share allows.
template <class Misfit>
Misfit either(const SlotShare& share, Misfit without, Misfit with) {
    if (share.presence == Presence::unknown) {
        return with < without ? with : without;
    }
    return share.presence == Presence::always ? with : without;
}

struct Guess {
    /// No step of the other reply can fit better, since this lets each of its pulses take any
    /// phase.
    float bound;
    int step;
};

/// One reply's steps at which the bound has a minimum below the limit, the best first.
std::vector<Guess> guessSteps(std::span<const SharedSlot> slots, int reply, float limit) {
    constexpr int count = partsOfTurn / stride;
    std::array<float, count> bounds{};
    for (int i = 0; i < count; i += 4) {
        Quad misfit{};
        for (const SharedSlot& slot : slots) {
            const SlotShare& own = slot.shares[reply];
            const SlotShare& other = slot.shares[1 - reply];
            const auto part = [&](int lane) { return phasorOf(own, (i + lane) * stride); };
            const Quad re{part(0).real(), part(1).real(), part(2).real(), part(3).real()};
            const Quad im{part(0).imag(), part(1).imag(), part(2).imag(), part(3).imag()};
            const Complex overlap = reply == 0 ? std::conj(slot.overlap) : slot.overlap;
            const Quad leftRe = other.match.real() - overlap.real() * re + overlap.imag() * im;
            const Quad leftIm = other.match.imag() - overlap.real() * im - overlap.imag() * re;
            const float without =
                either(other, 0.0F, other.energy - std::sqrt(std::norm(other.match)));
            const Quad with =
                own.energy - own.match.real() * re - own.match.imag() * im +
                either(other, Quad{}, other.energy - rootsOf(leftRe * leftRe + leftIm * leftIm));
            misfit += slot.unexplained + either(own, Quad{} + without, with);
            if (std::min({misfit[0], misfit[1], misfit[2], misfit[3]}) > limit) {
                break;
            }
        }
        std::memcpy(&bounds[i], &misfit, sizeof misfit);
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

struct Fit {
    float misfit = 0;
    unsigned pulses = 0;
    /// What it would cost to change the first reply's least certain slot.
    float lead = INFINITY;
};

Fit fitOf(std::span<const SharedSlot> slots, Steps steps) {
    Fit fit;
    for (std::size_t k = 0; k < slots.size(); ++k) {
        const auto& [own, other] = slots[k].shares;
        const Complex p = phasorOf(own, steps[0]);
        const Complex q = phasorOf(other, steps[1]);
        const float alone = other.energy - dot(q, other.match);
        const float without = either(other, 0.0F, alone);
        const Complex overlap = slots[k].overlap;
        const float shared = dot(p, q) * overlap.real() +
                             (p.imag() * q.real() - p.real() * q.imag()) * overlap.imag();
        const float with = own.energy - dot(p, own.match) + either(other, 0.0F, alone + shared);
        const float least = either(own, without, with);
        fit.misfit += slots[k].unexplained + least;
        if (own.presence == Presence::unknown) {
            fit.lead = std::min(fit.lead, std::abs(with - without));
        }
        if (own.presence != Presence::never && least == with) {
            fit.pulses |= 1U << k;
        }
    }
    return fit;
}

Fit bestFitNear(std::span<const SharedSlot> slots, Steps steps, Fit best) {
    for (const int size : {stride, stride / 2, 1}) {
        for (const Steps move : {Steps{size, 0}, {-size, 0}, {0, size}, {0, -size}}) {
            const Steps next{steps[0] + move[0], steps[1] + move[1]};
            if (const Fit fit = fitOf(slots, next); fit.misfit < best.misfit) {
                best = fit;
                steps = next;
            }
        }
    }
    return best;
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
            if (const Fit fit = fitOf(slots, steps); fit.misfit < worthwhile + coarse) {
                fits.push_back(bestFitNear(slots, steps, fit));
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
