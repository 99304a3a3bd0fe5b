#include "core/sar/terrain/chart.hpp"

namespace cw::sar {

Geodetic placeOf(Frame frame, Vec3 position) {
    return frame == Frame::local ? Geodetic{position.y, position.x, position.z}
                                 : toGeodetic(bodyOf(frame), position);
}

Ellipsoid raised(const Ellipsoid& body, double height) {
    return {body.equatorial + height, body.polar + height};
}

Chart::Chart(Frame frame, std::shared_ptr<const maps::Projection> map, Geodetic centre)
    : frame_(frame), map_(std::move(map)) {
    const double unit = map_->facts().unit;
    scale_ = {unit, unit};
    if (map_->facts().isGeographic) {
        constexpr double angle = 1e-5;
        const auto metres = [&](double north, double east) {
            const auto end = [&](double side) {
                return toCartesian(bodyOf(frame), {centre.latitude + side * north,
                                                   centre.longitude + side * east});
            };
            return distance(end(-0.5), end(0.5)) * unit / angle;
        };
        origin_ = map_->toMap(centre);
        scale_ = {metres(0, angle), metres(angle, 0)};
    }
}

Chart::Spot Chart::at(double x, double y, double height) const {
    const Ellipsoid body = bodyOf(frame_);
    if (frame_ == Frame::local) {
        return {{x, y, height}, {y, x, height}, {0, 0, 1}};
    }
    if (map_) {
        Geodetic place = map_->toBody(toMap(x, y));
        place.height = height;
        return {toCartesian(body, place), place, compassAt(place).up};
    }
    Surface level = plane_;
    level.body = raised(body, height);
    const Vec3 near = level.at(x, y);
    const Geodetic place = toGeodetic(body, near);
    const Vec3 rise = (1 / dot(level.up(), compassAt(place).up)) * level.up();
    // A raised ellipsoid is not quite level: it is off by up to 1.4 mm a kilometre.
    return {near + (height - place.height) * rise, {place.latitude, place.longitude, height}, rise};
}

Vec3 Chart::coordinatesOf(Vec3 position) const {
    if (map_) {
        return fromMap(map_->toMap(placeOf(frame_, position)));
    }
    const Vec3 offset = position - plane_.origin;
    return {dot(offset, plane_.xAxis), dot(offset, plane_.yAxis), 0};
}

maps::Point Chart::toMap(double x, double y) const {
    return {origin_.x + x / scale_.x, origin_.y + y / scale_.y};
}

Vec3 Chart::fromMap(maps::Point point) const {
    double east = point.x - origin_.x;
    if (map_ && map_->facts().isGeographic) {
        east = std::remainder(east, twoPi / map_->facts().unit);
    }
    return {east * scale_.x, (point.y - origin_.y) * scale_.y, 0};
}

} // namespace cw::sar
