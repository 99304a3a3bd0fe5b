#include "core/burst/view/picture_kernel.hpp"
#include "gpu/burst_kernels.cuh"
#include "gpu/device_raster.cuh"

#include <cuda_fp16.h>

namespace cw::gpu {
namespace {

constexpr int threads = 256;

__global__ void keepCells(const float* sums, const float* counts, std::size_t cells, int columns,
                          burst::ChannelRows rows, int first) {
    const std::size_t cell = static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
    if (cell < cells) {
        const __half value = __float2half(burst::keptValue(sums[cell], counts[cell]));
        *rows.at(static_cast<int>(cell / columns), first + static_cast<int>(cell % columns)) =
            burst::Half{__half_as_ushort(value)};
    }
}

/// The grid's y is the row of the raster, from the bottom.
__global__ void joinRows(burst::SpectrogramCells cells, const int* edges, int columns,
                         float2* values) {
    const int column = blockIdx.x * threads + threadIdx.x;
    if (column < columns) {
        values[static_cast<std::size_t>(blockIdx.y) * columns + column] = {
            cells.at(edges, gridDim.y - 1 - blockIdx.y, column), 0};
    }
}

class CudaPictureKernel final : public burst::PictureKernel {
public:
    explicit CudaPictureKernel(Device& device) : device_(&device) {}

    void keep(const burst::OpenCutout& cutout, const burst::ChannelRows& rows, int first) override {
        const std::size_t cells = static_cast<std::size_t>(cutout.rows) * cutout.request.columns;
        device_->launch("keeping samples", keepCells, blocksFor(cells, threads), threads, 0,
                        cutout.sums(), cutout.counts(), cells, cutout.request.columns, rows, first);
    }

    std::shared_ptr<const Raster> spectrogram(RasterInfo info, const burst::SpectrogramCells& cells,
                                              std::span<const int> edges) override {
        const std::size_t columns = info.x.values.count;
        const std::size_t rows = info.y.values.count;
        const Buffer<int> deviceEdges = device_->upload(edges);
        const Buffer<Complex> values = device_->allocate<Complex>(columns * rows);
        device_->launch("making a spectrogram", joinRows,
                        dim3(blocksFor(columns, threads), static_cast<unsigned>(rows)), threads, 0,
                        cells, deviceEdges.data(), static_cast<int>(columns),
                        asFloat2(values.data()));
        return snapshot(*device_, std::move(info), values.data(), 1, 1);
    }

private:
    Device* device_;
};

} // namespace

std::unique_ptr<burst::PictureKernel> makePictureKernel(Device& device) {
    return std::make_unique<CudaPictureKernel>(device);
}

} // namespace cw::gpu
