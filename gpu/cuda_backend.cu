#include "core/base/cuda_module.hpp"
#include "gpu/burst_kernels.cuh"
#include "gpu/device_raster.cuh"
#include "gpu/migrator.cuh"
#include "gpu/radar_kernels.cuh"
#include "gpu/sar_kernels.cuh"
#include "gpu/scatter_kernels.cuh"
#include "gpu/transponder_kernels.cuh"

#include <mutex>
#include <stdexcept>
#include <utility>

namespace cw::gpu {
namespace {

/// Pinning takes longer than filling, so the last block that was given up waits for the next
/// stream.
class PinnedMemory : public std::enable_shared_from_this<PinnedMemory> {
public:
    std::shared_ptr<void> allocate(std::size_t bytes) {
        Block block = exchange({});
        if (block.bytes < bytes || !block.memory) {
            block = {};
            void* memory = nullptr;
            check(cudaMallocHost(&memory, bytes), "pinning host memory");
            block = {{memory, cudaFreeHost}, bytes};
        }
        return {block.memory.get(), [self = shared_from_this(), block](void*) {
                    if (block.bytes <= largestKept) {
                        self->exchange(block);
                    }
                }};
    }

private:
    static constexpr std::size_t largestKept = 80 << 20;
    struct Block {
        std::shared_ptr<void> memory;
        std::size_t bytes = 0;
    };

    Block exchange(Block block) {
        const std::scoped_lock lock(mutex_);
        return std::exchange(spare_, std::move(block));
    }

    std::mutex mutex_;
    Block spare_;
};

class CudaBackend final : public Backend, sar::Kernels {
public:
    [[nodiscard]] std::string name() const override { return "cuda"; }
    [[nodiscard]] std::string device() const override { return device_->properties().name; }
    [[nodiscard]] bool sharesHostMemory() const override { return false; }
    [[nodiscard]] std::size_t freeMemory() const override { return device_->freeMemory(); }

    std::shared_ptr<void> allocateBytes(std::size_t bytes, Memory where) override {
        return where == Memory::device ? device_->allocateBytes(bytes) : pinned_->allocate(bytes);
    }

    void copyBytes(void* to, const void* from, std::size_t bytes) override {
        device_->copy(to, from, bytes);
    }
    void finish() override { device_->finish(); }
    sar::Kernels& sarKernels() override { return *this; }
    radar::Kernels& radarKernels() override { return *radar_; }
    burst::Kernels& burstKernels() override { return *burst_; }
    scatter::Kernels& scatterKernels() override { return *scatter_; }
    transponder::Kernels& transponderKernels() override { return *transponder_; }

    [[nodiscard]] double cores() const override {
        return 2.0 * device_->properties().multiProcessorCount;
    }

    std::unique_ptr<sar::Synthesizer> synthesizer(const sar::EchoPlan& plan) override {
        return makeSynthesizer(plan, *device_);
    }
    std::unique_ptr<sar::Compressor> compressor(const sar::CompressionPlan& plan) override {
        return makeCompressor(plan, *device_);
    }
    std::unique_ptr<sar::Migrator> migrator(const sar::MigrationPlan& plan) override {
        return makeMigrator(plan, *device_);
    }
    void clear(Complex* image, std::size_t pixels) override { device_->clear(image, pixels); }

    void backproject(const sar::Tiling& tiling, std::span<const sar::Look> looks,
                     const float* profiles, Complex* image) override {
        gpu::backproject(tiling, looks, profiles, image, *device_);
    }

    void merge(const sar::Merge& job) override { gpu::merge(job, *device_); }
    void drape(const sar::Draping& job, Complex* image) override {
        gpu::drape(job, image, *device_);
    }

    void probe(const sar::RowSet& rows, std::span<const sar::Beam> beams,
               std::span<const Vec3> points, std::span<Complex> values) override {
        gpu::probe(rows, beams, points, values, *device_);
    }

    std::shared_ptr<const Raster> raster(RasterInfo info, Buffer<Complex> image) override {
        return gpu::raster(*device_, std::move(info), std::move(image));
    }

    std::shared_ptr<const Raster> snapshot(RasterInfo info, const Complex* images,
                                           std::size_t count, float scale) override {
        return gpu::snapshot(*device_, std::move(info), images, count, scale);
    }

private:
    std::shared_ptr<Device> device_ = std::make_shared<Device>();
    std::shared_ptr<PinnedMemory> pinned_ = std::make_shared<PinnedMemory>();
    std::unique_ptr<radar::Kernels> radar_ = makeRadarKernels(*device_);
    std::unique_ptr<burst::Kernels> burst_ = makeBurstKernels(*device_);
    std::unique_ptr<scatter::Kernels> scatter_ = makeScatterKernels(*device_);
    std::unique_ptr<transponder::Kernels> transponder_ = makeTransponderKernels(*this, *device_);
};

} // namespace
} // namespace cw::gpu

void chirpwrightOpenCuda(const char* programVersion, std::shared_ptr<cw::Backend>& backend) {
    if (std::string(programVersion) != CHIRPWRIGHT_VERSION) {
        throw std::runtime_error("the CUDA module is from version " CHIRPWRIGHT_VERSION);
    }
    backend = std::make_shared<cw::gpu::CudaBackend>();
    // A card too old for the module's code fails here, while there is still a CPU to choose.
    const auto pixel = backend->allocate<cw::Complex>(1);
    cw::RasterInfo info;
    info.x.values.count = info.y.values.count = 1;
    backend->sarKernels().snapshot(info, pixel.data(), 0, 1);
}
