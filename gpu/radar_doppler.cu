#include "gpu/radar_kernels.cuh"
#include "gpu/radar_lanes.cuh"

#include <bit>

namespace cw::gpu {
namespace {

using radar::ChainPlan;

struct Arguments {
    const float2* profiles;
    /// With every other sign turned, which moves zero Doppler to the middle row.
    const float* window;
    /// Over the looks.
    const float* gain;
    float* maps;
    int pulses;
    int dopplers;
    int ranges;
    int stride;
    int filters;
    int looks;

    /// One range's weighted value for a pulse, which is zero past the burst.
    [[nodiscard]] __device__ Value input(const float2* column, int pulse) const {
        return pulse < pulses ? scaled(load(column + static_cast<std::size_t>(pulse) * stride),
                                       __ldg(window + pulse))
                              : Value{};
    }

    [[nodiscard]] __device__ const float2* column(std::size_t map, int look, int range) const {
        const std::size_t set = (map / filters * looks + look) * filters + map % filters;
        return profiles + set * pulses * stride + range;
    }

    [[nodiscard]] __device__ float& cell(std::size_t map, int doppler, int range) const {
        return maps[(map * dopplers + doppler) * stride + range];
    }
};

/// A transform in two passes: `rows` threads take `first` pulses each, for each of `width` ranges.
template <int Size>
struct Shape {
    static constexpr int rows = 1 << (std::countr_zero(static_cast<unsigned>(Size)) / 2);
    static constexpr int first = Size / rows;
    static constexpr int width = std::min(4096 / Size, 256 / rows);
    static constexpr int threads = rows * width;
};

template <int Size>
__global__ __launch_bounds__(Shape<Size>::threads) void transformOnChip(const Arguments args) {
    using S = Shape<Size>;
    __shared__ float2 shared[S::first][S::rows + 1][S::width];
    const int lane = static_cast<int>(threadIdx.x % S::width);
    const int row = static_cast<int>(threadIdx.x / S::width);
    const unsigned tiles = divideUp(args.ranges, S::width);
    const unsigned map = blockIdx.x / tiles;
    const int range = static_cast<int>(blockIdx.x % tiles) * S::width + lane;

    std::array<float, S::first> powers{};
    for (int look = 0; look < args.looks; ++look) {
        const float2* column = args.column(map, look, min(range, args.ranges - 1));
        std::array<Value, S::first> values;
#pragma unroll
        for (int i = 0; i < S::first; ++i) {
            values[i] = args.input(column, row + i * S::rows);
        }
        values = smallFft<1>(values);
        twiddle(values, static_cast<float>(row) / Size);
        if (look > 0) {
            __syncthreads();
        }
#pragma unroll
        for (int k = 0; k < S::first; ++k) {
            shared[k][row][lane] = pack(values[k]);
        }
        __syncthreads();
#pragma unroll
        for (int part = 0; part < S::first / S::rows; ++part) {
            std::array<Value, S::rows> across;
#pragma unroll
            for (int i = 0; i < S::rows; ++i) {
                across[i] = unpack(shared[part * S::rows + row][i][lane]);
            }
            across = smallFft<1>(across);
#pragma unroll
            for (int k = 0; k < S::rows; ++k) {
                powers[k * (S::first / S::rows) + part] += squaredModulus(across[k]);
            }
        }
    }
    if (range < args.ranges) {
#pragma unroll
        for (int i = 0; i < S::first; ++i) {
            const int doppler = row + i * S::rows;
            args.cell(map, doppler, range) = powers[i] * __ldg(args.gain + doppler);
        }
    }
}

/// Columns of the maps that cuFFT transforms together, numbered along each map in turn. A warp
/// takes four rows of eight columns, so that it moves whole sectors both in the maps and in the
/// batch.
struct Batch {
    static constexpr int threads = 256;
    static constexpr int width = 8;
    static constexpr int height = threads / width;

    std::size_t first;
    unsigned count;
    int look;
    float2* rows;
};

template <bool Inwards>
__global__ void transposeBatch(const Arguments args, const Batch batch) {
    const unsigned own = blockIdx.x * Batch::width + threadIdx.x % Batch::width;
    const auto row = static_cast<int>(blockIdx.y * Batch::height + threadIdx.x / Batch::width);
    if (own >= batch.count) {
        return;
    }
    const std::size_t map = (batch.first + own) / args.ranges;
    const auto range = static_cast<int>((batch.first + own) % args.ranges);
    float2& value = batch.rows[static_cast<std::size_t>(own) * args.dopplers + row];
    if (Inwards) {
        value = pack(args.input(args.column(map, batch.look, range), row));
    } else {
        float& cell = args.cell(map, row, range);
        cell = fmaf(squaredModulus(unpack(value)), args.gain[row], batch.look > 0 ? cell : 0);
    }
}

class DopplerFft final : public radar::DopplerFilter {
public:
    DopplerFft(const ChainPlan& plan, Device& device) : plan_(plan), device_(device) {
        std::vector<float> window = plan.fft.window;
        for (std::size_t q = 1; q < window.size(); q += 2) {
            window[q] = -window[q];
        }
        window_ = device.upload(window);
        std::vector<float> gain = plan.fft.gain;
        for (float& value : gain) {
            value /= static_cast<float>(plan.looks);
        }
        gain_ = device.upload(gain);
    }

    void apply(const Complex* profiles, int streams, float* maps) override {
        const Arguments args{asFloat2(profiles),  window_.data(), gain_.data(), maps,
                             plan_.pulses,        plan_.dopplers, plan_.ranges, plan_.stride(),
                             plan_.range.count(), plan_.looks};
        transform<2>(args, streams / plan_.looks * args.filters);
    }

private:
    static constexpr int mostOnChip = 1024;

    template <int Size>
    void transform(const Arguments& args, unsigned maps) {
        if constexpr (Size > mostOnChip) {
            transformByLibrary(args, maps);
        } else if (args.dopplers == Size) {
            device_.launch("Doppler filtering", transformOnChip<Size>,
                           maps * blocksFor(args.ranges, Shape<Size>::width), Shape<Size>::threads,
                           0, args);
        } else {
            transform<2 * Size>(args, maps);
        }
    }

    void transformByLibrary(const Arguments& args, std::size_t maps) {
        const std::size_t columns = maps * args.ranges;
        const std::size_t most =
            std::clamp<std::size_t>(mostScratchSamples / args.dopplers, 1, columns);
        const Buffer<Complex> rows = device_.allocate<Complex>(most * args.dopplers);
        for (std::size_t first = 0; first < columns; first += most) {
            const auto count = static_cast<unsigned>(std::min(most, columns - first));
            const dim3 blocks(blocksFor(count, Batch::width), args.dopplers / Batch::height);
            for (int look = 0; look < args.looks; ++look) {
                const Batch batch{first, count, look, asFloat2(rows.data())};
                device_.launch("gathering pulses", transposeBatch<true>, blocks, Batch::threads, 0,
                               args, batch);
                device_.transform(rows.data(), args.dopplers, static_cast<int>(count),
                                  CUFFT_INVERSE);
                device_.launch("taking powers", transposeBatch<false>, blocks, Batch::threads, 0,
                               args, batch);
            }
        }
    }

    const ChainPlan& plan_;
    Device& device_;
    Buffer<float> window_;
    Buffer<float> gain_;
};

} // namespace

std::unique_ptr<radar::DopplerFilter> makeDopplerFft(const ChainPlan& plan, Device& device) {
    return std::make_unique<DopplerFft>(plan, device);
}

} // namespace cw::gpu
