#pragma once

#include "core/cpu/cpu_backend.hpp"
#include "ui/run/device_watch.hpp"

#include <atomic>

#pragma push_macro("slots") // Qt's macro is the name of a member there
#undef slots
#include "core/sar/engine/kernels.hpp"
#include "core/sar/omegak/migrator.hpp"
#pragma pop_macro("slots")

namespace cw::test {

/// While it lives, the window's back ends are the CPU's, posing as a GPU that fails on demand.
class FailingDevice {
public:
    enum class Fault { none, badAlloc, outOfMemory, launch };

    FailingDevice() {
        ui::openBackendsWith([state = state_](BackendChoice choice, int threads) {
            if (choice == BackendChoice::cpu) {
                return OpenedBackend{cpu::open(threads), {}};
            }
            state->requireAlive();
            return OpenedBackend{std::make_shared<Posing>(state), {}};
        });
    }
    FailingDevice(const FailingDevice&) = delete;
    FailingDevice& operator=(const FailingDevice&) = delete;
    ~FailingDevice() { ui::openBackendsWith(openBackend); }

    /// For every request of memory or kernels from now on. A failed launch loses the device.
    void failWith(Fault fault) const { state_->fault = fault; }
    /// At once, and for good.
    void lose() const { state_->isLost = true; }
    /// As small rasters do on a GPU.
    void keepCopiesOnTheHost(bool keeps) const { state_->mirrors = keeps; }

private:
    struct State {
        void requireAlive() const {
            if (isLost) {
                throw std::runtime_error("an illegal memory access was encountered");
            }
        }

        void work() {
            isLost = isLost || fault == Fault::launch;
            requireAlive();
            if (fault == Fault::badAlloc) {
                throw std::bad_alloc();
            }
            if (fault == Fault::outOfMemory) {
                throw std::runtime_error("the GPU is out of memory");
            }
        }

        std::atomic<Fault> fault = Fault::none;
        std::atomic<bool> isLost = false;
        std::atomic<bool> mirrors = false;
    };
    using SharedState = std::shared_ptr<State>;

    /// It fills no texture, so the values go through the host.
    class Link final : public TextureLink {
    public:
        explicit Link(SharedState state) : state_(std::move(state)) {}
        bool copyFrom(const Raster& /*raster*/) override {
            state_->requireAlive();
            return false;
        }

    private:
        SharedState state_;
    };

    class Remote final : public Raster {
    public:
        Remote(std::shared_ptr<const Raster> own, const SharedState& state)
            : Raster(own->info()), own_(std::move(own)), state_(state),
              isMirrored_(state->mirrors) {}

        [[nodiscard]] float peak() const override { return own_->peak(); }
        void read(const PixelRect& rect, std::span<Complex> out) const override {
            if (!isMirrored_) {
                state_->requireAlive();
            }
            own_->read(rect, out);
        }
        [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned /*id*/) const override {
            state_->requireAlive();
            return std::make_unique<Link>(state_);
        }

    private:
        std::shared_ptr<const Raster> own_;
        SharedState state_;
        bool isMirrored_;
    };

    class Posing final : public Backend, sar::Kernels {
    public:
        explicit Posing(SharedState state) : state_(std::move(state)) {}

        [[nodiscard]] std::string name() const override { return "cuda"; }
        [[nodiscard]] std::string device() const override { return "Posing"; }
        [[nodiscard]] double cores() const override { return cpu_->cores(); }
        [[nodiscard]] bool sharesHostMemory() const override { return true; }
        [[nodiscard]] std::size_t freeMemory() const override { return cpu().freeMemory(); }
        std::shared_ptr<void> allocateBytes(std::size_t bytes, Memory where) override {
            return cpu().allocateBytes(bytes, where);
        }
        void copyBytes(void* to, const void* from, std::size_t bytes) override {
            cpu().copyBytes(to, from, bytes);
        }
        void finish() override { state_->requireAlive(); }
        sar::Kernels& sarKernels() override { return *this; }
        radar::Kernels& radarKernels() override { return cpu().radarKernels(); }
        burst::Kernels& burstKernels() override { return cpu().burstKernels(); }
        scatter::Kernels& scatterKernels() override { return cpu().scatterKernels(); }
        transponder::Kernels& transponderKernels() override { return cpu().transponderKernels(); }

        std::unique_ptr<sar::Synthesizer> synthesizer(const sar::EchoPlan& plan) override {
            return cpu().sarKernels().synthesizer(plan);
        }
        std::unique_ptr<sar::Compressor> compressor(const sar::CompressionPlan& plan) override {
            return cpu().sarKernels().compressor(plan);
        }
        std::unique_ptr<sar::Migrator> migrator(const sar::MigrationPlan& plan) override {
            return cpu().sarKernels().migrator(plan);
        }
        void clear(Complex* image, std::size_t pixels) override {
            cpu().sarKernels().clear(image, pixels);
        }
        void backproject(const sar::Tiling& tiling, std::span<const sar::Look> looks,
                         const float* profiles, Complex* image) override {
            cpu().sarKernels().backproject(tiling, looks, profiles, image);
        }
        void merge(const sar::Merge& job) override { cpu().sarKernels().merge(job); }
        void drape(const sar::Draping& job, Complex* image) override {
            cpu().sarKernels().drape(job, image);
        }
        void probe(const sar::RowSet& rows, std::span<const sar::Beam> beams,
                   std::span<const Vec3> points, std::span<Complex> values) override {
            cpu().sarKernels().probe(rows, beams, points, values);
        }
        std::shared_ptr<const Raster> raster(RasterInfo info, Buffer<Complex> image) override {
            return std::make_shared<Remote>(
                cpu().sarKernels().raster(std::move(info), std::move(image)), state_);
        }
        std::shared_ptr<const Raster> snapshot(RasterInfo info, const Complex* images,
                                               std::size_t count, float scale) override {
            return std::make_shared<Remote>(
                cpu().sarKernels().snapshot(std::move(info), images, count, scale), state_);
        }

    private:
        [[nodiscard]] Backend& cpu() const {
            state_->work();
            return *cpu_;
        }

        SharedState state_;
        std::shared_ptr<Backend> cpu_ = cpu::open(0);
    };

    SharedState state_ = std::make_shared<State>();
};

} // namespace cw::test
