#include "ui/editors/constellation/edits.hpp"

#include "core/base/numbers.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/imported_orbits.hpp"
#include "core/sar/terrain/setting.hpp"
#include "ui/figure/ticks.hpp"

namespace cw::ui {
namespace {

using sar::fields;

double crossOf(QPointF a, QPointF b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// Dividing by a whole number gives 0.3 where multiplying gives 0.30000000000000004.
void setRounded(Scenario& scenario, const Field& field, std::size_t item, double value,
                double step) {
    const double steps = std::round(value / step) + 0.0; // never minus zero
    const double rounded = step < 1 ? steps / std::round(1 / step) : steps * step;
    scenario.set(field, std::clamp(rounded, field.minimum, field.maximum), item);
}

/// A value that is not moved keeps its digits.
void nudge(Scenario& scenario, const Field& field, std::size_t item, double move, double step) {
    if (std::abs(move) >= step / 2) {
        setRounded(scenario, field, item, scenario.quantity(field, item) + move, step);
    }
}

} // namespace

AxisDrag::AxisDrag(const std::array<QPointF, 3>& axes, double scale, bool other)
    : step_(roundStep(1 / scale)) {
    // The level plane is the natural one, unless it is seen nearly edge-on.
    const auto clarity = [&](int normal) {
        return (normal == 2 ? 3 : 1) *
               std::abs(crossOf(axes[(normal + 1) % 3], axes[(normal + 2) % 3]));
    };
    const int normal = std::ranges::max({0, 1, 2}, {}, clarity);
    if (other) {
        const double square = QPointF::dotProduct(axes[normal], axes[normal]);
        const bool endOn = square < 0.1 * scale * scale;
        duals_[normal] = endOn ? QPointF(0, -1 / scale) : axes[normal] * (1 / square);
        return;
    }
    const QPointF a = axes[(normal + 1) % 3];
    const QPointF b = axes[(normal + 2) % 3];
    duals_[(normal + 1) % 3] = QPointF(b.y(), -b.x()) * (1 / crossOf(a, b));
    duals_[(normal + 2) % 3] = QPointF(-a.y(), a.x()) * (1 / crossOf(a, b));
}

TrackVector AxisDrag::operator()(QPointF travel) const {
    const auto along = [&](int axis) { return QPointF::dotProduct(duals_[axis], travel); };
    return {along(0), along(1), along(2)};
}

void moveSatellite(Scenario& scenario, std::size_t satellite, TrackVector move, double step) {
    const sar::SatelliteFields& f = fields().satellite;
    nudge(scenario, f.offsetAlong, satellite, move.along, step);
    nudge(scenario, f.offsetAcross, satellite, move.across, step);
    nudge(scenario, f.offsetUp, satellite, move.up, step);
}

void moveFormation(Scenario& scenario, const Motion& reference, Vec3 target, TrackVector move,
                   double step) {
    const sar::PlatformFields& f = fields().platform;
    const bool orbits = scenario.applies(f.altitude);
    nudge(scenario, orbits ? f.altitude : f.height, 0, move.up, step);
    // A hand that drags sideways wavers, and should not bring in a squint.
    if (std::abs(move.along) < 3 * step || !scenario.applies(f.squint)) {
        move.along = 0;
    }
    Motion moved = reference;
    moved.position = reference.position + TrackFrame(reference).toWorld(move);
    if (orbits) {
        moved.up = unit(moved.position);
        moved.position = (length(reference.position) + move.up) * moved.up;
        moved.velocity = perpendicular(reference.velocity, moved.up) +
                         dot(reference.velocity, reference.up) * moved.up;
    }
    const View view = viewOf(moved, target);
    const double angleStep =
        std::min(0.1, roundStep(step / distance(moved.position, target) / degree));
    setRounded(scenario, f.lookAngle, 0, view.look / degree, angleStep);
    scenario.set(f.side, f.side.choices[static_cast<std::size_t>(view.side)]);
    if (scenario.applies(f.squint)) {
        const double most = scenario.quantity(f.lookAngle) - 1;
        const double squint = move.along == 0 ? scenario.quantity(f.squint) : view.squint / degree;
        if (move.along != 0 || std::abs(squint) > most) {
            setRounded(scenario, f.squint, 0, std::clamp(squint, -most, most), angleStep);
        }
    }
}

Geodetic targetOf(const Scenario& scenario) {
    return sar::scenePlace(scenario);
}

void moveTarget(Scenario& scenario, Geodetic place, double step) {
    setRounded(scenario, fields().scene.latitude, 0, place.latitude / degree, step);
    setRounded(scenario, fields().scene.longitude, 0, place.longitude / degree, step);
}

void keepApart(Scenario& scenario, std::size_t newcomer) {
    for (std::size_t i = 0; i < newcomer; ++i) {
        if (!sar::hasOwnOrbit(scenario, i)) {
            return;
        }
    }
    scenario.set(fields().satellite.offsetAlong, -scenario.quantity(fields().formation.spacing),
                 newcomer);
}

void regroup(Scenario& scenario, std::size_t count) {
    const sar::SatelliteFields& f = fields().satellite;
    scenario.setItems(sar::satelliteSection, count);
    bool transmits = false;
    for (std::size_t i = 0; i < count; ++i) {
        for (const Field* field :
             {&f.offsetAlong, &f.offsetAcross, &f.offsetUp, &f.orbitFile, &f.orbitName}) {
            scenario.set(*field, field->initial, i);
        }
        transmits = transmits || scenario.flag(f.transmits, i);
    }
    if (!transmits) {
        scenario.set(f.transmits, true);
    }
}

} // namespace cw::ui
