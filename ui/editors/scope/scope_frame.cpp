#include "ui/editors/scope/scope_frame.hpp"

#include "ui/editors/scope/navigator.hpp"

namespace cw::ui {
namespace {

// In lines of text.
constexpr double leftMargin = 4.4;
constexpr double keyWidth = 4;
constexpr double gap = 0.4;
constexpr double tickRow = 1.7;
constexpr double funnel = 0.8;
constexpr double overviewHeight = 2.2;

/// Noise stays within it, so the series keeps its scale as it scrolls.
constexpr Interval usualSnr{-4, 6};

} // namespace

bool isBeside(Panel panel) {
    return panel == Panel::bandpass || panel == Panel::spectrum || panel == Panel::dmCurve;
}

bool hasFrequencies(Panel panel) {
    return panel == Panel::raw || panel == Panel::dedispersed || panel == Panel::bandpass ||
           panel == Panel::spectrum;
}

ScopeFrame::ScopeFrame(const ScopeScene& scene, QSizeF size, double line)
    : scene_(&scene), line_(line) {
    const burst::Band& band = scene.setup->band();
    const bool hasBand = band.channels() > 1;
    const double left = std::round(leftMargin * line);
    const double side = std::round(std::clamp(size.width() / 8, 4 * line, 10 * line));
    const double width =
        std::max(1.0, std::round(size.width() - left - side - (gap + keyWidth) * line));
    const double fixed =
        gap + overviewHeight + 2 * tickRow + (hasBand ? tickRow + funnel + gap : 0);
    const double room = std::max(line, size.height() - fixed * line);
    double top = (hasBand ? tickRow : gap) * line;
    const auto next = [&](double height, double after) {
        const QRectF area(left, std::round(top), width, std::round(height));
        top += height + after * line;
        return area;
    };
    const auto beside = [&](const QRectF& area) {
        return QRectF(std::round(area.right() + gap * line), area.top(), side, area.height());
    };
    const auto setPair = [&](Panel panel, Panel plot, const QRectF& area, Interval x, Interval y,
                             std::optional<Interval> least) {
        set(panel, area, x, y);
        set(plot, beside(area), valuesOf(plot, least), y);
    };
    const Interval times = timesOf(scene.aim);
    if (hasBand) {
        setPair(Panel::raw, Panel::bandpass, next(0.28 * room, funnel), rawTimesOf(scene.aim, band),
                scene.frequencies, {});
    }
    const QRectF series = hasBand ? next(0.18 * room, gap) : next(room, tickRow);
    set(Panel::series, series, times, valuesOf(Panel::series, usualSnr));
    corner_ = beside(series).adjusted(0, 0, keyWidth * line, 0);
    if (hasBand) {
        setPair(Panel::dedispersed, Panel::spectrum, next(0.31 * room, gap), times,
                scene.frequencies, Interval{-3, 4});
        const Tile* plane = tile(Panel::plane);
        const QRectF dms = plane != nullptr ? extentOf(plane->raster->info()) : QRectF(0, 0, 1, 1);
        setPair(Panel::plane, Panel::dmCurve, next(0.23 * room, tickRow), times,
                {dms.top(), dms.bottom()}, Interval{0, usualSnr.high});
    }
    const QRectF strip = next(overviewHeight * line, tickRow);
    set(Panel::overview, {strip.topLeft(), beside(strip).bottomRight()},
        timesOf(scene.setup->info()), edgesOf(band));
}

void ScopeFrame::set(Panel panel, const QRectF& area, Interval x, Interval y) {
    viewports_.at(static_cast<std::size_t>(panel)) = {area,
                                                      {(x.low + x.high) / 2, (y.low + y.high) / 2},
                                                      area.width() / (x.high - x.low),
                                                      area.height() / (y.high - y.low)};
}

Interval ScopeFrame::valuesOf(Panel panel, std::optional<Interval> least) const {
    const PlotData* data = plot(panel);
    if (data == nullptr) {
        return least.value_or(Interval{0, 1});
    }
    const Interval own{data->extent().top(), data->extent().bottom()};
    return least ? Interval{std::min(own.low, least->low), std::max(own.high, least->high)} : own;
}

std::optional<Panel> ScopeFrame::panelAt(QPointF pixel) const {
    const auto* found = std::ranges::find_if(
        viewports_, [&](const Viewport& view) { return view.area.contains(pixel); });
    if (found == viewports_.end()) {
        return {};
    }
    return static_cast<Panel>(found - viewports_.begin());
}

QRectF ScopeFrame::colourBar(Panel panel) const {
    const QRectF& area = (*this)[panel].area;
    return {std::round((*this)[Panel::spectrum].area.right() + line_ / 2), area.top(),
            std::round(line_ / 2), area.height()};
}

std::optional<Panel> ScopeFrame::colourBarAt(QPointF pixel) const {
    for (const Panel panel : {Panel::raw, Panel::dedispersed, Panel::plane}) {
        if (has(panel) && tile(panel) != nullptr &&
            colourBar(panel).adjusted(0, 0, keyWidth * line_, 0).contains(pixel)) {
            return panel;
        }
    }
    return {};
}

Stretch ScopeFrame::stretch(Panel panel) const {
    const auto own = scene_->looks.find(panel);
    return own != scene_->looks.end() && (own->second.limits || own->second.percentiles)
               ? stretchFor(tile(panel)->distribution, own->second)
               : tile(panel)->stretch;
}

const Flag* ScopeFrame::flagAtPeak() const {
    const burst::Candidate& peak = scene_->shot->peak;
    const burst::Band& band = scene_->setup->band();
    const Flag* best = nullptr;
    for (const Flag& flag : scene_->flags) {
        const double reach = std::max(flag.width, peak.width);
        if (std::abs(flag.time - peak.time) < reach &&
            band.sweep(std::abs(flag.dm - peak.dm)) * band.sampleTime < reach &&
            flag.snr > (best != nullptr ? best->snr : 0)) {
            best = &flag;
        }
    }
    return best;
}

const Tile* ScopeFrame::tile(Panel panel) const {
    const Shot* shot = scene_->shot.get();
    const Tile* tile = panel == Panel::overview ? &scene_->overview : nullptr;
    if (shot != nullptr && panel == Panel::raw) {
        tile = &shot->raw;
    } else if (shot != nullptr && panel == Panel::dedispersed) {
        tile = &shot->dedispersed;
    } else if (shot != nullptr && panel == Panel::plane) {
        tile = &shot->plane;
    }
    return tile != nullptr && tile->raster ? tile : nullptr;
}

const PlotData* ScopeFrame::plot(Panel panel) const {
    const Shot* shot = scene_->shot.get();
    const auto* place = std::ranges::find(plotPanels, panel);
    if (shot == nullptr || place == plotPanels.end()) {
        return nullptr;
    }
    const std::array plots{&shot->series, &shot->bandpass, &shot->spectrum, &shot->dmCurve};
    const PlotData* data = plots.at(place - plotPanels.begin());
    return data->isEmpty() ? nullptr : data;
}

Viewport ScopeFrame::plotViewport(Panel panel) const {
    const Viewport& view = (*this)[panel];
    if (!isBeside(panel)) {
        return view;
    }
    return {{{}, view.area.size().transposed()}, view.centre.transposed(), view.yScale, view.scale};
}

QRectF ScopeFrame::pixelsOf(const MaskShape& shape, Panel panel) const {
    if (!hasFrequencies(panel) || !has(panel) || (shape.times && panel != Panel::raw)) {
        return {};
    }
    const Viewport& view = (*this)[panel];
    const QRectF seen = view.toRegion(view.area);
    const Interval x = shape.times.value_or(Interval{seen.left(), seen.right()});
    const QRectF pixels = view.toPixels(
        {QPointF(x.low, shape.frequencies.low), QPointF(x.high, shape.frequencies.high)});
    QRectF least(0, 0, 2, 2);
    least.moveCenter(pixels.center());
    return (pixels | least) & view.area;
}

const Mask* ScopeFrame::maskAt(QPointF pixel) const {
    const std::optional<Panel> panel = panelAt(pixel);
    const Mask* found = nullptr;
    for (const Mask& mask : scene_->masks) {
        const QRectF pixels = panel ? pixelsOf(mask.shape, *panel) : QRectF();
        if (!pixels.isEmpty() && pixels.adjusted(-1, -1, 1, 1).contains(pixel)) {
            found = &mask;
        }
    }
    return found;
}

} // namespace cw::ui
