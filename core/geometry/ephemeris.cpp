#include "core/geometry/ephemeris.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw {
namespace {

constexpr std::chrono::days lifeOfElements{30};

bool satisfies(const Motion& motion, const PassRequest& request, Vec3 target) {
    const View view = viewOf(motion, target);
    const Pass direction = passOf(motion);
    return dot(motion.position - target, compassAt(request.target).up) > 0 &&
           view.look >= request.leastLook && view.look <= request.mostLook &&
           view.side == request.side.value_or(view.side) &&
           direction == request.direction.value_or(direction);
}

/// How long the target surely stays below the horizon; negative while it may be above.
double timeToRise(const Motion& motion, Vec3 target) {
    constexpr double fastestApproach = 2e-3; // rad/s, above escape speed at the ground
    const double horizon = std::acos(std::min(1.0, wgs84.polar / length(motion.position)));
    return (angleBetween(motion.position, target) - horizon) / fastestApproach;
}

} // namespace

Ephemeris::Ephemeris(const MeanElements& elements)
    : name_(elements.name), epoch_(elements.epoch), first_(epoch_ - lifeOfElements),
      last_(epoch_ + lifeOfElements), state_(Sgp4(elements)) {}

Ephemeris::Ephemeris(std::shared_ptr<const StateVectors> vectors, OrbitFrame frame,
                     std::string name)
    : name_(std::move(name)), epoch_(vectors->first()), first_(epoch_),
      last_(later(epoch_, vectors->duration())), dated_(vectors->dated()),
      frame_(vectors->declaredFrame().value_or(frame)) {
    const bool fixed = frame_ == OrbitFrame::earthFixed;
    const double other = vectors->misfit(fixed ? OrbitFrame::inertial : OrbitFrame::earthFixed);
    if (vectors->misfit(frame_) > 4 * other + 0.01) {
        throw InputError(fmt::format(
            "{}: the positions move as in {} axes, but are declared {}; {}", name_,
            fixed ? "inertial" : "Earth-fixed", fixed ? "Earth-fixed" : "inertial",
            vectors->declaredFrame() ? "mend the header"
                                     : "change orbit.frame, or say which in the header, as in "
                                       "x_ecef_km or x_teme_km"));
    }
    state_ = [table = std::move(vectors)](double time) { return (*table)(time); };
}

std::string Ephemeris::format(Instant instant) const {
    return dated_ ? formatInstant(instant) : fmt::format("{:.3f} s", secondsBetween({}, instant));
}

// Dates are turned into an offset and an angle once, so that the path works in small numbers.
Path Ephemeris::path(Instant zero) const {
    const double offset = secondsBetween(epoch_, zero);
    if (frame_ == OrbitFrame::earthFixed) {
        return [state = state_, offset](double time) {
            const auto [position, velocity] = state(offset + time);
            return Motion{position, velocity, unit(position)};
        };
    }
    const double angle = dated_ ? siderealAngle(zero) : siderealRate * secondsBetween({}, zero);
    return [state = state_, offset, angle](double time) {
        const auto [position, velocity] = state(offset + time);
        return earthFixed(position, velocity, angle + siderealRate * time);
    };
}

// The squint falls through the asked one once in each pass.
std::optional<double> findPass(const Path& path, const PassRequest& request, double from,
                               double to) {
    constexpr double step = 30;
    const Vec3 target = toCartesian(wgs84, request.target);
    const double sine = std::sin(request.squint);
    const auto approaches = [&](const Motion& motion) {
        return dot(unit(target - motion.position), unit(motion.velocity)) > sine;
    };
    Motion motion = path(from);
    for (double time = from; time < to;) {
        const double wait = timeToRise(motion, target);
        const bool wasApproaching = wait < step && approaches(motion);
        double early = time;
        time = std::min(time + std::max(wait, step), to);
        motion = path(time);
        if (!wasApproaching || approaches(motion)) {
            continue;
        }
        double late = time;
        while (late - early > 1e-4) {
            const double middle = (early + late) / 2;
            (approaches(path(middle)) ? early : late) = middle;
        }
        if (satisfies(path(late), request, target)) {
            return late;
        }
    }
    return std::nullopt;
}

} // namespace cw
