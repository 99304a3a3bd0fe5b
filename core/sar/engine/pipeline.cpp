#include "core/sar/engine/pipeline.hpp"

#include "core/sar/engine/stages.hpp"

#include <future>

namespace cw::sar {
namespace {

constexpr std::size_t fewestFrames = 16;

class Pipeline {
public:
    Pipeline(const Job& job, const RunContext& context)
        : job_(job), context_(context), backend_(*context.backend) {
        if (const auto* const* simulation = std::get_if<const Simulation*>(&job.source)) {
            collection_ = &(*simulation)->collection;
            echoPlan_.emplace(**simulation);
        } else {
            reader_ = std::get<CubeReader*>(job.source);
            collection_ = &reader_->collection();
        }
        if (job.focus) {
            compressionPlan_.emplace(*collection_, *job.focus);
        }
        blockPulses_ = chooseBlock();
        allocate();
    }

    Images run() {
        const std::size_t blocks = divideUp(collection_->pulses, blockPulses_);
        exchange(0);
        for (std::size_t index = 0; index < blocks; ++index) {
            throwIfStopped(context_);
            auto files = std::async(usesFiles() ? std::launch::async : std::launch::deferred,
                                    [this, index] { exchange(index + 1); });
            compute(index);
            files.get();
            publish(index);
        }
        exchange(blocks + 1);
        if (!focuser_) {
            return {};
        }
        Images images{focuser_->sum(job_.imageInfo), focuser_->pairs(job_.imageInfo)};
        if (context_.onFrame) {
            context_.onFrame(images.sum);
        }
        return images;
    }

private:
    [[nodiscard]] bool usesFiles() const { return reader_ != nullptr || job_.onSamples; }

    [[nodiscard]] std::size_t chooseBlock() const {
        const std::size_t pulseBytes = collection_->samplesPerPulse() * sizeof(Complex);
        // Two blocks for the files, and one on the device.
        Demand demand{0, 3.0 * static_cast<double>(pulseBytes), 0};
        if (echoPlan_) {
            demand += demandOf(*echoPlan_);
        }
        std::size_t most = collection_->pulses;
        if (job_.focus && compressionPlan_) {
            demand += demandOf(*compressionPlan_, *collection_, *job_.focus);
        }
        if (job_.focus && context_.onFrame) {
            demand.fixedBytes +=
                heldFrames * static_cast<double>(job_.focus->grid.pixels() * sizeof(Complex));
            most = divideUp(most, fewestFrames);
        }
        if (usesFiles()) {
            most = std::min(most, divideUp(largestFileBlock, pulseBytes));
        }
        return std::min(most, pulsesPerBlock(demand, backend_, context_.memory));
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
        if (echoPlan_) {
            synthesizer_ = backend_.sarKernels().synthesizer(*echoPlan_);
        }
        if (job_.focus && compressionPlan_) {
            focuser_.emplace(*compressionPlan_, *collection_, *job_.focus, backend_, blockPulses_);
        }
    }

    [[nodiscard]] PulseBlock blockAt(std::size_t index) const {
        const std::size_t first = std::min(index * blockPulses_, collection_->pulses);
        return {first, std::min(blockPulses_, collection_->pulses - first)};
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
        if (focuser_) {
            // A device may still be writing the samples, which must outlive that.
            if (backend_.sharesHostMemory()) {
                throwIfStopped(context_);
            }
            focuser_->add(block, samples);
        }
        backend_.finish();
    }

    void publish(std::size_t index) {
        const std::size_t done = blockAt(index + 1).first;
        if (context_.onProgress) {
            context_.onProgress(static_cast<double>(done) /
                                static_cast<double>(collection_->pulses));
        }
        if (focuser_ && done < collection_->pulses) {
            frames_.offer(context_, [this] { return focuser_->sum(job_.imageInfo); });
        }
    }

    const Job& job_;
    const RunContext& context_;
    Backend& backend_;
    const Collection* collection_ = nullptr;
    CubeReader* reader_ = nullptr;
    std::optional<EchoPlan> echoPlan_;
    std::optional<CompressionPlan> compressionPlan_;
    std::size_t blockPulses_ = 0;
    std::array<Buffer<Complex>, 2> hostSamples_;
    Buffer<Complex> deviceSamples_;
    std::unique_ptr<Synthesizer> synthesizer_;
    std::optional<Focuser> focuser_;
    FramePacer frames_;
};

} // namespace

Images process(const Job& job, const RunContext& context) {
    return Pipeline(job, context).run();
}

} // namespace cw::sar
