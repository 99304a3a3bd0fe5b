#include "core/cpu/migrator.hpp"

#include "core/cpu/highway.hpp"
#include "core/cpu/long_fft.hpp"
#include "core/cpu/migrator_fft.hpp"
#include "core/cpu/workers.hpp"
#include "core/sar/omegak/migration_plan.hpp"

#include <map>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/migrator.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"
#include "core/sar/omegak/migration-inl.hpp"

/// A column's values lie too far apart for the processor to foresee them.
constexpr int rowsAhead = 24;
/// Room for the taps that run past a grid's end, in whole cache lines.
constexpr int gridPadding = 8;
constexpr int tileSide = 64;

CW_INLINE Floats indicesFrom(int first) {
    return hn::Iota(FloatTag(), 0) + splat<Floats>(first);
}

CW_INLINE std::array<Doubles, 2> exactIndicesFrom(int first) {
    const Doubles ascending = hn::Iota(DoubleTag(), 0);
    return {ascending + splat<Doubles>(first), ascending + splat<Doubles>(first + lanes / 2)};
}

CW_INLINE Phasor<Floats> phasorsOf(const sar::Slope& slope, int first) {
    const auto [low, high] = exactIndicesFrom(first);
    return scaled(unitPhasor(narrow({turnsOf(slope, low), turnsOf(slope, high)})),
                  splat<Floats>(slope.gain));
}

/// One vector's worth of columns.
void transformStrip(const sar::Pass& pass, const cpu::MixedLaneFft& fft, const Complex* in,
                    std::ptrdiff_t inStride, Complex* out, std::ptrdiff_t outStride,
                    float* values) {
    for (int i = 0, point = pass.firstIn; i < std::max(pass.inputs, pass.size); ++i) {
        Phasor<Floats> value = zeroPhasor();
        if (i < pass.inputs) {
            prefetch(in + std::min(i + rowsAhead, pass.inputs - 1) * inStride);
            value = load(in + i * inStride);
            value = pass.weights != nullptr ? times(value, splatPhasor(pass.weights[i])) : value;
        }
        // With its parts swapped before and after, a forward transform is an inverse one.
        value = pass.isInverse ? Phasor<Floats>{value.im, value.re} : value;
        storeValue(i < pass.size ? value : plus(value, loadValue(values, point)), values, point);
        point = point + 1 == pass.size ? 0 : point + 1;
    }
    fft.toScrambled(values);
    for (int i = 0, point = pass.firstOut; i < pass.outputs; ++i) {
        prefetch(out + std::min(i + rowsAhead, pass.outputs - 1) * outStride);
        const Phasor<Floats> value = loadValue(values, fft.slot(point));
        store(pass.isInverse ? Phasor<Floats>{value.im, value.re} : value, out + i * outStride);
        point = point + 1 == pass.size ? 0 : point + 1;
    }
}

/// Spreads a row's samples onto a grid. Each sample's taps, as pairs of equal weights, are one
/// vector or a few.
class Spreader {
public:
    explicit Spreader(const sar::Stolt& stolt) : stolt_(stolt) {
        for (int term = 0; term < sar::spreadTerms; ++term) {
            std::array<float, std::size_t{2} * gridPadding> pairs{};
            for (int i = 0; i < 2 * sar::spreadTaps; ++i) {
                pairs[i] = stolt.taps[i / 2][term];
            }
            for (std::ptrdiff_t part = 0; part < parts; ++part) {
                taps_[part][term] = load(&pairs[part * lanes]);
            }
        }
    }

    void spread(const sar::StoltRow& row, sar::SampleRange samples, Complex* grid) const {
        Batch batch;
        for (int first = samples.first / lanes * lanes; first < samples.end; first += batchSize) {
            const int count = std::min(batchSize, samples.end - first);
            land(row, first, count, batch);
            const int start = std::max(samples.first - first, 0);
            // Neighbours overlap, and each would wait for the last one's store.
            for (int turn = 0; turn < stride; ++turn) {
                for (int i = start + turn; i < count; i += stride) {
                    add(batch, i, grid);
                }
            }
        }
    }

private:
    static constexpr int parts = divideUp(2 * sar::spreadTaps, lanes);
    static constexpr int batchSize = 512;
    static constexpr int stride = 16;

    struct Batch {
        std::array<Complex, batchSize> values;
        std::array<float, batchSize> fractions;
        std::array<std::int32_t, batchSize> cells;
    };

    /// In two loops, since one would be too long for its turns to overlap.
    void land(const sar::StoltRow& row, int first, int count, Batch& batch) const {
        const sar::Stolt stolt = stolt_;
        std::array<Landing<Floats>, batchSize / lanes> landings;
        for (int i = 0; i < count; i += lanes) {
            const auto [lowIndices, highIndices] = exactIndicesFrom(first + i);
            const Landing<Doubles> low = landingOf(stolt, row.lateralSquared, lowIndices);
            const Landing<Doubles> high = landingOf(stolt, row.lateralSquared, highIndices);
            landings[i / lanes] = {
                narrow({low.depthWavenumber, high.depthWavenumber}), narrow({low.cell, high.cell}),
                narrow({low.fraction, high.fraction}), narrow({low.turns, high.turns})};
        }
        for (int i = 0; i < count; i += lanes) {
            const Landing<Floats>& landing = landings[i / lanes];
            store(times(load(row.values + first + i),
                        matchedFilter(stolt, row.ku, row.kv, landing, indicesFrom(first + i))),
                  &batch.values[i]);
            store(landing.fraction, &batch.fractions[i]);
            hn::StoreU(toInts(landing.cell) & splat<Ints>(stolt.cells - 1), IntTag(),
                       &batch.cells[i]);
        }
    }

    CW_INLINE void add(const Batch& batch, int i, Complex* grid) const {
        const auto fraction = splat<Floats>(batch.fractions[i]);
        const Floats value =
            hn::BitCast(FloatTag(), splat<Doubles>(std::bit_cast<double>(batch.values[i])));
        auto* cells = reinterpret_cast<float*>(grid + batch.cells[i]);
        CW_UNROLL
        for (std::ptrdiff_t part = 0; part < parts; ++part) {
            store(mulAdd(polynomialAt(taps_[part], fraction), value, load(cells + part * lanes)),
                  cells + part * lanes);
        }
    }

    const sar::Stolt& stolt_;
    std::array<std::array<Floats, sar::spreadTerms>, parts> taps_;
};

void migrateRow(const sar::Stolt& stolt, const sar::StoltRow& row, const cpu::LongFft& fft,
                Complex* grid) {
    const sar::SampleRange samples = row.samples(stolt);
    if (samples.first >= samples.end) {
        std::fill_n(row.values, stolt.depths, Complex{});
        return;
    }
    Complex* depths = grid + stolt.cells + gridPadding;
    std::fill(grid, depths, Complex{});
    Spreader(stolt).spread(row, samples, grid);
    for (int i = 0; i < gridPadding; ++i) {
        grid[i] += grid[stolt.cells + i];
    }
    fft(grid, depths);
    // The nearer depths lie at the transform's end, and the grid is free to follow on from there.
    const int middle = stolt.depths / 2;
    std::copy_n(depths + stolt.cells - middle, middle, depths - middle);
    for (int i = 0; i < stolt.depths; i += lanes) {
        store(scaled(load(depths - middle + i), loadUpTo(stolt.gains + i, stolt.depths - i, 0)),
              row.values + i);
    }
}

struct FloatPair {
    float x;
    float y;
};

/// Pixels that lie on cells follow them at one stride. Does nothing, and returns false, unless both
/// ends of the run are among those to place.
bool copyRun(const sar::Placement& placement, int first, int count, int y, int z) {
    std::array<const Complex*, 2> ends{};
    for (int end = 0; end < 2; ++end) {
        const int x = first + end * (count - 1);
        const double square = placement.pixels.squaredDepth(x, y, z);
        if (!placement.takes(square)) {
            return false;
        }
        const sar::Site<0> site(placement, x, y, z, square);
        ends[end] = placement.sheet.at(site.inU.first, site.inV.first) + site.inDepth.first;
    }
    const std::ptrdiff_t stride = (ends[1] - ends[0]) / std::max(count - 1, 1);
    Complex* pixels = placement.pixelAt(first, y, z);
    for (std::ptrdiff_t i = 0; i < count; ++i) {
        pixels[i] = placement.adds ? pixels[i] + ends[0][i * stride] : ends[0][i * stride];
    }
    return true;
}

template <int Form>
void placeTile(const sar::Placement& shared, sar::RowRange rows, int firstColumn) {
    const sar::Placement placement = shared;
    const int height = placement.pixels.counts[1];
    const int columns = std::min(tileSide, placement.pixels.counts[0] - firstColumn);
    for (int row = rows.first; row < rows.first + rows.count; ++row) {
        const int y = row % height;
        const int z = row / height;
        if (Form == 0 && copyRun(placement, firstColumn, columns, y, z)) {
            continue;
        }
        for (int x = firstColumn; x < firstColumn + columns; ++x) {
            sar::placePixel<Form, FloatPair>(placement, x, y, z);
        }
    }
}

class Migrator final : public sar::Migrator {
public:
    Migrator(const sar::MigrationPlan& plan, tbb::task_arena& arena)
        : workers_(arena, std::max<std::size_t>(valueFloats * plan.longestPass,
                                                std::size_t{4} * (plan.mostCells + gridPadding))) {}

    void take(const sar::Intake& intake) override {
        workers_.run(intake.count, 4.0 * intake.frequencies, [&](std::ptrdiff_t q, float*) {
            const sar::PulseIntake pulse = intake.pulses[q];
            const Complex* samples = intake.samples + q * intake.frequencies;
            Complex* row = intake.cube.at(pulse.place[0], pulse.place[1]);
            for (int k = 0; k < intake.frequencies; k += lanes) {
                store(times(loadWithin(samples, k, intake.frequencies),
                            times(load(intake.filter + k), phasorsOf(pulse.factor, k))),
                      row + k);
            }
        });
    }

    void transform(const sar::Pass& pass, const sar::Columns& columns) override {
        const cpu::MixedLaneFft& fft = lateralFfts_.try_emplace(pass.size, pass.size).first->second;
        const int strips = divideUp(columns.width, lanes);
        workers_.run(std::ptrdiff_t{strips} * columns.groups, 50.0 * pass.size,
                     [&](std::ptrdiff_t index, float* scratch) {
                         const auto group = static_cast<int>(index / strips);
                         const std::ptrdiff_t column = index % strips * lanes;
                         transformStrip(pass, fft, columns.in.at(0, group) + column,
                                        columns.in.strides[0], columns.out.at(0, group) + column,
                                        columns.out.strides[0], scratch);
                     });
    }

    void migrate(const sar::Stolt& stolt, sar::RowRange rows) override {
        const cpu::LongFft& fft =
            depthFfts_.try_emplace(stolt.cells, stolt.cells, FftSign::inverse).first->second;
        forRows(rows, 10.0 * static_cast<double>(stolt.wavenumber.count + stolt.cells),
                [&](int row, float* scratch) {
                    migrateRow(stolt, {stolt, row}, fft, reinterpret_cast<Complex*>(scratch));
                });
    }

    void replicate(const sar::Replica& replica, sar::RowRange rows) override {
        const auto frequencies = static_cast<int>(replica.wavenumber.count);
        forRows(rows, 100.0 + 2 * frequencies, [&](int index, float*) {
            const sar::ReplicaRow row(replica, index);
            for (int k = 0; k < frequencies; k += lanes) {
                store(phasorsOf(row.slope, k), row.values + k);
            }
        });
    }

    void correlate(const sar::Correlation& correlation, sar::RowRange rows) override {
        const int frequencies = correlation.frequencies;
        forRows(rows, 50.0 + 2 * frequencies, [&](int row, float*) {
            const int u = row % correlation.rowsInU;
            const int v = row / correlation.rowsInU;
            Phasor<Floats> sum = zeroPhasor();
            for (int k = 0; k < frequencies; k += lanes) {
                sum = timesPlus(loadWithin(correlation.spectrum.at(u, v), k, frequencies),
                                loadWithin(correlation.replica.at(u, v), k, frequencies), sum);
            }
            *correlation.sums.at(u, v) = {hn::GetLane(hn::SumOfLanes(FloatTag(), sum.re)),
                                          hn::GetLane(hn::SumOfLanes(FloatTag(), sum.im))};
        });
    }

    void place(const sar::Placement& placement, sar::RowRange rows) override {
        constexpr std::array forms{placeTile<0>, placeTile<1>, placeTile<2>, placeTile<3>,
                                   placeTile<4>, placeTile<5>, placeTile<6>, placeTile<7>};
        const auto placeIn = forms[placement.form()];
        const int across = divideUp(placement.pixels.counts[0], tileSide);
        forRows({0, across * divideUp(rows.count, tileSide)}, 20.0 * tileSide * tileSide,
                [&](int tile, float*) {
                    const int first = tile / across * tileSide;
                    placeIn(placement, {rows.first + first, std::min(tileSide, rows.count - first)},
                            tile % across * tileSide);
                });
    }

private:
    template <class Task>
    void forRows(sar::RowRange rows, double cycles, const Task& task) {
        workers_.run(rows.count, cycles, [&](std::ptrdiff_t index, float* scratch) {
            task(rows.first + static_cast<int>(index), scratch);
        });
    }

    cpu::Workers workers_;
    std::map<int, cpu::MixedLaneFft> lateralFfts_;
    std::map<int, cpu::LongFft> depthFfts_;
};

std::unique_ptr<sar::Migrator> makeMigrator(const sar::MigrationPlan& plan,
                                            tbb::task_arena& arena) {
    return std::make_unique<Migrator>(plan, arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeMigrator);

std::unique_ptr<sar::Migrator> cpu::makeMigrator(const sar::MigrationPlan& plan,
                                                 tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeMigrator)(plan, arena);
}

} // namespace cw
#endif
