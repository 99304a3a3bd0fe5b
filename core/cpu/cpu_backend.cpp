#include "core/cpu/cpu_backend.hpp"

#include "core/cpu/burst_kernels.hpp"
#include "core/cpu/highway.hpp"
#include "core/cpu/migrator.hpp"
#include "core/cpu/radar_kernels.hpp"
#include "core/cpu/sar_kernels.hpp"
#include "core/signal/fft.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <tbb/info.h>
#include <unistd.h>

#include <cstring>

namespace cw::cpu {
namespace {

class CpuBackend final : public Backend, sar::Kernels {
public:
    explicit CpuBackend(int threads)
        : arena_(threads > 0 ? std::min(threads, tbb::info::default_concurrency())
                             : tbb::info::default_concurrency()) {}

    [[nodiscard]] std::string name() const override { return "cpu"; }

    [[nodiscard]] std::string device() const override {
        const std::int64_t best = hwy::SupportedAndGeneratedTargets().front();
        const int threads = arena_.max_concurrency();
        const char* vectors = best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
        return fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s",
                           best == HWY_EMU128 ? "no vectors" : vectors);
    }

    [[nodiscard]] bool sharesHostMemory() const override { return true; }

    [[nodiscard]] std::size_t freeMemory() const override {
        // The kernel's count of free pages leaves out the file cache, which it would give up.
        return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
               static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    }

    std::shared_ptr<void> allocateBytes(std::size_t bytes, Memory /*where*/) override {
        return {CacheLineAllocator<std::byte>().allocate(bytes), [bytes](std::byte* memory) {
                    CacheLineAllocator<std::byte>().deallocate(memory, bytes);
                }};
    }

    void copyBytes(void* to, const void* from, std::size_t bytes) override {
        std::memcpy(to, from, bytes);
    }
    void finish() override {}
    sar::Kernels& sarKernels() override { return *this; }
    radar::Kernels& radarKernels() override { return *radar_; }
    burst::Kernels& burstKernels() override { return *burst_; }

    [[nodiscard]] double cores() const override { return arena_.max_concurrency(); }

    std::unique_ptr<sar::Synthesizer> synthesizer(const sar::EchoPlan& plan) override {
        return makeSynthesizer(plan, arena_);
    }

    std::unique_ptr<sar::Compressor> compressor(const sar::CompressionPlan& plan) override {
        return makeCompressor(plan, arena_);
    }

    std::unique_ptr<sar::Migrator> migrator(const sar::MigrationPlan& plan) override {
        return makeMigrator(plan, arena_);
    }

    void clear(Complex* image, std::size_t pixels) override {
        std::fill_n(image, pixels, Complex{});
    }

    void backproject(const sar::Tiling& tiling, std::span<const sar::Look> looks,
                     const float* profiles, Complex* image) override {
        cpu::backproject(tiling, looks, profiles, image, arena_);
    }

    std::shared_ptr<const Raster> snapshot(RasterInfo info, const Complex* images,
                                           std::size_t count, float scale) override {
        const std::size_t pixels = info.x.values.count * info.y.values.count;
        std::vector<Complex> sum(pixels);
        for (const Complex* image = images; image < images + count * pixels; image += pixels) {
            for (std::size_t i = 0; i < pixels; ++i) {
                sum[i] += scale * image[i];
            }
        }
        return std::make_shared<HostRaster>(std::move(info), std::move(sum));
    }

private:
    tbb::task_arena arena_;
    std::unique_ptr<radar::Kernels> radar_ = makeRadarKernels(arena_);
    std::unique_ptr<burst::Kernels> burst_ = makeBurstKernels(arena_);
};

} // namespace

std::shared_ptr<Backend> open(int threads) {
    return std::make_shared<CpuBackend>(threads);
}

} // namespace cw::cpu
