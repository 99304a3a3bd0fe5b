#include "gpu/row_lanes.cuh"
#include "gpu/sar_kernels.cuh"

namespace cw::gpu {
namespace {

constexpr int threads = 128;
/// Neighbouring bins share most of their taps.
constexpr int binsPerThread = 2;

struct Arguments {
    DeviceRows from;
    DeviceRows to;
    const sar::MergeWeights* weights;
    const int* starts;
    Shift* shifts; ///< [region][look]
    int firstParent;
    int regions;
    int looksPerSegment;
};

__global__ void __launch_bounds__(threads) planShifts(const __grid_constant__ Arguments args) {
    const std::size_t index = static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
    if (const auto region = static_cast<int>(index / args.from.lookCount); region < args.regions) {
        const sar::Region& place = args.to.regions[region];
        const sar::Look look = args.from.look(place.parent - args.firstParent,
                                              static_cast<int>(index % args.from.lookCount));
        args.shifts[index] = shiftTo(look, args.from.layout, pathOf(look, place.center),
                                     args.to.looks[0].firstPath, args.to.layout.bins);
    }
}

/// A thread makes some bins of a segment of one region's merged looks.
__global__ void __launch_bounds__(threads) mergeLooks(const __grid_constant__ Arguments args) {
    const int perRegion = divideUp(args.to.layout.bins, binsPerThread);
    const int index = static_cast<int>(blockIdx.x * threads + threadIdx.x);
    const int region = index / perRegion;
    if (region >= args.regions) {
        return;
    }
    const int bin = index % perRegion * binsPerThread;
    const sar::RowLayout& layout = args.from.layout;
    const float* rows = args.from.row(args.to.regions[region].parent - args.firstParent, 0);
    const Shift* shifts = args.shifts + static_cast<std::size_t>(region) * args.from.lookCount;
    const int first = static_cast<int>(blockIdx.y) * args.looksPerSegment;
    const int end = min(first + args.looksPerSegment, args.to.lookCount);
    std::array<MergeSums<float>, binsPerThread> sums{};
    int look = __ldg(args.starts + first);
    for (int step = first; step < end + sar::mergeTaps - 1; ++step) {
        for (const int last = __ldg(args.starts + step + 1); look < last; ++look) {
            const Shift shift = shifts[look];
            const sar::MergeWeights weights = args.weights[look];
            const float* row = rows + look * layout.floats() + layout.wrapped(shift.first + bin);
#pragma unroll
            for (int i = 0; i < binsPerThread; ++i) {
                share(shifted<float>(shift, row + i, layout.stride, ReadOnly()), weights, sums[i]);
            }
        }
        const Value one = advance(sums[0]);
        const Value other = advance(sums[1]);
        if (const int finished = step - (sar::mergeTaps - 1); finished >= first) {
            float* re = args.to.row(region, finished) + bin;
            *reinterpret_cast<float2*>(re) = {one.re, other.re};
            *reinterpret_cast<float2*>(re + args.to.layout.stride) = {one.im, other.im};
        }
    }
}

} // namespace

void merge(const sar::Merge& job, Device& device) {
    const UploadedRows from(job.from, device);
    const UploadedRows to(job.to, device);
    const auto weights = device.upload(job.weights);
    const auto starts = device.upload(job.starts);
    const std::size_t regions = job.to.regions.size();
    const auto shifts = device.allocate<Shift>(regions * job.from.looks.size());
    const unsigned blocks =
        blocksFor(regions * divideUp(job.to.layout.bins, binsPerThread), threads);
    // Segments fill the card, but each repeats the taps that it shares with the one before.
    const int looks = static_cast<int>(job.to.looks.size());
    const int wanted = divideUp<int>(32 * device.properties().multiProcessorCount, blocks);
    const int perSegment = std::max(divideUp(looks, wanted), 4 * sar::mergeTaps);
    const Arguments args{from.view(),
                         to.view(),
                         weights.data(),
                         starts.data(),
                         shifts.data(),
                         job.from.firstRegion,
                         static_cast<int>(regions),
                         perSegment};
    device.launch("planning a merge", planShifts, blocksFor(shifts.size(), threads), threads, 0,
                  args);
    device.launch("merging looks", mergeLooks, dim3(blocks, divideUp(looks, perSegment)), threads,
                  0, args);
}

} // namespace cw::gpu
