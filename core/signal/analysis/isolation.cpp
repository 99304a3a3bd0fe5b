#include "core/signal/analysis/isolation.hpp"

#include "core/signal/analysis/profile.hpp"

#include <tbb/parallel_for_each.h>

#include <limits>
#include <map>

namespace cw {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Leak {
    std::optional<Profile> profile{};
    Isolation isolation{infinity, infinity};
};

Leak leakOf(const Pulse& a, const Pulse& b) {
    const std::ptrdiff_t offset = b.offsetFrom(a);
    const std::ptrdiff_t first = std::max<std::ptrdiff_t>(offset, 0);
    const std::ptrdiff_t end = std::min(std::ssize(*a.spectrum), offset + std::ssize(*b.spectrum));
    if (first >= end) {
        return {};
    }
    std::vector<Complex> terms(end - first);
    double energy = 0;
    for (std::ptrdiff_t k = first; k < end; ++k) {
        terms[k - first] = (*a.spectrum)[k] * std::conj((*b.spectrum)[k - offset]);
        energy += powerOf(terms[k - first]);
    }
    Profile profile(terms, a.frequency.step, (a.reach() + b.reach()) / 2);
    const Isolation isolation{
        toDecibels(1 / profile.highest().power),
        toDecibels(a.frequency.step / energy /
                   std::sqrt(a.equivalentBandwidth() * b.equivalentBandwidth()))};
    return {std::move(profile), isolation};
}

/// By stationary phase, opposite sweeps spread each other evenly over twice their length, at a
/// power of 1 / (2 B T). Near the ends the Fresnel integral's overshoot lifts it 1.8 times.
std::optional<Isolation> theoryOf(const Waveform& a, const Waveform& b) {
    const auto is = [](const Waveform& waveform, Sweep sweep) {
        return waveform.modulation == Modulation(sweep);
    };
    if (a.center != b.center || a.bandwidth != b.bandwidth || a.duration() != b.duration()) {
        return std::nullopt;
    }
    if ((is(a, Sweep::up) && is(b, Sweep::down)) || (is(a, Sweep::down) && is(b, Sweep::up))) {
        return Isolation{toDecibels(2 * a.bandwidth * a.duration() / 1.801), 0};
    }
    return a.hasShapeOf(b) ? std::optional(Isolation()) : std::nullopt;
}

} // namespace

CrossCorrelation crossCorrelate(const Pulse& a, const Pulse& b, std::string label) {
    const Leak leak = leakOf(a, b);
    CrossCorrelation result{
        leak.profile ? leak.profile->curve(std::move(label)) : Curve{},
        {{"peak_isolation", "Peak isolation", leak.isolation.peak, "dB"},
         {"integrated_isolation", "Integrated isolation", leak.isolation.integrated, "dB"}}};
    if (const std::optional<Isolation> theory = theoryOf(a.waveform, b.waveform)) {
        result.figures[0].predicted = theory->peak;
        result.figures[1].predicted = theory->integrated;
    }
    return result;
}

void isolateEveryPair(std::span<const Pulse> pulses,
                      const std::function<void(std::size_t, std::size_t, Isolation)>& found,
                      const std::stop_token& stop) {
    using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;
    // Pairs of the same spectra at the same distance need one transform between them.
    std::map<std::tuple<const void*, const void*, std::ptrdiff_t>, Pairs> alike;
    for (std::size_t b = 1; b < pulses.size(); ++b) {
        for (std::size_t a = 0; a < b; ++a) {
            alike[{pulses[a].spectrum.get(), pulses[b].spectrum.get(),
                   pulses[b].offsetFrom(pulses[a])}]
                .emplace_back(a, b);
        }
    }
    tbb::parallel_for_each(alike, [&](const auto& group) {
        stopIfAsked(stop);
        const Pairs& pairs = group.second;
        const Isolation isolation =
            leakOf(pulses[pairs.front().first], pulses[pairs.front().second]).isolation;
        for (const auto& [a, b] : pairs) {
            found(a, b, isolation);
        }
    });
}

} // namespace cw
