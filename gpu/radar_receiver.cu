#include "core/radar/echo/receiver_plan.hpp"
#include "gpu/radar_kernels.cuh"
#include "gpu/thread_lanes.cuh"

namespace cw::gpu {
namespace {

#include "core/radar/echo/receiver-inl.hpp"

constexpr int threads = 256;

struct Arguments {
    radar::BurstTiming timing;
    radar::Block block;
    int targets;
    const radar::Course* courses;
    radar::Arrival* arrivals; ///< [frame][pulse][target]
    const float2* amplitudes;
    const float2* table;
    const float* gate;
    int terms;
    int speckleLength;
    const int* termSnapshots;
    const float2* termWeights;
    const float* speckleSign;
    const float2* speckle;
    const float* jammerAmplitude;
    std::uint64_t thermalKey;
    std::uint64_t jammerKey;
    float2* samples;
};

__global__ void traceTargets(const __grid_constant__ Arguments args) {
    const std::size_t index = std::size_t{blockIdx.x} * threads + threadIdx.x;
    const std::size_t row = index / args.targets;
    if (const std::size_t frame = row / args.timing.pulses; frame < args.block.frames) {
        const double time = args.timing.timeOf(args.block.firstFrame + frame,
                                               static_cast<int>(row % args.timing.pulses));
        args.arrivals[index] = radar::trace(args.timing, args.courses[index % args.targets], time);
    }
}

__device__ Value sumClutter(const Arguments& args, std::size_t stream, int pulse, int sample) {
    const std::size_t snapshotStride = args.block.frames * args.block.channels * args.speckleLength;
    const std::size_t first = stream * args.speckleLength + sample;
    const int* snapshots = args.termSnapshots + pulse / radar::clutterGroup * args.terms;
    Value sum{};
    for (int term = 0; term < args.terms; ++term) {
        sum = timesPlus(load(args.speckle + first + snapshots[term] * snapshotStride),
                        load(args.termWeights + pulse * args.terms + term), sum);
    }
    return scaled(sum, args.speckleSign[sample]);
}

/// A thread makes one sample. Each stream has `blocksPerStream` blocks of them.
__global__ void makeSamples(const __grid_constant__ Arguments args, unsigned blocksPerStream) {
    const radar::BurstTiming& timing = args.timing;
    const unsigned stream = blockIdx.x / blocksPerStream;
    const int index = static_cast<int>(blockIdx.x % blocksPerStream * threads + threadIdx.x);
    const int pulse = index / timing.samples;
    const int sample = index % timing.samples;
    if (pulse >= timing.pulses) {
        return;
    }
    const auto channels = static_cast<unsigned>(args.block.channels);
    const std::size_t frame = stream / channels;
    const auto beam = static_cast<int>(args.block.firstChannel + stream % channels);

    Value echoes = sumClutter(args, stream, pulse, sample);
    const radar::Arrival* arrivals = args.arrivals + (frame * timing.pulses + pulse) * args.targets;
    const float2* amplitudes = args.amplitudes + std::size_t{stream} * args.targets;
    for (int target = 0; target < args.targets; ++target) {
        if (const int i = sample - arrivals[target].first; i >= 0 && i < timing.span) {
            const radar::Arrival arrival = arrivals[target];
            const float2* early = args.table + arrival.offset + i;
            echoes = addEcho(echoes, arrival, load(amplitudes + target), load(early),
                             load(early + timing.tableStride()), static_cast<std::uint32_t>(i));
        }
    }
    const std::uint64_t number =
        radar::burstNumber(args.block.firstFrame + frame, args.block.burst);
    const radar::RowNoise noise{args.thermalKey + number, args.jammerKey + number, beam, pulse,
                                args.jammerAmplitude[beam]};
    args.samples[std::size_t{stream} * timing.pulses * timing.samples + index] =
        pack(finishSample(echoes, args.gate[sample], noise, static_cast<std::uint32_t>(sample)));
}

class Receiver final : public radar::Receiver {
public:
    Receiver(const radar::ReceiverPlan& plan, Device& device)
        : plan_(plan), device_(device), courses_(device.upload(plan.targets)),
          table_(device.upload(plan.table)), gate_(device.upload(plan.gate)),
          termSnapshots_(device.upload(plan.termSnapshots)),
          termWeights_(device.upload(plan.termWeights)),
          speckleSign_(device.upload(plan.speckleSign)),
          jammerAmplitude_(device.upload(plan.jammerAmplitude)) {}

    void receive(const radar::Block& block, std::span<const Complex> amplitudes, Complex* speckle,
                 Complex* samples) override {
        const radar::BurstTiming& timing = plan_.timing;
        if (plan_.transformsSpeckle()) {
            device_.transform(speckle, plan_.speckleLength,
                              static_cast<int>(block.streams()) * plan_.snapshots, CUFFT_INVERSE);
        }
        const Buffer<Complex> uploaded = device_.upload(amplitudes);
        const auto arrivals =
            device_.allocate<radar::Arrival>(block.frames * timing.pulses * courses_.size());
        const Arguments args{timing,
                             block,
                             static_cast<int>(courses_.size()),
                             courses_.data(),
                             arrivals.data(),
                             asFloat2(uploaded.data()),
                             asFloat2(table_.data()),
                             gate_.data(),
                             plan_.terms,
                             plan_.speckleLength,
                             termSnapshots_.data(),
                             asFloat2(termWeights_.data()),
                             speckleSign_.data(),
                             asFloat2(speckle),
                             jammerAmplitude_.data(),
                             plan_.thermalKey,
                             plan_.jammerKey,
                             asFloat2(samples)};
        if (arrivals.size() > 0) {
            device_.launch("tracing targets", traceTargets, blocksFor(arrivals.size(), threads),
                           threads, 0, args);
        }
        const unsigned perStream =
            blocksFor(static_cast<std::size_t>(timing.pulses) * timing.samples, threads);
        device_.launch("receiving echoes", makeSamples,
                       perStream * static_cast<unsigned>(block.streams()), threads, 0, args,
                       perStream);
    }

private:
    const radar::ReceiverPlan& plan_;
    Device& device_;
    Buffer<radar::Course> courses_;
    Buffer<Complex> table_;
    Buffer<float> gate_;
    Buffer<int> termSnapshots_;
    Buffer<Complex> termWeights_;
    Buffer<float> speckleSign_;
    Buffer<float> jammerAmplitude_;
};

} // namespace

std::unique_ptr<radar::Receiver> makeReceiver(const radar::ReceiverPlan& plan, Device& device) {
    return std::make_unique<Receiver>(plan, device);
}

} // namespace cw::gpu
