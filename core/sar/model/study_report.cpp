// A study's derived figures and warnings.

#include "core/geometry/beam.hpp"
#include "core/sar/bodies/scene_bodies.hpp"
#include "core/sar/engine/stages.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/ambiguities.hpp"
#include "core/sar/model/study.hpp"
#include "core/sar/model/timing.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::sar {
namespace {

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

JobSize sizeOf(const Collection& collection, std::size_t pulses, std::size_t frequencies,
               const ImageGrid& grid) {
    return {static_cast<double>(pulses), static_cast<double>(collection.pairs()),
            static_cast<double>(frequencies), static_cast<double>(grid.pixels())};
}

/// At the middle of the image. Each aperture has its own window, and beams weigh their pulses.
Lengths recordedResolution(const Collection& collection, const FocusSettings& settings) {
    Surface surface = settings.grid.surface;
    surface.origin = settings.positionAt(settings.grid.x.middle(), settings.grid.y.middle());
    const std::vector<double> window =
        azimuthWeights(collection, {0, collection.pulses}, settings.azimuthWindow);
    std::vector<double> weights;
    for (const std::size_t q : samplePulses(collection.pulses)) {
        const Vec3 sight = surface.origin - collection.rxPosition[q];
        weights.push_back(window[q] *
                          (collection.beams.empty() ? 1 : collection.beams[q].weight(sight)));
    }
    return Support(collection, surface).resolution(settings.rangeWindow, weights);
}

} // namespace

JobSize Study::size(const ImageGrid& grid) const {
    JobSize size = sizeOf(sketch_.collection, pulses_, radar_.frequency().count, grid);
    size.patches = static_cast<double>(scene_.scatterers(groundResolution()));
    size.weighted = scenario_.flag(fields().effects.antennaPatterns) || sketch_.referenceRange > 0;
    return size;
}

Report Study::report() const {
    const FocusSettings settings = focus(sketch_.collection);
    const std::size_t frequencies = radar_.frequency().count;
    const JobSize size = this->size(settings.grid);
    // Without patterns nothing bounds the ambiguities.
    const bool patterns = scenario_.flag(fields().effects.antennaPatterns);
    std::vector<Motion> track;
    for (const std::size_t pulse : samplePulses(pulses_)) {
        track.push_back(constellation_.referenceAt(constellation_.timeOf(pulse)));
    }
    const Ambiguities ambiguities{sketch_, std::move(track), settings,
                                  scenario_.quantity(fields().radar.prf)};
    const double azimuth = patterns ? ambiguities.azimuth() : 0;
    const double range = patterns ? ambiguities.range() : 0;
    Report report{
        joinFinite({qualityFigures(settings),
                    {{"azimuth_ambiguity", "Azimuth ambiguity ratio", toDecibels(azimuth), "dB"},
                     {"range_ambiguity", "Range ambiguity ratio", toDecibels(range), "dB"}},
                    constellation_.passFigures(),
                    geometryFigures(),
                    {{"patches", "Patches", size.patches, ""}},
                    sizeFigures(sketch_.collection, pulses_, frequencies, settings.grid)}),
        warnings(settings.grid, azimuth),
        {},
        costOf(size)};
    if (bodies_) {
        bodies_->addTo(report);
    }
    return report;
}

Cost Study::tracingCost() const {
    return bodies_ ? bodies_->cost() : Cost{};
}

std::vector<Figure> Study::qualityFigures(const FocusSettings& settings) const {
    const Lengths widths = resolution(settings.rangeWindow, settings.azimuthWindow);
    const double noise = imageNoise(settings);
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
    const double incidence = std::acos(dot(back, surface_.up()));
    const double beamWidth = beamwidthOf(scenario_.quantity(fields().antenna.height) *
                                         radar_.frequency().middle() / speedOfLight);
    const double listening = radar_.window() - radar_.longestPulse();
    return {{"swath", "Swath of the beam", swathOfBeam(motion, surface_, beamWidth), "m"},
            {"window_swath", "Swath of the window",
             listening * speedOfLight / (2 * std::sin(incidence)), "m"},
            {"slant_range", "Slant range", range(), "m"},
            {"incidence", "Incidence angle", incidence / degree, "deg"},
            {"speed", "Speed", length(motion.velocity), "m/s"},
            {"aperture_time", "Aperture time", static_cast<double>(pulses_) / prf, "s"},
            {"beam_doppler", "Doppler width of the beam", beamDoppler, "Hz"},
            {"duty_cycle", "Duty cycle", 100 * radar_.longestPulse() * prf, "%"}};
}

std::vector<std::string> Study::warnings(const ImageGrid& grid, double azimuthAmbiguity) const {
    std::vector<std::string> warnings = radar_.warnings();
    if (const double spread = dopplerSpread(); spread > scenario_.quantity(fields().radar.prf)) {
        warnings.push_back(
            fmt::format("The scene spans {} of Doppler, more than the pulse rate, so "
                        "it aliases in azimuth; raise radar.prf or shrink the scene.",
                        formatFigure(spread, "Hz")));
    } else if (azimuthAmbiguity > fromDecibels(-10)) {
        warnings.push_back(fmt::format(
            "The pulse rate is too low for the beam: ground beyond the scene would alias into it "
            "at {:.0f} dB; raise radar.prf or antenna.length.",
            toDecibels(azimuthAmbiguity)));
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
    // An ideal model has no powers, so nothing blinds its receivers.
    if (scenario_.flag(fields().effects.radarEquation)) {
        const Timing timing = timingOf(scenario_, constellation_, radar_.longestPulse());
        std::ranges::copy(timingWarnings(timing, sketch_.collection.referenceDelay, delaySpread()),
                          std::back_inserter(warnings));
    }
    const auto crops = [&](const Field& size, const Axis& axis, double low, double high) {
        return scenario_.isAuto(size) && (low < axis.start || high > axis.at(axis.count));
    };
    // On a map, the image's axes are not the scene's.
    std::vector<Vec3> corners;
    for (const Vec3 corner : shownBounds().corners(surface_)) {
        const Vec3 offset = corner - grid.surface.origin;
        corners.push_back({dot(offset, grid.surface.xAxis), dot(offset, grid.surface.yAxis), 0});
    }
    const Bounds shown = Bounds::around(corners);
    if (crops(fields().image.width, grid.x, shown.left, shown.right) ||
        crops(fields().image.height, grid.y, shown.bottom, shown.top)) {
        warnings.emplace_back("The image shows only part of the scene; set image.width and "
                              "image.height, or a larger image.spacing.");
    }
    return warnings;
}

Report reportRecorded(const Collection& collection, const FocusSettings& settings) {
    const ImageGrid& grid = settings.grid;
    Report report{
        joinFinite({resolutionFigures(recordedResolution(collection, settings)),
                    sizeFigures(collection, collection.pulses, collection.frequency.count, grid)}),
        collection.circumstances.warnings};
    report.cost = costOf(sizeOf(collection, collection.pulses, collection.frequency.count, grid));
    // Terrain or a map sets the pixels' heights itself.
    if (settings.ground) {
        return report;
    }
    const double height = dot(collection.sceneCenter - grid.surface.at(0, 0), grid.surface.up());
    if (std::abs(height) > grid.x.step) {
        report.warnings.push_back(fmt::format(
            "The scene's centre is {} {} the surface that the pixels lie on, so ground at its "
            "height appears displaced; {}.",
            formatFigure(std::abs(height), "m"), height > 0 ? "above" : "below",
            collection.frame == Frame::local
                ? "give positions in a local frame with the ground at z = 0"
                : "set terrain.height, or an elevation model as terrain.file"));
    }
    return report;
}

} // namespace cw::sar
