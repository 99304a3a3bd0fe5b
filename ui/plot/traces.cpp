#include "ui/plot/traces.hpp"

#include "ui/figure/crowd.hpp"
#include "ui/plot/reduction.hpp"

#include <QPaintEngine>

namespace cw::ui {
namespace {

using Shape = Trace::Shape;

// Okabe and Ito's colours, which stay apart under colour blindness; the most legible first.
constexpr std::array<QRgb, 7> onLight{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                      0xe69f00, 0x56b4e9, 0x404040};
constexpr std::array<QRgb, 7> onDark{0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7,
                                     0xf0e442, 0xd55e00, 0xd0d0d0};

/// Whether its points are so close that a thick line would blot them out.
bool isDense(const std::vector<QPolygonF>& lines, const Viewport& viewport,
             const PlotStyle& style) {
    double length = 0;
    for (const QPolygonF& line : lines) {
        for (qsizetype i = 1; i < line.size(); ++i) {
            length += std::abs(line[i].y() - line[i - 1].y());
        }
    }
    // A polar plot is as wide as its rim, but its curves crowd together further in.
    return length > 12 * std::min(viewport.area.width(), 60 * style.line());
}

QColor mixed(const QColor& from, const QColor& to, float share) {
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), share),
                            std::lerp(from.greenF(), to.greenF(), share),
                            std::lerp(from.blueF(), to.blueF(), share));
}

QPen penOf(Curve::Style look, const Hue& hue, bool isThin, const PlotStyle& style) {
    // Qt draws lines of one device pixel many times faster.
    const double thin = style.isFigure ? std::max(1.0, style.line() / 20) : 1 / style.pixelRatio;
    const double thick = style.line() / (hue.isEarlier ? 6 : 10);
    QPen pen(style.colour(hue), isThin ? thin : thick, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    if (hue.partner > 1) {
        pen.setDashPattern({0.5, 1.0 + hue.partner});
    } else if (look == Curve::Style::dashed) {
        pen.setDashPattern({3, 3});
    } else if (hue.colour >= onLight.size()) {
        pen.setDashPattern({6, 2.5, 0.5, 2.5});
    }
    return pen;
}

/// Whether a later line of this run lies on it from end to end, as HH does on a sphere's VV.
bool isCovered(const PlotData& data, std::size_t curve, const Viewport& viewport) {
    const std::vector<Curve>& curves = data.plot().curves;
    const auto isClose = [pixel = 1 / viewport.yScale](double a, double b) {
        return a == b || std::abs(a - b) < pixel;
    };
    for (std::size_t i = curve + 1; i < curves.size() - data.layers().earlierCount; ++i) {
        if (curves[i].style == Curve::Style::line && data.isShown(i) &&
            data.hueOf(i).colour != data.hueOf(curve).colour &&
            std::ranges::equal(curves[i].y, curves[curve].y, isClose) &&
            curves[i].x == curves[curve].x) {
            return true;
        }
    }
    return false;
}

/// Lines that were made thin to save time stay so.
void widen(std::span<Trace> traces, const PlotStyle& style) {
    for (Trace& trace : traces) {
        if (trace.shape == Shape::line && trace.pen.widthF() >= style.line() / 10) {
            trace.pen.setWidthF(style.line() / 4);
        }
    }
}

/// Qt's rasteriser takes time with the square of a wide line's crossings, so it gets short pieces.
void paintLine(QPainter& painter, const Trace& trace) {
    const QPolygonF& points = trace.points;
    const bool isWide = trace.pen.widthF() * painter.device()->devicePixelRatio() > 1;
    const bool inPieces = isWide && painter.paintEngine()->type() == QPaintEngine::Raster;
    // A narrow line that fills the plot still takes it most of a second, and two hairlines do not.
    const bool isPacked = static_cast<double>(points.size()) > points.boundingRect().width() + 8;
    if (inPieces && isPacked && trace.pen.widthF() <= 2 &&
        painter.device()->devicePixelRatio() == 1 && trace.pen.style() == Qt::SolidLine) {
        painter.setPen(QPen(trace.pen.color(), 1));
        const QPointF offset = QPointF(1, 1) * (trace.pen.widthF() - 1) / 2;
        painter.drawPolyline(points.translated(-offset));
        painter.drawPolyline(points.translated(offset));
        return;
    }
    const qsizetype piece = inPieces ? 8 : points.size();
    QPen pen = trace.pen;
    double length = 0;
    for (qsizetype first = 0; first + 1 < points.size(); first += piece) {
        const qsizetype last = std::min(first + piece, points.size() - 1);
        if (pen.style() != Qt::SolidLine) {
            pen.setDashOffset(length / pen.widthF());
        }
        painter.setPen(pen);
        painter.drawPolyline(&points[first], static_cast<int>(last - first + 1));
        for (qsizetype i = first; i < last; ++i) {
            length += QLineF(points[i], points[i + 1]).length();
        }
    }
}

} // namespace

void addTraces(const Curve& curve, const Hue& hue, const Viewport& viewport, const PlotStyle& style,
               std::vector<Trace>& traces) {
    using enum Curve::Style;
    const double column = 1 / style.pixelRatio;
    QColor colour = style.colour(hue);
    const QPen dot(colour, style.line() / 5.5);
    if (curve.style == band) {
        colour.setAlphaF(0.42F);
        for (QPolygonF& area : reducedAreas(curve, viewport, column)) {
            traces.push_back({Shape::area, std::move(area), QPen(colour)});
        }
    } else if (curve.style != points) {
        std::vector<QPolygonF> lines = reducedLines(curve, viewport, column);
        const QPen pen =
            penOf(curve.style, hue, style.isLive || isDense(lines, viewport, style), style);
        for (QPolygonF& stretch : lines) {
            const bool isLone = stretch.size() == 1;
            traces.push_back({isLone ? Shape::dots : Shape::line, std::move(stretch),
                              isLone ? QPen(colour, style.line() / 10) : pen});
        }
    }
    if (curve.style == markers || curve.style == points) {
        traces.push_back({Shape::dots, reducedDots(curve, viewport, dot.widthF()), dot});
    }
}

double PlotStyle::hairline() const {
    return std::max(1.0, std::round(line() / 18));
}

QColor PlotStyle::shade(float strength) const {
    return mixed(paper, ink, strength);
}

QColor PlotStyle::colour(const Hue& hue) const {
    const bool isDark = paper.lightness() < ink.lightness();
    const QColor own = (isDark ? onDark : onLight)[hue.colour % onLight.size()];
    if (hue.isEarlier) {
        return mixed(own, paper, isDark ? 0.52F : 0.6F);
    }
    return hue.partner > 0 ? mixed(own, ink, isDark ? 0.6F : 0.5F) : own;
}

std::vector<Trace> tracesOf(const PlotData& data, const Viewport& viewport,
                            const PlotStyle& style) {
    const std::vector<Curve>& curves = data.plot().curves;
    std::vector<Trace> traces;
    for (std::size_t n = 0; n < curves.size(); ++n) {
        // The earlier run's come last in the plot, and lie under the others.
        const std::size_t i = (n + curves.size() - data.layers().earlierCount) % curves.size();
        if (data.isShown(i)) {
            const std::size_t first = traces.size();
            addTraces(curves[i], data.hueOf(i), viewport, style, traces);
            if (isCovered(data, i, viewport)) {
                widen(std::span(traces).subspan(first), style);
            }
        }
    }
    std::vector<Trace> layered;
    for (const Shape shape : {Shape::area, Shape::line, Shape::dots}) {
        std::ranges::copy_if(traces, std::back_inserter(layered),
                             [shape](const Trace& trace) { return trace.shape == shape; });
    }
    return layered;
}

std::vector<Trace> swatchOf(Curve::Style look, const Hue& hue, const QRectF& room,
                            const PlotStyle& style) {
    const double low = look == Curve::Style::band ? -1 : 0;
    const Curve sample{{}, {-1, 0, 1}, {low, low, low}, look, {1, 1, 1}};
    std::vector<Trace> traces;
    addTraces(sample, hue, {room, {}, room.width(), room.height()}, style, traces);
    return traces;
}

void paintTraces(QPainter& painter, const std::vector<Trace>& traces) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Trace& trace : traces) {
        const bool isLine = trace.shape == Shape::line;
        painter.setPen(Qt::NoPen);
        painter.setBrush(isLine ? QBrush() : trace.pen.brush());
        if (isLine) {
            paintLine(painter, trace);
        } else if (trace.shape == Shape::area) {
            painter.drawPolygon(trace.points);
        } else {
            const double radius = trace.pen.widthF();
            paintAtEach(painter, trace.points, trace.pen.color(), radius,
                        [&](QPainter& on, QPointF dot) {
                            on.setPen(Qt::NoPen);
                            on.setBrush(trace.pen.brush());
                            on.drawEllipse(dot, radius, radius);
                        });
        }
    }
    painter.restore();
}

} // namespace cw::ui
