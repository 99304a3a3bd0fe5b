#include "gpu/radar_kernels.cuh"
#include "gpu/radar_lanes.cuh"

#include <bit>

namespace cw::gpu {
namespace {

using radar::ChainPlan;

constexpr int threads = 256;
constexpr int radix = 16;
using Values = std::array<Value, radix>;

/// How overlap-save cuts up a pulse. Dechirped samples are one segment.
struct Cut {
    Cut(const ChainPlan& plan, int fftSize)
        : size(fftSize), step(plan.range.beatSize > 0 ? plan.ranges : size - plan.range.taps + 1),
          segments(step > 0 ? divideUp(plan.ranges, step) : 0) {}

    /// What is transformed for each pulse; infinite if the filter does not fit.
    [[nodiscard]] double points() const { return step > 0 ? 1.0 * segments * size : INFINITY; }

    int size;
    int step;
    int segments;
};

/// Each filter in a row of `size`, over that size and reversed, so that convolving correlates.
Buffer<Complex> uploadReversed(const ChainPlan& plan, int size, Device& device) {
    const std::vector<Complex>& taps = plan.range.filters;
    std::vector<Complex> rows(static_cast<std::size_t>(plan.range.count()) * size);
    for (std::size_t i = 0; i < taps.size(); ++i) {
        rows[i / plan.range.taps * size + (size - i % plan.range.taps) % size] =
            taps[i] / static_cast<float>(size);
    }
    return device.upload(rows);
}

/// Segments are numbered along each pulse of each stream in turn.
struct Segments {
    Segments(const ChainPlan& plan, const Cut& cut, const Complex* in, int streams, Complex* out)
        : samples(asFloat2(in)), profiles(asFloat2(out)),
          count(static_cast<unsigned>(streams) * plan.pulses * cut.segments),
          perPulse(cut.segments), step(cut.step), length(plan.samples), ranges(plan.ranges),
          stride(plan.stride()), pulses(plan.pulses), filters(plan.range.count()) {}

    [[nodiscard]] __device__ int start(unsigned segment) const { return segment % perPulse * step; }

    [[nodiscard]] __device__ const float2* source(unsigned segment) const {
        return samples + static_cast<std::size_t>(segment / perPulse) * length + start(segment);
    }

    [[nodiscard]] __device__ float2* destination(unsigned segment, int filter) const {
        const unsigned row = segment / perPulse;
        const std::size_t set = static_cast<std::size_t>(row / pulses) * filters + filter;
        return profiles + (set * pulses + row % pulses) * stride + start(segment);
    }

    [[nodiscard]] __device__ int inputs(unsigned segment) const { return length - start(segment); }
    [[nodiscard]] __device__ int outputs(unsigned segment) const {
        return min(step, ranges - start(segment));
    }

    const float2* samples;
    float2* profiles;
    unsigned count;
    int perPulse;
    int step;
    int length;
    int ranges;
    int stride;
    int pulses;
    int filters;
};

/// A thread's places in shared memory, for a pass over transforms of `Span` points. One place in 17
/// is left out, so that no pass has bank conflicts.
template <int Span>
class Places {
public:
    static constexpr int step = Span / radix;

    __device__ explicit Places(float2* shared) {
        const unsigned first = threadIdx.x / step * Span + threadIdx.x % step;
        first_ = shared + first + first / radix;
    }

    __device__ void write(const Values& values) const {
#pragma unroll
        for (int i = 0; i < radix; ++i) {
            first_[i * (step + step / radix)] = pack(values[i]);
        }
    }

    __device__ void read(Values& values) const {
#pragma unroll
        for (int i = 0; i < radix; ++i) {
            values[i] = unpack(first_[i * (step + step / radix)]);
        }
    }

    __device__ static float turns() { return static_cast<float>(threadIdx.x % step) / Span; }

    __device__ static void waitForNeighbours() {
        step > warpLanes ? __syncthreads() : __syncwarp();
    }

private:
    float2* first_;
};

/// Leaves the frequencies with their digits reversed, which is how `inverse` takes them.
template <int Span>
__device__ __forceinline__ void forward(Values& values, float2* shared) {
    values = smallFft<-1>(values);
    if constexpr (Span > radix) {
        twiddle(values, -Places<Span>::turns());
        Places<Span>(shared).write(values);
        Places<Span>::waitForNeighbours();
        Places<Span / radix>(shared).read(values);
        forward<Span / radix>(values, shared);
    }
}

template <int Span>
__device__ __forceinline__ void inverse(Values& values, float2* shared) {
    if constexpr (Span > radix) {
        inverse<Span / radix>(values, shared);
        Places<Span / radix>(shared).write(values);
        Places<Span>::waitForNeighbours();
        Places<Span>(shared).read(values);
        twiddle(values, Places<Span>::turns());
    }
    values = smallFft<1>(values);
}

/// A block transforms one row in place.
template <int Size>
__global__ void transformFilters(float2* rows) {
    __shared__ float2 shared[Size + Size / radix];
    float2* first = rows + blockIdx.x * Size + threadIdx.x;
    Values values;
#pragma unroll
    for (int i = 0; i < radix; ++i) {
        values[i] = unpack(first[i * (Size / radix)]);
    }
    forward<Size>(values, shared);
#pragma unroll
    for (int i = 0; i < radix; ++i) {
        first[i * (Size / radix)] = pack(values[i]);
    }
}

/// Transforms, filters and transforms back, without a segment leaving the chip.
template <int Size, bool OneFilter>
__global__ __launch_bounds__(threads, OneFilter ? 3 : 2) void filterOnChip(const Segments segments,
                                                                           const float2* spectra) {
    __shared__ float2 shared[threads * (radix + 1)];
    constexpr int team = Size / radix;
    const int member = static_cast<int>(threadIdx.x % team);
    const unsigned own = blockIdx.x * (threads / team) + threadIdx.x / team;
    const unsigned segment = min(own, segments.count - 1);

    Values spectrum;
    const float2* source = segments.source(segment) + member;
    const int inputs = segments.inputs(segment) - member;
#pragma unroll
    for (int i = 0; i < radix; ++i) {
        spectrum[i] = i * team < inputs ? load(source + i * team) : Value{};
    }
    forward<Size>(spectrum, shared);

    const int outputs = own == segment ? segments.outputs(segment) - member : 0;
    for (int filter = 0; filter < (OneFilter ? 1 : segments.filters); ++filter) {
        if (filter > 0) {
            Places<Size>::waitForNeighbours();
        }
        Values values;
#pragma unroll
        for (int i = 0; i < radix; ++i) {
            values[i] = times(spectrum[i], load(spectra + filter * Size + i * team + member));
        }
        inverse<Size>(values, shared);
        float2* destination = segments.destination(segment, filter) + member;
#pragma unroll
        for (int i = 0; i < radix; ++i) {
            if (i * team < outputs) {
                destination[i * team] = pack(values[i]);
            }
        }
    }
}

class OnChipFilter final : public radar::RangeFilter {
public:
    static constexpr int shortSize = radix * radix;
    static constexpr int longSize = radix * shortSize;

    OnChipFilter(const ChainPlan& plan, int size, Device& device)
        : plan_(plan), device_(device), cut_(plan, size),
          spectra_(uploadReversed(plan, size, device)) {
        device.launch("transforming filters",
                      size == shortSize ? transformFilters<shortSize> : transformFilters<longSize>,
                      plan.range.count(), size / radix, 0, asFloat2(spectra_.data()));
    }

    void apply(const Complex* samples, int streams, Complex* profiles) override {
        const Segments segments(plan_, cut_, samples, streams, profiles);
        auto* kernel = filterOnChip<shortSize, false>;
        if (cut_.size == longSize) {
            kernel = segments.filters == 1 ? filterOnChip<longSize, true>
                                           : filterOnChip<longSize, false>;
        }
        device_.launch("compressing pulses", kernel,
                       blocksFor(segments.count, longSize / cut_.size), threads, 0, segments,
                       asFloat2(spectra_.data()));
    }

private:
    const ChainPlan& plan_;
    Device& device_;
    Cut cut_;
    Buffer<Complex> spectra_;
};

/// Segments that cuFFT transforms together, each in a row of `size`.
struct Batch {
    unsigned first;
    unsigned count;
    int size;

    /// Finds this thread's place in the rows, or returns false if it has none.
    __device__ bool locate(unsigned& at, unsigned& segment, int& column) const {
        at = blockIdx.x * threads + threadIdx.x;
        segment = first + at / size;
        column = static_cast<int>(at % size);
        return at / size < count;
    }
};

__global__ void cutSegments(const Segments segments, const Batch batch, const float2* window,
                            float2* rows) {
    unsigned at = 0;
    unsigned segment = 0;
    if (int i = 0; batch.locate(at, segment, i)) {
        Value value{};
        if (i < segments.inputs(segment)) {
            value = load(segments.source(segment) + i);
            value = window != nullptr ? times(value, load(window + i)) : value;
        }
        rows[at] = pack(value);
    }
}

__global__ void multiplySpectra(const Batch batch, const float2* rows, const float2* spectrum,
                                float2* products) {
    unsigned at = 0;
    unsigned segment = 0;
    if (int k = 0; batch.locate(at, segment, k)) {
        products[at] = pack(times(load(rows + at), load(spectrum + k)));
    }
}

__global__ void joinSegments(const Segments segments, const Batch batch, int filter,
                             float imaginarySign, const float2* rows) {
    unsigned at = 0;
    unsigned segment = 0;
    if (int i = 0; batch.locate(at, segment, i) && i < segments.outputs(segment)) {
        segments.destination(segment, filter)[i] = {rows[at].x, imaginarySign * rows[at].y};
    }
}

/// For filters too long for the chip, and for dechirped samples, whose one segment is a pulse.
class LibraryFilter final : public radar::RangeFilter {
public:
    LibraryFilter(const ChainPlan& plan, int size, Device& device)
        : plan_(plan), device_(device), cut_(plan, size),
          weights_(isDechirped() ? device.upload(plan.range.filters)
                                 : uploadReversed(plan, size, device)) {
        if (!isDechirped()) {
            device.transform(weights_.data(), size, plan.range.count(), CUFFT_FORWARD);
        }
    }

    void apply(const Complex* samples, int streams, Complex* profiles) override {
        const Segments segments(plan_, cut_, samples, streams, profiles);
        const auto most = static_cast<unsigned>(
            std::clamp<std::size_t>(mostScratchSamples / cut_.size, 1, segments.count));
        const std::size_t room = static_cast<std::size_t>(most) * cut_.size;
        const Buffer<Complex> rows = device_.allocate<Complex>(isDechirped() ? room : 2 * room);
        for (unsigned first = 0; first < segments.count; first += most) {
            filter(segments, {first, std::min(most, segments.count - first), cut_.size},
                   rows.data(), rows.data() + room);
        }
    }

private:
    [[nodiscard]] bool isDechirped() const { return plan_.range.beatSize > 0; }

    void filter(const Segments& segments, Batch batch, Complex* rows, Complex* products) {
        const unsigned blocks =
            blocksFor(static_cast<std::size_t>(batch.count) * batch.size, threads);
        const float2* weights = asFloat2(weights_.data());
        device_.launch("cutting segments", cutSegments, blocks, threads, 0, segments, batch,
                       isDechirped() ? weights : nullptr, asFloat2(rows));
        device_.transform(rows, batch.size, static_cast<int>(batch.count), CUFFT_FORWARD);
        if (isDechirped()) {
            device_.launch("taking beats", joinSegments, blocks, threads, 0, segments, batch, 0,
                           -1.0F, asFloat2(rows));
            return;
        }
        for (int f = 0; f < segments.filters; ++f) {
            device_.launch("filtering segments", multiplySpectra, blocks, threads, 0, batch,
                           asFloat2(rows), weights + static_cast<std::size_t>(f) * batch.size,
                           asFloat2(products));
            device_.transform(products, batch.size, static_cast<int>(batch.count), CUFFT_INVERSE);
            device_.launch("joining segments", joinSegments, blocks, threads, 0, segments, batch, f,
                           1.0F, asFloat2(products));
        }
    }

    const ChainPlan& plan_;
    Device& device_;
    Cut cut_;
    Buffer<Complex> weights_;
};

} // namespace

std::unique_ptr<radar::RangeFilter> makeRangeFilter(const ChainPlan& plan, Device& device) {
    if (plan.range.beatSize > 0) {
        return std::make_unique<LibraryFilter>(plan, plan.range.beatSize, device);
    }
    // A point costs what its passes do: two or three on the chip, or five through the card's
    // memory, each worth about three of those. There a longer segment only wastes less.
    const double inShort = 2 * Cut(plan, OnChipFilter::shortSize).points();
    const double inLong = 3 * Cut(plan, OnChipFilter::longSize).points();
    const auto size =
        static_cast<int>(std::bit_ceil<unsigned>(std::min(plan.samples, 4 * plan.range.taps)));
    if (15 * Cut(plan, size).points() < std::min(inShort, inLong) &&
        plan.range.taps > OnChipFilter::longSize / 2) {
        return std::make_unique<LibraryFilter>(plan, size, device);
    }
    return std::make_unique<OnChipFilter>(
        plan, inShort < inLong ? OnChipFilter::shortSize : OnChipFilter::longSize, device);
}

} // namespace cw::gpu
