#include "core/burst/rsp/sweep_painter.hpp"

#include "core/burst/rsp/power_kernel.hpp"

#include <bit>

namespace cw::burst::rsp {
namespace {

constexpr int fewestBins = 16;
constexpr int longestStep = 4096;
/// Steps and bins blur a pulse by this share of its width at most, which costs 1 % of its S/N.
constexpr double blur = 0.3;

/// The time for which a pulse of unit S/N would have to double the power of the noise.
double secondsPerSnr(const Pulse& pulse, const ChosenBeamlets& chosen,
                     const Resolution& resolution) {
    Band band = bandOf(chosen, resolution);
    // The response of an FFT's bin is sinc². A sweep through that costs a boxcar as much as one
    // through a sharp channel that is 5/3 as wide.
    if (resolution.fine > 1) {
        band.channelWidth *= 5.0 / 3;
    }
    // A channel's power is the mean of so many independent ones.
    double values = 0;
    for (const Subband& subband : chosen.subbands) {
        values +=
            std::sqrt(2.0 * resolution.average * static_cast<double>(subband.beamlets.size()));
    }
    values /= static_cast<double>(chosen.subbands.size());
    const double unit = SweptPulse(pulse, band).bestBoxcar(pulse.time / band.sampleTime).snr;
    return unit > 0 ? band.sampleTime / (unit * values) : 0;
}

} // namespace

SweepPainter::SweepPainter(const Sky& sky, const ChosenBeamlets& chosen,
                           const Resolution& resolution) {
    chooseGrid(sky, chosen, resolution.fine);
    const double rate = chosen.format.rate();
    const Band channels = bandOf(chosen, resolution);
    for (std::size_t subband = 0; subband < chosen.subbands.size(); ++subband) {
        for (int bin = 0; bin < bins_; ++bin) {
            const double own =
                chosen.subbands[subband].frequency + rate * (0.5 - 1.0 * bin / bins_);
            const double channel =
                channels.frequencies[subband * resolution.fine + bin * resolution.fine / bins_];
            binDelays_.push_back(dispersionDelay(1, own) * rate / stepSamples_);
            channelDelays_.push_back(dispersionDelay(1, channel) * rate / stepSamples_);
        }
    }
    for (const Pulse& burst : sky.bursts) {
        add(burst, std::nullopt, 0, chosen, resolution);
    }
    for (std::size_t item = 0; item < sky.pulsars.size(); ++item) {
        add(sky.pulsars[item].pulse, PulseTrain(sky, item), sky.pulsars[item].period, chosen,
            resolution);
    }
}

void SweepPainter::chooseGrid(const Sky& sky, const ChosenBeamlets& chosen, int fine) {
    const double rate = chosen.format.rate();
    const double middle = chosen.subbands[chosen.subbands.size() / 2].frequency;
    double bins = std::max(fewestBins, fine);
    double step = longestStep;
    const auto resolve = [&](const Pulse& pulse) {
        const double allowed = blur * pulse.width * rate;
        const double sweep = 2 * dispersionDelay(pulse.dm, middle) * rate * rate / middle;
        // With more than its root, a frame would be longer than the sweep through a bin.
        bins = std::max(bins, std::min(sweep / allowed, std::sqrt(sweep)));
        step = std::min(step, allowed);
    };
    std::ranges::for_each(sky.bursts, resolve);
    std::ranges::for_each(sky.pulsars, resolve, &Pulsar::pulse);
    bins_ = static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::min<double>(bins, mostFineChannels))));
    stepSamples_ = bins_ * std::max(static_cast<int>(step) / bins_, 1);
}

void SweepPainter::add(const Pulse& pulse, std::optional<PulseTrain> train, double period,
                       const ChosenBeamlets& chosen, const Resolution& resolution) {
    const double rate = chosen.format.rate();
    Band coarse = bandOf(chosen, {1, stepSamples_});
    coarse.channelWidth = rate / bins_;
    const double top = bandOf(chosen, resolution).frequencies.front();
    const double start =
        pulse.time + resolution.hop() / (2 * rate) - dispersionDelay(pulse.dm, top);
    Emitter emitter{pulse, train, period / coarse.sampleTime, start / coarse.sampleTime};
    const SweptPulse swept(pulse, coarse);
    const double fluence = pulse.snr * secondsPerSnr(pulse, chosen, resolution) / coarse.sampleTime;
    for (int subband = 0; subband < coarse.channels(); ++subband) {
        emitter.profiles.push_back(swept.profile(subband));
        emitter.fluences.push_back(static_cast<float>(fluence * swept.fluence(subband)));
    }
    emitters_.push_back(std::move(emitter));
}

bool SweepPainter::paint(std::int64_t step, std::size_t subband, float* excess,
                         std::ptrdiff_t pitch) const {
    bool painted = false;
    for (const Emitter& emitter : emitters_) {
        const Profile& profile = emitter.profiles[subband];
        const double dm = emitter.pulse.dm;
        const std::span<const double> delays =
            std::span(emitter.pulse.smeared ? binDelays_ : channelDelays_)
                .subspan(subband * bins_, bins_);
        // The step meets what is delayed by between these, in pulse 0.
        const double now = static_cast<double>(step) - emitter.start;
        const double least = now - profile.end();
        const double most = now + 1 + profile.lead();
        std::int64_t first = 0;
        std::int64_t last = 0;
        if (emitter.train) {
            first = std::llround(std::ceil((least - dm * delays.back()) / emitter.period));
            last = std::llround(std::floor((most - dm * delays.front()) / emitter.period));
        } else if (dm * delays.back() < least || dm * delays.front() > most) {
            continue;
        }
        for (std::int64_t k = first; k <= last; ++k) {
            const double later = static_cast<double>(k) * emitter.period;
            const double fluence =
                emitter.fluences[subband] * (emitter.train ? emitter.train->strength(k) : 1);
            auto bin = std::ranges::partition_point(
                delays, [&](double delay) { return later + dm * delay < least; });
            for (; fluence > 0 && bin != delays.end() && later + dm * *bin <= most; ++bin) {
                const double t = now - later - dm * *bin;
                const double share = std::max(profile.arrived(t + 1) - profile.arrived(t), 0.0);
                excess[(bin - delays.begin()) * pitch] += static_cast<float>(fluence * share);
                painted = true;
            }
        }
    }
    return painted;
}

} // namespace cw::burst::rsp
