#include "core/transponder/secondary/carriers.hpp"

#include <algorithm>
#include <vector>

namespace cw::transponder {
namespace {

/// A carrier's step from slot to slot is a whole number of these parts of a turn.
constexpr int parts = 512;
/// The first search tries every so many.
constexpr int stride = 4;
/// The logarithm of the odds by which an answer must beat every other.
constexpr float margin = 6;
constexpr float impossible = 1e30F;

using Steps = std::array<int, 2>;

Complex phasorOf(const SlotShare& share, int step) {
    static const auto circle = [] {
        std::array<Complex, parts> phasors;
        for (int part = 0; part < parts; ++part) {
            phasors[part] = Complex(std::polar(1.0, twoPi * part / parts));
        }
        return phasors;
    }();
    return circle[static_cast<unsigned>(step * share.distance) % parts];
}

float dot(Complex a, Complex b) {
    return a.real() * b.real() + a.imag() * b.imag();
}

/// The least misfit that the share allows.
float either(const SlotShare& share, float without, float with) {
    return std::min(share.presence == Presence::always ? impossible : without,
                    share.presence == Presence::never ? impossible : with);
}

/// No step of the other reply can fit better, since this lets each of its pulses take any phase.
float boundOf(std::span<const SharedSlot> slots, int reply, int step, float limit) {
    float misfit = 0;
    for (const SharedSlot& slot : slots) {
        const SlotShare& own = slot.shares[reply];
        const SlotShare& other = slot.shares[1 - reply];
        const auto withOther = [&](Complex match) {
            return either(other, 0, other.energy - std::sqrt(std::norm(match)));
        };
        const Complex p = phasorOf(own, step);
        const Complex overlap = reply == 0 ? std::conj(slot.overlap) : slot.overlap;
        misfit += slot.unexplained +
                  either(own, withOther(other.match),
                         own.energy - dot(p, own.match) + withOther(other.match - overlap * p));
        if (misfit > limit) {
            return impossible;
        }
    }
    return misfit;
}

/// Those at which the bound has a minimum below the limit.
std::vector<int> likelySteps(std::span<const SharedSlot> slots, int reply, float limit) {
    constexpr int count = parts / stride;
    std::array<float, count> bounds{};
    for (int i = 0; i < count; ++i) {
        bounds[i] = boundOf(slots, reply, i * stride, limit);
    }
    std::vector<int> steps;
    for (int i = 0; i < count; ++i) {
        if (bounds[i] < bounds[(i + 1) % count] && bounds[i] <= bounds[(i + count - 1) % count]) {
            steps.push_back(i * stride);
        }
    }
    return steps;
}

struct Fit {
    float misfit = 0;
    unsigned pulses = 0;
    /// What it would cost to change the first reply's least certain slot.
    float lead = impossible;
};

Fit fitOf(std::span<const SharedSlot> slots, Steps steps) {
    Fit fit;
    for (std::size_t k = 0; k < slots.size(); ++k) {
        const auto& [own, other] = slots[k].shares;
        const Complex p = phasorOf(own, steps[0]);
        const Complex q = phasorOf(other, steps[1]);
        const float alone = other.energy - dot(q, other.match);
        const float without = either(other, 0, alone);
        const float with =
            own.energy - dot(p, own.match) + either(other, 0, alone + dot(p, slots[k].overlap * q));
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

Fit bestFitNear(std::span<const SharedSlot> slots, Steps steps) {
    Fit best = fitOf(slots, steps);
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

std::optional<unsigned> separateCarriers(std::span<const SharedSlot> slots) {
    // Noise adds up to two variances to a slot.
    const float limit = 1.5F * static_cast<float>(slots.size()) + 8;
    const float loose = 2 * limit;
    const std::vector<int> ownSteps = likelySteps(slots, 0, loose);
    if (ownSteps.empty()) {
        return std::nullopt;
    }
    std::vector<Fit> fits;
    for (const int other : likelySteps(slots, 1, loose)) {
        for (const int own : ownSteps) {
            if (fitOf(slots, {own, other}).misfit < 2 * loose) {
                fits.push_back(bestFitNear(slots, {own, other}));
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
