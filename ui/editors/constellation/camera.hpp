#pragma once

#include "core/geometry/geodetic.hpp"

#include <QRectF>

#include <algorithm>

namespace cw::ui {

/// A view without perspective, so that one scale holds everywhere in it.
class Camera {
public:
    /// It faces `heading`, clockwise from the compass's north, and leans `tilt` from straight down.
    /// The shorter side of `area` covers `span` metres, with `pivot` in the middle.
    Camera(Vec3 pivot, const Compass& compass, double heading, double tilt, double span,
           const QRectF& area)
        : pivot_(pivot), right_(rotate(compass.east, compass.up, -heading)),
          toward_(rotate(compass.up, right_, tilt)), up_(cross(toward_, right_)), area_(area),
          scale_(std::max(1.0, std::min(area.width(), area.height())) / span) {}

    [[nodiscard]] const QRectF& area() const { return area_; }
    /// Pixels a metre.
    [[nodiscard]] double scale() const { return scale_; }
    /// A unit vector out of the screen.
    [[nodiscard]] Vec3 toward() const { return toward_; }

    /// A displacement, in pixels.
    [[nodiscard]] QPointF shift(Vec3 vector) const {
        return {scale_ * dot(vector, right_), -scale_ * dot(vector, up_)};
    }
    [[nodiscard]] QPointF project(Vec3 point) const {
        return area_.center() + shift(point - pivot_);
    }
    /// The point at this pixel that is as deep as the pivot.
    [[nodiscard]] Vec3 unproject(QPointF pixel) const {
        const QPointF metres = (pixel - area_.center()) / scale_;
        return pivot_ + metres.x() * right_ - metres.y() * up_;
    }

private:
    Vec3 pivot_;
    Vec3 right_;
    Vec3 toward_;
    Vec3 up_;
    QRectF area_;
    double scale_;
};

} // namespace cw::ui
