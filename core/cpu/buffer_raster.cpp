#include "core/cpu/sar_kernels.hpp"

#include <tbb/parallel_for.h>

namespace cw::cpu {
namespace {

/// A row's largest power, or NaN if a value is not finite. Independent sums let it run in vectors.
double peakPower(std::span<const Complex> row) {
    constexpr std::size_t ways = 8;
    std::array<double, ways> peaks{};
    std::array<double, ways> totals{};
    const auto take = [&](std::size_t way, Complex value) {
        const double power =
            double{value.real()} * value.real() + double{value.imag()} * value.imag();
        peaks[way] = power > peaks[way] ? power : peaks[way];
        totals[way] += power;
    };
    std::size_t i = 0;
    for (; i + ways <= row.size(); i += ways) {
        for (std::size_t way = 0; way < ways; ++way) {
            take(way, row[i + way]);
        }
    }
    for (; i < row.size(); ++i) {
        take(0, row[i]);
    }
    const bool finite = std::ranges::all_of(totals, [](double sum) { return std::isfinite(sum); });
    return finite ? std::ranges::max(peaks) : std::numeric_limits<double>::quiet_NaN();
}

class BufferRaster final : public Raster {
public:
    BufferRaster(RasterInfo info, Buffer<Complex> values, tbb::task_arena& arena)
        : Raster(std::move(info)), values_(std::move(values)) {
        std::vector<double> peaks(height());
        arena.execute([&] {
            tbb::parallel_for(std::size_t{0}, height(),
                              [&](std::size_t y) { peaks[y] = peakPower(row(y)); });
        });
        for (std::size_t y = 0; y < height(); ++y) {
            survey_.allFinite = survey_.allFinite && !std::isnan(peaks[y]);
            if (peaks[y] > survey_.power) {
                survey_ = {0, y, peaks[y], survey_.allFinite};
            }
        }
        const std::span<const Complex> best = row(survey_.y);
        survey_.x =
            static_cast<std::size_t>(std::ranges::max_element(best, {}, powerOf) - best.begin());
    }

    [[nodiscard]] Survey survey() const override { return survey_; }
    [[nodiscard]] float peak() const override {
        return static_cast<float>(std::sqrt(survey_.power));
    }

    void read(const PixelRect& rect, std::span<Complex> out) const override {
        for (std::size_t y = 0; y < rect.height; ++y) {
            std::ranges::copy(row(rect.y + y).subspan(rect.x, rect.width), &out[y * rect.width]);
        }
    }

    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned /*texture*/) const override {
        return nullptr;
    }

private:
    [[nodiscard]] std::span<const Complex> row(std::size_t y) const {
        return {values_.data() + y * width(), width()};
    }

    Buffer<Complex> values_;
    Survey survey_;
};

} // namespace

std::shared_ptr<const Raster> raster(RasterInfo info, Buffer<Complex> values,
                                     tbb::task_arena& arena) {
    return std::make_shared<BufferRaster>(std::move(info), std::move(values), arena);
}

} // namespace cw::cpu
