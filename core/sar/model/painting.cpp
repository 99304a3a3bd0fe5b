#include "core/sar/model/painting.hpp"

#include "core/sar/fields.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace cw::sar {
namespace {

constexpr std::size_t mostBars = 1 << 20;
constexpr std::size_t rowsToABand = 8;

/// How much of each cell in one row is covered, from lines drawn across it.
class RowCoverage {
public:
    explicit RowCoverage(const Axis& x) : x_(x), steps_(x.count + 2), first_(x.count) {}

    /// Adds the union of the bars along `y`, which stands for `weight` of the row's height.
    void addLine(const std::vector<const Bar*>& bars, double y, double weight) {
        spans_.clear();
        for (const Bar* bar : bars) {
            if (const auto span = bar->across(y); span.first < span.second) {
                spans_.push_back(span);
            }
        }
        std::ranges::sort(spans_);
        double reached = -std::numeric_limits<double>::infinity();
        for (const auto& [left, right] : spans_) {
            if (right > reached) {
                addEdge(std::max(left, reached), weight);
                addEdge(right, -weight);
                reached = right;
            }
        }
    }

    /// Mixes `value` into the row, and starts afresh.
    void blendInto(std::span<float> row, float value) {
        double covered = 0;
        for (std::size_t i = first_; i < end_; ++i) {
            covered += std::exchange(steps_[i], 0);
            // The running sum leaves a little rounding in empty and full cells.
            if (i < row.size() && covered > 1e-12) {
                row[i] = covered > 1 - 1e-9
                             ? value
                             : static_cast<float>(row[i] + covered * (value - row[i]));
            }
        }
        first_ = x_.count;
        end_ = 0;
    }

private:
    void addEdge(double x, double weight) {
        const double at =
            std::clamp((x - x_.start) / x_.step + 0.5, 0.0, static_cast<double>(x_.count));
        const auto cell = static_cast<std::size_t>(at);
        const double part = at - static_cast<double>(cell);
        steps_[cell] += weight * (1 - part);
        steps_[cell + 1] += weight * part;
        first_ = std::min(first_, cell);
        end_ = std::max(end_, cell + 2);
    }

    Axis x_;
    /// Each cell's coverage less that of the one before, so that a span costs two edges.
    std::vector<double> steps_;
    std::vector<std::pair<double, double>> spans_;
    std::size_t first_;
    std::size_t end_ = 0;
};

/// The lines lie only where the bars do, and closer for thin ones, so that none slips between.
void coverRow(RowCoverage& coverage, const std::vector<const Bar*>& bars, double bottom,
              double height) {
    double low = bottom + height;
    double high = bottom;
    double thinnest = height;
    for (const Bar* bar : bars) {
        const Bounds box = bar->bounds();
        low = std::min(low, box.bottom);
        high = std::max(high, box.top);
        thinnest = std::min(thinnest, 2 * bar->halfWidth);
    }
    low = std::max(low, bottom);
    const double extent = std::min(high, bottom + height) - low;
    if (extent <= 0) {
        return;
    }
    const double lines = std::min(std::ceil(4 * extent / thinnest - 1e-6), 64.0);
    for (int line = 0; line < lines; ++line) {
        coverage.addLine(bars, low + (line + 0.5) * extent / lines, extent / lines / height);
    }
}

/// Keeps those that reach into `area`.
void pick(const std::vector<const Bar*>& bars, const Bounds& area,
          std::vector<const Bar*>& picked) {
    picked.clear();
    std::ranges::copy_if(bars, std::back_inserter(picked),
                         [&](const Bar* bar) { return bar->bounds().overlaps(area); });
}

} // namespace

Painting::Painting(const Scenario& scenario) {
    std::size_t count = 0;
    const auto add = [&](std::vector<Bar> bars, double sigmaZero) {
        if (bars.empty()) {
            return;
        }
        Bounds bounds = bars.front().bounds();
        for (const Bar& bar : bars) {
            bounds = bounds.united(bar.bounds());
        }
        count += bars.size();
        layers_.push_back({std::move(bars), bounds, static_cast<float>(sigmaZero)});
    };
    for (std::size_t item = 0; item < scenario.items(strokeSection); ++item) {
        const Stroke stroke = readStroke(scenario, item);
        add(stroke.backing(), 0);
        add(stroke.bars(), stroke.sigmaZero);
        if (count > mostBars) {
            scenario.reject(fields().scene.stroke.path,
                            fmt::format("takes the strokes past {} straight pieces; use fewer "
                                        "places, or a picture",
                                        mostBars),
                            item);
        }
    }
}

std::vector<Bounds> Painting::extents() const {
    std::vector<Bounds> boxes;
    for (const Layer& layer : layers_) {
        if (layer.sigmaZero > 0) {
            boxes.push_back(layer.bounds);
        }
    }
    return boxes;
}

void Painting::apply(const Axis& x, const Axis& y, std::span<float> sigmaZero) const {
    const auto areaOf = [&](std::size_t row, std::size_t end) {
        return Bounds{x.start - x.step / 2, x.last() + x.step / 2, y.at(row) - y.step / 2,
                      y.at(end) - y.step / 2};
    };
    const auto paintBand = [&](std::size_t first) {
        const std::size_t end = std::min(first + rowsToABand, y.count);
        const Bounds band = areaOf(first, end);
        RowCoverage coverage(x);
        std::vector<const Bar*> inBand;
        std::vector<const Bar*> inRow;
        for (const Layer& layer : layers_) {
            if (!layer.bounds.overlaps(band)) {
                continue;
            }
            inBand.clear();
            for (const Bar& bar : layer.bars) {
                if (bar.bounds().overlaps(band)) {
                    inBand.push_back(&bar);
                }
            }
            for (std::size_t row = first; row < end; ++row) {
                const Bounds area = areaOf(row, row + 1);
                pick(inBand, area, inRow);
                coverRow(coverage, inRow, area.bottom, y.step);
                coverage.blendInto(sigmaZero.subspan(row * x.count, x.count), layer.sigmaZero);
            }
        }
    };
    if (!layers_.empty()) {
        tbb::parallel_for(std::size_t{0}, y.count, rowsToABand, paintBand);
    }
}

} // namespace cw::sar
