#include "ui/editors/constellation/earth.hpp"

#include "core/base/numbers.hpp"
#include "ui/editors/constellation/sketch.hpp"
#include "ui/figure/ticks.hpp"

#include <QFile>
#include <QPainterPath>

namespace cw::ui {
namespace {

constexpr double radius = wgs84.equatorial;

Vec3 toSphere(Vec3 v) {
    return {v.x / radius, v.y / radius, v.z / wgs84.polar};
}

Vec3 fromSphere(Vec3 v) {
    return {v.x * radius, v.y * radius, v.z * wgs84.polar};
}

Vec3 groundAt(double latitude, double longitude) {
    return toCartesian(wgs84, {latitude * degree, longitude * degree});
}

const std::vector<std::vector<Vec3>>& shores() {
    static const auto rings = [] {
        std::vector<std::vector<Vec3>> read;
        QFile file(":/globe/land.txt");
        for (const bool open = file.open(QFile::ReadOnly); open && !file.atEnd();) {
            const QList<QByteArray> numbers = file.readLine().trimmed().split(' ');
            std::vector<Vec3>& ring = read.emplace_back();
            for (qsizetype i = 0; i + 1 < numbers.size(); i += 2) {
                ring.push_back(
                    groundAt(numbers[i + 1].toInt() / 100.0, numbers[i].toInt() / 100.0));
            }
        }
        return read;
    }();
    return rings;
}

/// Positive for a ring that runs anticlockwise on the screen.
double signedArea(const QPolygonF& ring) {
    double twice = 0;
    QPointF before = ring.back();
    for (const QPointF point : ring) {
        twice += point.x() * before.y() - before.x() * point.y();
        before = point;
    }
    return twice / 2;
}

double graticuleStep(double leastDegrees) {
    if (leastDegrees > 10) {
        return leastDegrees > 15 ? 30 : 15;
    }
    return roundStep(leastDegrees);
}

QString angleText(double degrees, double step, const char* positive, const char* negative) {
    QString number = numberText(std::abs(degrees), std::min(step, 1.0)) + "°";
    if (std::abs(degrees) < step / 2) {
        return number;
    }
    return number + ' ' + (degrees > 0 ? positive : negative);
}

} // namespace

QString latitudeText(double degrees, double step) {
    return angleText(degrees, step, "N", "S");
}

QString longitudeText(double degrees, double step) {
    return angleText(std::remainder(degrees, 360), step, "E", "W");
}

Earth::Earth(const Camera& camera)
    : camera_(camera), facing_(unit(toSphere(camera.toward()))),
      span_(std::min(camera.area().width(), camera.area().height()) / camera.scale()) {}

bool Earth::hides(Vec3 point) const {
    const Vec3 p = toSphere(point);
    const double depth = dot(p, facing_);
    return depth < 0 && dot(p, p) - depth * depth < 1;
}

std::optional<Geodetic> Earth::placeAt(QPointF pixel) const {
    const Vec3 toward = camera_.toward();
    const auto ground = intersect(wgs84, camera_.unproject(pixel) + 3 * radius * toward, -toward);
    return ground ? std::optional(toGeodetic(wgs84, *ground)) : std::nullopt;
}

QPointF Earth::onLimb(Vec3 direction) const {
    return camera_.project(fromSphere(direction));
}

QPolygonF Earth::limb() const {
    const Vec3 start = unit(toSphere(camera_.unproject({1, 0}) - camera_.unproject({0, 0})));
    QPolygonF ring;
    for (int step = 0; step < 360; ++step) {
        ring << onLimb(rotate(unit(perpendicular(start, facing_)), facing_, step * degree));
    }
    return ring;
}

// Hidden points slide out to the limb, and the ring follows the limb between them.
QPolygonF Earth::outline(std::span<const Vec3> ring) const {
    const auto isBehind = [&](Vec3 point) { return dot(toSphere(point), facing_) < 0; };
    const auto slid = [&](Vec3 point) { return unit(perpendicular(toSphere(point), facing_)); };
    QPolygonF polygon;
    if (std::ranges::all_of(ring, isBehind)) {
        return polygon;
    }
    Vec3 before = ring.back();
    for (const Vec3 point : ring) {
        if (isBehind(point) && isBehind(before)) {
            const Vec3 from = slid(before);
            const Vec3 to = slid(point);
            const double turn = std::atan2(dot(cross(from, to), facing_), dot(from, to));
            const auto steps = static_cast<int>(std::abs(turn) / (2 * degree));
            for (int step = 1; step <= steps; ++step) {
                polygon << onLimb(rotate(from, facing_, turn * step / (steps + 1)));
            }
        }
        polygon << (isBehind(point) ? onLimb(slid(point)) : camera_.project(point));
        before = point;
    }
    return polygon;
}

void Earth::drawLine(Sketch& sketch, std::span<const Vec3> points) const {
    QList<QLineF> segments;
    const QRectF view = camera_.area().adjusted(-2, -2, 2, 2);
    for (std::size_t i = 1; i < points.size(); ++i) {
        Vec3 seen = points[i - 1];
        Vec3 end = points[i];
        if (hides(seen)) {
            std::swap(seen, end);
        }
        if (hides(seen)) {
            continue;
        }
        if (Vec3 unseen = end; hides(unseen)) {
            end = seen;
            for (int halving = 0; halving < 8; ++halving) {
                const Vec3 middle = 0.5 * (end + unseen);
                (hides(middle) ? unseen : end) = middle;
            }
        }
        const QLineF segment(camera_.project(seen), camera_.project(end));
        if (view.intersects(QRectF(segment.p1(), segment.p2()).normalized().adjusted(0, 0, 1, 1))) {
            segments << segment;
        }
    }
    sketch.drawLines(segments);
}

void Earth::paint(Sketch& sketch) const {
    const QColor sea = mixed(sketch.paper, sketch.accent, sketch.isDark() ? 0.2 : 0.24);
    const QColor land = mixed(sketch.paper, sketch.ink, sketch.isDark() ? 0.3 : 0.04);
    // The shores are tens of kilometres off, so a close view shows neither land nor sea.
    const double detail = std::clamp((span_ - 100e3) / 200e3, 0.0, 1.0);
    const QColor plain = mixed(sea, land, 0.6);
    const QPolygonF disc = limb();
    sketch.setPen(Qt::NoPen);
    sketch.setBrush(mixed(plain, sea, detail));
    sketch.drawPolygon(disc);
    if (detail > 0) {
        paintLand(sketch, mixed(plain, land, detail));
    }
    if (span_ > 0.3 * radius) {
        const QPointF centre = camera_.project({});
        const double size = radius * camera_.scale();
        QRadialGradient shade(centre, size, centre - 0.35 * QPointF(size, size));
        const double depth = std::min(1.0, span_ / radius - 0.3) * (sketch.isDark() ? 0.5 : 0.22);
        shade.setStops({{0.3, faded(Qt::black, 0)},
                        {0.8, faded(Qt::black, 0.4 * depth)},
                        {1, faded(Qt::black, depth)}});
        sketch.setBrush(shade);
        sketch.setPen({faded(sketch.ink, 0.3), 1});
        sketch.drawPolygon(disc);
    }
    sketch.setPen({faded(sketch.ink, 0.16), 1 / sketch.device()->devicePixelRatioF()});
    for (const GridLine& line : graticule(90)) {
        drawLine(sketch, line.points);
    }
}

void Earth::paintLand(Sketch& sketch, const QColor& colour) const {
    QPainterPath land;
    const double disc = pi * std::pow(radius * camera_.scale(), 2);
    for (const std::vector<Vec3>& shore : shores()) {
        const QPolygonF ring = outline(shore);
        if (ring.isEmpty() || !ring.boundingRect().intersects(camera_.area())) {
            continue;
        }
        land.addPolygon(ring);
        // A shore around the point farthest from the viewer comes out inside out.
        if (signedArea(ring) < -0.3 * disc) {
            land.addPolygon(limb());
        }
    }
    sketch.fillPath(land, colour);
}

std::vector<double> Earth::Lines::values() const {
    std::vector<double> all;
    for (std::int64_t i = std::llround(std::ceil(low / step)); static_cast<double>(i) * step < high;
         ++i) {
        all.push_back(static_cast<double>(i) * step);
    }
    return all;
}

// Only the lines near the view, since a close one has them metres apart.
std::pair<Earth::Lines, Earth::Lines> Earth::parallelsAndMeridians() const {
    const QRectF& area = camera_.area();
    const Geodetic middle = toGeodetic(wgs84, camera_.unproject(area.center()));
    double reach = 0;
    for (const QPointF corner : {area.topLeft(), area.topRight(), area.bottomLeft()}) {
        const std::optional<Geodetic> place = placeAt(corner);
        reach = std::max(
            reach, place ? 1.05 * angleBetween(compassAt(*place).up, compassAt(middle).up) : pi);
    }
    const double least = std::max(span_ / radius / 5, reach < pi ? reach / 12 : 0.08) / degree;
    const double cosine = std::cos(middle.latitude);
    const double width =
        reach < pi / 2 - std::abs(middle.latitude) ? std::asin(std::sin(reach) / cosine) : pi;
    return {{graticuleStep(least), std::max((middle.latitude - reach) / degree, -90 + 1e-9),
             std::min((middle.latitude + reach) / degree, 90.0)},
            {graticuleStep(least / std::max(cosine, std::min(reach, 1.0))),
             (middle.longitude - width) / degree, (middle.longitude + width) / degree}};
}

std::vector<Earth::GridLine> Earth::graticule(int points) const {
    const auto [parallels, meridians] = parallelsAndMeridians();
    std::vector<GridLine> lines;
    for (const bool parallel : {true, false}) {
        const Lines& family = parallel ? parallels : meridians;
        const Lines& along = parallel ? meridians : parallels;
        for (const double value : family.values()) {
            GridLine& line = lines.emplace_back(
                GridLine{parallel, (parallel ? latitudeText : longitudeText)(value, family.step)});
            for (int i = 0; i <= points; ++i) {
                const double other = std::lerp(along.low, along.high, 1.0 * i / points);
                line.points.push_back(parallel ? groundAt(value, other) : groundAt(other, value));
            }
        }
    }
    return lines;
}

// On the whole globe the shores say where one is, and labels would only crowd the orbits.
void Earth::labelGraticule(Sketch& sketch) const {
    if (span_ > 0.5 * radius) {
        return;
    }
    const double unit = sketch.line();
    const QRectF inner = camera_.area().adjusted(0.4 * unit, unit, -unit, -0.8 * unit);
    for (const GridLine& line : graticule(160)) {
        // Parallels are named at the left edge, and meridians at the bottom.
        const auto depth = [&](QPointF at) {
            return line.parallel ? at.x() - inner.left() : inner.bottom() - at.y();
        };
        QPolygonF seen;
        for (const Vec3 point : line.points) {
            if (const QPointF at = camera_.project(point); inner.contains(at) && !hides(point)) {
                seen << at;
            }
        }
        const auto outermost = std::ranges::min_element(seen, {}, depth);
        if (outermost != seen.end() && depth(*outermost) < unit) {
            sketch.label(*outermost, line.name, sketch.quiet,
                         line.parallel ? std::optional(0.0) : std::nullopt);
        }
    }
}

} // namespace cw::ui
