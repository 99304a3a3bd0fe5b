#include "core/signal/waveform.hpp"

#include "core/signal/chirp_z.hpp"
#include "core/signal/sampled_pulse.hpp"
#include "core/signal/taper.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <tuple>

namespace cw {
namespace {

std::size_t chipCount(const Waveform& waveform, CodeFamily family) {
    const double room = waveform.longestDuration / waveform.chipLength();
    return longestCode(family, static_cast<std::size_t>(room + 1e-6));
}

/// By stationary phase, the time spent near a frequency is proportional to the power there.
std::vector<double> nonlinearPhases(double timeBandwidth, std::size_t cells) {
    constexpr std::size_t steps = 1024;
    const std::vector<double> dwell = taperWeights(Taper::taylor, steps);
    const double cellsPerWeight =
        static_cast<double>(cells) / std::reduce(dwell.begin(), dwell.end());
    std::vector<double> phases(cells);
    std::size_t step = 0;
    double stepStart = 0;
    double phase = 0;
    for (std::size_t i = 0; i < cells; ++i) {
        const double time = static_cast<double>(i) + 0.5;
        while (step + 1 < steps && time > stepStart + dwell[step] * cellsPerWeight) {
            stepStart += dwell[step++] * cellsPerWeight;
        }
        const double within = (time - stepStart) / (dwell[step] * cellsPerWeight);
        const double frequency = (static_cast<double>(step) + within) / steps - 0.5;
        const double advance = frequency * timeBandwidth / static_cast<double>(cells);
        phases[i] = phase + advance / 2;
        phase += advance;
    }
    return phases;
}

/// The phase in turns at the middle of cells short enough for the midpoint rule. A long
/// sweep's spectrum falls off so steeply that fewer cells to a cycle give the same error.
std::vector<double> sweepPhases(Sweep sweep, double timeBandwidth) {
    const auto cells = static_cast<std::size_t>(
        std::max(2048.0, std::min(8 * timeBandwidth, 2 * timeBandwidth + 0x1p18)));
    if (sweep == Sweep::nonlinear) {
        return nonlinearPhases(timeBandwidth, cells);
    }
    std::vector<double> phases(cells);
    for (std::size_t i = 0; i < cells; ++i) {
        const double time = (static_cast<double>(i) + 0.5) / static_cast<double>(cells) - 0.5;
        phases[i] = (sweep == Sweep::up ? 0.5 : -0.5) * timeBandwidth * time * time;
    }
    return phases;
}

/// The first sample at or above `edge`. The slack makes neighbours agree on an edge they share.
std::size_t firstSampleFrom(const Axis& frequency, double edge) {
    const double index = std::ceil((edge - frequency.start) / frequency.step - 1e-3);
    return static_cast<std::size_t>(std::clamp(index, 0.0, static_cast<double>(frequency.count)));
}

/// `transform` gives the values at some frequencies from the band's middle, on any scale.
template <class Transform>
std::vector<Complex> filtered(const Waveform& waveform, const Axis& frequency,
                              const Transform& transform) {
    const double half = waveform.usableBandwidth() / 2;
    const std::size_t first = firstSampleFrom(frequency, waveform.center - half);
    const std::vector<Complex> values =
        transform(Axis{frequency.at(first) - waveform.center, frequency.step,
                       firstSampleFrom(frequency, waveform.center + half) - first});
    const double energy =
        std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), powerOf);
    const auto scale = static_cast<float>(std::sqrt(static_cast<double>(frequency.count) / energy));
    std::vector<Complex> samples(frequency.count);
    for (std::size_t k = 0; k < values.size(); ++k) {
        samples[first + k] = scale * values[k];
    }
    return samples;
}

/// The transform of samples at the middles of equal parts of the pulse.
std::vector<Complex> transformCells(std::span<const Complex> cells, double duration,
                                    const Axis& band) {
    const double cell = duration / static_cast<double>(cells.size());
    return chirpZ(cells, {(cell - duration) / 2, cell, cells.size()}, band);
}

std::vector<Complex> phasors(const std::vector<double>& turns) {
    std::vector<Complex> values(turns.size());
    std::ranges::transform(turns, values.begin(), phasor);
    return values;
}

/// A scenario is checked at every keystroke and at every point of a sweep, mostly with the same
/// pulses. Each thread keeps its own, so none waits for another.
std::vector<Complex> rememberedSpectrum(const Waveform& waveform, const Axis& frequency) {
    constexpr std::size_t remembered = 16;
    const std::tuple key(waveform.modulation, waveform.center, waveform.bandwidth,
                         waveform.longestDuration, waveform.member, frequency);
    thread_local std::deque<std::pair<decltype(key), std::vector<Complex>>> recent;
    for (const auto& [known, spectrum] : recent) {
        if (known == key) {
            return spectrum;
        }
    }
    recent.emplace_front(key, waveform.spectrum(frequency));
    if (recent.size() > remembered) {
        recent.pop_back();
    }
    return recent.front().second;
}

} // namespace

bool Playback::operator==(const Playback& other) const {
    return rate == other.rate &&
           (pulse == other.pulse || pulse->samples() == other.pulse->samples());
}

double Waveform::duration() const {
    if (const auto* playback = std::get_if<Playback>(&modulation)) {
        return static_cast<double>(playback->pulse->samples().size()) / playback->rate;
    }
    const auto* family = std::get_if<CodeFamily>(&modulation);
    return family == nullptr ? longestDuration
                             : static_cast<double>(chipCount(*this, *family)) * chipLength();
}

double Waveform::meanPower() const {
    const auto* playback = std::get_if<Playback>(&modulation);
    return playback == nullptr ? 1 : playback->pulse->energy() / playback->rate / duration();
}

double Waveform::usableBandwidth() const {
    const auto* playback = std::get_if<Playback>(&modulation);
    return playback == nullptr ? bandwidth : std::min(bandwidth, playback->rate);
}

bool Waveform::hasShapeOf(const Waveform& other) const {
    const bool hasMembers = modulation == Modulation(CodeFamily::gold) ||
                            modulation == Modulation(CodeFamily::zadoffChu);
    return bandwidth == other.bandwidth && modulation == other.modulation &&
           duration() == other.duration() && (!hasMembers || member == other.member);
}

std::vector<Complex> Waveform::spectrum(const Axis& frequency) const {
    return filtered(*this, frequency, [this](const Axis& band) {
        if (const auto* playback = std::get_if<Playback>(&modulation)) {
            return transformCells(playback->pulse->samples(), duration(), band);
        }
        if (const auto* sweep = std::get_if<Sweep>(&modulation)) {
            return transformCells(phasors(sweepPhases(*sweep, bandwidth * duration())), duration(),
                                  band);
        }
        const CodeFamily family = std::get<CodeFamily>(modulation);
        std::vector<Complex> sums = transformCells(
            phasors(codePhases(family, chipCount(*this, family), member)), duration(), band);
        for (std::size_t k = 0; k < band.count; ++k) {
            sums[k] *= static_cast<float>(sinc(band.at(k) * chipLength()));
        }
        return sums;
    });
}

std::vector<Complex> Waveform::outline(const Axis& frequency) const {
    const auto* playback = std::get_if<Playback>(&modulation);
    if (playback == nullptr) {
        Waveform shorter = *this;
        shorter.longestDuration = std::min(longestDuration, 1 / frequency.step);
        return rememberedSpectrum(shorter, frequency);
    }
    return filtered(*this, frequency, [playback](const Axis& band) {
        std::vector<Complex> amplitudes(band.count);
        for (std::size_t k = 0; k < band.count; ++k) {
            const double share =
                playback->pulse->spread().between((band.at(k) - band.step / 2) / playback->rate,
                                                  (band.at(k) + band.step / 2) / playback->rate);
            amplitudes[k] = static_cast<float>(std::sqrt(std::max(share, 0.0)));
        }
        return amplitudes;
    });
}

} // namespace cw
