#include "gpu/sar_kernels.cuh"
#include "gpu/thread_lanes.cuh"

namespace cw::gpu {
namespace {

constexpr int threads = 256;
/// Consecutive coarse samples that a thread upsamples at one phase, reusing what it has loaded.
constexpr int samplesPerThread = 8;

struct Arguments {
    const float2* samples;
    const sar::ProfileSource* sources;
    const float2* filter;
    const float* weights;
    float2* spectra;
    float* profiles;
    int frequencies;
    int centerIndex;
    int fftSize;
    int factor;
    int weightStride;
    int coarseCount;
    sar::ProfileLayout layout;
};

__global__ void applyFilter(const Arguments args) {
    const std::size_t look = blockIdx.x;
    const sar::ProfileSource source = args.sources[look];
    const float2* row = args.samples + static_cast<std::size_t>(source.row) * args.frequencies;
    const float2* filter =
        args.filter + static_cast<std::size_t>(source.transmitter) * args.frequencies;
    for (int at = static_cast<int>(threadIdx.x); at < args.fftSize; at += threads) {
        const int k =
            at + args.centerIndex - (at + args.centerIndex < args.fftSize ? 0 : args.fftSize);
        const Value value = k < args.frequencies ? times(load(row + k), load(filter + k)) : Value{};
        args.spectra[look * args.fftSize + at] = pack(scaled(value, source.weight));
    }
}

__global__ void upsampleProfiles(const Arguments args) {
    const std::size_t look = blockIdx.x;
    const int phase = static_cast<int>(threadIdx.x) % args.factor;
    const float2* delays = args.spectra + look * args.fftSize;
    float* profile = args.profiles + look * args.layout.floats() + phase;
    const PhaseFilter<sar::profileTaps> filter(args.weights + phase, args.weightStride);
    for (int first = static_cast<int>(threadIdx.x) / args.factor * samplesPerThread;
         first < args.coarseCount; first += threads / args.factor * samplesPerThread) {
        int at = (args.sources[look].firstCoarse + first) % args.fftSize;
        const auto bins = filter.apply<samplesPerThread>([&](int /*j*/) {
            const Value value = load(delays + at);
            at = at + 1 == args.fftSize ? 0 : at + 1;
            return value;
        });
#pragma unroll
        for (int i = 0; i < samplesPerThread; ++i) {
            if (first + i < args.coarseCount) {
                profile[(first + i) * args.factor] = bins[i].re;
                profile[(first + i) * args.factor + args.layout.stride] = bins[i].im;
            }
        }
    }
}

__global__ void cropProfiles(const Arguments args) {
    const std::size_t look = blockIdx.x;
    const int first = args.sources[look].firstCoarse;
    float* profile = args.profiles + look * args.layout.floats();
    for (int bin = static_cast<int>(threadIdx.x); bin < args.coarseCount; bin += threads) {
        const Value value = load(args.spectra + look * args.fftSize + (first + bin) % args.fftSize);
        profile[bin] = value.re;
        profile[bin + args.layout.stride] = value.im;
    }
}

class Compressor final : public sar::Compressor {
public:
    Compressor(const sar::CompressionPlan& plan, Device& device)
        : plan_(plan), device_(device), filter_(device.upload(plan.filter)),
          weights_(device.upload(plan.upsampler.weights)) {}

    void compress(const Complex* samples, std::span<const sar::ProfileSource> sources,
                  float* profiles) override {
        const int looks = static_cast<int>(sources.size());
        const Buffer<sar::ProfileSource> uploaded = device_.upload(sources);
        const Buffer<Complex> spectra = device_.allocate<Complex>(sources.size() * plan_.fftSize);
        const Arguments args{asFloat2(samples),
                             uploaded.data(),
                             asFloat2(filter_.data()),
                             weights_.data(),
                             asFloat2(spectra.data()),
                             profiles,
                             plan_.frequencies,
                             plan_.centerIndex,
                             plan_.fftSize,
                             plan_.upsampler.factor,
                             plan_.upsampler.stride,
                             plan_.coarseCount,
                             plan_.layout};
        device_.launch("matched filtering", applyFilter, looks, threads, 0, args);
        device_.transform(spectra.data(), plan_.fftSize, looks, CUFFT_INVERSE);
        device_.launch("making profiles", args.factor == 1 ? cropProfiles : upsampleProfiles, looks,
                       threads, 0, args);
    }

private:
    const sar::CompressionPlan& plan_;
    Device& device_;
    Buffer<Complex> filter_;
    Buffer<float> weights_;
};

} // namespace

std::unique_ptr<sar::Compressor> makeCompressor(const sar::CompressionPlan& plan, Device& device) {
    return std::make_unique<Compressor>(plan, device);
}

} // namespace cw::gpu
