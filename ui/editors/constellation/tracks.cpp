#include "ui/editors/constellation/tracks.hpp"

#include "core/geometry/orbit.hpp"
#include "core/sar/fields.hpp"

namespace cw::ui {
namespace {

sar::PathType pathOf(const Scenario& scenario) {
    return chosen<sar::PathType>(scenario, sar::fields().platform.path);
}

/// Half an orbit or a circle, or the time to fly the slant range.
double halfPeriod(const Tracks& tracks) {
    const Motion& motion = tracks.middle.reference;
    if (tracks.inOrbit) {
        return pi / meanMotionOf(motion);
    }
    const Vec3 sight = tracks.constellation.target() - motion.position;
    const bool circles = pathOf(tracks.scenario) == sar::PathType::circle;
    return (circles ? pi * length(perpendicular(sight, motion.up)) : length(sight)) /
           length(motion.velocity);
}

double between(Span span, int step, int steps) {
    return std::lerp(span.minimum, span.maximum, static_cast<double>(step) / steps);
}

} // namespace

Tracks::Tracks(Scenario flown)
    : scenario(std::move(flown)), constellation(scenario),
      inOrbit(pathOf(scenario) == sar::PathType::orbit ||
              pathOf(scenario) == sar::PathType::imported),
      middle(at(0)),
      aperture{constellation.timeOf(0),
               constellation.timeOf(countOf(scenario, sar::fields().radar.pulses) - 1)} {
    const double half = halfPeriod(*this);
    const Span known = constellation.known();
    try {
        sample({std::max(-half, known.minimum), std::min(half, known.maximum)});
    } catch (const InputError&) {
        sample(aperture); // it falls to Earth within the orbit
    }
    for (int step = 0; step <= 90; ++step) {
        aperturePath.push_back(constellation.referenceAt(between(aperture, step, 90)).position);
    }
}

void Tracks::sample(Span span) {
    constexpr int steps = 240;
    whole = span;
    times.clear();
    centre = groundTrack = {};
    paths = relativePaths = std::vector<std::vector<Vec3>>(constellation.size());
    for (int step = 0; step <= steps; ++step) {
        const double time = times.emplace_back(between(span, step, steps));
        const Motion reference = constellation.referenceAt(time);
        centre.push_back(reference.position);
        Geodetic below = toGeodetic(wgs84, reference.position);
        below.height = 0;
        groundTrack.push_back(toCartesian(wgs84, below));
        for (std::size_t i = 0; i < paths.size(); ++i) {
            const Vec3 position = paths[i].emplace_back(constellation.motionOf(i, time).position);
            relativePaths[i].push_back(closeUp(reference, position - reference.position));
        }
    }
}

Moment Tracks::at(double time) const {
    Moment moment{time, constellation.referenceAt(time)};
    for (std::size_t i = 0; i < constellation.size(); ++i) {
        moment.satellites.push_back(constellation.motionOf(i, time));
        moment.beams.push_back(constellation.beamOf(i, time));
    }
    return moment;
}

bool Tracks::transmits(std::size_t satellite) const {
    return scenario.flag(sar::fields().satellite.transmits, satellite);
}

Vec3 closeUp(const Motion& reference, Vec3 vector) {
    const TrackVector v = TrackFrame(reference).fromWorld(vector);
    return {v.across, v.along, v.up};
}

} // namespace cw::ui
