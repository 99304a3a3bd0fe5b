#include "ui/editors/scope/scope_painter.hpp"

#include "core/scenario/units.hpp"
#include "ui/editors/scope/navigator.hpp"
#include "ui/figure/axes_painter.hpp"
#include "ui/figure/markers.hpp"
#include "ui/figure/marks.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QPainterPath>

namespace cw::ui {
namespace {

constexpr double megahertz = 1e6;

class ScopePainter : AxesPainter {
public:
    ScopePainter(QPainter& painter, const ScopeFrame& frame, const PlotStyle& style)
        : AxesPainter(painter), painter_(painter), frame_(frame), scene_(frame.scene()),
          band_(scene_.setup->band()), style_(style), font_(painter.font()), line_(font_.height()) {
    }

    void plot(Panel panel) {
        const PlotData* data = frame_.plot(panel);
        if (data == nullptr) {
            return;
        }
        const QRectF& area = frame_[panel].area;
        painter_.save();
        painter_.setClipRect(area);
        if (isBeside(panel)) {
            painter_.setTransform({0, -1, -1, 0, area.right(), area.bottom()}, true);
        }
        paintTraces(painter_, tracesOf(*data, frame_.plotViewport(panel), style_));
        painter_.restore();
    }

    void masks(Panel panel) {
        QColor veil = colourOf(Tone::warning);
        veil.setAlphaF(0.45F);
        for (const Mask& mask : scene_.masks) {
            rule(frame_.pixelsOf(mask.shape, panel), veil);
        }
    }

    void markers(Panel panel) {
        if (const Tile* tile = frame_.tile(panel)) {
            paintMarkers(painter_, {tile->raster}, frame_[panel]);
        }
    }

    /// Runs to each side of where a burst of the DM would be, to leave it in sight.
    void sweep() {
        const Viewport& view = frame_[Panel::raw];
        const QRectF seen = view.toRegion(view.area);
        const double top = burst::dispersionDelay(scene_.aim.dm, band_.frequencies.front());
        const double time =
            std::isnan(scene_.aim.pulseTime) ? scene_.aim.time : scene_.aim.pulseTime;
        constexpr int steps = 48;
        QPolygonF curve;
        for (int step = -steps / 8; step <= steps + steps / 8; ++step) {
            const double frequency =
                std::max(seen.top() + seen.height() * step / steps, seen.top() / 2);
            const QPointF pixel = view.toPixel(
                {time + burst::dispersionDelay(scene_.aim.dm, frequency) - top, frequency});
            curve << QPointF(std::min(pixel.x(), 100 * view.area.right()), pixel.y());
        }
        const QLineF chord = QLineF(curve.front(), curve.back()).normalVector().unitVector();
        const QPointF aside = 0.7 * line_ * (chord.p2() - chord.p1());
        painter_.save();
        painter_.setClipRect(view.area);
        painter_.setPen(QPen(QColor(255, 255, 255, 150), 0));
        painter_.drawPolyline(curve.translated(aside));
        painter_.drawPolyline(curve.translated(-aside));
        painter_.restore();
    }

    /// Where the spectrum is taken, and the DM.
    void cursor() {
        const Shot& shot = *scene_.shot;
        const double time = std::isnan(shot.aim.pulseTime) ? shot.peak.time : shot.aim.pulseTime;
        const Viewport& plane = frame_[Panel::plane];
        paintCrossing(painter_, plane.toPixel({time, shot.aim.dm}), plane.area);
    }

    void peak() {
        const burst::Candidate& peak = scene_.shot->peak;
        const QRectF& corner = frame_.corner();
        if (!(peak.width > 0) || corner.height() < 2 * line_) {
            return;
        }
        const QString boxcar = numberText(peak.snr, 0.1);
        const QString width = toQt(formatFigure(peak.width, "s"));
        QStringList lines{"Boxcar S/N " + boxcar,
                          "at " + numberText(peak.time, band_.sampleTime) + " s", width + " wide"};
        if (const Flag* flag = frame_.flagAtPeak()) {
            lines = {"S/N " + numberText(flag->snr, 0.1) + " fitted", boxcar + " in this plot",
                     width + " boxcar"};
        }
        const QFont plain = painter_.font();
        QFont bold = plain;
        bold.setBold(true);
        painter_.setFont(bold);
        // They end above the spectrum's ticks.
        const double bottom = corner.bottom() - (frame_.has(Panel::spectrum) ? 2 * line_ : 0);
        for (QPointF place = corner.topLeft(); const QString& words : lines) {
            text(place, Qt::AlignLeft | Qt::AlignTop, words);
            painter_.setFont(plain);
            place.ry() += line_;
            if (place.y() > bottom) {
                break;
            }
        }
    }

    /// Shows which of the raw spectrogram's times the panels below have.
    void funnel() {
        const Viewport& raw = frame_[Panel::raw];
        const QRectF& series = frame_[Panel::series].area;
        const auto foot = [&](double time) {
            return QPointF(std::min(raw.toPixel({time, 0}).x(), raw.area.right()),
                           raw.area.bottom());
        };
        const auto [start, end] = timesOf(scene_.aim);
        painter_.save();
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(style_.shade(0.22F));
        painter_.drawPolygon(
            QPolygonF({foot(start), foot(end), series.topRight(), series.topLeft()}));
        painter_.restore();
    }

    /// The one stem of a column of pixels is that of its strongest candidate.
    void flags() {
        const Viewport& view = frame_[Panel::overview];
        const auto columnOf = [&](const Flag& flag) {
            return std::floor(std::clamp(view.toPixel({flag.time, 0}).x(), view.area.left(),
                                         view.area.right() - 1));
        };
        const Flag* best = nullptr;
        for (const Flag& flag : scene_.flags) {
            if (best != nullptr && columnOf(flag) != columnOf(*best)) {
                stem(*best, columnOf(*best));
                best = nullptr;
            }
            if (best == nullptr || flag.isCurrent || (!best->isCurrent && flag.snr > best->snr)) {
                best = &flag;
            }
        }
        if (best != nullptr) {
            stem(*best, columnOf(*best));
        }
    }

    void span() {
        const Viewport& view = frame_[Panel::overview];
        const auto [start, end] = timesOf(scene_.aim);
        QRectF box = view.toPixels({QPointF(start, 0), QPointF(end, 1)});
        const double lack = std::max(0.0, 0.7 * line_ - box.width()) / 2;
        box = QRectF(QPointF(box.left() - lack, view.area.top()),
                     QPointF(box.right() + lack, view.area.bottom())) &
              view.area;
        rule(box, QColor(255, 255, 255, 50));
        QPainterPath path;
        path.addRect(box);
        paintOutline(painter_, path);
    }

    void title(Panel panel, const QString& words) {
        const QRectF& area = frame_[panel].area;
        if (frame_.has(panel)) {
            paintTag(painter_, words, area.topRight(), Qt::AlignRight | Qt::AlignTop, area);
        }
    }

    void frame(Panel panel) { outline(frame_[panel].area); }

    /// Below the panel, or with `down` at -1 above it.
    void xAxis(Panel panel, const QString& name, double down = 1) {
        const Viewport& view = frame_[panel];
        const QRectF seen = view.toRegion(view.area);
        const double widest = font_.horizontalAdvance(
            numberText(std::max(-seen.left(), seen.right()), roundStep(3 * line_ / view.scale)));
        const double y = down > 0 ? view.area.bottom() : view.area.top();
        const Qt::Alignment side = down > 0 ? Qt::AlignTop : Qt::AlignBottom;
        const double room = widest + (isBeside(panel) ? 0.6 : 2.5) * line_;
        for (const Tick& tick : ticksBetween(seen.left(), seen.right(), room / view.scale)) {
            const double x = view.toPixel({tick.value, 0}).x();
            const double reach = font_.horizontalAdvance(tick.label) / 2 - line_ / 4;
            // The last label would run into the first of the plot beside it.
            const bool isCrowded = panel == Panel::raw || panel == Panel::plane;
            const bool fits =
                x - reach > view.area.left() - 2 && (!isCrowded || x + reach <= view.area.right());
            mark({x, y}, {0, down}, Qt::AlignHCenter | side, fits ? tick.label : QString());
        }
        if (isBeside(panel)) {
            text({view.area.right() + line_, y + down * labelGap * line_}, Qt::AlignLeft | side,
                 name);
        } else {
            text({view.area.left() - 0.7 * line_, y + down * labelGap * line_},
                 Qt::AlignRight | side, name);
        }
    }

    void yAxis(Panel panel, const QString& name, double factor = 1) {
        const Viewport& view = frame_[panel];
        const QRectF seen = view.toRegion(view.area.adjusted(0, line_ / 4, 0, -line_ / 4));
        const double room = std::max(1.3 * line_, view.area.height() / 10);
        for (const Tick& tick : ticksBetween(seen.top() / factor, seen.bottom() / factor,
                                             room / view.yScale / factor)) {
            mark({view.area.left(), view.toPixel({0, tick.value * factor}).y()}, {-1, 0},
                 Qt::AlignRight | Qt::AlignVCenter, tick.label);
        }
        uprightText({0.7 * line_, view.area.center().y()}, name, view.area.height() + line_ / 2);
    }

    void colourBar(Panel panel, const QImage& colours) {
        const Tile* tile = frame_.tile(panel);
        if (tile == nullptr) {
            return;
        }
        const QRectF bar = frame_.colourBar(panel);
        painter_.drawImage(bar, colours.transformed(QTransform().rotate(-90)));
        outline(bar);
        const Stretch stretch = frame_.stretch(panel);
        const double step = (stretch.high - stretch.low) / bar.height();
        for (const Tick& tick : ticksBetween(stretch.low + step * line_ / 4,
                                             stretch.high - step * line_ / 4, 1.4 * line_ * step)) {
            mark({bar.right(), bar.bottom() - (tick.value - stretch.low) / step}, {1, 0},
                 Qt::AlignLeft | Qt::AlignVCenter, tick.label);
        }
        text({bar.right() + 2.6 * line_, bar.center().y()}, Qt::AlignCenter,
             toQt(tile->raster->info().reference));
    }

private:
    /// An S/N of 7 reaches a third of the way up, and one of 100 the top.
    void stem(const Flag& flag, double x) {
        const QRectF& area = frame_[Panel::overview].area;
        const double share =
            std::isnan(flag.snr) ? 0.5 : std::clamp(std::log(flag.snr / 2) / 4, 0.2, 1.0);
        const double radius = line_ * (flag.isCurrent ? 0.26 : 0.18);
        const QPointF head(x + 0.5, area.bottom() - share * (area.height() - radius));
        const QColor colour = colourOf(flag.verdict);
        rule({QPointF(x, head.y()), QPointF(x + 1, area.bottom())}, colour);
        painter_.save();
        painter_.setPen(QPen(flag.isCurrent ? Qt::white : Qt::black, flag.isCurrent ? 1.5 : 0));
        painter_.setBrush(colour);
        painter_.drawEllipse(head, radius, radius);
        painter_.restore();
    }

    QPainter& painter_;
    const ScopeFrame& frame_;
    const ScopeScene& scene_;
    const burst::Band& band_;
    const PlotStyle& style_;
    QFontMetricsF font_;
    double line_;
};

/// What a time series lacks.
void paintBand(ScopePainter& draw, const ScopeFrame& frame, const QImage& colours) {
    draw.sweep();
    if (frame.scene().aim.wholeSweep) {
        draw.funnel();
    }
    draw.markers(Panel::plane);
    draw.xAxis(Panel::raw, "Time (s)", -1);
    draw.yAxis(Panel::raw, "MHz", megahertz);
    draw.yAxis(Panel::dedispersed, "MHz", megahertz);
    if (frame.scene().shot) {
        draw.title(Panel::raw, frame.scene().shot->aim.cleaned ? "Raw, cleaned" : "Raw");
        draw.title(Panel::dedispersed, "Dedispersed");
        draw.title(Panel::plane, "DM-time");
        draw.cursor();
        draw.yAxis(Panel::plane, "DM (pc/cm³)");
        draw.xAxis(Panel::bandpass, "Level", -1);
        draw.xAxis(Panel::spectrum, "S/N", -1);
        draw.xAxis(Panel::dmCurve, "S/N");
    }
    draw.colourBar(Panel::raw, colours);
    draw.colourBar(Panel::dedispersed, colours);
    draw.colourBar(Panel::plane, colours);
}

} // namespace

QColor colourOf(burst::Verdict verdict) {
    if (verdict == burst::Verdict::none) {
        return {0xff, 0x6e, 0xb4};
    }
    return verdict == burst::Verdict::keep ? QColor(0x2e, 0xb8, 0x5c) : QColor(0x90, 0x94, 0x9a);
}

void paintScope(QPainter& painter, const ScopeFrame& frame, const PlotStyle& style,
                const QImage& colours) {
    painter.setPen(QPen(style.shade(0.8F), style.hairline()));
    ScopePainter draw(painter, frame, style);
    for (const auto& panels : {rasterPanels, plotPanels}) {
        for (const Panel panel : panels) {
            if (frame.has(panel)) {
                draw.masks(panel);
                draw.plot(panel);
                draw.frame(panel);
            }
        }
    }
    const bool hasBand = frame.has(Panel::raw);
    if (hasBand) {
        paintBand(draw, frame, colours);
    }
    draw.yAxis(Panel::series, "S/N");
    draw.xAxis(hasBand ? Panel::plane : Panel::series, "Time (s)");
    draw.xAxis(Panel::overview, "Time (s)");
    if (frame.scene().shot) {
        draw.peak();
    }
    draw.span();
    draw.flags();
    const QRectF& strip = frame[Panel::overview].area;
    AxesPainter(painter).text({strip.left() - 0.7 * style.line(), strip.center().y()},
                              Qt::AlignRight | Qt::AlignVCenter, "All");
    const QRectF& series = frame[Panel::series].area;
    paintTag(painter, frame.scene().status, series.topLeft(), {}, series);
}

} // namespace cw::ui
