#include "ui/editors/traffic/plan_painter.hpp"

#include "core/io/csv.hpp"
#include "ui/editors/traffic/plan_ground.hpp"
#include "ui/figure/axes_painter.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <ranges>

namespace cw::ui {
namespace {

using namespace transponder;

/// Seconds of silence after which an aircraft fades.
constexpr double freshSeconds = 30;
/// The share of the view that labels of two lines may take.
constexpr double mostCovered = 0.2;

constexpr Hue reportedHue{0};
constexpr Hue radarHue{2};
constexpr Hue chosenHue{1};
constexpr Hue sidelobeHue{3};

/// An airliner that points up, one line of text long.
const QPolygonF& airliner() {
    static const QPolygonF outline = [] {
        const QPolygonF right({{0, -0.55},
                               {0.08, -0.42},
                               {0.08, -0.16},
                               {0.52, 0.12},
                               {0.52, 0.24},
                               {0.08, 0.1},
                               {0.06, 0.34},
                               {0.22, 0.47},
                               {0.22, 0.55},
                               {0, 0.49}});
        QPolygonF whole = right;
        for (const QPointF& point : std::views::reverse(right)) {
            whole << QPointF(-point.x(), point.y());
        }
        return whole;
    }();
    return outline;
}

class PlanPainter {
public:
    PlanPainter(QPainter& painter, const PlanScene& scene, const QRectF& area,
                const PlotStyle& style)
        : painter_(painter), scene_(scene), plan_(*scene.plan), style_(style),
          view_(scene.viewport(area)), line_(style.line()), placer_(area, 0.85 * line_) {}

    PlanLabels paint(const PlanLabels& before) {
        painter_.setFont(style_.font);
        painter_.setRenderHint(QPainter::Antialiasing);
        paintGround(painter_, scene_, view_, style_, placer_);
        if (scene_.layers.strays) {
            strays();
        }
        std::vector<const Plan::Blip*> seen;
        for (const Plan::Blip& blip : plan_.blips) {
            if (scene_.layers.trails || isChosen(blip)) {
                trail(blip);
            }
            if (view_.area.contains(view_.toPixel(blip.place))) {
                seen.push_back(&blip);
            }
        }
        // Those that matter most get their labels first, and are drawn last.
        std::ranges::sort(seen, std::greater(), [&](const Plan::Blip* blip) {
            return std::tuple(isChosen(*blip), isInDistress(*blip->aircraft), isFresh(*blip),
                              plan_.blips.data() - blip);
        });
        const double room = std::sqrt(view_.area.width() * view_.area.height() /
                                      static_cast<double>(seen.size() + 1));
        for (const Plan::Blip* blip : std::views::reverse(seen)) {
            mark(*blip, isChosen(*blip) ? line_ : std::clamp(room / 4, 0.55 * line_, line_));
        }
        legend();
        caption();
        return labels(seen, before);
    }

private:
    [[nodiscard]] bool isChosen(const Plan::Blip& blip) const {
        return scene_.chosen == blip.aircraft->key;
    }

    [[nodiscard]] bool isFresh(const Plan::Blip& blip) const {
        return plan_.traffic->time - blip.aircraft->lastHeard < freshSeconds;
    }

    [[nodiscard]] QColor inkOf(const Plan::Blip& blip) const {
        if (isChosen(blip) && !isInDistress(*blip.aircraft)) {
            return style_.colour(chosenHue);
        }
        if (!isFresh(blip)) {
            return style_.shade(0.4F);
        }
        return isInDistress(*blip.aircraft)
                   ? colourOf(Tone::problem)
                   : style_.colour(blip.isRadarOnly ? radarHue : reportedHue);
    }

    void dot(QPointF at, const QColor& ink, double side) {
        painter_.fillRect(QRectF(at - QPointF(side, side) / 2, QSizeF(side, side)), ink);
    }

    [[nodiscard]] QColor inkOf(Standing standing) const {
        return standing == Standing::stray ? style_.shade(0.55F) : style_.colour(sidelobeHue);
    }

    void strays() {
        for (const Plan::Stray& stray : plan_.strays) {
            const QPointF at = view_.toPixel(stray.place);
            if (view_.area.contains(at) && QLineF({}, stray.place).length() < scene_.rim) {
                dot(at, inkOf(stray.standing), line_ / 7);
            }
        }
    }

    /// The radar's is a dot for each turn. Points closer than a few pixels add only work.
    void trail(const Plan::Blip& blip) {
        QPolygonF points;
        for (const Fix& fix : std::views::reverse(blip.aircraft->trail)) {
            const QPointF at = view_.toPixel({fix.east, fix.north});
            if (points.isEmpty() || (at - points.last()).manhattanLength() > line_ / 3) {
                points << at;
            }
        }
        QColor ink = inkOf(blip);
        ink.setAlphaF(isChosen(blip) ? 0.9F : 0.55F);
        if (blip.isRadarOnly) {
            for (const QPointF& at : points) {
                dot(at, ink, line_ / 6);
            }
        } else if (points.boundingRect().adjusted(-1, -1, 1, 1).intersects(view_.area)) {
            // Qt draws lines of one device pixel many times faster.
            const bool isThin = !style_.isFigure && !isChosen(blip);
            painter_.setPen(QPen(ink, isThin ? 0 : line_ / 9));
            painter_.drawPolyline(points);
        }
    }

    void mark(const Plan::Blip& blip, double size) {
        const QPointF at = view_.toPixel(blip.place);
        if (isChosen(blip)) {
            painter_.setPen(QPen(style_.colour(chosenHue), line_ / 9));
            painter_.setBrush(style_.paper);
            painter_.drawEllipse(at, 0.8 * size, 0.8 * size);
        }
        symbol(at, size, blip.isRadarOnly, blip.aircraft->track, inkOf(blip));
        placer_.reserve(QRectF(at - QPointF(size, size) / 2, QSizeF(size, size)));
    }

    /// Without a track it is a disc. The radar's is a square, with a line ahead of it.
    void symbol(QPointF at, double size, bool isRadarOnly, double track, const QColor& ink) {
        const bool hasTrack = std::isfinite(track);
        const QTransform turned = QTransform::fromTranslate(at.x(), at.y())
                                      .rotate(hasTrack ? track : 0)
                                      .scale(1.15 * size, 1.15 * size);
        if (isRadarOnly) {
            const QPointF corner(0.3 * size, 0.3 * size);
            painter_.setPen(QPen(ink, size / 9, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
            painter_.setBrush(style_.paper);
            if (hasTrack) {
                painter_.drawLine(at, turned.map(QPointF(0, -0.85)));
            }
            painter_.drawRect(QRectF(at - corner, at + corner));
            return;
        }
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(ink);
        if (hasTrack) {
            painter_.drawPolygon(turned.map(airliner()));
        } else {
            painter_.drawEllipse(at, 0.3 * size, 0.3 * size);
        }
    }

    PlanLabels labels(const std::vector<const Plan::Blip*>& seen, const PlanLabels& before) {
        const QFontMetricsF metrics(style_.font);
        const bool isCrowd = static_cast<double>(seen.size()) * 12 * line_ * line_ >
                             mostCovered * view_.area.width() * view_.area.height();
        PlanLabels placed;
        for (const Plan::Blip* blip : seen) {
            const Aircraft& aircraft = *blip->aircraft;
            if (!scene_.layers.labels && !isChosen(*blip)) {
                continue;
            }
            const QString name = toQt(nameOf(aircraft));
            const QString motion = isCrowd && !isChosen(*blip) ? QString() : motionText(aircraft);
            const QSizeF size(
                std::max(metrics.horizontalAdvance(name), metrics.horizontalAdvance(motion)) + 2,
                motion.isEmpty() ? line_ : 2 * line_);
            // Abeam, where it hides neither the trail nor the way ahead.
            const int side = before.contains(aircraft.key)
                                 ? before.at(aircraft.key).side
                                 : LabelPlacer::sideTowards(
                                       std::isfinite(aircraft.track) ? aircraft.track + 90 : 45);
            const QPointF at = view_.toPixel(blip->place);
            auto spot = placer_.place(at, size, side);
            if (!spot && isChosen(*blip)) { // it may cover others
                spot = LabelPlacer(view_.area, line_).place(at, size, side);
                placer_.reserve(spot ? spot->box : QRectF());
            }
            if (spot) {
                placed[aircraft.key] = {spot->box, spot->side};
                label(*blip, spot->box, name, motion);
            }
        }
        return placed;
    }

    void label(const Plan::Blip& blip, const QRectF& box, const QString& name,
               const QString& motion) {
        const QPointF at = view_.toPixel(blip.place);
        const QPointF nearest(std::clamp(at.x(), box.left(), box.right()),
                              std::clamp(at.y(), box.top(), box.bottom()));
        QLineF leader(at, nearest);
        leader.setP1(leader.pointAt(0.75 * line_ / leader.length()));
        painter_.setPen(QPen(style_.shade(0.4F), style_.hairline()));
        painter_.drawLine(leader);
        QColor ground = style_.paper;
        ground.setAlphaF(isChosen(blip) ? 1 : 0.7F);
        painter_.fillRect(box, ground);
        const QPointF base(box.left() + 1, box.top() + QFontMetricsF(style_.font).ascent());
        painter_.setPen(inkOf(blip));
        painter_.drawText(base, name);
        painter_.setPen(style_.shade(isFresh(blip) ? 0.8F : 0.4F));
        painter_.drawText(base + QPointF(0, line_), motion);
    }

    /// A line of text in a corner, counted from the edge. It returns where that starts.
    QPointF note(Qt::Alignment corner, int row, const QString& text, double indent = 0) {
        const QRectF room = view_.area.adjusted(line_ / 2 + indent, line_ * (0.3 + row), -line_ / 2,
                                                -line_ * (0.3 + 1.15 * row));
        QRectF box;
        painter_.setPen(style_.shade(0.7F));
        painter_.drawText(room, static_cast<int>(corner), text, &box);
        placer_.reserve(box.adjusted(-indent, 0, 0, 0));
        return {box.left(), box.center().y()};
    }

    /// Only a radar's plan has more than one kind of thing in it.
    void legend() {
        if (!plan_.traffic->interrogator) {
            return;
        }
        int row = 0;
        const auto entry = [&](const char* text) {
            return note(Qt::AlignLeft | Qt::AlignBottom, row++, text, 1.5 * line_) -
                   QPointF(0.9 * line_, 0);
        };
        if (scene_.layers.strays) {
            dot(entry("Sidelobe reply"), inkOf(Standing::sidelobe), line_ / 4);
            dot(entry("Stray reply"), inkOf(Standing::stray), line_ / 4);
        }
        symbol(entry("Radar only"), line_, true, NAN, style_.colour(radarHue));
        symbol(entry("ADS-B"), line_, false, 45, style_.colour(reportedHue));
    }

    void caption() {
        const Traffic& traffic = *plan_.traffic;
        const std::size_t unplaced = traffic.aircraft.size() - plan_.blips.size();
        note(Qt::AlignLeft | Qt::AlignTop, 0, QString("%1 aircraft").arg(traffic.aircraft.size()));
        if (unplaced > 0) {
            note(Qt::AlignLeft | Qt::AlignTop, 1, QString("%1 without a position").arg(unplaced));
        }
        note(Qt::AlignRight | Qt::AlignTop, 0, numberText(traffic.time, 0.1) + " s");
        if (std::isfinite(traffic.latitude + traffic.longitude)) {
            note(Qt::AlignRight | Qt::AlignBottom, 1,
                 numberText(std::abs(traffic.latitude), 1e-4) +
                     (traffic.latitude < 0 ? "° S" : "° N"));
            note(Qt::AlignRight | Qt::AlignBottom, 0,
                 numberText(std::abs(traffic.longitude), 1e-4) +
                     (traffic.longitude < 0 ? "° W" : "° E"));
        }
    }

    QPainter& painter_;
    const PlanScene& scene_;
    const Plan& plan_;
    const PlotStyle& style_;
    Viewport view_;
    double line_;
    LabelPlacer placer_;
};

class PlanDrawing final : public Drawing {
public:
    explicit PlanDrawing(PlanScene scene) : scene_(std::move(scene)) {}

    [[nodiscard]] QString title() const override { return "Plan view"; }
    [[nodiscard]] QSize naturalSize() const override { return {1600, 1400}; }

    void paint(QPainter& painter, QSize size) const override {
        const QFont font = figureFont(std::min(size.width(), size.height()) / 60);
        painter.fillRect(QRect({}, size), Qt::white);
        paintPlan(painter, scene_, QRect({}, size), {Qt::white, Qt::black, font, 1, false, true},
                  {});
    }

    [[nodiscard]] QImage barePixels() const override { return {}; }
    [[nodiscard]] QStringList numberExtensions() const override { return {".csv"}; }

    void writeNumbers(const std::filesystem::path& file) const override {
        CsvWriter table(file, {"aircraft", "time_s", "east_m", "north_m"});
        for (const Aircraft& aircraft : scene_.plan->traffic->aircraft) {
            for (const Fix& fix : aircraft.trail) {
                table.text(nameOf(aircraft)).number(fix.time).number(fix.east).number(fix.north);
                table.endRow();
            }
        }
        table.commit();
    }

private:
    PlanScene scene_;
};

} // namespace

Viewport PlanScene::viewport(const QRectF& area) const {
    const double scale = std::max(1.0, std::min(area.width(), area.height())) / 2 / radius;
    return {area, centre, scale, scale};
}

PlanLabels paintPlan(QPainter& painter, const PlanScene& scene, const QRectF& area,
                     const PlotStyle& style, const PlanLabels& before) {
    painter.save();
    PlanLabels labels = PlanPainter(painter, scene, area, style).paint(before);
    painter.restore();
    return labels;
}

std::shared_ptr<const Drawing> drawingOf(PlanScene scene) {
    return std::make_shared<PlanDrawing>(std::move(scene));
}

} // namespace cw::ui
