#include "core/sar/engine/planned_job.hpp"

#include "core/sar/engine/methods.hpp"
#include "core/sar/engine/preview.hpp"
#include "core/sar/engine/stages.hpp"

#include <future>

namespace cw::sar {
namespace {

constexpr std::size_t fewestFrames = 16;

} // namespace

/// Reads and writes on another thread while it computes.
class PlannedJob::BlockLoop {
public:
    BlockLoop(PlannedJob& planned, Portion portion, const SampleTaker& onSamples,
              const RunContext& context, double heldBytes)
        : planned_(planned), job_(planned.job_), onSamples_(onSamples), context_(context),
          backend_(*context.backend), collection_(&collectionOf(job_)), pulses_(portion.pulses),
          recipe_(portion.rows.count > 0 ? planned.recipe() : nullptr), info_(job_.imageInfo) {
        if (!planned.echoPlan_) {
            reader_ = std::get<CubeReader*>(job_.source);
        }
        const double spareBytes = chooseBlock(heldBytes);
        allocate();
        if (const auto* divisible = dynamic_cast<const DivisibleRecipe*>(recipe_)) {
            info_.y.values = portion.rows.of(info_.y.values);
            former_ = divisible->startOn(portion, context_, blockPulses_, spareBytes);
        } else if (recipe_ != nullptr) {
            former_ = recipe_->start(context_, blockPulses_, spareBytes);
        }
    }

    Rasters run() {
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
        Rasters rasters = former_ ? former_->finish(info_) : Rasters();
        if (!rasters.empty() && context_.onFrame) {
            context_.onFrame(rasters.front());
        }
        return rasters;
    }

private:
    [[nodiscard]] bool usesFiles() const { return reader_ != nullptr || onSamples_; }

    /// Sets the size of blocks, and returns the memory that is left.
    double chooseBlock(double heldBytes) {
        const std::size_t pulseBytes = collection_->samplesPerPulse() * sizeof(Complex);
        // Two blocks for the files, and one on the device.
        Demand demand{heldBytes, 3.0 * static_cast<double>(pulseBytes), 0};
        demand += planned_.sourceDemand();
        std::size_t most = pulses_.count;
        if (recipe_ != nullptr) {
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
        const std::size_t samples = blockPulses_ * collection_->samplesPerPulse();
        if (usesFiles()) {
            for (Buffer<Complex>& buffer : hostSamples_) {
                buffer = backend_.allocate<Complex>(samples, Memory::host);
            }
        }
        if (!usesFiles() || !backend_.sharesHostMemory()) {
            deviceSamples_ = backend_.allocate<Complex>(samples);
        }
        if (planned_.echoPlan_ && !planned_.synthesizer_) {
            planned_.synthesizer_ = backend_.sarKernels().synthesizer(*planned_.echoPlan_);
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
        if (onSamples_ && index >= 2) {
            onSamples_(blockAt(index - 2), hostSamples(index - 2));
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
        if (planned_.echoPlan_) {
            planned_.synthesizer_->synthesize(planned_.echoPlan_->block(block), samples);
            if (staged) {
                backend_.copy(host.data(), samples, host.size());
            }
        } else if (staged) {
            backend_.copy(samples, host.data(), host.size());
        }
        if (!former_) {
            backend_.finish();
            publish(static_cast<double>(block.first + block.count - pulses_.first) /
                    static_cast<double>(pulses_.count));
            return;
        }
        // A device may still be writing the samples, which must outlive that.
        if (backend_.sharesHostMemory()) {
            throwIfStopped(context_);
        }
        if (index == 0 && job_.focus && context_.onFrame && recipe_->isSlowToShow(backend_)) {
            context_.onFrame(previewOf(*collection_, *job_.focus, info_, block, samples, context_));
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
            frames_.offer(context_, [this] { return former_->sum(info_); });
        }
    }

    PlannedJob& planned_;
    const Job& job_;
    const SampleTaker& onSamples_;
    const RunContext& context_;
    Backend& backend_;
    const Collection* collection_;
    PulseBlock pulses_;
    CubeReader* reader_ = nullptr;
    const Recipe* recipe_;
    RasterInfo info_;
    std::size_t blockPulses_ = 0;
    std::array<Buffer<Complex>, 2> hostSamples_;
    Buffer<Complex> deviceSamples_;
    std::unique_ptr<Former> former_;
    FramePacer frames_;
};

const Collection& collectionOf(const Job& job) {
    const auto* const* simulation = std::get_if<const Simulation*>(&job.source);
    return simulation != nullptr ? (*simulation)->collection
                                 : std::get<CubeReader*>(job.source)->collection();
}

PlannedJob::PlannedJob(const Job& job, const RunContext& context, std::unique_ptr<Recipe> recipe)
    : job_(job), recipe_(std::move(recipe)) {
    if (const auto* const* simulation = std::get_if<const Simulation*>(&job.source)) {
        echoPlan_ = std::make_unique<EchoPlan>(**simulation);
    }
    if (job.focus && !recipe_) {
        recipe_ = planImage(collectionOf(job), *job.focus, context, sourceDemand().secondsPerItem);
    }
}

PlannedJob::~PlannedJob() = default;

Portion PlannedJob::whole() const {
    return job_.focus ? wholeOf(collectionOf(job_), *job_.focus)
                      : Portion{{0, collectionOf(job_).pulses}, {}};
}

Demand PlannedJob::sourceDemand() const {
    return echoPlan_ ? demandOf(*echoPlan_) : Demand{};
}

PlannedJob::Rasters PlannedJob::run(Portion portion, const SampleTaker& onSamples,
                                    const RunContext& context, double heldBytes) {
    return BlockLoop(*this, portion, onSamples, context, heldBytes).run();
}

Images PlannedJob::imagesOf(const Rasters& rasters) const {
    if (rasters.empty()) {
        return {};
    }
    return {rasters.front(), {rasters.begin() + 1, rasters.end()}, recipe_->method()};
}

} // namespace cw::sar
