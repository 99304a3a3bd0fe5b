#include "core/burst/rsp/decode.hpp"
#include "core/burst/rsp/power_kernel.hpp"
#include "gpu/burst_kernels.cuh"
#include "gpu/radar_lanes.cuh"

#include <algorithm>
#include <bit>

namespace cw::gpu {
namespace {

#include "core/burst/rsp/power-inl.hpp"

using burst::rsp::LaneColumns;
using burst::rsp::PowerShape;

constexpr int threads = 64;

/// Loads a word from one beamlet. A load has to be aligned, so it takes only the value's own bytes.
struct Words {
    std::ptrdiff_t first;
    int bits;

    CW_INLINE std::int32_t operator()(const std::byte* row) const {
        const std::byte* end = row + first;
        if (bits == 8) {
            return std::int32_t{*reinterpret_cast<const std::int16_t*>(end - 2)} << 16;
        }
        if (bits == 4) {
            return std::int32_t{*reinterpret_cast<const std::int8_t*>(end - 1)} << 24;
        }
        return *reinterpret_cast<const std::int32_t*>(end - 4);
    }
};

/// A thread takes one pass of one spectrum of one beamlet. The grid is [lane][beamlets][spectrum
/// and pass].
template <std::size_t Length>
__global__ void sumFrames(PowerShape shape, const LaneColumns* __restrict__ lanes,
                          const std::byte* const* __restrict__ allRows,
                          const float* __restrict__ allWeights, float* __restrict__ sums) {
    const LaneColumns lane = lanes[blockIdx.z];
    const int beamlet = static_cast<int>(blockIdx.y * threads + threadIdx.x);
    if (beamlet >= lane.beamlets) {
        return;
    }
    const int spectrum = static_cast<int>(blockIdx.x) / shape.passes();
    const int pass = static_cast<int>(blockIdx.x) % shape.passes();
    const std::byte* const* rows = allRows + blockIdx.z * shape.samples() + spectrum * shape.hop();
    const float* weights = allWeights + 2 * pass * shape.fine;
    const Words words{std::ptrdiff_t{beamlet} * lane.toNextBeamlet, shape.bits};
    std::array<float, Length> powers{};
    for (int frame = 0; frame < shape.average; ++frame, rows += shape.fine) {
        addFrame(shape, rows, weights, words, powers);
    }
#pragma unroll
    for (int k = 0; k < static_cast<int>(Length); ++k) {
        sums[shape.placeOf(spectrum, pass, k) + lane.firstColumn + beamlet] = powers[k];
    }
}

class CudaPowerKernel final : public burst::rsp::PowerKernel {
public:
    CudaPowerKernel(const burst::rsp::PowerPlan& plan, Device& device)
        : device_(&device), shape_(plan.shape), lanes_(device.upload(plan.lanes)),
          weights_(device.upload(plan.weights)) {
        for (const LaneColumns& lane : plan.lanes) {
            mostBeamlets_ = std::max(mostBeamlets_, lane.beamlets);
        }
    }

    void sum(std::span<const std::byte* const> rows, float* powers) override {
        using Kernel = decltype(&sumFrames<1>);
        const std::array<Kernel, 5> kernels{sumFrames<1>, sumFrames<2>, sumFrames<4>, sumFrames<8>,
                                            sumFrames<16>};
        const Buffer<const std::byte*> deviceRows = device_->upload(rows);
        const dim3 blocks(static_cast<unsigned>(shape_.spectra * shape_.passes()),
                          blocksFor(mostBeamlets_, threads), static_cast<unsigned>(lanes_.size()));
        device_->launch("summing the beamlets' power",
                        kernels[std::countr_zero<unsigned>(shape_.passLength())], blocks, threads,
                        0, shape_, lanes_.data(), deviceRows.data(), weights_.data(), powers);
    }

private:
    Device* device_;
    PowerShape shape_;
    Buffer<LaneColumns> lanes_;
    Buffer<float> weights_;
    int mostBeamlets_ = 0;
};

} // namespace

std::unique_ptr<burst::rsp::PowerKernel> makePowerKernel(const burst::rsp::PowerPlan& plan,
                                                         Device& device) {
    return std::make_unique<CudaPowerKernel>(plan, device);
}

} // namespace cw::gpu
