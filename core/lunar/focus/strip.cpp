#include "core/lunar/focus/strip.hpp"

#include <tbb/parallel_for.h>

namespace cw::lunar {
namespace {

Gain mix(const Gain& a, const Gain& b, float share) {
    return {a.point + share * (b.point - a.point), a.perArea + share * (b.perArea - a.perArea)};
}

/// The gain of each pixel in one row of a strip.
void interpolateRow(const Exposure& exposure, std::size_t row, std::span<Gain> gains) {
    const Lattice& lattice = exposure.lattice;
    const Gain* below = &exposure.gains[row / lattice.strideY * lattice.width];
    const Gain* above = below + lattice.width;
    const float up =
        static_cast<float>(row % lattice.strideY) / static_cast<float>(lattice.strideY);
    const float perColumn = 1 / static_cast<float>(lattice.strideX);
    std::size_t offset = exposure.columns.first - lattice.firstColumn;
    for (std::size_t node = 0, i = 0; i < gains.size(); ++node, offset = 0) {
        const Gain left = mix(below[node], above[node], up);
        const Gain right = mix(below[node + 1], above[node + 1], up);
        for (; offset < lattice.strideX && i < gains.size(); ++offset, ++i) {
            gains[i] = mix(left, right, perColumn * static_cast<float>(offset));
        }
    }
}

/// Works through the pixels of one row of cells.
class RowDeveloper {
public:
    RowDeveloper(const Exposure& exposure, const TrackGrid& grid, double leastGain, Strip& strip)
        : exposure_(&exposure), grid_(&grid), strip_(&strip), width_(exposure.columns.count),
          leastGain_(static_cast<float>(leastGain)), gains_(width_) {}

    void develop(std::size_t cellRow) {
        const LookedAxis& y = grid_->y;
        const std::size_t first = cellRow * y.looks;
        const std::size_t rows = std::min(y.looks, y.pixels.count - first);
        averages_.assign(grid_->cellsOf(exposure_->columns).width, {});
        // Each read from a device has a cost of its own.
        const std::size_t atOnce = std::min(rows, divideUp<std::size_t>(1 << 16, width_));
        for (std::size_t row = first; row < first + rows; row += atOnce) {
            addRows({0, row, width_, std::min(atOnce, first + rows - row)});
        }
        const std::size_t looks = grid_->x.looks;
        for (std::size_t cell = 0; cell < averages_.size(); ++cell) {
            const auto pixels = static_cast<float>(rows * std::min(looks, width_ - cell * looks));
            strip_->cells[cellRow * averages_.size() + cell] = averages_[cell].mean(pixels / 2);
        }
    }

private:
    void addRows(const PixelRect& rect) {
        const std::size_t size = rect.width * rect.height;
        const bool kept = !strip_->pixels.empty();
        buffer_.resize(kept ? 0 : polarisations * size);
        const auto all = kept ? std::span(strip_->pixels) : std::span(buffer_);
        const std::size_t offset = kept ? rect.y * width_ : 0;
        const auto h = all.subspan(offset, size);
        const auto v = all.subspan(all.size() / polarisations + offset, size);
        exposure_->images.pairs[0]->read(rect, h);
        exposure_->images.pairs[1]->read(rect, v);
        for (std::size_t row = 0; row < rect.height; ++row) {
            interpolateRow(*exposure_, rect.y + row, gains_);
            addRow(&h[row * width_], &v[row * width_]);
        }
    }

    void addRow(Complex* h, Complex* v) {
        const auto pulses = static_cast<float>(exposure_->pulses);
        const std::size_t looks = grid_->x.looks;
        for (std::size_t cell = 0; cell < averages_.size(); ++cell) {
            Average average = averages_[cell];
            for (std::size_t i = cell * looks; i < std::min((cell + 1) * looks, width_); ++i) {
                if (gains_[i].point < leastGain_) {
                    h[i] = v[i] = {noData, noData};
                    continue;
                }
                const float scale = pulses / gains_[i].point;
                h[i] *= scale;
                v[i] *= scale;
                average.add(Stokes::of(h[i], v[i]), gains_[i].perArea);
            }
            averages_[cell] = average;
        }
    }

    const Exposure* exposure_;
    const TrackGrid* grid_;
    Strip* strip_;
    std::size_t width_;
    float leastGain_;
    std::vector<Gain> gains_;
    std::vector<Complex> buffer_;
    std::vector<Average> averages_;
};

} // namespace

Strip develop(const Exposure& exposure, const TrackGrid& grid, double leastGain, bool keepPixels) {
    const PixelRect cells = grid.cellsOf(exposure.columns);
    const std::size_t pixels = exposure.columns.count * grid.y.pixels.count;
    Strip strip{exposure.columns, std::vector(cells.width * cells.height, noStokes),
                std::vector(keepPixels ? polarisations * pixels : 0, Complex(noData, noData))};
    if (exposure.gains.empty()) {
        return strip;
    }
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, cells.height, 4), [&](const auto& rows) {
        RowDeveloper developer(exposure, grid, leastGain, strip);
        for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
            developer.develop(row);
        }
    });
    const double perNode =
        static_cast<double>(polarisations * pixels) / static_cast<double>(exposure.gains.size());
    for (const Gain& gain : exposure.gains) {
        strip.pixelPulses += perNode * gain.pulses;
    }
    strip.method = exposure.images.method;
    return strip;
}

} // namespace cw::lunar
