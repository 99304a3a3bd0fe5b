#include "core/signal/analysis/compression.hpp"

#include "core/signal/analysis/profile.hpp"
#include "core/signal/occupied_band.hpp"

#include <limits>

namespace cw {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

struct Output {
    Profile profile;
    /// Of signal-to-noise ratio, in decibels.
    double loss;
};

Output filter(std::span<const double> power, std::span<const double> weights, double step,
              double reach) {
    double energy = 0;
    double signal = 0;
    double noise = 0;
    for (std::size_t k = 0; k < power.size(); ++k) {
        energy += power[k];
        signal += weights[k] * power[k];
        noise += weights[k] * weights[k] * power[k];
    }
    std::vector<Complex> terms(power.size());
    for (std::size_t k = 0; k < power.size(); ++k) {
        terms[k] = static_cast<float>(weights[k] * power[k] / signal);
    }
    return {{terms, step, reach}, toDecibels(energy * noise / (signal * signal))};
}

struct Theory {
    ResponseShape shape{unknown, unknown, unknown};
    double loss = unknown;
};

/// A sweep's power spectrum tends to its dwell time as the time-bandwidth product grows.
Theory sweepTheory(Sweep sweep, double bandwidth, Taper window) {
    constexpr std::size_t bins = 1024;
    const Output ideal =
        filter(taperWeights(sweep == Sweep::nonlinear ? Taper::taylor : Taper::none, bins),
               taperWeights(window, bins), bandwidth / bins, bins / bandwidth);
    return {ideal.profile.shape(), ideal.loss};
}

Theory theoryOf(const Waveform& waveform, Taper window) {
    if (const auto* sweep = std::get_if<Sweep>(&waveform.modulation)) {
        return sweepTheory(*sweep, waveform.bandwidth, window);
    }
    Theory theory;
    const double chips = std::round(waveform.duration() / waveform.chipLength());
    // Half of a Barker code's sidelobes are 1 and the others 0. Below 5 chips they merge with the
    // main lobe.
    if (waveform.modulation == Modulation(CodeFamily::barker) && window == Taper::none &&
        chips > 4) {
        theory.shape.peakSidelobe = toDecibels(1 / (chips * chips));
        theory.shape.integratedSidelobes = toDecibels((chips - 1) / (chips * chips));
    }
    return theory;
}

Compression describe(const Output& output, const Theory& theory, std::string label) {
    const ResponseShape shape = output.profile.shape();
    Compression compression{output.profile.curve(std::move(label)), shape.width, {}};
    const auto add = [&](const char* key, const char* name, double value, const char* unit,
                         double predicted) {
        if (std::isfinite(value)) {
            compression.figures.push_back(
                {key, name, value, unit,
                 std::isfinite(predicted) ? std::optional(predicted) : std::nullopt});
        }
    };
    add("width", "−3 dB width", shape.width, "s", theory.shape.width);
    add("pslr", "Peak sidelobe ratio", shape.peakSidelobe, "dB", theory.shape.peakSidelobe);
    add("islr", "Integrated sidelobe ratio", shape.integratedSidelobes, "dB",
        theory.shape.integratedSidelobes);
    add("window_loss", "Window loss", output.loss, "dB", theory.loss);
    return compression;
}

} // namespace

Compression compress(const Pulse& pulse, Taper window, std::string label) {
    std::vector<double> power(pulse.bins());
    std::ranges::transform(*pulse.spectrum, power.begin(), powerOf);
    return describe(filter(power, occupiedWeights(*pulse.spectrum, pulse.bins(), window),
                           pulse.frequency.step, pulse.reach()),
                    theoryOf(pulse.waveform, window), std::move(label));
}

Compression compressTogether(std::span<const Pulse> pulses, std::span<const double> energies,
                             Taper window, std::string label) {
    const Pulse& lowest = *std::ranges::min_element(
        pulses, [](const Pulse& a, const Pulse& b) { return a.offsetFrom(b) < 0; });
    std::vector<double> power;
    std::size_t first = std::numeric_limits<std::size_t>::max();
    std::size_t end = 0;
    double reach = 0;
    for (std::size_t n = 0; n < pulses.size(); ++n) {
        const Pulse& pulse = pulses[n];
        const auto offset = static_cast<std::size_t>(pulse.offsetFrom(lowest));
        power.resize(std::max(power.size(), offset + pulse.bins()));
        for (std::size_t k = 0; k < pulse.bins(); ++k) {
            power[offset + k] += energies[n] * powerOf((*pulse.spectrum)[k]);
        }
        const auto [start, count] = occupiedSamples(*pulse.spectrum, pulse.bins());
        first = std::min(first, offset + start);
        end = std::max(end, offset + start + count);
        reach = std::max(reach, pulse.reach());
    }
    const double step = lowest.frequency.step;
    const bool allLinear = std::ranges::all_of(pulses, [](const Pulse& pulse) {
        const Modulation& modulation = pulse.waveform.modulation;
        return modulation == Modulation(Sweep::up) || modulation == Modulation(Sweep::down);
    });
    return describe(
        filter(power, bandWeights(window, power.size(), first, end - first), step, reach),
        allLinear ? sweepTheory(Sweep::up, static_cast<double>(power.size()) * step, window)
                  : Theory(),
        std::move(label));
}

} // namespace cw
