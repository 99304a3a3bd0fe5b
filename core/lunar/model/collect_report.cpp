#include "core/lunar/model/collect_report.hpp"

#include "core/lunar/model/flight.hpp"
#include "core/lunar/model/moon.hpp"
#include "core/run/blocks.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::lunar {
namespace {

// Seconds on one nominal core.
constexpr double recoverySampleSeconds = 3e-9;
constexpr double simulationSampleSeconds = 4e-9;
constexpr double patchPulseSeconds = 3e-9;

constexpr double mostPatches = 2e7;
/// The half-power width of a flat band's response, times the band.
constexpr double flatWidth = 0.886;

// The factor is a fit to the transform of the beam's weights times the pattern. The antenna turns
// with the orbit, which keeps a place in the beam for longer.
double azimuthResolution(const Sight& sight, double wavelength) {
    const double shareOfLobe = length(sight.apertureLength) / length(sight.beam.along);
    const double width = 1.376 + 0.278 * std::pow(shareOfLobe, 2.3);
    return width * wavelength * length(sight.beam.along) / 2 * length(sight.aim) / length(sight.rx);
}

} // namespace

std::array<Vec3, 2> swathOf(const Geometry& geometry, const Sight& sight) {
    const double half = geometry.header().beamAcross / 2;
    const auto edge = [&](double angle) {
        return geometry.onGround(sight.rx, std::cos(angle) * sight.beam.boresight +
                                               std::sin(angle) * unit(sight.apertureHeight));
    };
    std::array edges{edge(-half), edge(half)};
    std::ranges::sort(edges, {}, [&](Vec3 place) { return distance(place, sight.rx); });
    return edges;
}

Report reportGeometry(const Geometry& geometry, const EchoWindow& window) {
    const Header& header = geometry.header();
    const double middle = header.duration() / 2;
    const auto [sight, delay, time] = geometry.echo(middle);
    const Vec3 up = unit(sight.aim);
    const Vec3 toTx = unit(sight.tx - sight.aim);
    const Vec3 toRx = unit(sight.rx - sight.aim);
    const Vec3 rangeGradient = perpendicular(toTx + toRx, up);
    const Vec3 flight = perpendicular(geometry.velocity(middle), toRx);
    const Vec3 dopplerGradient = unit(perpendicular(flight, up));
    const double rangeResolution =
        flatWidth * speedOfLight / header.bandwidth / length(rangeGradient);
    const auto [near, far] = swathOf(geometry, sight);
    const double dopplerBand = length(flight) * header.beamAlong / header.wavelength();
    Report report{
        {{"duration", "Duration", header.duration(), "s"},
         {"pulses", "Pulses", std::floor(header.duration() / header.pulseInterval), ""},
         {"light_time", "Light time", geometry.directDelay(middle), "s"},
         {"slant_range", "Range to the receiver", distance(sight.rx, sight.aim), "m"},
         {"bistatic_angle", "Bistatic angle", angleBetween(toTx, toRx) / degree, "deg"},
         {"incidence", "Incidence from the Earth", angleBetween(toTx, up) / degree, "deg"},
         {"emission", "Emission to the receiver", angleBetween(toRx, up) / degree, "deg"},
         {"swath", "Swath", distance(near, far), "m"},
         {"range_resolution", "Ground range resolution", rangeResolution, "m"},
         {"azimuth_resolution", "Azimuth resolution", azimuthResolution(sight, header.wavelength()),
          "m"},
         {"direct_doppler", "Direct signal's Doppler",
          -header.carrier * geometry.direct(middle).rate, "Hz"},
         {"echo_lag", "Echo after the direct signal", time - middle, "s"}},
        {}};
    if (dot(toTx, up) <= 0) {
        report.warnings.emplace_back(
            "The station is below the ground's horizon, so nothing there is lit.");
    } else if (length(cross(rangeGradient, dopplerGradient)) < 0.2) {
        report.warnings.emplace_back("Delay hardly changes across the track, as happens near the "
                                     "specular point, so the image "
                                     "is smeared that way. Look to the side away from the Earth.");
    }
    if (dopplerBand * header.pulseInterval > 1) {
        report.warnings.push_back(
            fmt::format("The beam's Doppler band of {} exceeds the pulse rate, so bright ground "
                        "has ghosts along "
                        "the track. Pulses {} apart or less would weaken them.",
                        formatFigure(dopplerBand, "Hz"), formatFigure(1 / dopplerBand, "s")));
    }
    if (window.spread > header.pulseInterval) {
        report.warnings.push_back(fmt::format(
            "The beam's echoes last {}, which is more than the pulse interval, so the near and far "
            "ground fall on each other.",
            formatFigure(window.spread, "s")));
    }
    const double seconds =
        recoverySampleSeconds * polarisations * static_cast<double>(header.samples);
    report.cost = {seconds, seconds / 16};
    return report;
}

void reportSimulation(const Scenario& scenario, const CollectFields& f, const Geometry& geometry,
                      const SimulatedSamples& samples, Report& report) {
    const Header& header = geometry.header();
    const double patches = samples.patches();
    if (patches > mostPatches) {
        scenario.reject(
            f.scene.patchArea,
            fmt::format("puts {:.3g} patches in the beam, and the most is {:.3g}; raise "
                        "it, or narrow the beam",
                        patches, mostPatches));
    }
    const double elevation = moonElevation(scenario, f, header) / degree;
    const Levels& levels = samples.levels();
    // Rounding adds a twelfth of a count squared to each part.
    const double noise = levels.noise * levels.noise + 1.0 / 6;
    const double directSnr =
        toDecibels(levels.direct * levels.direct / noise * header.pulseLength * header.sampleRate);
    report.figures.insert(report.figures.end(),
                          {{"moon_elevation", "Moon above the station's horizon", elevation, "deg"},
                           {"direct_snr_expected", "Direct signal over noise", directSnr, "dB"},
                           {"patches", "Patches in the beam", patches, ""}});
    if (elevation < 0) {
        report.warnings.push_back(fmt::format(
            "The Moon is {:.0f}° below the station's horizon, which the simulation ignores. Choose "
            "another collect.start.",
            -elevation));
    }
    if (directSnr < 10) {
        report.warnings.push_back(fmt::format("The direct signal is {:.0f} dB above the noise once "
                                              "compressed, and following it takes "
                                              "8 dB. Raise receiver.direct_level or station.power.",
                                              directSnr));
    }
    const double host =
        simulationSampleSeconds * polarisations * static_cast<double>(header.samples);
    const Cost echoes = splitCost(0, patchPulseSeconds * polarisations * patches *
                                         header.duration() / header.pulseInterval);
    report.cost.coreSeconds += host + echoes.coreSeconds;
    report.cost.gpuSeconds += host / 16 + echoes.gpuSeconds;
}

} // namespace cw::lunar
