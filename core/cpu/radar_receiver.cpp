#include "core/cpu/highway.hpp"
#include "core/cpu/radar_kernels.hpp"
#include "core/cpu/workers.hpp"
#include "core/radar/echo/receiver_plan.hpp"
#include "core/sar/engine/echo_plan.hpp"
#include "core/signal/fft.hpp"

#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/radar_receiver.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
#include "core/sar/engine/echo-inl.hpp"

// It builds on the two above.
#include "core/radar/echo/receiver-inl.hpp"

static_assert(lanes <= radar::rowPadding);

/// The pulses that share each load of speckle, as far as the registers allow.
constexpr int groupPulses = lanes == 16 ? 8 : 4;
static_assert(radar::clutterGroup % groupPulses == 0);

CW_INLINE Phasor<Floats> inEveryLane(Complex value) {
    return {splat<Floats>(value.real()), splat<Floats>(value.imag())};
}

CW_INLINE hn::Vec<BitsTag> indicesFrom(int first) {
    return hn::Iota(BitsTag(), 0) + splat<hn::Vec<BitsTag>>(first);
}

class Receiver final : public radar::Receiver {
public:
    Receiver(const radar::ReceiverPlan& plan, tbb::task_arena& arena)
        : plan_(plan), timing_(plan.timing), rowLength_(roundUp(plan.speckleLength + lanes, 8)),
          workers_(arena, std::size_t{2} * groupPulses * rowLength_) {
        if (plan.transformsSpeckle()) {
            fft_.emplace(plan.speckleLength, FftSign::inverse);
        }
    }

    void receive(const radar::Block& block, std::span<const Complex> amplitudes, Complex* speckle,
                 Complex* samples) override {
        const auto streams = static_cast<std::ptrdiff_t>(block.streams());
        if (const int length = plan_.speckleLength; fft_) {
            workers_.run(streams * plan_.snapshots, 10.0 * length,
                         [&, &fft = *fft_](std::ptrdiff_t row, float* scratch) {
                             auto* spectrum = reinterpret_cast<Complex*>(scratch);
                             std::copy_n(speckle + row * length, length, spectrum);
                             fft(spectrum, spectrum + rowLength_);
                             std::copy_n(spectrum + rowLength_, length, speckle + row * length);
                         });
        }
        const std::ptrdiff_t groups = divideUp(timing_.pulses, groupPulses);
        const double cycles = groupPulses * ((4.0 + 0.2 * plan_.terms) * timing_.samples +
                                             100.0 * static_cast<double>(targets()));
        workers_.run(streams * groups, cycles, [&](std::ptrdiff_t task, float* scratch) {
            const std::size_t stream = task / groups;
            const int first = static_cast<int>(task % groups) * groupPulses;
            const std::size_t frame = block.firstFrame + stream / block.channels;
            const std::size_t beam = block.firstChannel + stream % block.channels;
            const std::uint64_t number = radar::burstNumber(frame, block.burst);
            auto* echoes = reinterpret_cast<Complex*>(scratch);
            sumClutter(speckle + stream * plan_.speckleLength, streams * plan_.speckleLength, first,
                       echoes);
            for (int pulse = first; pulse < std::min(first + groupPulses, timing_.pulses);
                 ++pulse, echoes += rowLength_) {
                for (std::size_t i = 0; i < targets(); ++i) {
                    addTarget(radar::trace(timing_, plan_.targets[i], timing_.timeOf(frame, pulse)),
                              amplitudes[stream * targets() + i], echoes);
                }
                finishRow(echoes,
                          {plan_.thermalKey + number, plan_.jammerKey + number,
                           static_cast<int>(beam), pulse, plan_.jammerAmplitude[beam]},
                          samples + (stream * timing_.pulses + pulse) * timing_.samples);
            }
        });
    }

private:
    [[nodiscard]] std::size_t targets() const { return plan_.targets.size(); }

    /// Fills a row of `echoes` for each pulse of the group.
    void sumClutter(const Complex* speckle, std::ptrdiff_t snapshotStride, int firstPulse,
                    Complex* echoes) const {
        const std::ptrdiff_t terms = plan_.terms;
        const int* snapshots =
            plan_.termSnapshots.data() + firstPulse / radar::clutterGroup * terms;
        std::array<const Complex*, groupPulses> weights;
        for (int i = 0; i < groupPulses; ++i) {
            weights[i] =
                plan_.termWeights.data() + std::min(firstPulse + i, timing_.pulses - 1) * terms;
        }
        for (int n = 0; n < timing_.samples; n += lanes) {
            std::array<Phasor<Floats>, groupPulses> sums;
            sums.fill(inEveryLane({}));
            for (std::ptrdiff_t term = 0; term < terms; ++term) {
                const Phasor<Floats> values = load(speckle + snapshots[term] * snapshotStride + n);
                CW_UNROLL
                for (int i = 0; i < groupPulses; ++i) {
                    sums[i] = timesPlus(values, inEveryLane(weights[i][term]), sums[i]);
                }
            }
            const Floats sign = load(&plan_.speckleSign[n]);
            CW_UNROLL
            for (std::ptrdiff_t i = 0; i < groupPulses; ++i) {
                store(scaled(sums[i], sign), echoes + i * rowLength_ + n);
            }
        }
    }

    void addTarget(const radar::Arrival& arrival, Complex amplitude, Complex* echoes) const {
        const Complex* early = &plan_.table[arrival.offset];
        const Complex* late = early + timing_.tableStride();
        const int end = std::min(timing_.span, timing_.samples - arrival.first);
        for (int i = std::max(0, -arrival.first); i < end; i += lanes) {
            Complex* sum = echoes + (arrival.first + i);
            store(addEcho(load(sum), arrival, inEveryLane(amplitude), load(early + i),
                          load(late + i), indicesFrom(i)),
                  sum);
        }
    }

    void finishRow(const Complex* echoes, const radar::RowNoise& noise, Complex* row) const {
        for (int n = 0; n < timing_.samples; n += lanes) {
            store(finishSample(load(echoes + n), load(&plan_.gate[n]), noise, indicesFrom(n)),
                  row + n, timing_.samples - n);
        }
    }

    const radar::ReceiverPlan& plan_;
    radar::BurstTiming timing_;
    /// Room for a row of speckle or of samples, in whole cache lines.
    int rowLength_;
    cpu::Workers workers_;
    std::optional<Fft> fft_;
};

std::unique_ptr<radar::Receiver> makeReceiver(const radar::ReceiverPlan& plan,
                                              tbb::task_arena& arena) {
    return std::make_unique<Receiver>(plan, arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeReceiver);

std::unique_ptr<radar::Receiver> cpu::makeReceiver(const radar::ReceiverPlan& plan,
                                                   tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeReceiver)(plan, arena);
}

} // namespace cw
#endif
