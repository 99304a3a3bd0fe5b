#include "ui/playback/cuts_panel.hpp"

#include "ui/figure/ticks.hpp"
#include "ui/playback/player.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/view/image_view.hpp"

#include <QBoxLayout>

namespace cw::ui {
namespace {

/// Decibels. Little of the noise lies further from its mean.
constexpr double noiseReach = 10;
/// Nobody reads a curve faster, and its painting would slow the image.
constexpr std::chrono::milliseconds shortestShowing(40);

/// The level of the noise in the view's raster, if it is one over noise.
std::optional<double> noiseIn(const RasterCanvas& view) {
    const bool isKnown =
        view.distribution().overNoise && !isDifference(view.depiction().comparison.mode);
    return isKnown ? std::optional(stretchFor(view.distribution(), {}).low) : std::nullopt;
}

Plot cutOf(const Take& take, std::size_t axis) {
    Plot plot = axis < take.still.cuts.size() ? take.still.cuts[axis] : Plot{};
    if (axis < take.referenceStill.cuts.size()) {
        // The reference goes underneath. Empty curves before it keep this run's usual colours.
        std::vector<Curve> under;
        under.reserve(2 * plot.curves.size());
        for (const Curve& curve : plot.curves) {
            under.push_back({curve.label, {}, {}, curve.style});
        }
        for (const Curve& curve : take.referenceStill.cuts[axis].curves) {
            if (curve.style != Curve::Style::dashed) {
                under.emplace_back(curve).label = nameOf(*take.reference).toStdString();
            }
        }
        plot.curves.insert(plot.curves.begin(), under.begin(), under.end());
    }
    return plot;
}

/// Round ends for the values of both cuts.
Interval levelsOf(const std::array<Plot, 2>& cuts, std::optional<double> noise) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    Interval all{infinity, -infinity};
    for (const Plot& plot : cuts) {
        for (const Curve& curve : plot.curves) {
            for (const double value : curve.y) {
                if (std::isfinite(value)) {
                    all = {std::min(all.low, value), std::max(all.high, value)};
                }
            }
        }
    }
    if (all.low > all.high) {
        all = {0, 0};
    }
    if (noise) {
        all = {*noise - noiseReach, std::max(all.high, *noise + noiseReach)};
    } else if (cuts[0].depth > 0) {
        all.low = std::max(all.low, all.high - cuts[0].depth);
    }
    const double span = all.high > all.low ? all.high - all.low : 1;
    const double step = noise ? noiseReach : roundStep(span / 10);
    return {step * std::floor(all.low / step), step * std::ceil((all.high + span / 30) / step)};
}

} // namespace

CutsPanel::CutsPanel(const ImageView& view) : view_(view) {
    setObjectName("cuts");
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->setSizeConstraint(QLayout::SetNoConstraint);
    for (const std::size_t axis : {0, 1}) {
        auto* plot = plots_.at(axis) = new PlotView;
        plot->setObjectName(axis == 0 ? "cutAlongX" : "cutAlongY");
        plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        layout->addWidget(plot, axis == 0 ? 4 : 3);
        const auto move = [this, axis](QPointF position) {
            const Marker::Place cursor = take_->still.cursor;
            emit cursorWanted(axis == 0 ? QPointF(position.x(), cursor.y)
                                        : QPointF(cursor.x, position.x()));
        };
        connect(plot, &PlotView::clicked, this, move);
        connect(plot, &PlotView::markerDragged, this, move);
    }
    connect(&view, &ImageView::viewChanged, this, &CutsPanel::followView);
    setMaximumHeight(14 * fontMetrics().height()); // the image makes better use of more
    hide();
}

void CutsPanel::setTake(std::shared_ptr<const Take> take) {
    take_ = std::move(take);
    if (!playing_ || !take_ || take_->subject != subject_ ||
        Clock::now() - refreshed_ >= shortestShowing) {
        refresh();
    }
}

void CutsPanel::setPlaying(bool playing) {
    if (std::exchange(playing_, playing) != playing) {
        refresh();
    }
}

void CutsPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void CutsPanel::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
}

void CutsPanel::refresh() {
    if (!take_ || !isVisible()) {
        return;
    }
    refreshed_ = Clock::now();
    std::array cuts{cutOf(*take_, 0), cutOf(*take_, 1)};
    Interval levels = levelsOf(cuts, noiseIn(view_));
    if (std::exchange(subject_, take_->subject) == take_->subject && levels_) {
        levels = {std::min(levels.low, levels_->low), std::max(levels.high, levels_->high)};
    }
    levels_ = levels;
    const bool isNarrow = width() < 48 * fontMetrics().height();
    // On the axis, where it hides nothing of the peak.
    plots_[0]->setMarker(QPointF(take_->still.cursor.x, levels.low));
    plots_[1]->setMarker(QPointF(take_->still.cursor.y, levels.low));
    for (const std::size_t axis : {0, 1}) {
        if (isNarrow) { // the legend needs its row, and the axis names the cut
            cuts.at(axis).title.clear();
        }
        plots_.at(axis)->setPlot(std::move(cuts.at(axis)), playing_);
    }
    followView();
}

void CutsPanel::followView() {
    if (!isVisible() || !levels_ || !view_.raster()) {
        return;
    }
    const Viewport viewport = view_.viewport();
    const QRectF seen = viewport.toRegion(viewport.frame(view_.raster()->info()));
    const double height = levels_->high - levels_->low;
    const std::array wanted{QRectF(seen.left(), levels_->low, seen.width(), height),
                            QRectF(seen.top(), levels_->low, seen.height(), height)};
    for (const std::size_t axis : {0, 1}) {
        if (std::exchange(ranges_.at(axis), wanted.at(axis)) != wanted.at(axis)) {
            plots_.at(axis)->setFittedRange(wanted.at(axis));
        }
    }
}

} // namespace cw::ui
