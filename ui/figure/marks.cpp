#include "ui/figure/marks.hpp"

#include "core/scenario/units.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

#include <QPainter>
#include <QPainterPath>

namespace cw::ui {
namespace {

// These lie over the palettes, not over the theme.
constexpr QColor amber(255, 196, 40);
constexpr QColor sky(90, 210, 255);

double lineOf(const QPainter& painter) {
    return QFontMetricsF(painter.font()).height();
}

QPainterPath segment(const QLineF& line, double knob) {
    QPainterPath path(line.p1());
    path.lineTo(line.p2());
    path.addEllipse(line.p1(), knob, knob);
    path.addEllipse(line.p2(), knob, knob);
    return path;
}

/// Open in the middle, to leave the cell in sight.
QPainterPath crosshair(QPointF centre, double size) {
    QPainterPath path;
    for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
        path.moveTo(centre + way * 0.38 * size);
        path.lineTo(centre + way * size);
    }
    return path;
}

QString rulerText(const RasterInfo& info, const QLineF& line) {
    const std::vector<Figure> figures = rulerFigures(info, line);
    const auto text = [&](std::size_t i) {
        return withMinusSigns(toQt(formatFigure(figures[i].value, figures[i].unit)));
    };
    return info.isMap() ? text(0) : text(0) + ", " + text(1);
}

/// Lines break between the readout's parts, and each run of a wipe has its own.
QString tagText(const Depiction& depiction, QPointF position) {
    QStringList parts = depiction.readout(position).split("   ");
    const Comparison& runs = depiction.comparison;
    QString text;
    for (QString& part : parts) {
        const bool startsRun =
            part.startsWith(runs.presentName + ':') || part.startsWith(runs.referenceName + ':');
        const QString gap = startsRun ? "\n" : "   ";
        text += (text.isEmpty() ? "" : gap) + part.replace(' ', QChar::Nbsp);
    }
    return text;
}

void paintWipe(QPainter& painter, const Comparison& comparison, const QRectF& frame) {
    const double line = lineOf(painter);
    const double x = frame.left() + comparison.wipe * frame.width();
    QPainterPath path({x, frame.top()});
    path.lineTo(x, frame.bottom());
    for (const double way : {-line, line}) {
        const QPointF tip(x + 0.7 * way, frame.top() + 0.8 * frame.height());
        path.addPolygon(QPolygonF({tip + QPointF(-0.3 * way, -0.35 * line), tip,
                                   tip + QPointF(-0.3 * way, 0.35 * line)}));
    }
    paintOutline(painter, path);
    const double gap = 0.4 * line;
    const double top = frame.top() + gap;
    paintTag(painter, comparison.referenceName + " (reference)", {x - gap, top},
             Qt::AlignRight | Qt::AlignTop, QRectF(frame.topLeft(), QPointF(x, frame.bottom())));
    paintTag(painter, comparison.presentName, {x + gap, top}, Qt::AlignLeft | Qt::AlignTop,
             QRectF(QPointF(x, frame.top()), frame.bottomRight()));
}

} // namespace

std::vector<Figure> rulerFigures(const RasterInfo& info, const QLineF& line) {
    if (!info.isMap()) {
        return {{"dx", "Δ " + info.x.label, line.dx(), info.x.unit},
                {"dy", "Δ " + info.y.label, line.dy(), info.y.unit}};
    }
    return {{"length", "Length", std::hypot(line.dx(), line.dy()), info.x.unit},
            {"dx", "Δx", line.dx(), info.x.unit},
            {"dy", "Δy", line.dy(), info.y.unit},
            {"angle", "Angle from x", std::atan2(line.dy(), line.dx()) / degree, "deg"}};
}

void paintOutline(QPainter& painter, const QPainterPath& path, const QColor& colour) {
    const double width = lineOf(painter) / 8;
    painter.strokePath(path, QPen(QColor(0, 0, 0, 170), 2 * width, Qt::SolidLine, Qt::RoundCap));
    painter.strokePath(path, QPen(colour, width, Qt::SolidLine, Qt::RoundCap));
}

void paintCrossing(QPainter& painter, QPointF pixel, const QRectF& frame) {
    const double size = 0.5 * lineOf(painter);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(frame, Qt::IntersectClip);
    painter.setPen(QColor(0, 0, 0, 170));
    painter.setBrush(amber);
    for (const auto& [foot, way] : {std::pair(QPointF(frame.left(), pixel.y()), QPointF(size, 0)),
                                    {{frame.right(), pixel.y()}, {-size, 0}},
                                    {{pixel.x(), frame.top()}, {0, size}},
                                    {{pixel.x(), frame.bottom()}, {0, -size}}}) {
        const QPointF half = way.transposed() / 2;
        painter.drawPolygon(QPolygonF({foot - half, foot + way, foot + half}));
    }
    painter.restore();
}

void paintTag(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment side,
              const QRectF& bounds) {
    const double pad = 0.3 * lineOf(painter);
    const QMarginsF padding(pad, pad / 2, pad, pad / 2);
    const QRectF room = bounds - QMarginsF(pad, pad, pad, pad);
    constexpr int flags = Qt::TextWordWrap;
    QRectF tag = painter.boundingRect(room - padding, flags, text) + padding;
    if (text.isEmpty() || tag.width() > room.width()) {
        return;
    }
    const double left = anchor.x() - (side.testFlag(Qt::AlignRight) ? tag.width() : 0);
    const double top = anchor.y() - (side.testFlag(Qt::AlignBottom) ? tag.height() : 0);
    tag.moveTo(std::max(room.left(), std::min(left, room.right() - tag.width())),
               std::max(room.top(), std::min(top, room.bottom() - tag.height())));
    painter.save();
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 190));
    painter.drawRoundedRect(tag, pad, pad);
    painter.setPen(Qt::white);
    painter.drawText((tag - padding).adjusted(0, 0, 1, 0), flags, text);
    painter.restore();
}

void paintMarks(QPainter& painter, const Depiction& depiction, const Viewport& viewport) {
    const RasterInfo& info = depiction.raster->info();
    const Marks& marks = depiction.marks;
    const QRectF frame = viewport.frame(info);
    const double line = lineOf(painter);
    const auto pixels = [&](const QLineF& mark) {
        return QLineF(viewport.toPixel(mark.p1()), viewport.toPixel(mark.p2()));
    };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(frame, Qt::IntersectClip);
    if (depiction.comparison.mode == Compare::wipe) {
        paintWipe(painter, depiction.comparison, frame);
    }
    QPainterPath measured;
    if (marks.region) {
        measured.addRect(viewport.toPixels(*marks.region));
    }
    if (marks.profile) {
        measured.addPath(segment(pixels(*marks.profile), 0.2 * line));
    }
    if (marks.target) {
        measured.addEllipse(viewport.toPixel(*marks.target), 1.1 * line, 1.1 * line);
    }
    paintOutline(painter, measured, sky);
    if (marks.ruler) {
        const QLineF ruler = pixels(*marks.ruler);
        paintOutline(painter, segment(ruler, 0.2 * line), amber);
        // On the side that the line leaves free.
        const bool rises = ruler.dx() * ruler.dy() < 0;
        if (frame.contains(ruler.center())) {
            paintTag(painter, rulerText(info, *marks.ruler),
                     ruler.center() + QPointF(0.3, rises ? 0.3 : -0.3) * line,
                     rises ? Qt::AlignTop : Qt::AlignBottom, frame);
        }
    }
    if (marks.point) {
        paintOutline(painter, crosshair(viewport.toPixel(*marks.point), 0.8 * line), amber);
        paintTag(painter, tagText(depiction, *marks.point), frame.bottomLeft(), Qt::AlignBottom,
                 frame);
    }
    painter.restore();
}

} // namespace cw::ui
