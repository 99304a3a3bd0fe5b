#include "core/radar/model/clutter.hpp"

#include "core/radar/fields.hpp"
#include "core/radar/model/world.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

/// The pieces of range whose echoes are added up for one layer.
constexpr double mostPieces = 1 << 24;

/// Cross-section per volume, by Rayleigh scattering from drops of water (|K|² = 0.93) with Marshall
/// and Palmer's Z = 200 r^1.6 mm⁶/m³.
double rainReflectivity(double millimetresPerHour, double wavelength) {
    return std::pow(pi, 5) * 0.93 * 200e-18 * std::pow(millimetresPerHour, 1.6) /
           std::pow(wavelength, 4);
}

Layer completed(Layer layer, const Scenario& scenario, const LayerFields& f,
                const Transceiver& radar) {
    layer.nearRange = scenario.quantity(f.nearRange);
    layer.farRange = scenario.quantity(f.farRange);
    layer.spread = scenario.quantity(f.spread);
    if (layer.farRange <= layer.nearRange) {
        scenario.reject(f.farRange, fmt::format("must be more than the {} of {}",
                                                scenario.text(f.nearRange), f.nearRange.key));
    }
    if (const double deepest = mostPieces * radar.rangeStep();
        radar.shape && layer.farRange - layer.nearRange > deepest) {
        scenario.reject(f.farRange,
                        fmt::format("is too far for so wide a band; keep it within {} of {}",
                                    formatFigure(deepest, "m"), f.nearRange.key));
    }
    return layer;
}

} // namespace

double Layer::presence(double range) const {
    const double inside = std::min(range - nearRange, farRange - range) / (farRange - nearRange);
    return inside >= 0.1 ? 1 : std::pow(std::sin(5 * pi * std::max(inside, 0.0)), 2);
}

std::vector<double> Layer::cellPowers(const Transceiver& radar, std::size_t burst) const {
    const BurstTiming timing = radar.timing(burst);
    const bool folds = timing.slope == 0;
    const double step = radar.rangeStep();
    const double unambiguous = speedOfLight * timing.interval / 2;
    const double first = radar.sensor.firstRange + (folds ? timing.lead - timing.span : 0) * step;
    std::vector<double> powers(timing.samples + (folds ? timing.span : 0));
    // A layer thinner than a cell must not fall between the cells' middles.
    const double mostParts = std::min(1024.0, mostPieces / static_cast<double>(powers.size()));
    const int parts =
        static_cast<int>(std::clamp(32 * step / (farRange - nearRange), 1.0, mostParts));
    const double depth = step / parts;
    for (std::size_t part = 0; part < powers.size() * parts; ++part) {
        double range = first + (static_cast<double>(part) + 0.5) * depth;
        if (folds) {
            range += std::max(0.0, std::ceil((nearRange - range) / unambiguous)) * unambiguous;
        }
        double snr = 0;
        while (range < farRange) {
            snr += strength * depth * presence(range) / std::pow(range, falloff);
            range = folds ? range + unambiguous : farRange;
        }
        powers[part / parts] += std::min(snr, strongestSnr) / radar.processingGain();
    }
    return powers;
}

Fading Layer::fading(const BurstTiming& timing) const {
    const double turnsPerVelocity = 2 * timing.carrier / speedOfLight * timing.interval;
    return {timing.pulses, (timing.slope > 0 ? 1 : -1) * turnsPerVelocity * velocity,
            turnsPerVelocity * spread};
}

std::vector<Layer> readClutter(const Scenario& scenario, const Transceiver& radar,
                               const Antenna& antenna, double unitSnr) {
    const ClutterFields& f = fields().clutter;
    const double snrPerWidth = unitSnr * antenna.azimuthSpan();
    std::vector<Layer> layers;
    if (scenario.flag(f.ground.present)) {
        const double backscatter = fromDecibels(scenario.quantity(f.ground.strength));
        layers.push_back(
            completed({"ground", snrPerWidth * backscatter, 3}, scenario, f.ground, radar));
    }
    if (scenario.flag(f.rain.present)) {
        const double reflectivity =
            rainReflectivity(scenario.quantity(f.rain.strength), radar.sensor.wavelength());
        Layer rain{"rain", snrPerWidth * antenna.elevationSpan() * reflectivity, 2};
        rain.velocity = scenario.quantity(f.rainVelocity);
        layers.push_back(completed(rain, scenario, f.rain, radar));
    }
    return layers;
}

} // namespace cw::radar
