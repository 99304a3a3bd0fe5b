#include "core/sar/model/study.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/model/imaging.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::sar {
namespace {

constexpr std::size_t mostPositions = 1 << 22;

std::size_t readPulses(const Scenario& scenario) {
    const std::size_t pulses = countOf(scenario, fields().radar.pulses);
    const std::size_t satellites = scenario.items(satelliteSection);
    if (pulses * satellites > mostPositions) {
        scenario.reject(fields().radar.pulses, fmt::format("must be at most {} with {} satellites",
                                                           mostPositions / satellites, satellites));
    }
    return pulses;
}

/// The path from transmitter to receiver through `target`, in seconds.
double pathDelay(const Simulation& simulation, std::size_t pair, std::size_t pulse, Vec3 target) {
    const Collection& c = simulation.collection;
    const Station& tx = simulation.tx[pair % c.transmitters * c.pulses + pulse];
    const Station& rx = simulation.rx[pair / c.transmitters * c.pulses + pulse];
    return (distance(tx.position, target) + distance(rx.position, target)) / speedOfLight +
           tx.delay + rx.delay;
}

/// How far a point's image moves for each metre of height: to the ground at the same range and
/// Doppler shift.
Lengths layover(const Motion& radar, const Surface& surface) {
    const Vec3 unseen = unit(cross(surface.origin - radar.position, radar.velocity));
    // Looking nearly along the track, the move has no bound.
    const double rise = dot(unseen, surface.up());
    const double scale = -std::copysign(1 / std::max(std::abs(rise), 0.01), rise);
    return {scale * dot(unseen, surface.xAxis), scale * dot(unseen, surface.yAxis)};
}

std::vector<Figure> resolutionFigures(Lengths resolution) {
    return {{"resolution_x", "Resolution in x", resolution.x, "m"},
            {"resolution_y", "Resolution in y", resolution.y, "m"}};
}

std::vector<Figure> sizeFigures(const Collection& collection, std::size_t pulses,
                                std::size_t frequencies, const ImageGrid& grid) {
    const auto count = [](const char* key, const char* label, std::size_t value,
                          const char* unit = "") {
        return Figure{key, label, static_cast<double>(value), unit};
    };
    return {count("pairs", "Pairs", collection.pairs()),
            count("pulses", "Pulses", pulses),
            count("frequencies", "Frequencies", frequencies),
            count("cube_size", "Datacube",
                  collection.receivers * pulses * frequencies * sizeof(Complex), "B"),
            count("image_width", "Image width", grid.x.count),
            count("image_height", "Image height", grid.y.count),
            {"pixel_spacing", "Pixel spacing", grid.x.step, "m"}};
}

/// Leaves out what has no value, such as the azimuth resolution of one pulse.
std::vector<Figure> joinFinite(std::initializer_list<std::vector<Figure>> groups) {
    std::vector<Figure> figures;
    for (const std::vector<Figure>& group : groups) {
        std::ranges::copy_if(group, std::back_inserter(figures),
                             [](const Figure& figure) { return std::isfinite(figure.value); });
    }
    return figures;
}

} // namespace

Study::Study(Scenario scenario, const PictureReader& readPicture)
    : scenario_(std::move(scenario)), pulses_(readPulses(scenario_)), constellation_(scenario_),
      scene_(scenario_, readPicture), sketch_(constellation_.fly(samplePulses(pulses_))),
      surface_(imageSurface(sketch_.collection)),
      bounds_(scene_.bounds(layover(constellation_.reference(), surface_))),
      radar_(scenario_, range(), delaySpread()) {
    radar_.coarse().equip(sketch_);
}

Simulation Study::simulation() const {
    std::vector<std::size_t> pulses(pulses_);
    std::iota(pulses.begin(), pulses.end(), 0);
    Simulation simulation = constellation_.fly(pulses);
    radar_.equip(simulation);
    simulation.scene = scene_.lay(surface_, resolution(Taper::none, Taper::none));
    for (const std::size_t pulse : pulses) {
        simulation.time.push_back(constellation_.timeOf(pulse));
    }
    simulation.seed = countOf(scenario_, fields().seed);
    return simulation;
}

FocusSettings Study::focus(const Collection& collection) const {
    return focusSettings(scenario_, collection, bounds_);
}

Report Study::report() const {
    const FocusSettings settings = focus(sketch_.collection);
    const std::size_t patches = scene_.scatterers(resolution(Taper::none, Taper::none));
    return {joinFinite({qualityFigures(settings),
                        geometryFigures(),
                        {{"patches", "Patches", static_cast<double>(patches), ""}},
                        sizeFigures(sketch_.collection, pulses_, radar_.frequency().count,
                                    settings.grid)}),
            warnings(settings.grid)};
}

double Study::range() const {
    return distance(constellation_.reference().position, surface_.origin);
}

double Study::delaySpread() const {
    const Collection& c = sketch_.collection;
    double farthest = 0;
    for (const Vec3 corner : bounds_.corners(surface_)) {
        for (std::size_t pair = 0; pair < c.pairs(); ++pair) {
            for (std::size_t q = 0; q < c.pulses; ++q) {
                const double reference = c.referenceDelay[pair / c.transmitters * c.pulses + q];
                farthest =
                    std::max(farthest, std::abs(pathDelay(sketch_, pair, q, corner) - reference));
            }
        }
    }
    return 2 * farthest;
}

double Study::dopplerSpread() const {
    if (pulses_ < 2) {
        return 0;
    }
    const Simulation two = constellation_.fly(std::array{pulses_ / 2 - 1, pulses_ / 2});
    std::vector<double> steps;
    for (const Vec3 corner : bounds_.corners(surface_)) {
        steps.push_back(pathDelay(two, 0, 1, corner) - pathDelay(two, 0, 0, corner));
    }
    const auto [least, most] = std::ranges::minmax(steps);
    return (most - least) * scenario_.quantity(fields().radar.prf) * radar_.frequency().middle();
}

std::vector<double> Study::illumination(Vec3 target) const {
    const std::size_t pulses = sketch_.collection.pulses;
    std::vector<double> twoWay(pulses, 1);
    for (const auto* stations : {&sketch_.tx, &sketch_.rx}) {
        for (std::size_t q = 0; q < pulses; ++q) {
            double sum = 0;
            for (std::size_t i = q; i < stations->size(); i += pulses) {
                sum += antennaPattern((*stations)[i], target);
            }
            twoWay[q] *= sum * static_cast<double>(pulses) / static_cast<double>(stations->size());
        }
    }
    return twoWay;
}

// A beam's sidelobes add a narrow spike of little height to a point's image. They would swamp the
// spectrum's variance, so only the main lobe counts.
Lengths Study::resolution(Taper rangeWindow, Taper azimuthWindow) const {
    const std::vector<double> lit = illumination(surface_.origin);
    std::vector<double> weights = taperWeights(azimuthWindow, lit.size());
    for (std::size_t q = 0; q < lit.size(); ++q) {
        weights[q] *= lit[q] > 0.05 ? lit[q] : 0;
    }
    return Support(sketch_.collection, surface_).resolution(rangeWindow, weights);
}

std::vector<Figure> Study::qualityFigures(const FocusSettings& settings) const {
    const Lengths widths = resolution(settings.rangeWindow, settings.azimuthWindow);
    const double noise =
        sketch_.noisePower * Support(sketch_.collection, surface_)
                                 .noiseGain(settings.rangeWindow, settings.azimuthWindow, pulses_);
    const std::vector<double> lit = illumination(surface_.origin);
    const std::vector<double> window = taperWeights(settings.azimuthWindow, lit.size());
    const double gain = std::inner_product(lit.begin(), lit.end(), window.begin(), 0.0) /
                        std::reduce(window.begin(), window.end());
    // The area that a point's power would fill at its peak level.
    const double cell = widths.x * widths.y / (0.886 * 0.886);
    std::vector<Figure> figures = resolutionFigures(widths);
    figures.push_back({"image_noise", "Image noise", toDecibels(noise), "dB"});
    figures.push_back(
        {"nesz", "Noise-equivalent sigma zero", toDecibels(noise / (gain * gain * cell)), "dB"});
    return figures;
}

std::vector<Figure> Study::geometryFigures() const {
    const Motion motion = constellation_.reference();
    const Vec3 back = unit(motion.position - surface_.origin);
    const double prf = scenario_.quantity(fields().radar.prf);
    const double beamDoppler = 0.886 * 2 * length(perpendicular(motion.velocity, back)) /
                               scenario_.quantity(fields().antenna.length);
    return {{"slant_range", "Slant range", range(), "m"},
            {"incidence", "Incidence angle", std::acos(dot(back, surface_.up())) / degree, "deg"},
            {"speed", "Speed", length(motion.velocity), "m/s"},
            {"aperture_time", "Aperture time", static_cast<double>(pulses_) / prf, "s"},
            {"beam_doppler", "Doppler width of the beam", beamDoppler, "Hz"},
            {"duty_cycle", "Duty cycle", 100 * radar_.longestPulse() * prf, "%"}};
}

std::vector<std::string> Study::warnings(const ImageGrid& grid) const {
    std::vector<std::string> warnings = radar_.warnings();
    if (const double spread = dopplerSpread(); spread > scenario_.quantity(fields().radar.prf)) {
        warnings.push_back(
            fmt::format("The scene spans {} of Doppler, more than the pulse rate, so "
                        "it aliases in azimuth; raise radar.prf or shrink the scene.",
                        formatFigure(spread, "Hz")));
    }
    if (const double needed = radar_.longestPulse() + delaySpread(); needed > radar_.window()) {
        warnings.push_back(
            fmt::format("The echoes last {} and wrap around the receive window of {}; raise "
                        "radar.frequencies, lower radar.prf, or shrink the pulse or the scene.",
                        formatFigure(needed, "s"), formatFigure(radar_.window(), "s")));
    }
    if (std::ranges::any_of(bounds_.corners(surface_), [&](Vec3 corner) {
            return std::ranges::max(illumination(corner)) < 0.5;
        })) {
        warnings.emplace_back(
            "Part of the scene lies outside the antennas' half-power beam; shrink "
            "the antenna or the scene.");
    }
    if (radar_.hasTwins()) {
        warnings.emplace_back(
            "Transmitters send the same waveform in the same band, so their "
            "echoes cannot be separated; split radar.bands or vary the waveforms.");
    }
    const auto crops = [&](const Field& size, const Axis& axis, double low, double high) {
        return scenario_.isAuto(size) && (low < axis.start || high > axis.at(axis.count));
    };
    if (crops(fields().image.width, grid.x, bounds_.left, bounds_.right) ||
        crops(fields().image.height, grid.y, bounds_.bottom, bounds_.top)) {
        warnings.emplace_back("The image shows only part of the scene; set image.width and "
                              "image.height, or a larger image.spacing.");
    }
    return warnings;
}

Report reportRecorded(const Collection& collection, const FocusSettings& settings) {
    const std::vector<double> weights =
        taperWeights(settings.azimuthWindow, samplePulses(collection.pulses).size());
    const ImageGrid& grid = settings.grid;
    const Support support(collection, grid.surface, grid.x.middle(), grid.y.middle());
    Report report{
        joinFinite({resolutionFigures(support.resolution(settings.rangeWindow, weights)),
                    sizeFigures(collection, collection.pulses, collection.frequency.count, grid)}),
        {}};
    const double height = dot(collection.sceneCenter - grid.surface.at(0, 0), grid.surface.up());
    if (std::abs(height) > grid.x.step) {
        report.warnings.push_back(fmt::format(
            "The scene's centre is {} {} the surface that the pixels lie on, so ground at its "
            "height appears displaced; give positions in a local frame with the ground at z = 0.",
            formatFigure(std::abs(height), "m"), height > 0 ? "above" : "below"));
    }
    return report;
}

} // namespace cw::sar
