#include "core/cpu/cpu_backend.hpp"

#include "core/cpu/burst_kernels.hpp"
#include "core/cpu/highway.hpp"
#include "core/cpu/migrator.hpp"
#include "core/cpu/radar_kernels.hpp"
#include "core/cpu/sar_kernels.hpp"
#include "core/cpu/scatter_kernels.hpp"
#include "core/cpu/transponder_kernels.hpp"
#include "core/run/machine_memory.hpp"
#include "core/signal/fft.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <sys/mman.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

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
        static const std::size_t bytes = machineMemory();
        return bytes;
    }

    std::shared_ptr<void> allocateBytes(std::size_t bytes, Memory /*where*/) override {
        std::byte* memory = CacheLineAllocator<std::byte>().allocate(bytes);
        // Touching gigabytes in small pages takes longer than filling them.
        constexpr std::size_t hugePage = 2 << 20;
        void* aligned = memory;
        if (std::size_t room = bytes;
            std::align(hugePage, 2 * hugePage, aligned, room) != nullptr) {
            madvise(aligned, room / hugePage * hugePage, MADV_HUGEPAGE);
        }
        return {memory, [bytes](std::byte* block) {
                    CacheLineAllocator<std::byte>().deallocate(block, bytes);
                }};
    }

    void copyBytes(void* to, const void* from, std::size_t bytes) override {
        std::memcpy(to, from, bytes);
    }
    void finish() override {}
    sar::Kernels& sarKernels() override { return *this; }
    radar::Kernels& radarKernels() override { return *radar_; }
    burst::Kernels& burstKernels() override { return *burst_; }
    scatter::Kernels& scatterKernels() override { return *scatter_; }
    transponder::Kernels& transponderKernels() override { return *transponder_; }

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
        inStretches(pixels, [&](std::size_t first, std::size_t length) {
            std::fill_n(image + first, length, Complex{});
        });
    }

    void backproject(const sar::Tiling& tiling, std::span<const sar::Look> looks,
                     const float* profiles, Complex* image) override {
        cpu::backproject(tiling, looks, profiles, image, arena_);
    }

    void merge(const sar::Merge& job) override { cpu::merge(job, arena_); }
    void drape(const sar::Draping& job, Complex* image) override { cpu::drape(job, image, arena_); }

    void probe(const sar::RowSet& rows, std::span<const sar::Beam> beams,
               std::span<const Vec3> points, std::span<Complex> values) override {
        cpu::probe(rows, beams, points, values, arena_);
    }

    std::shared_ptr<const Raster> raster(RasterInfo info, Buffer<Complex> image) override {
        return cpu::raster(std::move(info), std::move(image), arena_);
    }

    std::shared_ptr<const Raster> snapshot(RasterInfo info, const Complex* images,
                                           std::size_t count, float scale) override {
        const std::size_t pixels = info.x.values.count * info.y.values.count;
        const Buffer<Complex> sum = allocate<Complex>(pixels);
        inStretches(pixels, [&](std::size_t first, std::size_t length) {
            Complex* part = sum.data() + first;
            std::fill_n(part, length, Complex{});
            for (std::size_t image = 0; image < count; ++image) {
                for (std::size_t i = 0; i < length; ++i) {
                    part[i] += scale * images[image * pixels + first + i];
                }
            }
        });
        return raster(std::move(info), sum);
    }

private:
    template <class Work>
    void inStretches(std::size_t count, Work work) {
        constexpr std::size_t stretch = 1 << 15;
        arena_.execute([&] {
            tbb::parallel_for(std::size_t{0}, count, stretch, [&](std::size_t first) {
                work(first, std::min(stretch, count - first));
            });
        });
    }

    tbb::task_arena arena_;
    std::unique_ptr<radar::Kernels> radar_ = makeRadarKernels(arena_);
    std::unique_ptr<burst::Kernels> burst_ = makeBurstKernels(arena_);
    std::unique_ptr<scatter::Kernels> scatter_ = makeScatterKernels(arena_);
    std::unique_ptr<transponder::Kernels> transponder_ = makeTransponderKernels();
};

} // namespace

std::shared_ptr<Backend> open(int threads) {
    return std::make_shared<CpuBackend>(threads);
}

} // namespace cw::cpu
