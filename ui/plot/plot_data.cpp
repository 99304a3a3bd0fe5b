#include "ui/plot/plot_data.hpp"

#include <QLine>

#include <cmath>
#include <map>

namespace cw::ui {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Interval {
    double low = infinity;
    double high = -infinity;

    void add(double value) {
        low = std::min(low, value);
        high = std::max(high, value);
    }

    /// With a share of its length more at each end. One with no length gets some.
    [[nodiscard]] Interval padded(double share) const {
        const double size = std::max(std::abs(low), std::abs(high));
        const double lone = size > 0 ? size / 10 : 1;
        const double pad = high - low > 1e-10 * size ? share * (high - low) : lone;
        return {low - pad, high + pad};
    }
};

QRectF rectOf(Interval x, Interval y) {
    return {x.low, y.low, x.high - x.low, y.high - y.low};
}

template <class Visit>
void eachFinite(const Curve& curve, const Visit& visit) {
    const double* xs = curve.x.data();
    for (const std::vector<double>* values : {&curve.y, &curve.upper}) {
        const double* ys = values->data();
        for (std::size_t i = 0, count = values->size(); i < count; ++i) {
            if (std::isfinite(xs[i]) && std::isfinite(ys[i])) {
                visit(xs[i], ys[i]);
            }
        }
    }
}

} // namespace

PlotData::PlotData(Plot plot) : plot_(std::move(plot)) {
    std::map<std::string, std::size_t> groupByLabel;
    for (Curve& curve : plot_.curves) {
        const bool isBand = curve.style == Curve::Style::band;
        const std::size_t count =
            std::min({curve.x.size(), curve.y.size(), (isBand ? curve.upper : curve.y).size()});
        curve.x.resize(count);
        curve.y.resize(count);
        curve.upper.resize(isBand ? count : 0);
        const auto [group, isNew] = groupByLabel.emplace(curve.label, groups_.size());
        if (isNew) {
            groups_.push_back(groupOf_.size());
        }
        groupOf_.push_back(group->second);
    }
    measure();
}

void PlotData::measure() {
    using enum Curve::Style;
    Interval x;
    Interval y;
    std::pair highest(false, -infinity);
    std::size_t most = 1;
    bool hasDots = false;
    counts_ = plot_.x.unit.empty();
    for (std::size_t i = 0; i < plot_.curves.size(); ++i) {
        const Curve& curve = plot_.curves[i];
        Interval own;
        QPointF top(0, -infinity);
        eachFinite(curve, [&](double across, double up) {
            own.add(across);
            y.add(up);
            top = up > top.y() ? QPointF(across, up) : top;
            counts_ = counts_ && across == std::floor(across);
        });
        if (!std::isfinite(top.y())) {
            continue;
        }
        x.add(own.low);
        x.add(own.high);
        hasDots = hasDots || curve.style == markers || curve.style == points;
        if (const std::pair rank(curve.style != dashed && curve.style != band, top.y());
            rank > highest) {
            highest = rank;
            peak_ = {i, top};
        }
        if (curve.x.size() > most) {
            most = curve.x.size();
            step_ = (own.high - own.low) / static_cast<double>(most - 1);
        }
    }
    if (peak_) {
        x = x.padded(hasDots ? 0.04 : 0);
        Interval shown = y.padded(0.06);
        if (plot_.depth > 0 && y.high - y.low > plot_.depth) {
            shown = {y.high - plot_.depth, y.high + 0.06 * plot_.depth};
        }
        extent_ = rectOf(x, {y.padded(0.06).low, shown.high});
        fitted_ = rectOf(x, shown);
    }
}

double PlotData::peakWidth() const {
    if (!peak_) {
        return 0;
    }
    const Curve& curve = plot_.curves[peak_->curve];
    auto first =
        static_cast<std::size_t>(std::ranges::find(curve.x, peak_->position.x()) - curve.x.begin());
    std::size_t last = first;
    while (first > 0 && curve.y[first - 1] < curve.y[first]) {
        --first;
    }
    while (last + 1 < curve.y.size() && curve.y[last + 1] <= curve.y[last]) {
        ++last;
    }
    return std::abs(curve.x[last] - curve.x[first]);
}

std::optional<PlotPoint> PlotData::nearest(QPointF position, const Viewport& viewport) const {
    const QRectF seen = viewport.toRegion(viewport.area.adjusted(-1, 0, 1, 0));
    const double left = seen.left();
    const double right = seen.right();
    const double pointerX = position.x();
    const double pointerY = position.y();
    std::optional<PlotPoint> best;
    double least = infinity;
    for (std::size_t i = 0; i < plot_.curves.size(); ++i) {
        const Curve& curve = plot_.curves[i];
        // Along a line, the value straight above or below the pointer is meant.
        const double xScale = viewport.scale * (curve.style == Curve::Style::points ? 1 : 16);
        QPointF own;
        double ownLeast = infinity;
        eachFinite(curve, [&](double x, double y) {
            const double dx = (x - pointerX) * xScale;
            const double dy = (y - pointerY) * viewport.yScale;
            if (dx * dx + dy * dy < ownLeast && x >= left && x <= right) {
                ownLeast = dx * dx + dy * dy;
                own = {x, y};
            }
        });
        const double pixels = QLineF(viewport.toPixel(own), viewport.toPixel(position)).length();
        if (ownLeast < infinity && pixels < least) {
            least = pixels;
            best = {i, own};
        }
    }
    return best;
}

} // namespace cw::ui
