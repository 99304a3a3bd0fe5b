#include "core/sar/engine/pipeline.hpp"

#include "core/sar/engine/methods.hpp"
#include "core/sar/engine/preview.hpp"
#include "core/sar/engine/prober.hpp"
#include "core/sar/engine/stages.hpp"

#include <future>

namespace cw::sar {
namespace {

constexpr std::size_t fewestFrames = 16;

const Collection& collectionOf(const Job& job) {
    const auto* const* simulation = std::get_if<const Simulation*>(&job.source);
    return simulation != nullptr ? (*simulation)->collection
                                 : std::get<CubeReader*>(job.source)->collection();
}

class Pipeline {
public:
    /// Without a recipe, it plans the job's own.
    Pipeline(const Job& job, const RunContext& context, std::unique_ptr<Recipe> recipe = nullptr)
        : job_(job), context_(context), backend_(*context.backend), collection_(&collectionOf(job)),
          pulses_(job.focus ? job.focus->pulsesOf(*collection_)
                            : PulseBlock{0, collection_->pulses}),
          recipe_(std::move(recipe)) {
        if (const auto* const* simulation = std::get_if<const Simulation*>(&job.source)) {
            echoPlan_.emplace(**simulation);
        } else {
            reader_ = std::get<CubeReader*>(job.source);
        }
        if (job.focus && !recipe_) {
            recipe_ = planImage(*collection_, *job.focus, context,
                                echoPlan_ ? demandOf(*echoPlan_).secondsPerItem : 0);
        }
        allocate();
    }

    Images run() {
        const std::size_t blocks = divideUp(pulses_.count, blockPulses_);
        exchange(0);
        for (std::size_t index = 0; index < blocks; ++index) {
            throwIfStopped(context_);
            auto files = std::async(usesFiles() ? std::launch::async : std::launch::deferred,
                                    [this, index] { exchange(index + 1); });
            compute(index);
            files.get();
        }
        exchange(blocks + 1);
        const auto rasters = former_ ? former_->finish(job_.imageInfo)
                                     : std::vector<std::shared_ptr<const Raster>>();
        if (rasters.empty()) {
            return {};
        }
        if (context_.onFrame) {
            context_.onFrame(rasters.front());
        }
        return {rasters.front(), {rasters.begin() + 1, rasters.end()}, recipe_->method()};
    }

private:
    [[nodiscard]] bool usesFiles() const { return reader_ != nullptr || job_.onSamples; }

    /// Sets the size of blocks, and returns the memory that is left.
    double chooseBlock() {
        const std::size_t pulseBytes = collection_->samplesPerPulse() * sizeof(Complex);
        // Two blocks for the files, and one on the device.
        Demand demand{0, 3.0 * static_cast<double>(pulseBytes), 0};
        if (echoPlan_) {
            demand += demandOf(*echoPlan_);
        }
        std::size_t most = pulses_.count;
        if (recipe_) {
            demand += recipe_->demand();
        }
        if (job_.focus && context_.onFrame) {
            demand.fixedBytes +=
                (1 + heldFrames) * static_cast<double>(job_.focus->grid.pixels() * sizeof(Complex));
            most = divideUp(most, fewestFrames);
        }
        if (usesFiles()) {
            most = std::min(most, divideUp(largestFileBlock, pulseBytes));
        }
        // Half of what a tight budget leaves goes to blocks, and half to the former.
        const double left = budgetOf(backend_, context_.memory) - demand.fixedBytes;
        most = std::min({most, pulsesPerBlock(demand, backend_, context_.memory),
                         static_cast<std::size_t>(std::max(1.0, left / 2 / demand.bytesPerItem))});
        blockPulses_ = most;
        return left - demand.bytesPerItem * static_cast<double>(most);
    }

    void allocate() {
        const double spareBytes = chooseBlock();
        const std::size_t samples = blockPulses_ * collection_->samplesPerPulse();
        if (usesFiles()) {
            for (Buffer<Complex>& buffer : hostSamples_) {
                buffer = backend_.allocate<Complex>(samples, Memory::host);
            }
        }
        if (!usesFiles() || !backend_.sharesHostMemory()) {
            deviceSamples_ = backend_.allocate<Complex>(samples);
        }
        if (echoPlan_) {
            synthesizer_ = backend_.sarKernels().synthesizer(*echoPlan_);
        }
        if (recipe_) {
            former_ = recipe_->start(context_, blockPulses_, spareBytes);
        }
    }

    [[nodiscard]] PulseBlock blockAt(std::size_t index) const {
        const std::size_t before = std::min(index * blockPulses_, pulses_.count);
        return {pulses_.first + before, std::min(blockPulses_, pulses_.count - before)};
    }

    [[nodiscard]] std::span<Complex> hostSamples(std::size_t index) const {
        return hostSamples_[index % 2].first(blockAt(index).count * collection_->samplesPerPulse());
    }

    /// Readies a host buffer for block `index`: hands on the block that it held, then reads.
    void exchange(std::size_t index) const {
        if (job_.onSamples && index >= 2) {
            job_.onSamples(blockAt(index - 2), hostSamples(index - 2));
        }
        if (reader_ != nullptr && blockAt(index).count > 0) {
            reader_->read(blockAt(index), hostSamples(index));
        }
    }

    void compute(std::size_t index) {
        const PulseBlock block = blockAt(index);
        const bool staged = usesFiles() && !backend_.sharesHostMemory();
        const std::span<Complex> host = usesFiles() ? hostSamples(index) : std::span<Complex>();
        Complex* samples = deviceSamples_.size() > 0 ? deviceSamples_.data() : host.data();
        if (echoPlan_) {
            synthesizer_->synthesize(echoPlan_->block(block), samples);
            if (staged) {
                backend_.copy(host.data(), samples, host.size());
            }
        } else if (staged) {
            backend_.copy(samples, host.data(), host.size());
        }
        if (!former_) {
            backend_.finish();
            publish(static_cast<double>(block.first + block.count) /
                    static_cast<double>(pulses_.count));
            return;
        }
        // A device may still be writing the samples, which must outlive that.
        if (backend_.sharesHostMemory()) {
            throwIfStopped(context_);
        }
        if (index == 0 && job_.focus && context_.onFrame && recipe_->isSlowToShow(backend_)) {
            context_.onFrame(
                previewOf(*collection_, *job_.focus, job_.imageInfo, block, samples, context_));
        }
        former_->add(block, samples, [this](double done) { publish(done); });
        backend_.finish();
    }

    void publish(double done) {
        if (context_.onProgress) {
            context_.onProgress(done);
        }
        if (former_ && done < 1) {
            throwIfStopped(context_);
            frames_.offer(context_, [this] { return former_->sum(job_.imageInfo); });
        }
    }

    const Job& job_;
    const RunContext& context_;
    Backend& backend_;
    const Collection* collection_;
    PulseBlock pulses_;
    CubeReader* reader_ = nullptr;
    std::optional<EchoPlan> echoPlan_;
    std::unique_ptr<Recipe> recipe_;
    std::size_t blockPulses_ = 0;
    std::array<Buffer<Complex>, 2> hostSamples_;
    Buffer<Complex> deviceSamples_;
    std::unique_ptr<Synthesizer> synthesizer_;
    std::unique_ptr<Former> former_;
    FramePacer frames_;
};

} // namespace

Images process(const Job& job, const RunContext& context) {
    return Pipeline(job, context).run();
}

std::vector<Complex> probe(const Job& job, std::span<const Vec3> points,
                           const RunContext& context) {
    std::vector<Complex> values;
    if (job.focus && !points.empty()) {
        RunContext quiet = context;
        quiet.onFrame = nullptr;
        Pipeline(job, quiet, planProbe(collectionOf(job), *job.focus, points, values)).run();
    }
    return values;
}

} // namespace cw::sar
