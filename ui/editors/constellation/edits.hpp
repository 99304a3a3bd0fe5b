#pragma once

#include "core/geometry/path.hpp"
#include "core/scenario/scenario.hpp"

#include <QPointF>

#include <array>

/// What the editor's gestures and commands do to a scenario.
namespace cw::ui {

/// Turns the pointer's travel into metres along a platform's axes.
class AxisDrag {
public:
    /// `axes` are the pixels of a metre along, across and up, and `scale` those of a metre that
    /// faces the viewer. It moves in the plane that is seen best, or with `other` out of it.
    AxisDrag(const std::array<QPointF, 3>& axes, double scale, bool other);

    [[nodiscard]] TrackVector operator()(QPointF travel) const;
    /// Round metres, of a pixel or two.
    [[nodiscard]] double step() const { return step_; }

private:
    /// Each component is the travel's dot product with one of these.
    std::array<QPointF, 3> duals_{};
    double step_;
};

void moveSatellite(Scenario& scenario, std::size_t satellite, TrackVector move, double step);

/// Sets the look angle, side, squint and height so that the formation's centre moves from
/// `reference`. The path must not be imported.
void moveFormation(Scenario& scenario, const Motion& reference, Vec3 target, TrackVector move,
                   double step);

Geodetic targetOf(const Scenario& scenario);
/// Rounded to `step` degrees.
void moveTarget(Scenario& scenario, Geodetic place, double step);

/// The only member of a formation would be at its centre, where a satellite with an imported orbit
/// usually is already. This puts such a newcomer behind.
void keepApart(Scenario& scenario, std::size_t newcomer);

/// This many satellites, each in its place in the formation. Their radars stay as they are.
void regroup(Scenario& scenario, std::size_t count);

} // namespace cw::ui
