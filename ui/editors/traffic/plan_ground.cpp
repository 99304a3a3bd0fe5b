#include "ui/editors/traffic/plan_ground.hpp"

#include "ui/figure/ticks.hpp"

#include <QPainterPath>

namespace cw::ui {
namespace {

/// The unit vector on the screen of a bearing in degrees.
QPointF towards(double bearing) {
    return {std::sin(bearing * degree), -std::cos(bearing * degree)};
}

class Ground {
public:
    Ground(QPainter& painter, const PlanScene& scene, const Viewport& view, const PlotStyle& style,
           LabelPlacer& placer)
        : painter_(painter), view_(view), style_(style), placer_(placer), origin_(view.toPixel({})),
          rim_(scene.rim * view.scale),
          farthest_(std::min(rim_, QLineF(origin_, view.area.center()).length() + reachOfArea())) {}

    void beam(const transponder::Interrogator& radar, double time) {
        constexpr double afterglow = 40; // degrees
        const double bearing = radar.azimuthAt(time) / degree;
        const double width = radar.beamwidth / degree;
        QColor glow = style_.colour({2});
        QConicalGradient fading(origin_, 90 - bearing);
        glow.setAlphaF(0.2F);
        fading.setColorAt(0, glow);
        glow.setAlphaF(0);
        fading.setColorAt(afterglow / 360, glow);
        painter_.fillPath(sector(bearing, afterglow), fading);
        glow.setAlphaF(0.4F);
        painter_.fillPath(sector(bearing + width / 2, width), glow);
    }

    void rings() {
        const double step = roundStep(2.8 * style_.line() / view_.scale);
        const double pixels = step * view_.scale;
        const double toMiddle = QLineF(origin_, view_.area.center()).length();
        // Their labels lie on the line to the middle of the view, so that any zoom shows them.
        const QPointF way = view_.area.contains(origin_)
                                ? towards(origin_.x() > view_.area.center().x() + 1 ? 315 : 45)
                                : (view_.area.center() - origin_) / toMiddle;
        const auto first = std::max(1LL, std::llround((toMiddle - reachOfArea()) / pixels));
        for (auto ring = first; static_cast<double>(ring) * pixels < farthest_ + 1; ++ring) {
            const double radius = static_cast<double>(ring) * pixels;
            painter_.setPen(QPen(style_.shade(0.16F), style_.hairline()));
            painter_.drawEllipse(origin_, radius, radius);
            if (radius < rim_ - style_.line()) {
                text(origin_ + radius * way,
                     numberText(static_cast<double>(ring) * step / 1e3, step / 1e3) + " km", 0.6F);
            }
        }
    }

    void compass() {
        const double line = style_.line();
        painter_.setPen(QPen(style_.shade(0.09F), style_.hairline()));
        for (int bearing = 0; bearing < 360; bearing += 30) {
            painter_.drawLine(origin_, origin_ + farthest_ * towards(bearing));
        }
        painter_.setPen(QPen(style_.shade(0.45F), style_.hairline()));
        painter_.drawEllipse(origin_, rim_, rim_);
        for (int bearing = 0; bearing < 360; bearing += 5) {
            const double minor = bearing % 10 == 0 ? 0.35 : 0.2;
            const double tick = line * (bearing % 30 == 0 ? 0.55 : minor);
            painter_.drawLine(origin_ + rim_ * towards(bearing),
                              origin_ + (rim_ - tick) * towards(bearing));
        }
        for (const int bearing : {0, 90}) { // the receiver
            painter_.drawLine(origin_ - 0.4 * line * towards(bearing),
                              origin_ + 0.4 * line * towards(bearing));
        }
        for (int bearing = 30; bearing < 360; bearing += 30) {
            const QPointF way = towards(bearing);
            text(origin_ + rim_ * way + line * QPointF(1.15 * way.x(), 0.75 * way.y()),
                 QString::asprintf("%03d", bearing), 0.6F);
        }
        const QPointF north = origin_ - QPointF(0, rim_ + 0.75 * line);
        const bool showsRim = view_.area.contains(north);
        text(showsRim ? north : QPointF(view_.area.center().x(), view_.area.top() + line),
             showsRim ? "N" : "N ↑", 1);
    }

private:
    [[nodiscard]] double reachOfArea() const {
        return std::hypot(view_.area.width(), view_.area.height()) / 2;
    }

    /// From a bearing, anticlockwise.
    [[nodiscard]] QPainterPath sector(double bearing, double span) const {
        const QPointF corner(farthest_, farthest_);
        QPainterPath path(origin_);
        path.arcTo({origin_ - corner, origin_ + corner}, 90 - bearing, span);
        path.closeSubpath();
        return path;
    }

    void text(QPointF centre, const QString& words, float strength) {
        QRectF box({}, QFontMetricsF(painter_.font()).size(Qt::TextSingleLine, words));
        box.moveCenter(centre);
        if (view_.area.contains(box)) {
            painter_.fillRect(box, style_.paper);
            painter_.setPen(style_.shade(strength));
            painter_.drawText(box, Qt::AlignCenter | Qt::TextDontClip, words);
            placer_.reserve(box);
        }
    }

    QPainter& painter_;
    const Viewport& view_;
    const PlotStyle& style_;
    LabelPlacer& placer_;
    QPointF origin_;
    /// In pixels from the origin: the outermost ring, and how far anything need be drawn.
    double rim_;
    double farthest_;
};

} // namespace

void paintGround(QPainter& painter, const PlanScene& scene, const Viewport& view,
                 const PlotStyle& style, LabelPlacer& placer) {
    Ground ground(painter, scene, view, style, placer);
    painter.setBrush(Qt::NoBrush);
    ground.compass();
    ground.rings();
    if (const transponder::Traffic& traffic = *scene.plan->traffic; traffic.interrogator) {
        ground.beam(*traffic.interrogator, traffic.time);
    }
}

} // namespace cw::ui
