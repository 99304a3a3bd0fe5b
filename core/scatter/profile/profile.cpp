#include "core/scatter/profile/profile.hpp"

#include "core/run/blocks.hpp"
#include "core/scatter/engine/solver.hpp"
#include "core/scatter/fields.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "core/scatter/mesh/rooms.hpp"
#include "core/scatter/profile/clearance.hpp"
#include "core/scatter/profile/condensing.hpp"
#include "core/scatter/radiate/radiate.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::scatter {
namespace {

constexpr std::size_t mostExcitations = 1024;
/// Of a current and an observer: most of an hour on a data-centre GPU.
constexpr double mostPairs = 1e15;
/// On one core, to trace a current, to condense it, and to turn an observer's field into maps.
constexpr double secondsPerCurrent = 200e-9;
constexpr double secondsToCondense = 450e-9;
constexpr double secondsPerObserver = 30e-9;

double shortestWavelength(const Profile& profile) {
    return speedOfLight / std::ranges::max(profile.frequencies);
}

double allCurrents(const Profile& profile) {
    double count = 0;
    for (const double frequency : profile.frequencies) {
        count += countCurrents(*profile.world, profile.tracing, frequency);
    }
    return count * static_cast<double>(profile.sources.size());
}

void checkWork(const Scenario& scenario, const Profile& profile) {
    const Field& frequencies = fields().profile.frequencies;
    if (const std::size_t count = profile.excitations().size(); count > mostExcitations) {
        scenario.reject(frequencies, fmt::format("with the sources apart they make {} maps, and {} "
                                                 "is the most; list fewer, or sum the sources",
                                                 count, mostExcitations));
    }
    const double currents = allCurrents(profile);
    if (currents * static_cast<double>(profile.plane.count()) > mostPairs) {
        scenario.reject(frequencies,
                        fmt::format("{:.2g} currents would radiate to {} observers, and {:.0g} "
                                    "pairs are the most; lower the frequencies or the plane's "
                                    "columns and rows, or check the bodies' scale",
                                    currents, profile.plane.count(), mostPairs));
    }
}

void checkPlane(const Scenario& scenario, const Profile& profile) {
    const Plane& plane = profile.plane;
    const std::optional<Ground>& ground = profile.world->ground;
    if (const double top = plane.at(0, plane.y.count - 1).z; ground && top < ground->height) {
        scenario.reject(fields().profile.plane.z,
                        fmt::format("puts every observer under the ground, which is at {}; raise "
                                    "the plane",
                                    formatFigure(ground->height, "m")));
    }
}

/// Of the coarser side that has enough observers for the eye to find a pattern in; else 0.
double patternStep(const Plane& plane) {
    const auto step = [](const Axis& axis) { return axis.count >= 32 ? axis.step : 0; };
    return std::max(step(plane.x), step(plane.y));
}

void warnOfAliases(const Profile& profile, Report& report) {
    // Standing waves repeat every half wavelength. From here on they seem twice as wide or more.
    const double wavelength = shortestWavelength(profile);
    const double step = patternStep(profile.plane);
    if (step > wavelength / 3 && !profile.world->triangles.empty()) {
        report.warnings.push_back(fmt::format(
            "observers are {} apart, and fringes as little as {}, so the map may show patterns "
            "that are not there, though each value holds; add columns and rows, or make the plane "
            "smaller",
            formatFigure(step, "m"), formatFigure(wavelength / 2, "m")));
    }
}

} // namespace

std::string layerKey(std::size_t layer) {
    constexpr std::array keys{"total", "scattered", "incident", "edges"};
    return layer < keys.size() ? keys.at(layer) : fmt::format("bounce_{}", layer - edgesLayer);
}

std::vector<Excitation> Profile::excitations() const {
    std::vector<Excitation> all;
    for (std::size_t source = 0; source < sourcesApart(); ++source) {
        for (std::size_t frequency = 0; frequency < frequencies.size(); ++frequency) {
            all.push_back({source, frequency});
        }
    }
    return all;
}

std::span<const Source> Profile::sourcesIn(const Excitation& excitation) const {
    return std::span(sources).subspan(excitation.source, sumsSources ? sources.size() : 1);
}

std::size_t Profile::numberOf(const Excitation& excitation) const {
    return sourcesIn(excitation).size() > 1 ? 0 : excitation.source + 1;
}

std::size_t Profile::layers() const {
    return edgesLayer + (tracing.splits ? tracing.orders() : 0);
}

Cost Profile::cost(const Excitation& excitation, const Plane& observers) const {
    const double frequency = frequencies[excitation.frequency];
    const double count = countCurrents(*world, tracing, frequency) *
                         static_cast<double>(sourcesIn(excitation).size());
    // In a room every image of a source lights the walls. The factors are fitted to a box.
    const double traced = hasRooms ? 2 * count * std::pow(tracing.bounces, 3) : count;
    const bool isCrowded = hasRooms && plane.count() >= fewestObserversToCondense;
    const Cost radiating =
        costOfRadiating(isCrowded ? std::min(traced, 8 * count) : traced, world->bounds,
                        world->ground.has_value(), observers, frequency);
    const Cost rest = splitCost(secondsPerObserver * static_cast<double>(observers.count()) +
                                    (isCrowded ? secondsToCondense * traced : 0),
                                secondsPerCurrent * traced);
    return {radiating.coreSeconds + rest.coreSeconds, radiating.gpuSeconds + rest.gpuSeconds};
}

Profile profileOf(const Scenario& scenario) {
    const Fields& f = fields();
    const std::vector<double> frequencies = profileFrequenciesOf(scenario);
    Profile profile{
        worldOf(scenario, f.body, groundOf(scenario, f.ground), std::ranges::max(frequencies)),
        tracingOf(scenario, f.rays),
        sourcesOf(scenario),
        scenario.word(f.profile.sources) == "summed",
        frequencies,
        planeOf(scenario),
        chosen<PlaneOrientation>(scenario, f.profile.plane.orientation),
        chosen<FieldComponent>(scenario, f.profile.component)};
    std::vector<Source> indoors;
    for (std::size_t item = 0; item < profile.sources.size(); ++item) {
        if (scenario.flag(f.profile.source.indoors, item)) {
            indoors.push_back(profile.sources[item]);
        }
    }
    const std::shared_ptr<const World> solid = profile.world;
    profile.world = withRooms(solid, indoors);
    profile.hasRooms = profile.world != solid;
    checkPlane(scenario, profile);
    checkWork(scenario, profile);
    return profile;
}

Report reportOf(const Scenario& scenario, const Profile& profile) {
    const auto [lowest, highest] = std::ranges::minmax(profile.frequencies);
    const Plane& plane = profile.plane;
    const auto side = [](const Axis& axis) { return axis.last() - axis.start; };
    Report report;
    reportBodies(scenario, fields().body, lowest, highest, report);
    reportGround(*profile.world, lowest, highest, report);
    checkSources(scenario, profile, report);
    warnOfAliases(profile, report);
    const bool isOne = profile.frequencies.size() == 1;
    report.figures.insert(
        report.figures.end(),
        {{"frequency", isOne ? "Frequency" : "Highest frequency", highest, "Hz"},
         {"wavelength", isOne ? "Wavelength" : "Shortest wavelength", speedOfLight / highest, "m"},
         {"plane_width", "Width of the plane", side(plane.x), "m"},
         {"plane_height", "Height of the plane", side(plane.y), "m"},
         {"columns", "Columns", static_cast<double>(plane.x.count), ""},
         {"rows", "Rows", static_cast<double>(plane.y.count), ""}});
    for (const Excitation& excitation : profile.excitations()) {
        const Cost cost = profile.cost(excitation, plane);
        report.cost.coreSeconds += cost.coreSeconds;
        report.cost.gpuSeconds += cost.gpuSeconds;
    }
    return report;
}

} // namespace cw::scatter
