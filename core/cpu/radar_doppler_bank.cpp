// The bank in the frequency domain along range. Short overlap-save segments turn each filter's taps
// into one factor, so that each frequency needs only a product of the matrices [doppler][pulse] and
// [pulse][segment]. A tile is a vector's worth of segments, and a block as many Dopplers.

#include "core/cpu/highway.hpp"
#include "core/cpu/lane_fft.hpp"
#include "core/cpu/radar_kernels.hpp"
#include "core/cpu/workers.hpp"
#include "core/signal/fft.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/radar_doppler_bank.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

using radar::ChainPlan;

/// With the real part, the imaginary part and their sum at hand, a complex product takes three real
/// ones. A panel is a tile's or a block's spectra, as [frequency][part][pulse][lane].
constexpr std::ptrdiff_t parts = 3;

constexpr int longestSegment = 4 * radar::mostBankTaps;

int segmentSizeOf(const ChainPlan& plan) {
    const int taps = plan.bank.taps;
    const auto cost = [&](int size) {
        // A block's transform costs about half of its product with a tile. Long segments overflow
        // the cache.
        const int tiles = divideUp(plan.ranges, (size - taps + 1) * lanes);
        return (tiles + 0.5) * size * (1 + size / 640.0);
    };
    int best = longestSegment;
    for (int size = best / 2; size >= std::max(taps, 16); size /= 2) {
        best = cost(size) < cost(best) ? size : best;
    }
    return best;
}

/// Row i is the sum over the pulses of a vector of `tile` times lane i of `block`.
CW_INLINE Square realProduct(const float* tile, const float* block, int pulses) {
    Square sums;
    CW_UNROLL
    for (int i = 0; i < lanes; ++i) {
        sums[i] = splat<Floats>(0);
    }
    for (int q = 0; q < pulses; ++q, tile += lanes, block += lanes) {
        const Floats segments = load(tile);
        CW_UNROLL
        for (int i = 0; i < lanes; ++i) {
            sums[i] = mulAdd(segments, splat<Floats>(block[i]), sums[i]);
        }
    }
    return sums;
}

class DopplerBank final : public radar::DopplerFilter {
public:
    DopplerBank(const ChainPlan& plan, tbb::task_arena& arena)
        : plan_(plan), size_(segmentSizeOf(plan)), step_(size_ - plan.bank.taps + 1),
          tiles_(divideUp(plan.ranges, step_ * lanes)), blocks_(divideUp(plan.dopplers, lanes)),
          partFloats_(std::ptrdiff_t{plan.pulses | 1} * lanes),
          sumFloats_((size_ + 1) * valueFloats), panelFloats_(size_ * parts * partFloats_),
          fft_(size_), workers_(arena, panelFloats_ + lanes * sumFloats_) {}

    void apply(const Complex* profiles, int streams, float* maps) override {
        // As many maps go together as keep their spectra in the cache.
        const std::ptrdiff_t cacheFloats = std::ptrdiff_t{workers_.threads()} << 20;
        const std::ptrdiff_t mapFloats = panelFloats_ * tiles_ * plan_.looks;
        const std::ptrdiff_t count = std::ptrdiff_t{streams} / plan_.looks * plan_.hypotheses();
        const std::ptrdiff_t together = std::max<std::ptrdiff_t>(cacheFloats / mapFloats, 1);
        spectra_.resize(
            std::max<std::size_t>(spectra_.size(), std::min(together, count) * mapFloats));
        for (std::ptrdiff_t first = 0; first < count; first += together) {
            const std::ptrdiff_t now = std::min(together, count - first);
            transformProfiles(profiles, first, now);
            filter(first, now, maps);
        }
    }

private:
    [[nodiscard]] const radar::FilterGroup& groupOf(std::ptrdiff_t map) const {
        return plan_.bank.groups[map % plan_.hypotheses()];
    }

    void transformProfiles(const Complex* profiles, std::ptrdiff_t firstMap, std::ptrdiff_t maps) {
        const std::ptrdiff_t looks = plan_.looks;
        const std::ptrdiff_t pulses = plan_.pulses;
        const auto transform = [&](std::ptrdiff_t task, float* scratch) {
            const std::ptrdiff_t panel = task / pulses;
            const std::ptrdiff_t q = task % pulses;
            const std::ptrdiff_t map = firstMap + panel / looks / tiles_;
            const std::ptrdiff_t stream = map / plan_.hypotheses() * looks + panel % looks;
            const radar::FilterGroup& group = groupOf(map);
            const std::ptrdiff_t row = (stream * plan_.range.count() + group.filter) * pulses + q;
            loadSegments(profiles + row * plan_.stride(),
                         panel / looks % tiles_ * lanes * step_ + group.offsets[q], scratch);
            transformInto(scratch, &spectra_[panel * panelFloats_], q);
        };
        workers_.run(maps * tiles_ * looks * pulses, 30.0 * size_, transform);
    }

    /// A task transforms a block of weights afresh, which costs little more than reading the much
    /// larger spectra from memory would. So the tiles are split only to give each thread some work.
    void filter(std::ptrdiff_t firstMap, std::ptrdiff_t count, float* maps) {
        const std::ptrdiff_t blocks = count * blocks_;
        const auto shares =
            std::min(divideUp<std::ptrdiff_t>(workers_.threads() * 4 - 3, blocks), tiles_);
        const std::ptrdiff_t products = panelFloats_ * tiles_ * plan_.looks / shares;
        workers_.run(blocks * shares, static_cast<double>(products),
                     [&](std::ptrdiff_t task, float* scratch) {
                         const std::ptrdiff_t share = task % shares;
                         const std::ptrdiff_t block = task / shares;
                         const std::ptrdiff_t map = firstMap + block / blocks_;
                         filterBlock(
                             groupOf(map), static_cast<int>(block % blocks_) * lanes,
                             &spectra_[block / blocks_ * tiles_ * plan_.looks * panelFloats_],
                             {tiles_ * share / shares, tiles_ * (share + 1) / shares},
                             maps + map * plan_.mapSize(), scratch);
                     });
    }

    void filterBlock(const radar::FilterGroup& group, int firstRow, const float* spectra,
                     std::pair<std::ptrdiff_t, std::ptrdiff_t> tiles, float* map,
                     float* scratch) const {
        float* sums = scratch + panelFloats_;
        const int rows = std::min(lanes, plan_.dopplers - firstRow);
        transformWeights(group, firstRow, rows, sums, scratch);
        for (std::ptrdiff_t tile = tiles.first; tile < tiles.second; ++tile) {
            for (int look = 0; look < plan_.looks; ++look) {
                multiply(spectra + (tile * plan_.looks + look) * panelFloats_, scratch, sums);
                for (std::ptrdiff_t i = 0; i < rows; ++i) {
                    fft_.fromScrambled(sums + i * sumFloats_);
                    addPowers(sums + i * sumFloats_, group, static_cast<int>(tile) * step_ * lanes,
                              look, map + (firstRow + i) * plan_.stride());
                }
            }
        }
    }

    /// One pulse of a tile, while the next pulse is fetched.
    void loadSegments(const Complex* profile, std::ptrdiff_t first, float* values) const {
        const std::ptrdiff_t step = step_;
        const int ranges = plan_.ranges;
        const Complex* next =
            profile + plan_.stride() + std::clamp<std::ptrdiff_t>(first, 0, ranges);
        for (int t = 0; t < size_; t += lanes) {
            PhasorSquare square;
            for (int i = 0; i < lanes; ++i, next += lanes) {
                prefetch(next);
                square[i] = loadWithin(profile, first + i * step + t, ranges);
            }
            transpose(square);
            CW_UNROLL
            for (int i = 0; i < lanes; ++i) {
                storeValue(square[i], values, fft_.slot(t + i));
            }
        }
    }

    void transformWeights(const radar::FilterGroup& group, int firstRow, int rows, float* values,
                          float* panel) const {
        const int taps = plan_.bank.taps;
        const std::ptrdiff_t count = std::ptrdiff_t{plan_.pulses} * taps;
        const Complex* weights = &group.weights[firstRow * count];
        const auto scale = splat<Floats>(1.0 / size_);
        PhasorSquare square;
        for (std::ptrdiff_t q = 0, at = 0; q < plan_.pulses; ++q) {
            std::fill_n(values, size_ * valueFloats, 0.0F);
            for (int t = 0; t < taps; ++t, ++at) {
                if (at % lanes == 0) {
                    for (int i = 0; i < lanes; ++i) {
                        prefetch(weights + i * count + at + 2 * std::ptrdiff_t{lanes});
                        square[i] =
                            i < rows ? loadWithin(weights + i * count, at, count) : zeroPhasor();
                    }
                    transpose(square);
                }
                storeValue(scaled(square[at % lanes], scale), values, fft_.slot(-t));
            }
            transformInto(values, panel, q);
        }
    }

    void transformInto(float* values, float* panel, std::ptrdiff_t pulse) const {
        fft_.fromScrambled(values);
        const std::ptrdiff_t part = partFloats_;
        panel += pulse * lanes;
        for (int k = 0, size = size_; k < size; ++k, panel += parts * part) {
            const Phasor<Floats> value = loadValue(values, k);
            store(value.re, panel);
            store(value.im, panel + part);
            store(value.re + value.im, panel + 2 * part);
        }
    }

    /// Leaves each Doppler's spectrum reversed, so that a forward transform inverts it.
    void multiply(const float* tile, const float* block, float* sums) const {
        const int pulses = plan_.pulses;
        const std::ptrdiff_t part = partFloats_;
        const std::ptrdiff_t row = sumFloats_;
        for (int k = 0; k < size_; ++k, tile += parts * part, block += parts * part) {
            const Square reals = realProduct(tile, block, pulses);
            const Square imaginaries = realProduct(tile + part, block + part, pulses);
            const Square mixed = realProduct(tile + 2 * part, block + 2 * part, pulses);
            const int slot = fft_.slot(-k);
            CW_UNROLL
            for (int i = 0; i < lanes; ++i) {
                storeValue({reals[i] - imaginaries[i], mixed[i] - reals[i] - imaginaries[i]},
                           sums + i * row, slot);
            }
        }
    }

    void addPowers(const float* values, const radar::FilterGroup& group, int first, int look,
                   float* row) const {
        const std::ptrdiff_t step = step_;
        // A segment's last vector runs into the next segment, whose first vector then mends that.
        alignas(64) std::array<float, std::size_t{longestSegment} * lanes> powers;
        for (std::ptrdiff_t t = (step - 1) / lanes * lanes; t >= 0; t -= lanes) {
            Square square;
            CW_UNROLL
            for (int i = 0; i < lanes; ++i) {
                square[i] = squaredModulus(loadValue(values, t + i));
            }
            transpose(square);
            CW_UNROLL
            for (int i = 0; i < lanes; ++i) {
                store(square[i], &powers[i * step + t]);
            }
        }
        const int count = std::min(step_ * lanes, plan_.ranges - first);
        const float* gain = &group.rangeGain[first];
        const auto share = splat<Floats>(1.0 / plan_.looks);
        row += first;
        for (int r = 0; r < count; r += lanes) {
            prefetch(row + count + r);
            store(mulAdd(load(&powers[r]), loadUpTo(gain + r, count - r, 0) * share,
                         look == 0 ? splat<Floats>(0) : load(row + r)),
                  row + r);
        }
    }

    const ChainPlan& plan_;
    int size_;
    int step_;
    std::ptrdiff_t tiles_;
    std::ptrdiff_t blocks_;
    /// Both strides hold an odd count, since a power of two would crowd a few sets of the cache.
    std::ptrdiff_t partFloats_;
    std::ptrdiff_t sumFloats_;
    std::ptrdiff_t panelFloats_;
    cpu::LaneFft fft_;
    /// Panels, as [map][tile][look].
    AlignedVector<float> spectra_;
    cpu::Workers workers_;
};

std::unique_ptr<radar::DopplerFilter> makeDopplerBank(const ChainPlan& plan,
                                                      tbb::task_arena& arena) {
    return std::make_unique<DopplerBank>(plan, arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeDopplerBank);

std::unique_ptr<radar::DopplerFilter> cpu::makeDopplerBank(const radar::ChainPlan& plan,
                                                           tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeDopplerBank)(plan, arena);
}

} // namespace cw
#endif
