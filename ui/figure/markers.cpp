#include "ui/figure/markers.hpp"

#include "core/scatter/profile/field_strength.hpp"
#include "ui/figure/axes_painter.hpp"
#include "ui/figure/crowd.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

#include <QPainterPath>

#include <map>
#include <numbers>
#include <ranges>

namespace cw::ui {
namespace {

// These lie over the palettes, not over the theme. Every palette is dark where there is little,
// and the shadow sets them off where it is bright.
constexpr QColor foundColour(255, 105, 135);
constexpr QColor knownColour(255, 255, 255);
constexpr QColor shadow(0, 0, 0, 190);

// Lengths are in lines of text. A ring fits into a diamond, so a hit shows both.
constexpr double ringRadius = 0.42;
constexpr double diamondRadius = 0.86;
constexpr double strokeWidth = 0.1;
constexpr double dotRadius = 0.11;

/// The share of the frame that the labels of one role may take.
constexpr double mostCovered = 0.05;
/// With more in view, or fewer square lines for each, the usual shapes would hide the raster.
constexpr std::size_t mostAdorned = 200;
constexpr double leastRoom = 5;
constexpr int mostInThumbnail = 10;

QColor colourOf(Marker::Role role) {
    return role == Marker::Role::found ? foundColour : knownColour;
}

MarkerLayer layerOf(Marker::Role role) {
    return role == Marker::Role::found ? MarkerLayer::found : MarkerLayer::known;
}

/// A line's width around the shape, as an area, which is much faster to fill than to stroke.
QPainterPath outlineOf(Marker::Role role, QPointF centre, double line, double width) {
    QPainterPath outline;
    for (const double offset : {-width / 2, width / 2}) {
        if (role == Marker::Role::found) {
            outline.addEllipse(centre, ringRadius * line + offset, ringRadius * line + offset);
        } else {
            const double reach = diamondRadius * line + std::numbers::sqrt2 * offset;
            outline.addPolygon(
                QPolygonF({{reach, 0}, {0, reach}, {-reach, 0}, {0, -reach}}).translated(centre));
            outline.closeSubpath();
        }
    }
    return outline;
}

void paintShape(QPainter& painter, Marker::Role role, QPointF centre, double line,
                double stroke = strokeWidth) {
    painter.fillPath(outlineOf(role, centre, line, 2.2 * stroke * line), shadow);
    painter.fillPath(outlineOf(role, centre, line, stroke * line), colourOf(role));
}

void paintDot(QPainter& painter, QPointF centre, double radius, QColor colour, double strength) {
    colour.setAlphaF(static_cast<float>(strength));
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(centre, radius, radius);
}

class MarkerPainter {
public:
    MarkerPainter(QPainter& painter, const Viewport& viewport, const Depiction& depiction)
        : painter_(painter), viewport_(viewport), layers_(depiction.layers),
          point_(depiction.marks.point), line_(QFontMetricsF(painter.font()).height()) {}

    /// Takes those whose place lies in `part`, since SVG knows no clipping here.
    void paint(std::span<const Marker> markers, const QRectF& part) {
        part_ = part;
        std::vector<const Marker*> seen;
        for (const Marker& marker : markers) {
            if (layers_.testFlag(layerOf(marker.role)) && shows(pixelOf(marker.place))) {
                seen.push_back(&marker);
            }
        }
        if (isCrowd(seen.size())) {
            crowd(seen);
            return;
        }
        painter_.setRenderHint(QPainter::Antialiasing);
        for (const Marker& marker : markers) {
            if (layers_.testFlags({layerOf(marker.role), MarkerLayer::trails})) {
                trail(marker);
            }
        }
        for (const Marker* marker : seen) {
            paintShape(painter_, marker->role, pixelOf(marker->place), line_);
        }
        labels(seen);
    }

private:
    [[nodiscard]] QPointF pixelOf(Marker::Place place) const {
        return viewport_.toPixel({place.x, place.y});
    }

    /// QRectF::contains would take NaN in.
    [[nodiscard]] bool shows(QPointF pixel) const {
        return std::isfinite(pixel.x() + pixel.y()) && part_.contains(pixel);
    }

    [[nodiscard]] bool isCrowd(std::size_t markers) const {
        return markers > mostAdorned || static_cast<double>(markers) * leastRoom * line_ * line_ >
                                            part_.width() * part_.height();
    }

    /// Small rings, and dots for the truth if that is a crowd by itself.
    void crowd(const std::vector<const Marker*>& seen) {
        QPolygonF found;
        QPolygonF known;
        for (const Marker* marker : seen) {
            (marker->role == Marker::Role::found ? found : known) << pixelOf(marker->place);
        }
        const QPen pen(foundColour, std::max(1.0, std::floor(line_ / 16)));
        painter_.setRenderHint(QPainter::Antialiasing, false);
        paintAtEach(painter_, found, foundColour, line_ / 5 + pen.widthF(),
                    [&](QPainter& on, QPointF place) {
                        on.setBrush(Qt::NoBrush);
                        on.setPen(pen);
                        on.drawEllipse(place, line_ / 5, line_ / 5);
                    });
        painter_.setRenderHint(QPainter::Antialiasing);
        if (isCrowd(known.size())) {
            const double radius = 0.8 * dotRadius * line_;
            paintAtEach(painter_, known, knownColour, radius, [&](QPainter& on, QPointF place) {
                paintDot(on, place, radius, knownColour, 1);
            });
            return;
        }
        for (const QPointF place : known) {
            paintShape(painter_, Marker::Role::known, place, line_);
        }
    }

    /// Dots, and no line, since a place may fold from one edge of the raster to the other.
    void trail(const Marker& marker) {
        const QPointF head = pixelOf(marker.place);
        const double radius = (marker.role == Marker::Role::found ? 1 : 0.6) * dotRadius * line_;
        const auto count = static_cast<double>(marker.trail.size());
        QPointF last = head;
        for (std::size_t i = marker.trail.size(); i-- > 0;) {
            const QPointF pixel = pixelOf(marker.trail[i]);
            if (shows(pixel) && QLineF(pixel, head).length() > ringRadius * line_ &&
                QLineF(pixel, last).length() > 2 * radius) {
                const double freshness = static_cast<double>(i + 1) / count;
                paintDot(painter_, pixel, radius, colourOf(marker.role), 0.15 + 0.8 * freshness);
                dots_.push_back(last = pixel);
            }
        }
    }

    /// The labels of a role show together while they take little room. Otherwise only that of the
    /// marked place does.
    void labels(const std::vector<const Marker*>& seen) {
        const QFont plain = painter_.font();
        painter_.setFont(figureFont(qRound(0.73 * line_)));
        std::map<Marker::Role, double> areas;
        for (const Marker* marker : seen) {
            centres_.push_back(pixelOf(marker->place));
            const QSizeF size = sizeOf(textOf(*marker));
            areas[marker->role] += size.width() * size.height();
        }
        for (const Marker* marker : seen) {
            const bool isMarked =
                point_ && QLineF(viewport_.toPixel(*point_), pixelOf(marker->place)).length() <
                              ringRadius * line_;
            if (isMarked || areas[marker->role] < mostCovered * part_.width() * part_.height()) {
                label(*marker);
            }
        }
        painter_.setFont(plain);
    }

    static QString textOf(const Marker& marker) { return withMinusSigns(toQt(marker.label)); }

    [[nodiscard]] QSizeF sizeOf(const QString& text) const {
        const QFontMetricsF font(painter_.font());
        return {text.isEmpty() ? 0 : font.horizontalAdvance(text) + line_ / 3, font.height()};
    }

    /// On the side where it covers the fewest dots, and no marker or label. Without one it is left
    /// out.
    void label(const Marker& marker) {
        const QString text = textOf(marker);
        QRectF box({}, sizeOf(text));
        QRectF best;
        std::ptrdiff_t fewest = std::numeric_limits<std::ptrdiff_t>::max();
        const double up = marker.role == Marker::Role::known ? -1 : 1;
        for (const QPointF way : {QPointF(1, up), QPointF(-1, up), QPointF(1, -up), {-1, -up}}) {
            box.moveCenter(pixelOf(marker.place) +
                           QPointF(way.x() * (0.55 * line_ + box.width() / 2),
                                   way.y() * (0.55 * line_ + box.height() / 2)));
            const auto dots =
                std::ranges::count_if(dots_, [&](QPointF dot) { return box.contains(dot); });
            if (dots < fewest && part_.contains(box) && !hidesAnother(box, pixelOf(marker.place)) &&
                std::ranges::none_of(
                    taken_, [&](const QRectF& other) { return other.intersects(box); })) {
                fewest = dots;
                best = box;
            }
        }
        if (best.isValid()) {
            taken_.push_back(best);
            painter_.setPen(Qt::NoPen);
            painter_.setBrush(QColor(0, 0, 0, 130));
            painter_.drawRoundedRect(best, line_ / 6, line_ / 6);
            painter_.setPen(colourOf(marker.role).lighter(120));
            painter_.drawText(best, Qt::AlignCenter | Qt::TextSingleLine, text);
        }
    }

    /// Whether a label would lie on a marker other than those at its own place.
    [[nodiscard]] bool hidesAnother(const QRectF& box, QPointF own) const {
        const double reach = 0.75 * diamondRadius * line_;
        return std::ranges::any_of(centres_, [&](QPointF centre) {
            return QLineF(centre, own).length() > ringRadius * line_ &&
                   box.adjusted(-reach, -reach, reach, reach).contains(centre);
        });
    }

    QPainter& painter_;
    const Viewport& viewport_;
    MarkerLayers layers_;
    std::optional<QPointF> point_;
    double line_;
    QRectF part_;
    /// What has been drawn, for labels to keep clear of.
    std::vector<QPointF> dots_;
    std::vector<QPointF> centres_;
    std::vector<QRectF> taken_;
};

} // namespace

QString nameOf(MarkerLayer layer) {
    if (layer == MarkerLayer::found) {
        return "Detections";
    }
    return layer == MarkerLayer::trails ? "Trails" : "Truth";
}

QString nameOf(MarkerLayer layer, const RasterInfo& info) {
    return layer == MarkerLayer::known && scatter::holdsFieldStrength(info) ? "Sources"
                                                                            : nameOf(layer);
}

MarkerLayers layersIn(std::span<const Marker> markers) {
    MarkerLayers layers;
    for (const Marker& marker : markers) {
        layers |= layerOf(marker.role);
        if (!marker.trail.empty()) {
            layers |= MarkerLayer::trails;
        }
    }
    return layers;
}

void paintMarkers(QPainter& painter, const Depiction& depiction, const Viewport& viewport) {
    const Comparison& comparison = depiction.comparison;
    QRectF frame = viewport.frame(depiction.raster->info());
    painter.save();
    painter.setClipRect(frame, Qt::IntersectClip);
    MarkerPainter markers(painter, viewport, depiction);
    if (comparison.mode == Compare::wipe) {
        const double width = comparison.wipe * frame.width();
        markers.paint(comparison.reference->info().markers,
                      {frame.topLeft(), QSizeF(width, frame.height())});
        frame.setLeft(frame.left() + width);
    }
    markers.paint(depiction.markers(), frame);
    painter.restore();
}

void paintSwatch(QPainter& painter, MarkerLayer layer, const QRectF& square) {
    const double side = square.height();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(38, 32, 66));
    painter.drawRoundedRect(square, side / 6, side / 6);
    if (layer == MarkerLayer::trails) {
        for (const double step : {-1.0, 0.0, 1.0}) {
            paintDot(painter, square.center() + QPointF(step, -step) * side / 4.2, side / 9,
                     foundColour, 0.65 + 0.3 * step);
        }
    } else if (layer == MarkerLayer::found) {
        paintShape(painter, Marker::Role::found, square.center(), 0.66 * side, 0.14);
    } else {
        paintShape(painter, Marker::Role::known, square.center(), 0.44 * side, 0.18);
    }
    painter.restore();
}

void paintLegend(QPainter& painter, MarkerLayers layers, const RasterInfo& info, QPointF centre) {
    const QFontMetricsF font(painter.font());
    const double line = font.height();
    const auto widthOf = [&](MarkerLayer layer) {
        return layers.testFlag(layer) ? 2.6 * line + font.horizontalAdvance(nameOf(layer, info))
                                      : 0;
    };
    QPointF place = centre + QPointF(0.6 * line, 0);
    for (const MarkerLayer layer : markerLayers) {
        place.rx() -= widthOf(layer) / 2;
    }
    for (const MarkerLayer layer : markerLayers) {
        if (layers.testFlag(layer)) {
            paintSwatch(painter, layer, {place.x(), place.y() - line / 2, line, line});
            AxesPainter(painter).text(place + QPointF(1.4 * line, 0),
                                      Qt::AlignLeft | Qt::AlignVCenter, nameOf(layer, info));
            place.rx() += widthOf(layer);
        }
    }
}

void ringDetections(QImage& picture, const RasterInfo& info) {
    const Viewport viewport = Viewport::fitting(info, extentOf(info), picture.rect());
    // Many large rings would hide the picture.
    const double crowding = std::sqrt(static_cast<double>(info.markers.size()) / 12);
    const double radius = picture.height() / (22 * std::clamp(crowding, 1.0, 4.0));
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(foundColour, radius / 2.5));
    for (const Marker& marker : info.markers | std::views::take(mostInThumbnail)) {
        if (marker.role == Marker::Role::found && std::isfinite(marker.place.x + marker.place.y)) {
            painter.drawEllipse(viewport.toPixel({marker.place.x, marker.place.y}), radius, radius);
        }
    }
}

} // namespace cw::ui
