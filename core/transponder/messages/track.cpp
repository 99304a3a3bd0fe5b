#include "core/transponder/messages/track.hpp"

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/plan.hpp"

#include <algorithm>

namespace cw::transponder {
namespace {

constexpr std::size_t longestHistory = 256;
/// An aircraft's own reports count for more than the radar's for this long.
constexpr double trustSeconds = 10;
/// The longest silence across which a reply without an address is put down to an aircraft.
constexpr double matchSeconds = 60;

/// Keeps a history short by dropping every second entry. Its last entry is always the latest.
template <class Entry>
void extend(std::vector<Entry>& history, double& step, const Entry& entry) {
    const std::size_t size = history.size();
    if (size >= 2 && history[size - 1].time - history[size - 2].time < step) {
        history.pop_back();
    } else if (size == longestHistory) {
        for (std::size_t i = 0; i < size / 2; ++i) {
            history[i] = history[2 * i];
        }
        history.resize(size / 2);
        step = 2 * (entry.time - history.front().time) / longestHistory;
    }
    history.push_back(entry);
}

void update(double& known, double value) {
    known = std::isnan(value) ? known : value;
}

/// The entry from which a rate is measured: some seconds before the last, or else the first.
template <class Entry>
const Entry& baseOf(const std::vector<Entry>& history) {
    constexpr double baseSeconds = 15;
    const auto later =
        std::ranges::upper_bound(history, history.back().time - baseSeconds, {}, &Entry::time);
    return later == history.begin() ? *later : later[-1];
}

} // namespace

Track::Track(std::uint64_t key, std::optional<std::uint32_t> icao, double time)
    : aircraft_{.key = key, .icao = icao, .firstHeard = time, .lastHeard = time} {}

void Track::setAltitude(double altitude, double time) {
    std::vector<AltitudeAt>& history = aircraft_.altitudes;
    if (!std::isnan(altitude) && (history.empty() || time >= history.back().time)) {
        aircraft_.altitude = altitude;
        extend(history, altitudeStep_, {time, altitude});
    }
}

std::optional<LatLon> Track::hear(const Message& message, const Reply& reply,
                                  std::optional<LatLon> centre) {
    Aircraft& known = aircraft_;
    ++known.replies;
    known.lastHeard = std::max(known.lastHeard, reply.time);
    known.callsign = message.callsign.empty() ? known.callsign : message.callsign;
    known.category = message.category.empty() ? known.category : message.category;
    known.squawk = message.squawk ? message.squawk : known.squawk;
    known.isOnGround = message.isOnGround.value_or(known.isOnGround);
    // Format 18 with a control field of 2 or more comes from a ground station.
    const bool isRelayed = message.format == 18 && (reply.bytes[0] & 7) >= 2;
    known.sendsAdsb = known.sendsAdsb || (message.typeCode && !isRelayed);
    if (!message.emergency.empty()) {
        known.emergency = message.emergency == "none" ? "" : message.emergency;
    }
    setAltitude(message.altitude * foot, reply.time);
    // Comm-B is only inferred, and coarser.
    if (message.typeCode || reply.time - reportedMotion_ > trustSeconds) {
        update(known.speed, message.speed * knot);
        update(known.track, message.track);
        update(known.climb, message.climb * foot / 60);
    }
    if (message.typeCode && !std::isnan(message.speed)) {
        reportedMotion_ = reply.time;
    }
    if (!message.position) {
        return std::nullopt;
    }
    if (message.position->isSurface) {
        known.altitude = known.climb = NAN;
    }
    const std::optional<LatLon> place = locator_.locate(
        {*message.position, reply.time, message.altitude, reply.repairedBits > 0}, centre);
    if (place) {
        known.latitude = place->latitude;
        known.longitude = place->longitude;
        reportedPlace_ = reply.time;
    }
    return place;
}

void Track::follow(const Fix& fix) {
    reportedFix_ = fix.time;
    extend(aircraft_.trail, trailStep_, fix);
}

void Track::see(const Sighting& sighting, std::optional<LatLon> receiver) {
    Aircraft& known = aircraft_;
    known.lastHeard = std::max(known.lastHeard, sighting.time);
    known.squawk = sighting.squawk ? sighting.squawk : known.squawk;
    known.range = sighting.range;
    known.azimuth = sighting.azimuth / degree;
    setAltitude(sighting.altitude.value_or(NAN), sighting.time);
    if (sighting.time - reportedFix_ <= trustSeconds ||
        (!known.trail.empty() && sighting.time <= known.trail.back().time)) {
        return;
    }
    const Fix fix = fixOf(sighting, known.altitude);
    extend(known.trail, trailStep_, fix);
    if (receiver && sighting.time - reportedPlace_ > trustSeconds) {
        const LatLon place = placeOf(fix, *receiver);
        known.latitude = place.latitude;
        known.longitude = place.longitude;
    }
    if (sighting.time - reportedMotion_ > trustSeconds) {
        deriveMotion();
    }
}

void Track::deriveMotion() {
    // Over less time, the radar's errors would be most of the motion.
    constexpr double leastSeconds = 3;
    Aircraft& known = aircraft_;
    const Fix& from = baseOf(known.trail);
    const Fix& to = known.trail.back();
    if (to.time - from.time >= leastSeconds) {
        const double east = to.east - from.east;
        const double north = to.north - from.north;
        known.speed = std::hypot(east, north) / (to.time - from.time);
        known.track = std::fmod(std::atan2(east, north) / degree + 360, 360);
    }
    if (!known.altitudes.empty()) {
        const AltitudeAt& before = baseOf(known.altitudes);
        const AltitudeAt& now = known.altitudes.back();
        if (now.time - before.time >= 2 * leastSeconds) {
            known.climb = (now.altitude - before.altitude) / (now.time - before.time);
        }
    }
}

std::optional<Question> Track::explains(const JudgedReply& judged, std::optional<int> feet) const {
    const bool isAsked = judged.standing == Standing::synchronous;
    const double silence = judged.reply.time - aircraft_.lastHeard;
    const bool isSquawk = aircraft_.squawk == judged.reply.code &&
                          (!isAsked || judged.question == Question::identity);
    const bool isAltitude = feet && std::abs(*feet - aircraft_.altitude / foot) <= 101 &&
                            (!isAsked || judged.question == Question::altitude);
    if (isSquawk == isAltitude || silence > matchSeconds ||
        (isAsked && std::abs(judged.range - aircraft_.range) > 5e3)) {
        return std::nullopt;
    }
    return isSquawk ? Question::identity : Question::altitude;
}

std::optional<double> Track::misfit(const Sighting& sighting) const {
    const Aircraft& known = aircraft_;
    const double silence = std::max(sighting.time - known.lastHeard, 0.0);
    const double rise = std::abs(sighting.altitude.value_or(NAN) - known.altitude);
    if (silence > matchSeconds || rise > 150 + 50 * silence ||
        (sighting.squawk && known.squawk && sighting.squawk != known.squawk)) {
        return std::nullopt;
    }
    if (known.trail.empty()) {
        const bool isAlike = sighting.squawk && sighting.squawk == known.squawk && rise >= 0;
        return isAlike ? std::optional(1.0) : std::nullopt;
    }
    const Fix& last = known.trail.back();
    const Fix fix = fixOf(sighting, sighting.altitude.value_or(known.altitude));
    const double seconds = sighting.time - last.time;
    const bool isMoving = std::isfinite(known.speed + known.track);
    const double way = isMoving ? known.speed * seconds : 0;
    const double heading = isMoving ? known.track * degree : 0;
    const double miss = std::hypot(fix.east - last.east - way * std::sin(heading),
                                   fix.north - last.north - way * std::cos(heading));
    const double gate = 1000 + degree * sighting.range + 400 * std::abs(seconds);
    // One that shares the squawk wins over any that does not.
    const double doubt = sighting.squawk && known.squawk ? 0 : 0.5;
    return miss <= gate ? std::optional(doubt + miss / gate / 2) : std::nullopt;
}

} // namespace cw::transponder
