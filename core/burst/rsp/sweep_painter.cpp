#include "core/burst/rsp/sweep_painter.hpp"

#include "core/burst/rsp/power_kernel.hpp"

#include <bit>

namespace cw::burst::rsp {
namespace {

constexpr int fewestBins = 16;
constexpr int longestStep = 4096;
/// Steps and bins blur a pulse by this share of its width at most, which costs 2 % of its S/N.
constexpr double blur = 0.3;

/// The time for which a pulse of unit S/N would have to double the power of the noise.
double secondsPerSnr(const Pulse& pulse, const ChosenBeamlets& chosen,
                     const Resolution& resolution) {
    const Band band = bandOf(chosen, resolution);
    // A channel's power is the mean of so many independent ones.
    double values = 0;
    for (const Subband& subband : chosen.subbands) {
        values +=
            std::sqrt(2.0 * resolution.average * static_cast<double>(subband.beamlets.size()));
    }
    values /= static_cast<double>(chosen.subbands.size());
    const SweptPulse::Boxcar best =
        SweptPulse(pulse, band).bestBoxcar(pulse.time / band.sampleTime);
    // An FFT's bin responds as sinc², which leaves 0.226 of the power outside its own width, and
    // about a k-th of that outside k widths. That part of a sweep misses the boxcar. The tails are
    // shorter where there are few bins.
    const double swept = pulse.smeared && resolution.fine > 1
                             ? band.smear(pulse.dm, band.channels() / 2) / best.width
                             : 0;
    const double unit =
        best.snr * (1 - 0.226 * std::max(std::min(swept, 1.0) - 0.4 / resolution.fine, 0.0));
    return unit > 0 ? band.sampleTime / (unit * values) : 0;
}

} // namespace

SweepPainter::Shape::Shape(const Profile& profile, bool recurs)
    : profile_(profile), begin_(-1 - profile.lead()), end_(profile.end()) {
    constexpr double longestTable = 1024;
    if (const double points = (end_ - begin_) * tablePoints; recurs && points < longestTable) {
        for (int point = 0; point < points + 2; ++point) {
            table_.push_back(static_cast<float>(exactly(begin_ + point / tablePoints)));
        }
    }
}

double SweepPainter::Shape::exactly(double t) const {
    return std::max(profile_.arrived(t + 1) - profile_.arrived(t), 0.0);
}

double SweepPainter::Shape::at(double t) const {
    if (table_.empty()) {
        return exactly(t);
    }
    const double place = std::max(t - begin_, 0.0) * tablePoints;
    const auto point = std::min(static_cast<int>(place), static_cast<int>(table_.size()) - 2);
    return table_[point] + (place - point) * (table_[point + 1] - table_[point]);
}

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
        // Bins leak as channels do, so they are finer, unless their frames would then blur more.
        const double wanted = std::max(2 * sweep / allowed, 4.0 * fine);
        bins = std::max(bins, std::min(wanted, std::max(std::sqrt(sweep), allowed / 2)));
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
        emitter.shapes.emplace_back(swept.profile(subband), train.has_value());
        emitter.fluences.push_back(static_cast<float>(fluence * swept.fluence(subband)));
    }
    emitters_.push_back(std::move(emitter));
}

bool SweepPainter::paint(std::int64_t step, std::size_t subband, float* excess,
                         std::ptrdiff_t pitch) const {
    bool painted = false;
    for (const Emitter& emitter : emitters_) {
        const Shape& shape = emitter.shapes[subband];
        const double dm = emitter.pulse.dm;
        const PulseTrain* train = emitter.train ? &*emitter.train : nullptr;
        const std::span<const double> delays =
            std::span(emitter.pulse.smeared ? binDelays_ : channelDelays_)
                .subspan(subband * bins_, bins_);
        // The step meets what is delayed by between these, in pulse 0.
        const double now = static_cast<double>(step) - emitter.start;
        const double least = now - shape.end();
        const double most = now - shape.begin();
        std::int64_t first = 0;
        std::int64_t last = 0;
        if (train != nullptr) {
            first = std::llround(std::ceil((least - dm * delays.back()) / emitter.period));
            last = std::llround(std::floor((most - dm * delays.front()) / emitter.period));
        } else if (dm * delays.back() < least || dm * delays.front() > most) {
            continue;
        }
        for (std::int64_t k = first; k <= last; ++k) {
            const double later = static_cast<double>(k) * emitter.period;
            const double fluence =
                emitter.fluences[subband] * (train != nullptr ? train->strength(k) : 1);
            auto bin = std::ranges::partition_point(
                delays, [&](double delay) { return later + dm * delay < least; });
            for (; fluence > 0 && bin != delays.end() && later + dm * *bin <= most; ++bin) {
                const double share = shape.at(now - later - dm * *bin);
                excess[(bin - delays.begin()) * pitch] += static_cast<float>(fluence * share);
                painted = true;
            }
        }
    }
    return painted;
}

} // namespace cw::burst::rsp
