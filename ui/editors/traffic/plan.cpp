#include "ui/editors/traffic/plan.hpp"

#include "core/transponder/messages/codes.hpp"
#include "ui/figure/ticks.hpp"

#include <QStringList>

namespace cw::ui {
namespace {

using namespace transponder;

/// In metres a second: 300 ft a minute. Slower than that, an aircraft counts as level.
constexpr double leastClimb = 1.5;

/// It keeps time with no interrogation, so its range counts from the last one before it.
QPointF apparentPlace(const Interrogator& radar, const Reply& reply) {
    const double since = reply.time - radar.first;
    const double delay = since - radar.period * std::floor(since / radar.period);
    const double asked = turnaround(reply.mode == Mode::s ? Question::allCall : Question::identity);
    const double azimuth = radar.azimuthAt(reply.time);
    return std::max(delay - asked, 0.0) * speedOfLight / 2 *
           QPointF(std::sin(azimuth), std::cos(azimuth));
}

} // namespace

SharedTraffic trafficOf(const std::shared_ptr<const Dossier>& dossier) {
    const auto* ours = dynamic_cast<const TrafficDossier*>(dossier.get());
    return ours != nullptr ? SharedTraffic(dossier, &ours->traffic()) : nullptr;
}

Plan::Plan(SharedTraffic heard) : traffic(std::move(heard)) {
    for (const HeardReply& reply : traffic->replies) {
        const Standing standing = reply.judged.standing;
        if (traffic->interrogator &&
            (standing == Standing::stray || standing == Standing::sidelobe)) {
            strays.push_back({apparentPlace(*traffic->interrogator, reply.judged.reply), standing});
        }
    }
    for (const Aircraft& aircraft : traffic->aircraft) {
        for (const Fix& fix : aircraft.trail) {
            reach = std::max(reach, fix.east * fix.east + fix.north * fix.north);
        }
        if (!aircraft.trail.empty()) {
            blips.push_back({&aircraft,
                             {aircraft.trail.back().east, aircraft.trail.back().north},
                             std::isfinite(aircraft.range) && !aircraft.sendsAdsb});
        }
    }
    reach = std::sqrt(reach);
}

QString motionText(const Aircraft& aircraft) {
    QStringList parts;
    if (aircraft.isOnGround) {
        parts << "Ground";
    } else if (std::isfinite(aircraft.altitude)) {
        parts << QString::asprintf("FL%03ld", std::lround(aircraft.altitude / foot / 100));
        if (std::abs(aircraft.climb) > leastClimb) {
            parts.last() += aircraft.climb > 0 ? "↑" : "↓";
        }
    }
    if (std::isfinite(aircraft.speed)) {
        parts << numberText(aircraft.speed / knot, 1) + " kt";
    }
    return parts.join(' ');
}

bool isInDistress(const Aircraft& aircraft) {
    return !aircraft.emergency.empty() || aircraft.squawk == 07500 || aircraft.squawk == 07600 ||
           aircraft.squawk == 07700;
}

double bearingOf(QPointF place) {
    return compassAngle(std::atan2(place.x(), place.y())) / degree;
}

} // namespace cw::ui
