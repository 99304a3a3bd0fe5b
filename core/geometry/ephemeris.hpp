#pragma once

#include "core/geometry/orbit.hpp"
#include "core/geometry/state_vectors.hpp"

#include <memory>

namespace cw {

/// An imported orbit: where a satellite is over a span of time.
class Ephemeris {
public:
    /// It spans 30 days either side of the epoch. Throws InputError for a deep-space object.
    explicit Ephemeris(const MeanElements& elements);
    /// `frame` holds unless the table names its own. Throws InputError if the motion belies it.
    Ephemeris(std::shared_ptr<const StateVectors> vectors, OrbitFrame frame, std::string name);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// The elements' own time, or that of the first row.
    [[nodiscard]] Instant epoch() const { return epoch_; }
    [[nodiscard]] Instant first() const { return first_; }
    [[nodiscard]] Instant last() const { return last_; }
    /// False where times are plain seconds.
    [[nodiscard]] bool dated() const { return dated_; }
    /// A date, or seconds, as the source counts time.
    [[nodiscard]] std::string format(Instant instant) const;

    /// Earth-fixed, with time 0 at `zero`. The path throws InputError once it has decayed.
    [[nodiscard]] Path path(Instant zero) const;

private:
    std::string name_;
    Instant epoch_;
    Instant first_;
    Instant last_;
    bool dated_ = true;
    OrbitFrame frame_ = OrbitFrame::inertial;
    /// Of the seconds since the epoch.
    std::function<State(double)> state_;
};

/// What a pass must offer, in radians.
struct PassRequest {
    Geodetic target;
    double leastLook = 0;
    double mostLook = 0;
    double squint = 0;
    /// Nothing takes either.
    std::optional<Side> side{};
    std::optional<Pass> direction{};
};

/// The first time from `from` to `to` at which the path sees the target as asked.
std::optional<double> findPass(const Path& path, const PassRequest& request, double from,
                               double to);

} // namespace cw
