#include "core/radar/run/picture.hpp"

#include "core/radar/run/gate.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

/// More would hide the map, and take long to draw. The strongest are kept.
constexpr std::size_t mostMarkers = 1000;
constexpr std::size_t longestTrail = 256;
/// Of all the trails on a map.
constexpr std::size_t mostTrailPoints = 8192;
/// For so many frames without a detection the map stays that of the last one.
constexpr std::size_t longestHold = 64;

const Axis& rowsOf(const Design& design, const MapIndex& map) {
    return design.bursts[map.burst].hypotheses[map.hypothesis].velocity;
}

Marker::Place folded(const Design& design, const MapIndex& map, double range, double velocity) {
    return {foldedOnto(design.bursts[map.burst].range, design.rangeFold(map.burst), range),
            foldedOnto(rowsOf(design, map), design.bursts[map.burst].velocityFold(), velocity)};
}

const Sighting* sightingIn(const Detection& detection, std::size_t burst) {
    const auto found = std::ranges::find(detection.sightings, burst, &Sighting::burst);
    return found == detection.sightings.end() ? nullptr : &*found;
}

std::size_t hypothesisAtRest(const BurstDesign& burst) {
    const auto motion = [](const Hypothesis& one) {
        return std::pair{std::abs(one.acceleration), std::abs(one.velocity.middle())};
    };
    return std::ranges::min_element(burst.hypotheses, {}, motion) - burst.hypotheses.begin();
}

MapIndex mapFor(const MapChoice& choice, const Detection& detection) {
    const Sighting* seen = sightingIn(detection, choice.burst);
    const Sighting& sighting = seen != nullptr ? *seen : detection.sightings.front();
    return {choice.frame, choice.burst, choice.beam.value_or(sighting.beam),
            choice.hypothesis.value_or(sighting.hypothesis)};
}

std::string titleOf(const Design& design, const MapIndex& map) {
    std::string title = "Range-Doppler map";
    if (design.sensor.frames > 1) {
        title += fmt::format(", frame {} of {}", map.frame + 1, design.sensor.frames);
    } else if (design.sensor.frames == 0) {
        title += fmt::format(", frame {}", map.frame + 1);
    }
    if (design.beams() > 1) {
        title += ", " + beamName(design, map.beam);
    }
    if (design.bursts.size() > 1) {
        title += ", " + burstName(design, map.burst);
    }
    if (const auto& hypotheses = design.bursts[map.burst].hypotheses; hypotheses.size() > 1) {
        title += ", " + hypotheses[map.hypothesis].name;
    }
    return title;
}

/// The oldest first, and broken where the map folds.
std::vector<Marker::Place> trailOn(const Design& design, const MapIndex& map, Marker::Place last,
                                   const std::vector<const Detection*>& earlier) {
    std::vector<Marker::Place> trail;
    for (const Detection* detection : earlier) {
        const Marker::Place place = placeOf(design, map, *detection);
        if (std::abs(place.x - last.x) > design.rangeFold(map.burst) / 2 ||
            std::abs(place.y - last.y) > design.bursts[map.burst].velocityFold() / 2) {
            trail.push_back({NAN, NAN});
        }
        trail.push_back(last = place);
    }
    std::ranges::reverse(trail);
    return trail;
}

std::string labelOf(const Design& design, const MapIndex& map, const Detection& detection) {
    const double step = rowsOf(design, map).step;
    std::string label = fmt::format("{}, {:.{}f} m/s", formatFigure(detection.range, "m"),
                                    detection.velocity, step < 1 ? 2 : 1);
    if (const std::size_t beam = detection.sightings.front().beam; beam != map.beam) {
        label += fmt::format(", in {} {}", design.sensor.beamAzimuths.empty() ? "channel" : "beam",
                             beam + 1);
    }
    return label;
}

} // namespace

MapIndex chooseMap(const Design& design, const Finds& finds, const MapChoice& choice) {
    const std::span<const Detection> detections = finds.in(choice.frame);
    const Detection* leader = nullptr;
    for (std::size_t back = 0; leader == nullptr && back <= std::min(choice.frame, longestHold);
         ++back) {
        leader = finds.leader(design, choice.frame - back, choice.beam);
    }
    const MapIndex usual =
        leader != nullptr
            ? mapFor(choice, *leader)
            : MapIndex{choice.frame, choice.burst, choice.beam.value_or(design.beams() / 2),
                       choice.hypothesis.value_or(hypothesisAtRest(design.bursts[choice.burst]))};
    if (!choice.cursor) {
        return usual;
    }
    const Gate gate(design);
    for (const Detection& detection : detections) {
        const Marker::Place place = placeOf(design, usual, detection);
        if (gate.distance({place.x, place.y}, Kinematics{choice.cursor->x, choice.cursor->y}) < 1) {
            const MapIndex own = mapFor(choice, detection);
            return rowsOf(design, own) == rowsOf(design, usual)
                       ? own
                       : MapIndex{own.frame, own.burst, own.beam, usual.hypothesis};
        }
    }
    return usual;
}

std::string beamName(const Design& design, std::size_t beam) {
    const std::vector<double>& azimuths = design.sensor.beamAzimuths;
    return azimuths.empty() ? fmt::format("channel {}", beam + 1)
                            : fmt::format("beam {} at {:.3g}°", beam + 1, azimuths[beam] / degree);
}

std::string burstName(const Design& design, std::size_t burst) {
    return formatFigure(design.sensor.prfs[burst], "Hz");
}

Marker::Place placeOf(const Design& design, const MapIndex& map, const Detection& detection) {
    const Sighting* seen = sightingIn(detection, map.burst);
    if (seen == nullptr) {
        return folded(design, map, detection.range, detection.velocity);
    }
    return {seen->range, folded(design, map, seen->range, seen->velocity).y};
}

Marker::Place placeOf(const Setup& setup, const MapIndex& map, std::size_t target) {
    const Truth truth =
        setup.study->truth(target, setup.design.sensor.middleOf(map.frame, map.burst));
    if (truth.range <= 0) {
        return {truth.range, truth.velocity};
    }
    const Appearance seen =
        appearanceOf(setup.design, map.burst, {truth.range, truth.velocity, truth.acceleration});
    return seen.onMap ? folded(setup.design, map, seen.range, seen.velocity)
                      : folded(setup.design, map, truth.range, truth.velocity);
}

RasterInfo describeMap(const Setup& setup, const Finds& finds, const MapIndex& map) {
    const Design& design = setup.design;
    RasterInfo info{titleOf(design, map),
                    {"Range", "m", design.bursts[map.burst].range},
                    {"Velocity", "m/s", rowsOf(design, map)},
                    setup.hasTruth ? "the receiver's noise"
                                   : "white noise of power 1 in each sample",
                    {},
                    false};
    info.isOverNoise = true;
    const std::span<const Detection> all = finds.in(map.frame);
    std::size_t trailPoints = mostTrailPoints;
    for (const Detection& detection : all.first(std::min(all.size(), mostMarkers))) {
        const auto earlier = finds.trailOf(design, detection, std::min(longestTrail, trailPoints));
        trailPoints -= earlier.size();
        const Marker::Place place = placeOf(design, map, detection);
        info.markers.push_back({Marker::Role::found, labelOf(design, map, detection), place,
                                trailOn(design, map, place, earlier)});
    }
    const std::size_t targets = setup.hasTruth ? std::min(setup.study->targets(), mostMarkers) : 0;
    for (std::size_t target = 0; target < targets; ++target) {
        const Marker::Place place = placeOf(setup, map, target);
        if (std::abs(place.x - info.x.values.clamp(place.x)) <= info.x.values.step) {
            info.markers.push_back(
                {Marker::Role::known, fmt::format("Target {}", target + 1), place});
        }
    }
    return info;
}

} // namespace cw::radar
