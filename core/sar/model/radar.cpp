#include "core/sar/model/radar.hpp"

#include "core/sar/fields.hpp"
#include "core/signal/fft.hpp"
#include "core/signal/link_budget.hpp"
#include "core/signal/pulse_reader.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace cw::sar {
namespace {

/// Each transmitter's band holds at least this many frequencies.
constexpr double fewestInBand = 4;

double pathGainAt(const Scenario& scenario, double range) {
    const Fields& f = fields();
    const double wavelength = speedOfLight / scenario.quantity(f.radar.carrier);
    return pathGain(scenario, f.radar, apertureGain(scenario, f.antenna, wavelength), wavelength,
                    range);
}

} // namespace

Radar::Radar(const Scenario& scenario, double range, double delaySpread)
    : sampleRate_(readSampleRate(scenario, fields().radar)),
      transmitters_(readTransmitters(scenario)), pathGain_(pathGainAt(scenario, range)),
      referenceRange_(scenario.flag(fields().effects.radarEquation) ? range : 0) {
    const RadarFields& f = fields().radar;
    if (scenario.flag(fields().effects.thermalNoise)) {
        noiseDensity_ = noiseDensity(scenario, f);
    }
    checkPulseRate(scenario);
    chooseFrequencies(scenario, delaySpread);
}

void Radar::checkPulseRate(const Scenario& scenario) const {
    const double interval = 1 / scenario.quantity(fields().radar.prf);
    for (const Transmitter& transmitter : transmitters_) {
        PulseReader(scenario, fields().radar, fields().satellite, transmitter.satellite)
            .checkInterval(transmitter.waveform, interval);
    }
}

void Radar::chooseFrequencies(const Scenario& scenario, double delaySpread) {
    const RadarFields& f = fields().radar;
    double band = sampleRate_;
    for (const Transmitter& transmitter : transmitters_) {
        band = std::min(band, transmitter.waveform.usableBandwidth());
    }
    const double fewest =
        std::ceil(sampleRate_ * std::max(longestPulse(), fewestInBand / band) - 1e-6);
    const double most = std::floor(sampleRate_ / scenario.quantity(f.prf) + 1e-6);
    if (fewest > most) {
        scenario.reject(f.prf, "leaves too little time to sample the band; lower it");
    }
    if (fewest > f.frequencies.maximum) {
        scenario.reject(f.sampleRate, "is too high for so narrow a band; lower it");
    }
    double count = 0;
    if (scenario.isAuto(f.frequencies)) {
        // The margin keeps the sidelobes of the scene's edges from wrapping around.
        const double wanted = sampleRate_ * (longestPulse() + 1.1 * delaySpread + 64 / band);
        const auto limited = static_cast<std::size_t>(std::min(wanted, f.frequencies.maximum));
        count = std::min({static_cast<double>(fastFftSize(limited)), most, f.frequencies.maximum});
    } else {
        count = static_cast<double>(scenario.integer(f.frequencies));
    }
    if (count < fewest) {
        scenario.reject(f.frequencies,
                        fmt::format("are too few for the pulse; write auto or {} or more", fewest));
    }
    if (count > most) {
        scenario.reject(f.frequencies,
                        fmt::format("take longer than the time between pulses; write auto or at "
                                    "most {}, or lower the pulse rate",
                                    most));
    }
    frequency_ = Axis::around(scenario.quantity(f.carrier), sampleRate_ / count,
                              static_cast<std::size_t>(count));
}

double Radar::longestPulse() const {
    double longest = 0;
    for (const Transmitter& transmitter : transmitters_) {
        longest = std::max(longest, transmitter.waveform.duration());
    }
    return longest;
}

bool Radar::hasTwins() const {
    for (std::size_t n = 0; n < transmitters_.size(); ++n) {
        const Waveform& one = transmitters_[n].waveform;
        for (std::size_t earlier = 0; earlier < n; ++earlier) {
            const Waveform& other = transmitters_[earlier].waveform;
            if (one.center == other.center && one.hasShapeOf(other)) {
                return true;
            }
        }
    }
    return false;
}

std::vector<std::string> Radar::warnings() const {
    std::vector<std::string> warnings;
    for (const Transmitter& transmitter : transmitters_) {
        if (!transmitter.warning.empty()) {
            warnings.push_back(transmitter.warning);
        }
    }
    return warnings;
}

Radar Radar::coarse() const {
    const double inBand = transmitters_.front().waveform.bandwidth / sampleRate_;
    const double perBand = std::max(128.0, 2048 / static_cast<double>(transmitters_.size()));
    const auto count = std::min(frequency_.count, static_cast<std::size_t>(perBand / inBand));
    Radar copy = *this;
    copy.frequency_ =
        Axis::around(frequency_.middle(), sampleRate_ / static_cast<double>(count), count);
    copy.isCoarse_ = true;
    return copy;
}

// Under a unitary transform a pulse's squared spectrum sums to its energy times the sample rate.
void Radar::equip(Simulation& simulation) const {
    const std::size_t count = frequency_.count;
    const double powerPerEnergy = pathGain_ * sampleRate_ / static_cast<double>(count);
    const bool physical = referenceRange_ > 0;
    Collection& collection = simulation.collection;
    collection.frequency = frequency_;
    collection.waveform.resize(transmitters_.size() * count);
    tbb::parallel_for(std::size_t{0}, transmitters_.size(), [&](std::size_t n) {
        const double power = physical ? transmitters_[n].energy * powerPerEnergy : 1;
        const Waveform& waveform = transmitters_[n].waveform;
        std::ranges::transform(
            isCoarse_ ? waveform.outline(frequency_) : waveform.spectrum(frequency_),
            &collection.waveform[n * count],
            [scale = static_cast<float>(std::sqrt(power))](Complex w) { return scale * w; });
    });

    double meanPower = 0;
    for (const Transmitter& transmitter : transmitters_) {
        meanPower +=
            transmitter.energy * powerPerEnergy / static_cast<double>(transmitters_.size());
    }
    simulation.referenceRange = referenceRange_;
    // Waveforms of unit power take the noise up with them, which keeps their ratio.
    simulation.noisePower = noiseDensity_ * sampleRate_ / (physical ? 1 : meanPower);
}

} // namespace cw::sar
