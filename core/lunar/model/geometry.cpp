#include "core/lunar/model/geometry.hpp"

#include "core/geometry/beam.hpp"
#include "core/lunar/model/moon.hpp"

namespace cw::lunar {
namespace {

/// Rates are differences over this many seconds.
constexpr double moment = 1e-4;
/// Across the track, focusing uses the beam out to this many half-power widths from the boresight.
constexpr double widthsAcross = 0.7;

} // namespace

Geometry::Geometry(const Header& header, double groundHeight)
    : header_(&header), groundHeight_(groundHeight),
      usualLightTime_(distance(header.states.station.front(), header.states.receiver.front()) /
                      speedOfLight) {}

// Lagrange's polynomial through the nearest rows.
Vec3 Geometry::interpolate(const std::vector<Vec3>& column, double time) const {
    const std::vector<double>& times = header_->states.time;
    const std::ptrdiff_t rows = std::min<std::ptrdiff_t>(std::ssize(times), 6);
    const std::ptrdiff_t first =
        std::clamp<std::ptrdiff_t>(std::ranges::upper_bound(times, time) - times.begin() - rows / 2,
                                   0, std::ssize(times) - rows);
    Vec3 change;
    for (std::ptrdiff_t i = first + 1; i < first + rows; ++i) {
        double above = 1;
        double below = 1;
        for (std::ptrdiff_t j = first; j < first + rows; ++j) {
            above *= j == i ? 1 : time - times[j];
            below *= j == i ? 1 : times[i] - times[j];
        }
        change = change + above / below * (column[i] - column[first]);
    }
    return column[first] + change;
}

Vec3 Geometry::receiver(double time) const {
    return interpolate(header_->states.receiver, time);
}

Vec3 Geometry::velocity(double time) const {
    return 0.5 / moment * (receiver(time + moment) - receiver(time - moment));
}

// Each round gains six digits, and the first guess is within some milliseconds.
Vec3 Geometry::stationSeenFrom(Vec3 place, double time) const {
    const auto after = [&](double lightTime) {
        return inLaterAxes(interpolate(header_->states.station, time - lightTime), lightTime);
    };
    return after(distance(after(usualLightTime_), place) / speedOfLight);
}

double Geometry::directDelay(double time) const {
    const Vec3 rx = receiver(time);
    return distance(stationSeenFrom(rx, time), rx) / speedOfLight;
}

Delay Geometry::direct(double time) const {
    const double delay = directDelay(time);
    return {delay, (directDelay(time + moment) - delay) / moment};
}

double Geometry::arrival(double departure) const {
    return departure + directDelay(departure + directDelay(departure + usualLightTime_));
}

Geometry::Ends Geometry::endsOf(Vec3 place, double time) const {
    const Vec3 rx = receiver(time);
    const double lastLeg = distance(rx, place) / speedOfLight;
    return {stationSeenFrom(place, time - lastLeg), inLaterAxes(rx, -lastLeg)};
}

double Geometry::echoDelay(Vec3 place, double time) const {
    const auto [tx, rx] = endsOf(place, time);
    return (distance(tx, place) + distance(rx, place)) / speedOfLight;
}

// Along the flight, the beam ends at the pattern's null or where the Doppler band would fold.
void Geometry::pointAntenna(Sight& sight) const {
    const StateTable& states = header_->states;
    const Vec3 boresight = unit(interpolate(states.boresight, sight.time));
    const Vec3 flight = velocity(sight.time);
    const Vec3 along = unit(perpendicular(
        states.antennaAxis.empty() ? flight : interpolate(states.antennaAxis, sight.time),
        boresight));
    const Vec3 across = cross(boresight, along);
    const auto edge = [&](Vec3 axis, double inverseSine) {
        const double folding =
            2 * std::abs(dot(flight, axis)) * header_->pulseInterval / header_->wavelength();
        return std::max(inverseSine, folding) * axis;
    };
    sight.aim = onGround(receiver(sight.time), boresight);
    sight.apertureLength = sideOf(header_->beamAlong) * along;
    sight.apertureHeight = sideOf(header_->beamAcross) * across;
    sight.beam = {boresight, edge(along, sideOf(header_->beamAlong)),
                  edge(across, 1 / std::sin(widthsAcross * header_->beamAcross))};
}

EchoPath Geometry::echo(double time) const {
    EchoPath path;
    Sight& sight = path.sight;
    sight.time = time;
    pointAntenna(sight);
    const double departure = time - directDelay(time);
    path.time = departure + echoDelay(sight.aim, departure + echoDelay(sight.aim, time));
    const Ends ends = endsOf(sight.aim, path.time);
    sight.tx = ends.tx;
    sight.rx = ends.rx;
    path.delay.value = (distance(ends.tx, sight.aim) + distance(ends.rx, sight.aim)) / speedOfLight;
    path.delay.rate = (echoDelay(sight.aim, path.time + moment) - path.delay.value) / moment;
    return path;
}

double Geometry::dopplerRate(double time) const {
    constexpr double step = 0.05;
    const Vec3 aim = echo(time).sight.aim;
    const auto excess = [&](double t) { return echoDelay(aim, t) - directDelay(t); };
    return -header_->carrier * (excess(time + step) - 2 * excess(time) + excess(time - step)) /
           (step * step);
}

Vec3 Geometry::onGround(Vec3 from, Vec3 direction) const {
    const double radius = moonRadius + groundHeight_;
    if (const std::optional<Vec3> met = intersect({radius, radius}, from, direction)) {
        return *met;
    }
    const Vec3 up = unit(from);
    return radius *
           rotate(up, unit(cross(up, direction)), std::acos(std::min(1.0, radius / length(from))));
}

std::vector<Vec3> Geometry::outline(Vec3 from, const sar::Beam& beam) const {
    constexpr int points = 32;
    std::vector<Vec3> places;
    for (int i = 0; i < points; ++i) {
        const double angle = twoPi * i / points;
        const Vec3 aside = std::cos(angle) / dot(beam.along, beam.along) * beam.along +
                           std::sin(angle) / dot(beam.across, beam.across) * beam.across;
        places.push_back(onGround(from, aside + std::sqrt(1 - dot(aside, aside)) * beam.boresight));
    }
    return places;
}

} // namespace cw::lunar
