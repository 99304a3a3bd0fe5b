#include "core/sar/omegak/placement.hpp"
#include "gpu/migrator.cuh"
#include "gpu/migrator_stolt.cuh"

namespace cw::gpu {
namespace {

constexpr int threads = 256;
constexpr int warps = threads / warpLanes;
/// Passes turn columns into rows, and back, in squares of this side.
constexpr int side = warpLanes;
constexpr int pixelTile = 16;

__device__ Value phasorOf(const sar::Slope& slope, int k) {
    return scaled(unitPhasor(static_cast<float>(turnsOf(slope, static_cast<double>(k)))),
                  slope.gain);
}

/// A block takes a pulse.
__global__ void takePulses(const sar::Intake intake) {
    const sar::PulseIntake pulse = intake.pulses[blockIdx.x];
    const auto* __restrict__ samples = reinterpret_cast<const float2*>(intake.samples) +
                                       std::size_t{blockIdx.x} * intake.frequencies;
    const auto* __restrict__ filter = reinterpret_cast<const float2*>(intake.filter);
    float2* __restrict__ row = pairs(intake.cube.at(pulse.place[0], pulse.place[1]));
#pragma unroll 4
    for (int k = static_cast<int>(threadIdx.x); k < intake.frequencies; k += threads) {
        row[k] = pack(times(load(samples + k), times(load(filter + k), phasorOf(pulse.factor, k))));
    }
}

/// Some columns of a pass, counted through one group after another, and their rows of scratch.
struct Lines {
    /// Where line `own` of these starts in a sheet.
    [[nodiscard]] __device__ Complex* in(const sar::Sheet& sheet, int own) const {
        const unsigned line = first + own;
        return sheet.at(0, static_cast<int>(line / width)) + line % width;
    }

    unsigned first;
    int count;
    unsigned width;
    float2* scratch;
};

/// A block's square of lines and points. Blocks that run together take neighbouring lines.
struct Square {
    __device__ explicit Square(const Lines& lines)
        : line(static_cast<int>(blockIdx.x % divideUp(lines.count, side)) * side),
          point(static_cast<int>(blockIdx.x / divideUp(lines.count, side)) * side) {}

    int line;
    int point;
    int lane = static_cast<int>(threadIdx.x % warpLanes);
    int warp = static_cast<int>(threadIdx.x / warpLanes);
};

/// Weights, folds and pads columns into rows of scratch.
__global__ void columnsToRows(const sar::Pass pass, const sar::Sheet sheet, const Lines lines) {
    __shared__ float2 turned[side][side + 1];
    const Square square(lines);
    const Complex* column = lines.in(sheet, min(square.line + square.lane, lines.count - 1));
    std::array<Value, side / warps> sums{};
    for (int fold = 0; fold < pass.inputs; fold += pass.size) {
        std::array<Value, side / warps> values{};
        std::array<Value, side / warps> weights{};
#pragma unroll
        for (int i = 0; i < side / warps; ++i) {
            const int after = square.point + square.warp + i * warps - pass.firstIn;
            if (const int input = fold + (after < 0 ? after + pass.size : after);
                input < pass.inputs) {
                values[i] = valueAt(column + input * sheet.strides[0]);
                weights[i] = pass.weights != nullptr ? valueAt(pass.weights + input) : Value{1, 0};
            }
        }
#pragma unroll
        for (int i = 0; i < side / warps; ++i) {
            sums[i] = timesPlus(values[i], weights[i], sums[i]);
        }
    }
#pragma unroll
    for (int i = 0; i < side / warps; ++i) {
        turned[square.warp + i * warps][square.lane] = pack(sums[i]);
    }
    __syncthreads();
    const int point = square.point + square.lane;
#pragma unroll
    for (int i = 0; i < side / warps; ++i) {
        const int line = square.warp + i * warps;
        if (square.line + line < lines.count && point < pass.size) {
            lines.scratch[static_cast<std::size_t>(square.line + line) * pass.size + point] =
                turned[square.lane][line];
        }
    }
}

__global__ void rowsToColumns(const sar::Pass pass, const sar::Sheet sheet, const Lines lines) {
    __shared__ float2 turned[side][side + 1];
    const Square square(lines);
    const int point = (pass.firstOut + square.point + square.lane) % pass.size;
#pragma unroll
    for (int i = 0; i < side / warps; ++i) {
        const int line = square.warp + i * warps;
        const std::size_t row = min(square.line + line, lines.count - 1);
        turned[line][square.lane] = __ldg(lines.scratch + row * pass.size + point);
    }
    __syncthreads();
    if (square.line + square.lane < lines.count) {
        Complex* column = lines.in(sheet, square.line + square.lane);
#pragma unroll
        for (int i = 0; i < side / warps; ++i) {
            const int own = square.warp + i * warps;
            if (const int output = square.point + own; output < pass.outputs) {
                *pairs(column + output * sheet.strides[0]) = turned[square.lane][own];
            }
        }
    }
}

/// A warp takes a row, here and in the next kernel.
__global__ void replicateRows(const sar::Replica replica, const sar::RowRange rows) {
    if (const auto own = static_cast<int>(blockIdx.x * warps + threadIdx.x / warpLanes);
        own < rows.count) {
        const sar::ReplicaRow row(replica, rows.first + own);
        for (unsigned k = threadIdx.x % warpLanes; k < replica.wavenumber.count; k += warpLanes) {
            pairs(row.values)[k] = pack(phasorOf(row.slope, static_cast<int>(k)));
        }
    }
}

__global__ void correlateRows(const sar::Correlation correlation, const sar::RowRange rows) {
    if (const auto own = static_cast<int>(blockIdx.x * warps + threadIdx.x / warpLanes);
        own < rows.count) {
        const int u = (rows.first + own) % correlation.rowsInU;
        const int v = (rows.first + own) / correlation.rowsInU;
        const auto lane = static_cast<int>(threadIdx.x % warpLanes);
        Value sum{};
        for (int k = lane; k < correlation.frequencies; k += warpLanes) {
            sum = timesPlus(valueAt(correlation.spectrum.at(u, v) + k),
                            valueAt(correlation.replica.at(u, v) + k), sum);
        }
        sum = {warpSum(sum.re), warpSum(sum.im)};
        if (lane == 0) {
            *pairs(correlation.sums.at(u, v)) = pack(sum);
        }
    }
}

/// A warp takes 8 x 4 pixels, which reads whole sectors whichever way the depths run.
template <int Form>
__global__ void placePixels(const sar::Placement placement, const sar::RowRange rows) {
    const int width = placement.pixels.counts[0];
    const int height = placement.pixels.counts[1];
    const unsigned across = divideUp(width, pixelTile);
    const auto x = static_cast<int>(blockIdx.x % across * pixelTile + threadIdx.x % 8 +
                                    threadIdx.x / (8 * pixelTile) * 8);
    const auto own =
        static_cast<int>(blockIdx.x / across * pixelTile + threadIdx.x / 8 % pixelTile);
    if (x < width && own < rows.count) {
        const int row = rows.first + own;
        sar::placePixel<Form, float2>(placement, x, row % height, row / height);
    }
}

class Migrator final : public sar::Migrator {
public:
    explicit Migrator(Device& device) : device_(device) {}

    void take(const sar::Intake& intake) override {
        device_.launch("weighting pulses", takePulses, intake.count, threads, 0, intake);
    }

    void transform(const sar::Pass& pass, const sar::Columns& columns) override {
        const std::size_t all = static_cast<std::size_t>(columns.groups) * columns.width;
        inBatches(device_, all, pass.size, side,
                  [&](std::size_t first, int count, Complex* scratch) {
                      const Lines lines{static_cast<unsigned>(first), count,
                                        static_cast<unsigned>(columns.width), asFloat2(scratch)};
                      device_.launch("turning columns into rows", columnsToRows,
                                     blocksFor(count, side) * blocksFor(pass.size, side), threads,
                                     0, pass, columns.in, lines);
                      device_.transform(scratch, pass.size, count,
                                        pass.isInverse ? CUFFT_INVERSE : CUFFT_FORWARD);
                      device_.launch("turning rows into columns", rowsToColumns,
                                     blocksFor(count, side) * blocksFor(pass.outputs, side),
                                     threads, 0, pass, columns.out, lines);
                  });
    }

    void migrate(const sar::Stolt& stolt, sar::RowRange rows) override {
        migrateRows(device_, stolt, rows);
    }

    void replicate(const sar::Replica& replica, sar::RowRange rows) override {
        device_.launch("making a replica", replicateRows, blocksFor(rows.count, warps), threads, 0,
                       replica, rows);
    }

    void correlate(const sar::Correlation& correlation, sar::RowRange rows) override {
        device_.launch("correlating with a replica", correlateRows, blocksFor(rows.count, warps),
                       threads, 0, correlation, rows);
    }

    void place(const sar::Placement& placement, sar::RowRange rows) override {
        const std::array forms{placePixels<0>, placePixels<1>, placePixels<2>, placePixels<3>,
                               placePixels<4>, placePixels<5>, placePixels<6>, placePixels<7>};
        device_.launch("placing pixels", forms[placement.form()],
                       blocksFor(placement.pixels.counts[0], pixelTile) *
                           blocksFor(rows.count, pixelTile),
                       threads, 0, placement, rows);
    }

private:
    Device& device_;
};

} // namespace

std::unique_ptr<sar::Migrator> makeMigrator(const sar::MigrationPlan& /*plan*/, Device& device) {
    return std::make_unique<Migrator>(device);
}

} // namespace cw::gpu
