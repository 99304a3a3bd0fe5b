#include "core/transponder/engine/receiver.hpp"

#include "core/cpu/threads.hpp"
#include "core/cpu/workers.hpp"
#include "core/run/blocks.hpp"
#include "core/transponder/engine/frame_reader.hpp"
#include "core/transponder/engine/sifter.hpp"

#include <tbb/enumerable_thread_specific.h>

namespace cw::transponder {
namespace {

int framesInBlock(const FrontPlan& plan, const SignalInfo& signal, Backend& backend,
                  std::size_t memory) {
    const FrameLayout& layout = plan.layout;
    const double stored = static_cast<double>(layout.hop) * layout.decimation;
    const double storedBytes = stored * static_cast<double>(plan.sampleBytes());
    const double videoBytes = (8.0 * layout.channels + 4.0 * plan.bank.phases) * layout.length;
    const Demand demand{.fixedBytes = storedBytes + 4 * videoBytes,
                        .bytesPerItem = storedBytes + (backend.sharesHostMemory() ? 0 : videoBytes),
                        .secondsPerItem =
                            (3 * stored * layout.channels + 20.0 * layout.length) * 1e-9};
    const auto most =
        static_cast<double>(itemsPerBlock(demand, backend, memory, "the sample rate"));
    const double all = signal.samples ? static_cast<double>(*signal.samples) / stored + 2 : most;
    // A processor's samples and replies should still be in its cache when they are next needed.
    const double cached = backend.sharesHostMemory() ? 32.0 * backend.cores() : most;
    return static_cast<int>(std::clamp(
        std::min({most, all, cached, largestFileBlock / demand.bytesPerItem}), 1.0, 256.0));
}

} // namespace

class Receiver::State {
public:
    State(const SignalInfo& signal, const ReceiverSettings& settings, Backend& backend,
          std::size_t memory)
        : plan_(planFront(signal, settings)), model_(plan_.rate),
          mostFrames_(framesInBlock(plan_, signal, backend, memory)),
          front_(backend.transponderKernels().frontEnd(plan_, mostFrames_)),
          stored_(backend.allocate<std::byte>(
              plan_.layout.storedSamples(mostFrames_) * plan_.sampleBytes(), Memory::host)),
          held_(static_cast<std::size_t>(plan_.layout.lead) * plan_.layout.decimation +
                plan_.layout.taps / 2),
          traces_(settings.traces), traceLevel_(traces_ == Traces::none ? HUGE_VALF : -HUGE_VALF),
          arena_(cpu::threadsUpTo(backend.cores())), workers_(arena_, 0),
          readers_([this, settings] { return FrameReader(plan_, model_, settings); }) {
        std::ranges::fill(stored_.first(held_ * plan_.sampleBytes()), std::byte{});
    }

    [[nodiscard]] std::span<std::byte> input() const {
        return stored_.first(stored_.size()).subspan(held_ * plan_.sampleBytes());
    }

    std::vector<Reply> push(std::size_t samples, const std::function<void()>& meanwhile) {
        held_ += samples;
        taken_ += static_cast<std::int64_t>(samples);
        std::vector<Reply> replies;
        if (const std::size_t one = plan_.layout.storedSamples(1); held_ >= one) {
            readFrames(static_cast<int>((held_ - one) / storedHop()) + 1, replies, meanwhile);
        } else {
            meanwhile();
        }
        return replies;
    }

    std::vector<Reply> drain() {
        std::vector<Reply> replies;
        while (nextFrame_ * static_cast<std::int64_t>(storedHop()) < taken_) {
            const std::size_t one = plan_.layout.storedSamples(1);
            std::ranges::fill(input().first((one - held_) * plan_.sampleBytes()), std::byte{});
            held_ = one;
            readFrames(1, replies, [] {});
        }
        sifter_.release(HUGE_VAL, replies);
        return replies;
    }

    [[nodiscard]] double noiseLevel() const { return toDecibels(noise_); }

private:
    struct Outcome {
        std::vector<Claim> claims;
        float noise = 0;
    };

    [[nodiscard]] std::size_t storedHop() const {
        return static_cast<std::size_t>(plan_.layout.hop) * plan_.layout.decimation;
    }

    /// The samples of video whose filter lies wholly within the signal, from the next frame's
    /// start.
    [[nodiscard]] Extent signalAhead() const {
        const FrameLayout& layout = plan_.layout;
        const std::int64_t start = nextFrame_ * layout.hop - layout.lead;
        const int delay = layout.taps / 2;
        const auto end = divideUp<std::int64_t>(taken_ - delay, layout.decimation);
        return {static_cast<int>(std::max<std::int64_t>(delay / layout.decimation - start, 0)),
                static_cast<int>(end - start)};
    }

    void readFrames(int count, std::vector<Reply>& replies,
                    const std::function<void()>& meanwhile) {
        const FrameLayout& layout = plan_.layout;
        const Batch batch{stored_.data(), count, signalAhead()};
        front_->load(batch);
        std::vector<Outcome> outcomes(count);
        workers_.run(count + 1, 10.0 * layout.length, [&](std::ptrdiff_t task, float* /*scratch*/) {
            if (task == 0) {
                meanwhile();
                return;
            }
            const auto i = static_cast<int>(task - 1);
            const VideoFrame frame = front_->frame(i);
            outcomes[i] = {readers_.local().read(frame, nextFrame_ + i, batch.signalIn(layout, i),
                                                 traceLevel_),
                           frame.quiet.power};
        });
        std::size_t claims = replies.size();
        for (const Outcome& outcome : outcomes) {
            claims += outcome.claims.size() + 1;
        }
        replies.reserve(claims);
        for (Outcome& outcome : outcomes) {
            sifter_.add(std::move(outcome.claims));
            ++nextFrame_;
            sifter_.release(static_cast<double>(nextFrame_ * layout.hop) / plan_.rate - frameSlack,
                            replies);
        }
        if (traces_ == Traces::strongest && !replies.empty()) {
            const float level = std::ranges::max_element(replies, {}, &Reply::level)->level;
            traceLevel_ = std::max(traceLevel_, level);
        }
        noise_ = outcomes.back().noise;
        const std::size_t used = count * storedHop();
        held_ -= used;
        std::memmove(stored_.data(), stored_.data() + used * plan_.sampleBytes(),
                     held_ * plan_.sampleBytes());
    }

    FrontPlan plan_;
    PulseModel model_;
    int mostFrames_;
    std::unique_ptr<FrontEnd> front_;
    /// It starts where the next frame does, and holds `held_` samples.
    Buffer<std::byte> stored_;
    std::size_t held_;
    std::int64_t taken_ = 0;
    std::int64_t nextFrame_ = 0;
    float noise_ = NAN;
    Traces traces_;
    float traceLevel_;
    tbb::task_arena arena_;
    cpu::Workers workers_;
    tbb::enumerable_thread_specific<FrameReader> readers_;
    Sifter sifter_;
};

Receiver::Receiver(const SignalInfo& signal, const ReceiverSettings& settings, Backend& backend,
                   std::size_t memory)
    : state_(std::make_unique<State>(signal, settings, backend, memory)) {}

Receiver::~Receiver() = default;

std::span<std::byte> Receiver::input() {
    return state_->input();
}

std::vector<Reply> Receiver::push(std::size_t samples, const std::function<void()>& meanwhile) {
    return state_->push(samples, meanwhile);
}

std::vector<Reply> Receiver::drain() {
    return state_->drain();
}

double Receiver::noiseLevel() const {
    return state_->noiseLevel();
}

} // namespace cw::transponder
