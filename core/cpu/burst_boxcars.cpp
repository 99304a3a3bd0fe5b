#include "core/cpu/burst_stages.hpp"
#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/burst_boxcars.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
// After the lanes.
#include "core/cpu/half_lanes-inl.hpp"

using burst::Peak;

constexpr std::ptrdiff_t cell = burst::cellSamples;

float total(Floats values) {
    return hn::GetLane(hn::SumOfLanes(FloatTag(), values));
}

float largest(Floats values) {
    return hn::GetLane(hn::MaxOfLanes(FloatTag(), values));
}

/// The usable cells of a tile. Its series are indexed from the first of them, and reach back by
/// two cells, of which the nearer holds data.
class Tile {
public:
    Tile(const burst::Trial& trial, std::int64_t start, int cells, float threshold)
        : trial_(&trial), start_(start), cells_(cells), threshold_(threshold) {}

    /// Returns the largest sample.
    float read(const cpu::LevelRings& rings, float* series) {
        const burst::Ring& ring = rings.rows[trial_->row];
        std::array<float, burst::tileCells + 1> sums{};
        auto top = splat<Floats>(-HUGE_VALF);
        for (int i = -1, place = ring.placeOf(start_ - cell); i < cells_; ++i) {
            auto sum = splat<Floats>(0);
            for (int j = 0; j < cell; j += lanes) {
                const Floats values = load(rings.memory + ring.start + place + j);
                store(values, series + i * cell + j);
                sum = sum + values;
                top = hn::Max(top, values);
            }
            sums[i + 1] = total(sum);
            place = place + cell == ring.length ? 0 : place + burst::cellSamples;
        }
        const std::span own = std::span(sums).subspan(1, cells_);
        const float error = burst::baselineError(*trial_, cells_);
        int above = 0;
        int below = 0;
        for (float& value : own) {
            value = burst::significantPart(value / cell, error);
            above += value > 0 ? 1 : 0;
            below += value < 0 ? 1 : 0;
        }
        // Usually the median is plainly 0, and need not be found.
        if (2 * std::max(above, below) >= cells_) {
            std::ranges::nth_element(own, own.begin() + cells_ / 2);
            baseline_ = own[cells_ / 2];
        }
        return largest(top);
    }

    /// out[i] = near[i] + far[i]. Returns the largest.
    float add(const float* near, const float* far, float* out) const {
        std::array<Floats, 2> top{splat<Floats>(-HUGE_VALF), splat<Floats>(-HUGE_VALF)};
        for (std::ptrdiff_t i = -cell, end = cells_ * cell; i < end;) {
            CW_UNROLL
            for (int j = 0; j < 2; ++j, i += lanes) {
                const Floats sum = load(near + i) + load(far + i);
                store(sum, out + i);
                top[j] = hn::Max(top[j], sum);
            }
        }
        return largest(hn::Max(top[0], top[1]));
    }

    void search(int boxcar, const float* sums, float top) {
        const float noise = trial_->noise[boxcar];
        const float level = baseline_ * static_cast<float>(burst::boxcarWidth(boxcar));
        if (noise == 0 || top - level < threshold_ * noise) {
            return;
        }
        const float scale = noise * burst::excessNoise(*trial_, boxcar, cells_, [&](float floor) {
                                return squaresBelow(sums, level, floor * noise) / (noise * noise);
                            });
        for (int i = 0; i < cells_; ++i) {
            const float* own = sums + i * cell;
            Floats most = load(own);
            for (int j = lanes; j < cell; j += lanes) {
                most = hn::Max(most, load(own + j));
            }
            const float sum = largest(most);
            const float snr = (sum - level) / scale;
            if (snr >= threshold_ && snr > best_[i].snr) {
                best_[i] = {.snr = snr,
                            .boxcar = boxcar,
                            .end = start_ + (std::find(own, own + cell, sum) - sums)};
                isFound_ = true;
            }
        }
    }

    void report(std::vector<Peak>& peaks) const {
        if (isFound_) {
            std::ranges::copy_if(best_, std::back_inserter(peaks),
                                 [](const Peak& peak) { return peak.snr > 0; });
        }
    }

private:
    [[nodiscard]] float squaresBelow(const float* sums, float level, float floor) const {
        auto squares = splat<Floats>(0);
        for (std::ptrdiff_t i = 0; i < cells_ * cell; i += lanes) {
            const Floats below =
                hn::Min(hn::Max(load(sums + i) - splat<Floats>(level), splat<Floats>(floor)),
                        splat<Floats>(0));
            squares = mulAdd(below, below, squares);
        }
        return total(squares);
    }

    const burst::Trial* trial_;
    std::int64_t start_;
    int cells_;
    float threshold_;
    float baseline_ = 0;
    bool isFound_ = false;
    std::array<Peak, burst::tileCells> best_{};
};

void searchTile(const burst::Trial& trial, const cpu::LevelRings& rings, std::int64_t tileStart,
                float threshold, float* scratch, std::vector<Peak>& peaks) {
    const burst::Cells cells(trial, tileStart);
    if (cells.count() <= 0) {
        return;
    }
    constexpr std::size_t pitch = cpu::boxcarScratchFloats / 3;
    float* single = scratch + 2 * cell;
    float* twice = single + pitch;
    float* thrice = twice + pitch;
    Tile tile(trial, tileStart + cells.first * cell, cells.count(), threshold);
    tile.search(0, single, tile.read(rings, single));
    for (std::ptrdiff_t width = 1; 3 * width <= burst::widestBoxcar; width *= 2) {
        const int boxcar = 2 * std::countr_zero(static_cast<unsigned>(width)) + 1;
        tile.search(boxcar, twice, tile.add(single, single - width, twice));
        tile.search(boxcar + 1, thrice, tile.add(twice, single - 2 * width, thrice));
        std::swap(single, twice);
    }
    tile.report(peaks);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(searchTile);

void cpu::searchTile(const burst::Trial& trial, const LevelRings& rings, std::int64_t tileStart,
                     float threshold, float* scratch, std::vector<burst::Peak>& peaks) {
    HWY_DYNAMIC_DISPATCH(searchTile)(trial, rings, tileStart, threshold, scratch, peaks);
}

} // namespace cw
#endif
