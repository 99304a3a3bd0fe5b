#include "ui/editors/constellation/formation_view.hpp"

#include "ui/editors/constellation/sketch.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/widgets.hpp"

namespace cw::ui {
namespace {

constexpr Compass trackAxes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

} // namespace

FormationView::FormationView(Document& document) : FlightView(document) {
    setObjectName("formation");
    setAccessibleName("Formation");
}

Camera FormationView::camera() const {
    return {pivot_, trackAxes, heading_, tilt_, span_, rect()};
}

Vec3 FormationView::placeOf(std::size_t satellite) const {
    const Motion& reference = moment().reference;
    return closeUp(reference, moment().satellites.at(satellite).position - reference.position);
}

std::optional<QPointF> FormationView::pixelOf(std::size_t satellite) const {
    return camera().project(placeOf(satellite));
}

void FormationView::applyPreset(int preset) {
    constexpr std::array<std::pair<double, double>, 4> angles{
        {{-50, 62}, {0, 0}, {0, 90}, {-90, 90}}};
    heading_ = angles.at(preset).first * degree;
    tilt_ = angles.at(preset).second * degree;
    fit();
}

// An edit that leaves everything in view and of fair size need not undo the user's zoom.
void FormationView::follow(std::optional<int> preset) {
    const auto before = std::pair(pivot_, span_);
    bool inView = true;
    for (std::size_t i = 0; i < moment().satellites.size(); ++i) {
        inView = inView && QRectF(rect()).contains(camera().project(placeOf(i)));
    }
    fit();
    if (!preset && inView && span_ > before.second / 8) {
        std::tie(pivot_, span_) = before;
    }
}

// To a sphere about all the paths, so that neither turning nor playing needs another scale.
void FormationView::fit() {
    if (tracks() == nullptr) {
        return;
    }
    Vec3 low;
    Vec3 high;
    for (const std::vector<Vec3>& path : tracks()->relativePaths) {
        for (const Vec3 p : path) {
            low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
            high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
        }
    }
    pivot_ = 0.5 * (low + high);
    double farthest = 0;
    for (const std::vector<Vec3>& path : tracks()->relativePaths) {
        for (const Vec3 p : path) {
            farthest = std::max(farthest, distance(p, pivot_));
        }
    }
    const double range =
        distance(tracks()->middle.reference.position, tracks()->constellation.target());
    span_ = farthest > 1e-3 ? 2.3 * farthest : std::min(200.0, range / 10);
}

void FormationView::zoom(QPointF at, double factor) {
    const Vec3 held = camera().unproject(at);
    span_ = std::clamp(span_ / factor, 0.05, 5e7);
    pivot_ = pivot_ + (held - camera().unproject(at));
}

// Here a plain drag turns the view, since the formation is in the middle already.
FlightView::Drag FormationView::dragView(bool other) {
    return [this, other, eye = camera(), heading = heading_, tilt = tilt_](QPointF travel) {
        if (other) {
            pivot_ = eye.unproject(eye.area().center() - travel);
        } else {
            heading_ = heading + 0.4 * degree * travel.x();
            tilt_ = std::clamp(tilt - 0.4 * degree * travel.y(), 0.0, pi);
        }
    };
}

FlightView::Drag FormationView::dragHandle(const Handle& handle, Qt::KeyboardModifiers modifiers) {
    const std::size_t satellite = handle.satellite.value_or(0);
    const auto toCamera = [&](Vec3 vector) { return closeUp(moment().reference, vector); };
    return dragSatellite(satellite, axisDrag(moment().satellites[satellite], toCamera, modifiers));
}

// The perpendicular baseline is at right angles to the line of sight and to the track.
std::vector<QStringList> FormationView::baselines() const {
    std::vector<QStringList> rows;
    const std::vector<Motion>& satellites = moment().satellites;
    const std::size_t from = selected().value_or(0);
    for (std::size_t to = 0; to < satellites.size(); ++to) {
        if (to != from) {
            const Motion& origin = satellites[from];
            const Vec3 sight = tracks()->constellation.target() - origin.position;
            const Vec3 baseline = satellites[to].position - origin.position;
            rows.push_back(
                {QString("%1–%2").arg(from + 1).arg(to + 1), lengthText(length(baseline)),
                 lengthText(std::abs(dot(baseline, unit(cross(sight, origin.velocity)))))});
        }
    }
    return rows;
}

void FormationView::paint(Sketch& sketch) {
    if (tracks() == nullptr) {
        return;
    }
    const Camera eye = camera();
    paintGrid(sketch);
    paintSatellitePaths(sketch);
    const Motion& reference = moment().reference;
    const Vec3 sight = closeUp(reference, tracks()->constellation.target() - reference.position);
    const QPointF centre = eye.project({});
    const QPointF tip = centre + eye.shift(0.36 * span_ * unit(sight));
    sketch.arrow(centre, tip, colourOf(Tone::problem));

    std::vector<QStringList> rows = baselines();
    if (!rows.empty()) {
        const auto room = static_cast<std::size_t>(std::max(2.0, 0.25 * height() / sketch.line()));
        if (rows.size() > room) {
            const QString rest = QString("%1 more").arg(rows.size() - room + 1);
            rows.resize(room);
            rows.back() = {rest, "", ""};
        }
        rows.insert(rows.begin(), {"Pair", "Baseline", "Perp."});
        sketch.table(rows);
    }
    sketch.scaleBar(eye.scale());
    if (pointer()) {
        sketch.caption(Qt::AlignRight,
                       hovered().satellite ? "Drag; Shift for the third axis" : "Drag to turn",
                       sketch.quiet);
    }
    paintAxes(sketch);
    paintSatellites(sketch);
    // Keeps the label off the arrow, which comes from above.
    sketch.reserve({tip - QPointF(0, sketch.line()), tip + QPointF(1, -0.3 * sketch.line())});
    sketch.label(tip, "To the scene", colourOf(Tone::problem), 0.2);
    labelBaselines(sketch);
}

// Only where a length cannot be taken for that of another line.
void FormationView::labelBaselines(Sketch& sketch) const {
    const Camera eye = camera();
    const std::size_t count = moment().satellites.size();
    const Vec3 from = placeOf(selected().value_or(0));
    for (std::size_t to = 0; count <= 4 && to < count; ++to) {
        const QPointF middle = eye.project(0.5 * (from + placeOf(to)));
        if (!handleAt(middle).satellite) {
            sketch.label(middle, lengthText(distance(from, placeOf(to))), sketch.quiet,
                         std::nullopt);
        }
    }
}

// In the level plane through the centre, or upright where that is seen edge-on.
void FormationView::paintGrid(Sketch& sketch) const {
    const Camera eye = camera();
    const Vec3 toward = eye.toward();
    const bool level = std::abs(toward.z) > 0.1;
    const bool fromBehind = std::abs(toward.y) > std::abs(toward.x);
    const Vec3 a = level || fromBehind ? trackAxes.east : trackAxes.north;
    const Vec3 b = level ? trackAxes.north : trackAxes.up;
    const double step = roundStep(span_ / 14);
    const int count = static_cast<int>(std::ceil(0.5 * span_ / step));
    for (const auto& [across, along] : {std::pair(a, b), {b, a}}) {
        const double middle = std::round(dot(pivot_, across) / step);
        const Vec3 centre = std::round(dot(pivot_, along) / step) * step * along;
        for (int i = -count; i <= count; ++i) {
            const Vec3 through = centre + (middle + i) * step * across;
            sketch.setPen({faded(sketch.ink, middle + i == 0 ? 0.35 : 0.1), 1});
            sketch.drawLine(eye.project(through - count * step * along),
                            eye.project(through + count * step * along));
        }
    }
}

void FormationView::paintAxes(Sketch& sketch) const {
    const Camera eye = camera();
    const double size = 1.7 * sketch.line();
    const QPointF origin = rect().bottomRight() - sketch.line() * QPointF(5.2, 2.6);
    for (const auto& [axis, name] :
         {std::pair(trackAxes.north, "along"), {trackAxes.east, "across"}, {trackAxes.up, "up"}}) {
        const QPointF arm = eye.shift(size / eye.scale() * axis);
        if (arm.manhattanLength() < 0.3 * size) {
            continue;
        }
        sketch.arrow(origin, origin + arm, sketch.quiet);
        const QPointF outward = arm / QLineF({}, arm).length();
        QRectF box(0, 0, sketch.fontMetrics().horizontalAdvance(name) + 4, sketch.line());
        box.moveCenter(origin + arm +
                       QPointF(outward.x() * box.width(), outward.y() * box.height()) * 0.6);
        sketch.setPen(sketch.quiet);
        sketch.drawText(box, Qt::AlignCenter, name);
        sketch.reserve(box);
    }
}

void FormationView::paintSatellitePaths(Sketch& sketch) const {
    const Camera eye = camera();
    const QPointF from = eye.project(placeOf(selected().value_or(0)));
    for (std::size_t i = 0; i < moment().satellites.size(); ++i) {
        QPolygonF path;
        for (const Vec3 point : tracks()->relativePaths[i]) {
            path << eye.project(point);
        }
        sketch.setPen({faded(sketch.accent, i == selected() ? 1 : 0.5), 1});
        sketch.drawPolyline(path);

        const Vec3 place = placeOf(i);
        const QPointF foot = eye.project({place.x, place.y, 0});
        sketch.setPen({faded(sketch.ink, 0.3), 1});
        sketch.drawLine(eye.project(place), foot);
        sketch.setBrush(faded(sketch.ink, 0.3));
        sketch.drawEllipse(foot, 1.5, 1.5);
        sketch.setPen({faded(sketch.ink, 0.7), 1, Qt::DashLine});
        sketch.drawLine(from, eye.project(place));
    }
}

} // namespace cw::ui
