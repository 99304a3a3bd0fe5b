#include "core/geometry/orbit.hpp"
#include "ui/editors/constellation/earth.hpp"
#include "ui/editors/constellation/globe_view.hpp"
#include "ui/editors/constellation/sketch.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QPainterPath>

namespace cw::ui {
namespace {

/// An orbit stands still among the stars, so the Earth's turn since each sample is taken out.
std::vector<Vec3> asSeenAt(double time, const Tracks& tracks, std::vector<Vec3> path) {
    for (std::size_t i = 0; tracks.inOrbit && i < path.size(); ++i) {
        path[i] = rotate(path[i], {0, 0, 1}, earthRotationRate * (tracks.times[i] - time));
    }
    return path;
}

/// The outline of a cone: its apex, and the points of its base at the widest angles.
QPolygonF coneOver(QPointF apex, const QPolygonF& base) {
    const QPointF axis = base.boundingRect().center() - apex;
    const auto angle = [&](QPointF point) {
        const QPointF ray = point - apex;
        return std::atan2(axis.x() * ray.y() - axis.y() * ray.x(), QPointF::dotProduct(axis, ray));
    };
    const auto [left, right] = std::ranges::minmax(base, {}, angle);
    return {left, apex, right};
}

} // namespace

void GlobeView::paint(Sketch& sketch) {
    const Earth earth(camera());
    earth.paint(sketch);
    if (tracks() != nullptr) {
        paintPaths(sketch, earth);
        const std::vector<std::size_t> beams = distinctBeams(earth.camera());
        // Transmitters last, since their beams light the scene.
        for (const bool transmits : {false, true}) {
            for (const std::size_t i : beams) {
                if (tracks()->transmits(i) == transmits) {
                    paintBeam(sketch, earth, i, 1 / static_cast<double>(beams.size()));
                }
            }
        }
    }
    paintCaptions(sketch, earth);
    paintTarget(sketch);
    paintSatellites(sketch);
    earth.labelGraticule(sketch);
}

void GlobeView::paintPaths(Sketch& sketch, const Earth& earth) const {
    const Tracks& all = *tracks();
    const Camera& eye = earth.camera();
    const auto stroke = [&](const QColor& colour, double width, std::span<const Vec3> path) {
        sketch.setPen({colour, width, Qt::SolidLine, Qt::FlatCap});
        earth.drawLine(sketch, path);
    };
    stroke(faded(sketch.ink, 0.45), 1, all.groundTrack);
    for (std::size_t i = 0; i < all.paths.size(); ++i) {
        // A path within a pixel or two of the centre's would only thicken that.
        const auto strays = [&](Vec3 offset) { return length(offset) * eye.scale() > 2; };
        if (std::ranges::any_of(all.relativePaths[i], strays)) {
            stroke(faded(sketch.accent, 0.6), 1, asSeenAt(moment().time, all, all.paths[i]));
        }
    }
    const std::vector<Vec3> orbit = asSeenAt(moment().time, all, all.centre);
    stroke(sketch.accent, 1.5, orbit);
    if (!all.inOrbit || std::abs(moment().time) <= -all.aperture.minimum) {
        stroke(sketch.accent, 3.5, all.aperturePath);
    }

    const Motion& now = moment().reference;
    Geodetic below = toGeodetic(wgs84, now.position);
    below.height = 0;
    stroke(faded(sketch.ink, 0.3), 1, std::array{now.position, toCartesian(wgs84, below)});

    // An arrowhead on the path, a little ahead.
    const QPointF here = eye.project(now.position);
    for (std::size_t i = 1; i < orbit.size(); ++i) {
        const QLineF step(eye.project(orbit[i - 1]), eye.project(orbit[i]));
        if (all.times[i] > moment().time && QLineF(here, step.p2()).length() > 3 * sketch.line()) {
            if (!earth.hides(orbit[i]) && step.length() > 0) {
                sketch.arrow(step.pointAt(1 - 0.5 * sketch.line() / step.length()), step.p2(),
                             sketch.accent);
            }
            break;
        }
    }
}

std::vector<std::size_t> GlobeView::distinctBeams(const Camera& eye) const {
    const std::vector<Beam>& beams = moment().beams;
    std::vector<std::vector<Vec3>> rings(beams.size());
    std::ranges::transform(beams, rings.begin(),
                           [](const Beam& beam) { return footprintOf(beam, 8); });
    const double slack = 2 / eye.scale();
    std::vector<std::size_t> distinct;
    for (std::size_t i = 0; i < beams.size(); ++i) {
        // An apex that is many views away may be as many times further off.
        const double views = distance(beams[i].origin, rings[i].front()) / pose_.span;
        const auto covers = [&](std::size_t other) {
            return tracks()->transmits(other) == tracks()->transmits(i) &&
                   distance(beams[other].origin, beams[i].origin) < slack * std::max(views, 1.0) &&
                   std::ranges::equal(
                       rings[other], rings[i],
                       [&](Vec3 a, Vec3 b) { return distance(a, b) < slack; });
        };
        if (i == selected() || std::ranges::none_of(distinct, covers)) {
            distinct.push_back(i);
        }
    }
    return distinct;
}

void GlobeView::paintBeam(Sketch& sketch, const Earth& earth, std::size_t satellite,
                          double share) const {
    const Beam& beam = moment().beams[satellite];
    const Vec3 target = tracks()->constellation.target();
    const bool aimsAtTarget = angleBetween(beam.boresight, target - beam.origin) < 1e-6;
    if (aimsAtTarget && dot(beam.origin - target, compassAt(targetOf(tracks()->scenario)).up) < 0) {
        return; // a spotlight with the scene over its horizon
    }
    const std::vector<Vec3> ring = footprintOf(beam, 72);
    const QPolygonF footprint = earth.outline(ring);
    if (footprint.isEmpty()) {
        return;
    }
    const QColor colour = sketch.roleColour(tracks()->transmits(satellite));
    const double density = tracks()->transmits(satellite) ? 1 : 0.3;
    const QPointF apex = earth.camera().project(beam.origin);
    if (!earth.hides(beam.origin) && !footprint.containsPoint(apex, Qt::OddEvenFill)) {
        const QPolygonF cone = coneOver(apex, footprint);
        QPainterPath air;
        air.addPolygon(cone);
        QPainterPath ground;
        ground.addPolygon(footprint);
        sketch.fillPath(air - ground, faded(colour, density * (0.02 + 0.14 * share)));
        sketch.setPen({faded(colour, 0.25 + 0.45 * share), 1});
        sketch.drawPolyline(cone);
    }
    sketch.setBrush(faded(colour, density * (0.03 + 0.3 * share)));
    sketch.setPen({colour, satellite == selected() ? 1.8 : 1});
    sketch.drawPolygon(footprint);
}

void GlobeView::paintTarget(Sketch& sketch) const {
    const std::optional<QPointF> at = targetPixel();
    if (!at) {
        return;
    }
    const double size = 0.22 * sketch.line();
    sketch.setBrush(Qt::NoBrush);
    sketch.setPen({colourOf(Tone::problem), 1.5});
    sketch.drawEllipse(*at, size, size);
    for (const QPointF arm : {QPointF(size, 0), {-size, 0}, {0, size}, {0, -size}}) {
        sketch.drawLine(*at + arm, *at + 2 * arm);
    }
    sketch.reserve({*at - 2 * QPointF(size, size), *at + 2 * QPointF(size, size)});
}

void GlobeView::paintCaptions(Sketch& sketch, const Earth& earth) const {
    sketch.scaleBar(earth.camera().scale());
    if (tracks() != nullptr) {
        const View view = viewOf(tracks()->middle.reference, tracks()->constellation.target());
        sketch.caption(Qt::AlignLeft,
                       QString("Looks %1 at %2°")
                           .arg(view.side == Side::right ? "right" : "left",
                                numberText(view.look / degree, 0.1)),
                       sketch.ink);
        const std::vector<Vec3> ends =
            footprintOf(tracks()->middle.beams[selected().value_or(0)], 4);
        if (distance(ends[1], ends[3]) * earth.camera().scale() > 2 * sketch.line()) {
            sketch.caption(Qt::AlignLeft,
                           QString("Footprint %1 × %2")
                               .arg(lengthText(distance(ends[1], ends[3])),
                                    lengthText(distance(ends[0], ends[2]))),
                           sketch.ink);
        }
        if (const std::string& time = tracks()->constellation.middleTime(); !time.empty()) {
            sketch.caption(Qt::AlignLeft, toQt(time), sketch.ink);
        }
    }
    const std::optional<QPointF> pixel = pointer();
    if (const std::optional<Geodetic> place = pixel ? earth.placeAt(*pixel) : std::nullopt) {
        sketch.caption(Qt::AlignRight,
                       latitudeText(place->latitude / degree, degreesPerPixel()) + "  " +
                           longitudeText(place->longitude / degree, degreesPerPixel()),
                       sketch.ink);
    }
    QString hint = "Double-click to set the target";
    if (hovered().target) {
        hint = "Drag to move the target";
    } else if (hovered().satellite) {
        const bool several = canMoveFormation() && moment().satellites.size() > 1;
        hint = several ? "Drag; Shift for height, Ctrl for all" : "Drag; Shift for height";
    }
    if (pixel) {
        sketch.caption(Qt::AlignRight | Qt::AlignBottom, hint, sketch.quiet);
    }
}

} // namespace cw::ui
