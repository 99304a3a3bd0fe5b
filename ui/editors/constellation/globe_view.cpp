#include "ui/editors/constellation/globe_view.hpp"

#include "core/sar/fields.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/constellation/earth.hpp"
#include "ui/figure/ticks.hpp"

#include <QMouseEvent>

namespace cw::ui {
namespace {

enum Preset { wholeEarth, pass, footprints };

constexpr double radius = wgs84.equatorial;

} // namespace

GlobeView::GlobeView(Document& document)
    : FlightView(document), pose_{targetOf(document.scenario()), 2.5 * radius} {
    setObjectName("globe");
    setAccessibleName("Globe");
}

double GlobeView::tilt() const {
    return pose_.tilt * std::clamp(2 - pose_.span / radius, 0.0, 1.0);
}

Camera GlobeView::camera() const {
    return {toCartesian(wgs84, pose_.centre),
            compassAt(pose_.centre),
            pose_.heading,
            tilt(),
            pose_.span,
            rect()};
}

std::optional<QPointF> GlobeView::pixelOf(std::size_t satellite) const {
    const Vec3 position = moment().satellites.at(satellite).position;
    const Earth earth(camera());
    return earth.hides(position) ? std::nullopt : std::optional(earth.camera().project(position));
}

// The document's, so that it follows the pointer even to places that cannot be seen.
std::optional<QPointF> GlobeView::targetPixel() const {
    const Vec3 target = toCartesian(wgs84, targetOf(document().scenario()));
    const Earth earth(camera());
    return earth.hides(target) ? std::nullopt : std::optional(earth.camera().project(target));
}

double GlobeView::degreesPerPixel() const {
    return std::min(1.0, roundStep(1 / (camera().scale() * radius * degree)));
}

void GlobeView::applyPreset(int preset) {
    const Geodetic place =
        targetOf(tracks() != nullptr ? tracks()->scenario : document().scenario());
    pose_ = {place, 2.5 * radius};
    if (tracks() == nullptr) {
        return;
    }
    const Vec3 target = toCartesian(wgs84, place);
    const Moment& middle = tracks()->middle;
    double extent = 0;
    const auto include = [&](const std::vector<Vec3>& points, Vec3 from) {
        for (const Vec3 point : points) {
            extent = std::max(extent, distance(point, from));
        }
    };
    if (preset == wholeEarth) {
        include(tracks()->centre, {});
        pose_.span = 2.25 * std::max(extent, radius);
        // From beyond the scene, since the orbit is edge-on from above it.
        const Vec3 up = compassAt(place).up;
        const Vec3 away = unit(perpendicular(target - middle.reference.position, up));
        pose_.centre = toGeodetic(wgs84, target + 0.4 * radius * away);
        pose_.centre.height = 0;
        return;
    }
    for (const Beam& beam : middle.beams) {
        include(footprintOf(beam, 16), target);
    }
    // A beam that overshoots reaches the horizon, which would leave nothing else to see.
    extent = std::min(extent, distance(middle.reference.position, target));
    if (preset == footprints) {
        pose_.span = 2.6 * extent;
        return;
    }
    for (const Motion& satellite : middle.satellites) {
        include({satellite.position}, target);
    }
    include(tracks()->aperturePath, target);
    // From behind and to one side, so that the beam is seen across.
    const Compass compass = compassAt(place);
    const Vec3 course = middle.reference.velocity;
    const double aside = viewOf(middle.reference, target).side == Side::right ? -25 : 25;
    pose_ = {place, 2.1 * extent,
             std::atan2(dot(course, compass.east), dot(course, compass.north)) + aside * degree,
             55 * degree};
    if (tracks()->inOrbit && extent < radius / 4) {
        pose_.span = 1.7 * extent;
        pan(-0.4 * camera().shift(middle.reference.position - target));
    }
}

void GlobeView::follow(std::optional<int> preset) {
    const bool inOrbit = tracks()->inOrbit;
    const Vec3 target = tracks()->constellation.target();
    if (wasInOrbit_.value_or(true) != inOrbit) {
        showPreset(inOrbit ? wholeEarth : pass);
    } else if (preset) {
        applyPreset(*preset);
    } else if (target != followed_ &&
               !QRectF(rect()).contains(targetPixel().value_or(QPointF(-1, -1)))) {
        pose_.centre = targetOf(tracks()->scenario);
    }
    wasInOrbit_ = inOrbit;
    followed_ = target;
}

void GlobeView::pan(QPointF travel) {
    const QPointF angle = travel / camera().scale() / radius;
    const double right = -angle.x();
    const double ahead = angle.y() / std::cos(tilt());
    const double sine = std::sin(pose_.heading);
    const double cosine = std::cos(pose_.heading);
    Geodetic& centre = pose_.centre;
    // Near a pole a short way east is a fast spin, which is slowed to half a turn across the view.
    centre.longitude +=
        (right * cosine + ahead * sine) /
        std::max(std::cos(centre.latitude), std::min(pose_.span / radius / pi, 1.0));
    centre.latitude = std::clamp(centre.latitude + ahead * cosine - right * sine, -pi / 2, pi / 2);
}

void GlobeView::zoom(QPointF at, double factor) {
    const std::optional<Geodetic> held = Earth(camera()).placeAt(at);
    pose_.span = std::clamp(pose_.span / factor, 1.0, 100 * radius);
    if (!held || (factor < 1 && pose_.span > 2 * radius)) {
        return;
    }
    const auto miss = [&] { return at - camera().project(toCartesian(wgs84, *held)); };
    for (int round = 0; round < 12; ++round) {
        const Pose before = pose_;
        const QPointF travel = miss();
        pan(travel);
        if (miss().manhattanLength() >= travel.manhattanLength()) {
            pose_ = before;
            break;
        }
    }
}

FlightView::Drag GlobeView::dragView(bool other) {
    return [this, other, start = pose_](QPointF travel) {
        pose_ = start;
        if (other) {
            pose_.heading += 0.4 * degree * travel.x();
            pose_.tilt = std::clamp(start.tilt - 0.3 * degree * travel.y(), 0.0, 75 * degree);
        } else {
            pan(travel);
        }
    };
}

FlightView::Handle GlobeView::handleAt(QPointF pixel) const {
    const Handle handle = FlightView::handleAt(pixel);
    const auto gap = [&](std::optional<QPointF> at) {
        return at ? QLineF(*at, pixel).length() : reach();
    };
    const double rival = handle.satellite ? gap(pixelOf(*handle.satellite)) : reach();
    return gap(targetPixel()) < rival ? Handle{.target = true} : handle;
}

bool GlobeView::canMoveFormation() const {
    return document().scenario().applies(sar::fields().platform.lookAngle);
}

FlightView::Drag GlobeView::dragHandle(const Handle& handle, Qt::KeyboardModifiers modifiers) {
    if (!handle.satellite) {
        return [this, start = targetPixel().value_or(QPointF())](QPointF travel) {
            placeTarget(start + travel);
        };
    }
    const bool together = canMoveFormation() && (modifiers.testFlag(Qt::ControlModifier) ||
                                                 moment().satellites.size() == 1);
    if (!together) {
        return dragSatellite(*handle.satellite, axisDrag(moment().satellites[*handle.satellite],
                                                         std::identity(), modifiers));
    }
    return [this, axes = axisDrag(moment().reference, std::identity(), modifiers),
            reference = tracks()->middle.reference, target = tracks()->constellation.target(),
            start = document().scenario()](QPointF travel) {
        Scenario next = start;
        moveFormation(next, reference, target, axes(travel), axes.step());
        edit(std::move(next), "Move Formation");
    };
}

void GlobeView::placeTarget(QPointF pixel) {
    if (const std::optional<Geodetic> place = Earth(camera()).placeAt(pixel)) {
        Scenario next = document().scenario();
        moveTarget(next, *place, degreesPerPixel());
        edit(std::move(next), "Move Target");
    }
}

void GlobeView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !handleAt(event->position()).edits()) {
        placeTarget(event->position());
    } else {
        mousePressEvent(event);
    }
}

} // namespace cw::ui
