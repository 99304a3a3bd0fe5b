#include "core/transponder/messages/locator.hpp"

#include "core/transponder/messages/plan.hpp"

namespace cw::transponder {
namespace {

constexpr double pairSeconds = 10;
constexpr double freshSeconds = 60;
constexpr double fastest = 700;
/// What an aircraft may move in no time, since the samples of a recording may have been cut. A pair
/// decodes wrongly only from twice that.
constexpr double slack = 2500;
/// Past the radio horizon of any airliner.
constexpr double farthest = 500e3;

} // namespace

bool Locator::Placed::isFreshAt(double now) const {
    return now - time <= freshSeconds;
}

bool Locator::Placed::reaches(LatLon other, const Heard& heard) const {
    // A repair may be wrong, so it gets little benefit of the doubt.
    const double reach = (heard.isRepaired ? slack / 25 : slack) + fastest * (heard.time - time);
    return isFreshAt(heard.time) && distanceBetween(place, other) <= reach;
}

std::optional<Locator::Paired> Locator::pair(const Heard& heard,
                                             std::optional<LatLon> centre) const {
    const std::optional<Heard>& other = latest_.at(heard.position.isOdd ? 0 : 1);
    const bool isSurface = heard.position.isSurface;
    const std::optional<LatLon> reference = last_ ? last_->place : centre;
    if (!other || other->position.isSurface != isSurface ||
        heard.time - other->time > pairSeconds || (isSurface && !reference)) {
        return std::nullopt;
    }
    const auto place = placeOfPair(heard.position, other->position, reference.value_or(LatLon{}));
    const auto earlier = place ? placeNear(other->position, *place) : std::nullopt;
    if (!place || !earlier) {
        return std::nullopt;
    }
    const bool leaps = distanceBetween(*place, *earlier) > (isSurface ? slack / 4 : slack) ||
                       std::abs(heard.altitude - other->altitude) > 1000;
    return Paired{*place, !leaps && !heard.isRepaired && !other->isRepaired};
}

LatLon Locator::accept(LatLon place, double time) {
    last_ = {place, time};
    return place;
}

std::optional<LatLon> Locator::locate(const Heard& heard, std::optional<LatLon> centre) {
    latest_.at(heard.position.isOdd ? 1 : 0) = heard;
    const std::optional<Paired> paired = pair(heard, centre);
    const bool isSound = paired && paired->isSound;
    if (last_ && last_->isFreshAt(heard.time)) {
        const std::optional<LatLon> near = placeNear(heard.position, last_->place);
        if (near && (paired && isSound ? distanceBetween(*near, paired->place) < 1
                                       : last_->reaches(*near, heard))) {
            return accept(*near, heard.time);
        }
    } else if (paired && isSound &&
               (!centre || distanceBetween(*centre, paired->place) <= farthest)) {
        return accept(paired->place, heard.time);
    }
    if (!paired) {
        return std::nullopt;
    }
    if (doubted_ && doubted_->reaches(paired->place, heard)) {
        doubted_.reset();
        return accept(paired->place, heard.time);
    }
    // The pair that confirms it must share no message with this one.
    doubted_ = {paired->place, heard.time};
    latest_ = {};
    return std::nullopt;
}

} // namespace cw::transponder
