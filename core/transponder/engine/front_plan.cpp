#include "core/transponder/engine/front_plan.hpp"

#include "core/base/error.hpp"
#include "core/signal/taper.hpp"
#include "core/transponder/engine/pulse_model.hpp"
#include "core/transponder/engine/receiver.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::transponder {
namespace {

/// Transponders may be some megahertz off their frequency, so the video is no narrower than this.
constexpr double narrowestDecimated = 5e6;
constexpr int tapsInPhase = 6;

void requireUsable(const SignalInfo& signal) {
    if (std::isnan(signal.rate) || signal.rate < 2e6 || signal.rate > 1e9) {
        throw InputError(fmt::format("the sample rate is {:g} MS/s; give one from 2 to 1000 MS/s",
                                     signal.rate / 1e6));
    }
    if (signal.channels != 1 && signal.channels != mostChannels) {
        throw InputError(
            fmt::format("the signal has {} channels; give 1, or 3 for sum, difference and control",
                        signal.channels));
    }
    if (std::isnan(signal.offset) || std::abs(signal.offset) >= signal.rate / 2) {
        throw InputError(fmt::format("1090 MHz lies {:g} MHz from the centre of a band that is "
                                     "{:g} MHz wide; mend the offset or the rate",
                                     signal.offset / 1e6, signal.rate / 1e6));
    }
}

/// A band-pass around the offset, so that a DC offset is still one after it.
std::vector<Complex> decimatingFilter(const FrameLayout& layout, double turnsPerSample) {
    std::vector<double> weights = taperWeights(Taper::hamming, layout.taps);
    const int centre = layout.taps / 2;
    for (int j = 0; j < layout.taps; ++j) {
        weights[j] *= sinc(static_cast<double>(j - centre) / layout.decimation);
    }
    const double sum = std::reduce(weights.begin(), weights.end());
    std::vector<Complex> filter(weights.size());
    for (int j = 0; j < layout.taps; ++j) {
        filter[j] = weights[j] / sum * std::polar(1.0, -twoPi * turnsPerSample * (j - centre));
    }
    return filter;
}

FrameLayout layoutOf(const SignalInfo& signal, double bandwidth, const Conversion& conversion) {
    FrameLayout layout;
    layout.channels = signal.channels;
    // The model of a pulse takes the signal to fill the video's band.
    const double narrowest =
        bandwidth > 0 ? std::clamp(bandwidth, 2e6, narrowestDecimated) : narrowestDecimated;
    layout.decimation = std::max(1, static_cast<int>(signal.rate / narrowest));
    layout.taps = layout.decimation == 1 ? 1 : tapsInPhase * layout.decimation + 1;
    const double rate = signal.rate / layout.decimation;
    layout.turn = static_cast<std::uint32_t>(std::llround(-signal.offset / rate * 0x1p32));

    layout.run = static_cast<int>(std::lround(rate / 2e6));
    const auto samplesIn = [&](double seconds) {
        return roundUp(static_cast<int>(seconds * rate), 2 * layout.cellSamples());
    };
    layout.before = samplesIn(replyRoom + 8e-6);
    layout.after = samplesIn(2 * replyRoom + 8e-6);
    layout.lead = samplesIn(170e-6);
    layout.hop = samplesIn(4e-3);
    layout.length = layout.lead + layout.hop + samplesIn(2 * replyRoom);

    // Twice the noise of rounding, since noise below one count comes as lone spikes.
    const bool counts = signal.format.number != SampleFormat::Number::floating;
    const double rounding = conversion.scale * conversion.scale / 3 / layout.decimation;
    layout.leastNoise = counts ? static_cast<float>(rounding) : 1e-30F;
    return layout;
}

Bank bankOf(double rate, const ReceiverSettings& settings) {
    const PulseModel pulse(rate);
    Bank bank;
    bank.phases = rate < 4e6 ? 2 : 1;
    bank.taps = pulse.taps();
    for (int phase = 0; phase < bank.phases; ++phase) {
        float energy = 0;
        std::array<float, 8>& weights = bank.weights.at(phase);
        for (int j = 0; j < bank.taps; ++j) {
            const int sample = j + 1 - bank.taps / 2;
            weights.at(j) = pulse.at(sample - static_cast<double>(phase) / bank.phases);
            energy += weights.at(j) * weights.at(j);
        }
        for (float& weight : weights) {
            weight /= std::sqrt(energy);
        }
    }

    const auto pointOf = [&](double chips) {
        return static_cast<int>(std::lround(chips * chipSeconds * rate * bank.phases));
    };
    std::ranges::transform(std::span(preambleChips).subspan(1), bank.pulses.begin(), pointOf);
    std::ranges::transform(std::array{11, 12, 13, 14, 4, 5}, bank.gaps.begin(), pointOf);
    // They span a short message, which is longer than any train of Mode A/C pulses.
    std::ranges::transform(std::array{0, 2, 14, 31, 43, 1, 3, 4, 5, 9, 19, 25, 37, 49, 52, 55},
                           bank.bits.begin(), [&](int bit) {
                               const int chip = firstDataChip + 2 * bit;
                               return std::array{pointOf(chip), pointOf(chip + 1)};
                           });
    bank.bracket = pointOf(bracketSeconds / chipSeconds);
    bank.beside = pointOf(1.1);
    bank.reach = roundUp(pointOf(replyRoom / chipSeconds), flagsInWord);

    // A pulse that falls between samples, or is off its frequency, loses some decibels.
    const double bracketSnr = settings.modeAcSnr > 0 ? settings.modeAcSnr - 3 : 9;

    bank.bracketLevel = settings.modeAc ? levelOf(fromDecibels(bracketSnr)) : 255;
    return bank;
}

} // namespace

FrontPlan planFront(const SignalInfo& signal, const ReceiverSettings& settings) {
    requireUsable(signal);
    FrontPlan plan;
    plan.conversion = Conversion(signal.format);
    plan.layout = layoutOf(signal, settings.bandwidth, plan.conversion);
    plan.rate = signal.rate / plan.layout.decimation;
    plan.filter = decimatingFilter(plan.layout, signal.offset / signal.rate);
    plan.bank = bankOf(plan.rate, settings);
    return plan;
}

} // namespace cw::transponder
