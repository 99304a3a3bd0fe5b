#include "core/base/scalar_lanes.hpp"
#include "gpu/transponder_kernels.cuh"

namespace cw::gpu {
namespace {

using namespace scalar;
using namespace transponder;

using Floats = float;
using Levels = int;

CW_INLINE float load(const float* from) {
    return *from;
}
CW_INLINE Levels load(const Level* from) {
    return *from;
}
template <class T>
CW_INLINE T least(T a, T b) {
    return a < b ? a : b;
}
CW_INLINE Levels most(Levels a, Levels b) {
    return a > b ? a : b;
}
CW_INLINE Levels halfway(Levels a, Levels b) {
    return (a + b + 1) / 2;
}
CW_INLINE Levels sum(Levels a, Levels b) {
    return least(a + b, 255);
}
CW_INLINE Levels excess(Levels a, Levels b) {
    return most(a - b, 0);
}
CW_INLINE float bitsAsNumber(float x) {
    std::int32_t bits = 0;
    std::memcpy(&bits, &x, sizeof bits);
    return static_cast<float>(bits);
}

#include "core/transponder/engine/front-inl.hpp"

constexpr int lanes = 1;

CW_INLINE CellSums loadCells(const NoiseCell* cells, int first, int /*end*/) {
    return {{cells[first].re, cells[first].im}, cells[first].power};
}
CW_INLINE float total(float value) {
    return value;
}
CW_INLINE float highestOf(float value) {
    return value;
}

#include "core/transponder/engine/noise-inl.hpp"

constexpr int threads = 256;
static_assert(flagsInWord == warpLanes);

/// Each is [frame][channel, if it has any][index].
struct Products {
    Level* levels;
    NoiseCell* cells;
    Quiet* quiet;
    Flags* preambles;
    Flags* brackets;
};

/// In every kernel, a block's y is its frame, and its z is its channel.
struct FrameJob {
    FrameLayout layout;
    Bank bank;
    Batch batch;
    /// [frame][channel][part][sample], with margins of zeros.
    float* planes;
    Products products;

    [[nodiscard]] __device__ static std::ptrdiff_t frame() { return blockIdx.y; }
    [[nodiscard]] __device__ std::ptrdiff_t row() const {
        return frame() * layout.channels + blockIdx.z;
    }
    [[nodiscard]] __device__ Planes ownPlanes() const {
        const std::ptrdiff_t pitch = layout.length + 2 * rowMargin;
        float* first = planes + 2 * pitch * row() + rowMargin;
        return {first, first + pitch};
    }
    [[nodiscard]] __device__ Extent signal() const {
        return batch.signalIn(layout, static_cast<int>(blockIdx.y));
    }
    [[nodiscard]] CW_HOST_DEVICE int points() const { return layout.length * bank.phases; }
    [[nodiscard]] CW_HOST_DEVICE int words() const { return points() / flagsInWord; }
};

__device__ int threadInRow() {
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

template <class Stored>
__global__ void decimateRows(FrameJob job, Conversion conversion, const char* __restrict__ stored,
                             const float2* __restrict__ filter) {
    const FrameLayout& layout = job.layout;
    const int n = threadInRow();
    if (n >= layout.length) {
        return;
    }
    const std::ptrdiff_t first = (FrameJob::frame() * layout.hop + n) * layout.decimation;
    Phasor<float> sum{0, 0};
    for (int j = 0; j < layout.taps; ++j) {
        const std::ptrdiff_t index = (first + j) * layout.channels + blockIdx.z;
        const auto sample = Stored::template sample<Phasor<float>>(
            stored, index * conversion.toNextSample, conversion);
        sum = timesPlus<float>({filter[j].x, filter[j].y}, {usable(sample.re), usable(sample.im)},
                               sum);
    }
    const Planes out = job.ownPlanes();
    out.re[n] = sum.re;
    out.im[n] = sum.im;
}

__global__ void measureCells(FrameJob job) {
    const FrameLayout& layout = job.layout;
    const int cell = threadInRow();
    if (cell >= layout.cells()) {
        return;
    }
    const Planes own = job.ownPlanes().from(cell * layout.cellSamples());
    const auto run = static_cast<float>(layout.run);
    const Phasor<float> pivot{run * *own.re, run * *own.im};
    CellSums sums{};
    for (int i = 0; i < layout.cellSamples(); ++i) {
        sums = addRun(sums, own.from(i), layout.run, pivot);
    }
    const CellSums made = cellOfSums(layout, sums, pivot);
    job.products.cells[job.row() * layout.cells() + cell] = {made.sum.re, made.sum.im, made.power};
}

__global__ void measureQuiet(FrameJob job) {
    const NoiseCell* cells = job.products.cells + job.row() * job.layout.cells();
    job.products.quiet[FrameJob::frame()] = findQuiet(job.layout, cells, job.signal());
}

__global__ void centreRows(FrameJob job) {
    const int n = threadInRow();
    if (n >= job.layout.length) {
        return;
    }
    const Planes own = job.ownPlanes().from(n);
    const NoiseCell dc = job.products.quiet[FrameJob::frame()][blockIdx.z];
    const Extent signal = job.signal();
    Phasor<float> value{0, 0};
    if (n >= signal.first && n < signal.end) {
        value = minus(own.at(0), everywhere(dc.re, dc.im));
    }
    if (job.layout.turn != 0) {
        value = turned(value, job.layout.turn * static_cast<std::uint32_t>(n));
    }
    *own.re = value.re;
    *own.im = value.im;
}

template <std::size_t Taps>
__global__ void findLevels(FrameJob job) {
    const int n = threadInRow();
    if (n >= job.layout.length) {
        return;
    }
    const Planes video = job.ownPlanes().from(n);
    const float noise = job.products.quiet[FrameJob::frame()][0].power;
    Level* levels = job.products.levels + FrameJob::frame() * job.points() + n * job.bank.phases;
    const auto levelBy = [&](const std::array<float, 8>& weights) {
        return static_cast<Level>(
            __float2int_rn(pulseLevel(pulseWeights<Taps>(weights, noise), video)));
    };
    levels[0] = levelBy(job.bank.weights[0]);
    if (job.bank.phases == 2) {
        levels[1] = levelBy(job.bank.weights[1]);
    }
}

/// A warp makes one word.
__global__ void flagPoints(FrameJob job) {
    const Bank& bank = job.bank;
    const int point = threadInRow();
    bool isPreamble = false;
    bool isBracket = false;
    if (point >= flagsInWord && point < job.points() - bank.reach) {
        const Level* levels = job.products.levels + FrameJob::frame() * job.points() + point;
        isPreamble = replyMargin<bankBits>(bank, levels, openingAt(bank, levels)) > 0;
        isBracket = bracketMargin(bank, levels) > 0;
    }
    const Flags preambles = __ballot_sync(~0U, isPreamble);
    const Flags brackets = __ballot_sync(~0U, isBracket);
    if (point % flagsInWord == 0 && point < job.points()) {
        const std::ptrdiff_t word = FrameJob::frame() * job.words() + point / flagsInWord;
        job.products.preambles[word] = preambles;
        job.products.brackets[word] = brackets;
    }
}

/// A block writes its samples straight to the host, if a flagged point is near enough to need them.
__global__ void sendNeeded(FrameJob job, float2* video, Level* levels) {
    const FrameLayout& layout = job.layout;
    const int phases = job.bank.phases;
    const int first = static_cast<int>(blockIdx.x) * threads;
    const int firstWord = max(0, (first - layout.after) * phases / flagsInWord - 1);
    const int endWord =
        min(job.words(), (first + threads + layout.before) * phases / flagsInWord + 1);
    Flags flags = 0;
    for (int word = firstWord + static_cast<int>(threadIdx.x); word < endWord; word += threads) {
        const std::ptrdiff_t at = FrameJob::frame() * job.words() + word;
        flags |= job.products.preambles[at] | job.products.brackets[at];
    }
    const int n = threadInRow();
    if (__syncthreads_or(flags != 0) == 0 || n >= layout.length) {
        return;
    }
    const Phasor<float> value = job.ownPlanes().at(n);
    video[job.row() * layout.length + n] = {value.re, value.im};
    for (int phase = 0; phase < phases && blockIdx.z == 0; ++phase) {
        const std::ptrdiff_t point = FrameJob::frame() * job.points() + n * phases + phase;
        levels[point] = job.products.levels[point];
    }
}

/// Host memory that kernels can write. What they leave out must still be finite.
template <class T>
Buffer<T> zeroedOnHost(Backend& backend, std::size_t count) {
    Buffer<T> buffer = backend.allocate<T>(count, Memory::host);
    std::fill_n(buffer.data(), count, T{});
    return buffer;
}

/// The same number of values for each frame, on the device and on the host.
template <class T>
class Mirrored {
public:
    Mirrored(Backend& backend, std::size_t inFrame, std::size_t frames)
        : inFrame_(inFrame), device_(backend.allocate<T>(inFrame * frames)),
          host_(zeroedOnHost<T>(backend, inFrame * frames)) {}

    [[nodiscard]] T* onDevice() const { return device_.data(); }
    [[nodiscard]] std::span<T> onHost(int frame) const {
        return {host_.data() + inFrame_ * frame, inFrame_};
    }

    void fetch(const Device& device, int frames) const {
        check(cudaMemcpyAsync(host_.data(), device_.data(), inFrame_ * frames * sizeof(T),
                              cudaMemcpyDeviceToHost, device.stream()),
              "fetching candidates");
    }

private:
    std::size_t inFrame_;
    Buffer<T> device_;
    Buffer<T> host_;
};

class CudaFrontEnd final : public FrontEnd {
public:
    CudaFrontEnd(const FrontPlan& plan, std::size_t frames, Backend& backend, Device& device)
        : plan_(plan), device_(&device), filter_(device.upload(plan.filter)),
          stored_(device.allocate<char>(storedBytes(static_cast<int>(frames)))),
          planes_(device.allocate<float>(2 * frames * plan.layout.channels *
                                         (plan.layout.length + 2 * rowMargin))),
          video_(
              zeroedOnHost<Complex>(backend, frames * plan.layout.channels * plan.layout.length)),
          levels_(backend, plan.points(), frames),
          cells_(backend, plan.layout.channels * plan.layout.cells(), frames),
          quiet_(backend, 1, frames), preambles_(backend, plan.points() / flagsInWord, frames),
          brackets_(backend, plan.points() / flagsInWord, frames) {
        device.clear(planes_.data(), planes_.size());
    }

    void load(const Batch& batch) override {
        check(cudaMemcpyAsync(stored_.data(), batch.stored, storedBytes(batch.frames),
                              cudaMemcpyHostToDevice, device_->stream()),
              "uploading samples");
        launchAll({plan_.layout,
                   plan_.bank,
                   batch,
                   planes_.data(),
                   {levels_.onDevice(), cells_.onDevice(), quiet_.onDevice(), preambles_.onDevice(),
                    brackets_.onDevice()}});
        cells_.fetch(*device_, batch.frames);
        quiet_.fetch(*device_, batch.frames);
        preambles_.fetch(*device_, batch.frames);
        brackets_.fetch(*device_, batch.frames);
        device_->finish();
    }

    VideoFrame frame(int index) override {
        const FrameLayout& layout = plan_.layout;
        const auto length = static_cast<std::size_t>(layout.length);
        VideoFrame made;
        for (int channel = 0; channel < layout.channels; ++channel) {
            made.video[channel] = {video_.data() + length * (index * layout.channels + channel),
                                   length};
        }
        made.cells = cells_.onHost(index).first(layout.cells());
        made.quiet = quiet_.onHost(index)[0][0];
        made.findings = {levels_.onHost(index), preambles_.onHost(index), brackets_.onHost(index)};
        return made;
    }

private:
    [[nodiscard]] std::size_t storedBytes(int frames) const {
        return plan_.layout.storedSamples(frames) * plan_.sampleBytes();
    }

    void launchAll(const FrameJob& job) const {
        const FrameLayout& layout = job.layout;
        const auto grid = [&](int items, int channels) {
            return dim3(blocksFor(items, threads), job.batch.frames, channels);
        };
        const dim3 samples = grid(layout.length, layout.channels);
        void (*decimate)(FrameJob, Conversion, const char*, const float2*) = nullptr;
        visitPart(plan_.conversion.format,
                  [&](auto part) { decimate = decimateRows<decltype(part)>; });
        device_->launch("decimating", decimate, samples, threads, 0, job, plan_.conversion,
                        stored_.data(), asFloat2(filter_.data()));
        device_->launch("measuring cells", measureCells, grid(layout.cells(), layout.channels),
                        threads, 0, job);
        device_->launch("measuring noise", measureQuiet, grid(1, 1), 1, 0, job);
        device_->launch("centring video", centreRows, samples, threads, 0, job);
        device_->launch("filtering pulses", job.bank.taps == 4 ? findLevels<4> : findLevels<8>,
                        grid(layout.length, 1), threads, 0, job);
        device_->launch("finding replies", flagPoints, grid(job.points(), 1), threads, 0, job);
        device_->launch("sending video", sendNeeded, samples, threads, 0, job,
                        asFloat2(video_.data()), levels_.onHost(0).data());
    }

    FrontPlan plan_;
    Device* device_;
    Buffer<Complex> filter_;
    Buffer<char> stored_;
    Buffer<float> planes_;
    Buffer<Complex> video_;
    Mirrored<Level> levels_;
    Mirrored<NoiseCell> cells_;
    Mirrored<Quiet> quiet_;
    Mirrored<Flags> preambles_;
    Mirrored<Flags> brackets_;
};

class CudaTransponderKernels final : public transponder::Kernels {
public:
    CudaTransponderKernels(Backend& backend, Device& device)
        : backend_(&backend), device_(&device) {}

    std::unique_ptr<FrontEnd> frontEnd(const FrontPlan& plan, int mostFrames) override {
        return std::make_unique<CudaFrontEnd>(plan, mostFrames, *backend_, *device_);
    }

private:
    Backend* backend_;
    Device* device_;
};

} // namespace

std::unique_ptr<transponder::Kernels> makeTransponderKernels(Backend& backend, Device& device) {
    return std::make_unique<CudaTransponderKernels>(backend, device);
}

} // namespace cw::gpu
