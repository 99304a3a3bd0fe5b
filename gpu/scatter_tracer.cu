// A warp is one packet of rays, so all its threads stay together through every loop.

#include "core/scatter/engine/scalar_lanes.hpp"
#include "core/scatter/engine/tracer.hpp"
#include "gpu/scatter_kernels.cuh"

#include <algorithm>

namespace cw::scalar {
#include "core/scatter/engine/all_rays-inl.hpp"
} // namespace cw::scalar

namespace cw::gpu {
namespace {

using scatter::EchoJob;
using scatter::Look;
using scatter::partsOfEcho;

constexpr int threads = 64;
constexpr int warps = threads / warpLanes;

__device__ int laneOfThread() {
    return static_cast<int>(threadIdx.x % warpLanes);
}

/// A warp takes every frequency as it is.
struct Sampling {
    static constexpr float path = 0;
    const EchoJob* job;
    int slot;

    CW_INLINE int count() const { return job->frequencies; }
    CW_INLINE float rate(int frequency) const { return scalar::rateOf(*job, frequency); }
};

class WarpSums {
public:
    __device__ WarpSums(const EchoJob& job, const Look& look)
        : job_(&job), sums_(reinterpret_cast<unsigned long long*>(job.sums) +
                            std::ptrdiff_t{job.slotOf(look.firstRow, 0)} * partsOfEcho),
          scale_(job.scale) {}

    CW_INLINE Sampling samplingOf(int slot, const scalar::PathSpan<float>& /*paths*/) const {
        return {job_, slot};
    }

    CW_INLINE void add([[maybe_unused]] int slot,
                       [[maybe_unused]] const scalar::Matrix<float>& m) const {
#ifdef __CUDA_ARCH__
        float parts[partsOfEcho]{m[0][0].re, m[0][0].im, m[0][1].re, m[0][1].im,
                                 m[1][0].re, m[1][0].im, m[1][1].re, m[1][1].im};
        // At each step a thread gives away half of its parts, until it has one.
        const int lane = laneOfThread();
#pragma unroll
        for (int half = partsOfEcho / 2; half > 0; half /= 2) {
            const bool isUpper = (lane & half) != 0;
#pragma unroll
            for (int i = 0; i < half; ++i) {
                const float given = isUpper ? parts[i] : parts[i + half];
                parts[i] =
                    (isUpper ? parts[i + half] : parts[i]) + __shfl_xor_sync(~0U, given, half);
            }
        }
        parts[0] += __shfl_xor_sync(~0U, parts[0], partsOfEcho);
        parts[0] += __shfl_xor_sync(~0U, parts[0], 2 * partsOfEcho);
        if (lane < partsOfEcho) {
            atomicAdd(sums_ + slot * partsOfEcho + lane,
                      static_cast<unsigned long long>(__float2ll_rn(parts[0] * scale_)));
        }
#endif
    }

private:
    const EchoJob* job_;
    unsigned long long* sums_;
    float scale_;
};

/// A warp follows the tubes of these pieces, a packet at a time.
template <int Polarisations, bool HasDielectrics, class MakeSink>
__device__ void followRun(const scatter::Scene& scene, const scatter::Tubes& tubes,
                          const scatter::Wave& wave, scatter::Range pieces, MakeSink makeSink) {
    int p = 0;
    int beyond = tubes.panelCount;
    for (std::int64_t first = pieces.first; first < pieces.end; first += warpLanes) {
        const std::int64_t piece = std::min(first + laneOfThread(), pieces.end - 1);
        if (tubes.starts[p + 1] <= piece) {
            p = tubes.panelOf(piece, p + 1, beyond);
        }
        beyond = std::min(p + warpLanes + 1, tubes.panelCount);
        const scatter::Panel panel = tubes.panels[p];
        const float front = scalar::dot(panel.shape.normal, wave.place) + panel.shape.hasBack * 2;
        if (Polarisations == 2 && !scalar::anyAboveZero(front)) {
            continue;
        }
        auto sink = makeSink(piece);
        scalar::followTubes<Polarisations, HasDielectrics>(
            scene, wave, panel.shape, scalar::phasorOf<float>(scene.permittivities[panel.material]),
            static_cast<float>(static_cast<int>(piece - tubes.starts[p])),
            first + laneOfThread() < pieces.end ? 1.0F : 0.0F, sink);
    }
}

// Blocks that run together take the same pieces for different looks. They then share boxes in the
// caches, and do not queue for the same sums. A warp mostly waits for its next box, so more warps
// gain more than their spilled registers cost.
template <bool HasDielectrics>
__global__ __launch_bounds__(threads, HasDielectrics ? 12 : 16) void surfaceKernel(
    const __grid_constant__ EchoJob job, int rounds) {
    const Look& look = job.looks[blockIdx.x % job.lookCount];
    const WarpSums sums(job, look);
    const std::int64_t run =
        std::int64_t{blockIdx.x / job.lookCount} * warps + threadIdx.x / warpLanes;
    const scatter::Range pieces =
        job.shares[blockIdx.x % job.lookCount].pieces.run(run, rounds * warpLanes);
    followRun<2, HasDielectrics>(job.scene, job.tubes, look.wave, pieces, [&](std::int64_t) {
        return scalar::EchoSink<HasDielectrics, float, const WarpSums>{&job, &look, &sums};
    });
}

__global__ __launch_bounds__(threads) void edgeKernel(const __grid_constant__ EchoJob job) {
    const Look& look = job.looks[blockIdx.x % job.lookCount];
    const WarpSums sums(job, look);
    const auto [first, end] =
        job.shares[blockIdx.x % job.lookCount].edges.run(blockIdx.x / job.lookCount, threads);
    if (first < end) {
        const std::int64_t piece = first + threadIdx.x;
        const scatter::EdgePiece edge = job.edges[std::min(piece, end - 1)];
        scalar::addEdgeEchoes(job, look, edge, piece < end ? 1.0F : 0.0F, sums);
    }
}

struct SpotList {
    const scatter::SpotJob* job;
    std::uint32_t tube;

    CW_INLINE void append([[maybe_unused]] const scalar::SpotOf<float>& spot,
                          [[maybe_unused]] float mask, [[maybe_unused]] int order) const {
#ifdef __CUDA_ARCH__
        if (mask > 0) {
            job->spots[atomicAdd(job->count, 1U)] = {spot.footprint, spot.electric, spot.magnetic,
                                                     tube, static_cast<std::uint32_t>(order)};
        }
#endif
    }
};

template <bool HasDielectrics>
__global__
__launch_bounds__(threads) void spotKernel(const __grid_constant__ scatter::SpotJob job) {
    const std::int64_t run = std::int64_t{blockIdx.x} * warps + threadIdx.x / warpLanes;
    followRun<1, HasDielectrics>(
        job.scene, job.tubes, job.wave, job.pieces.run(run, warpLanes), [&](std::int64_t piece) {
            return scalar::SpotSink<float, SpotList>{
                {&job, static_cast<std::uint32_t>(piece - job.pieces.first)}};
        });
}

__global__
__launch_bounds__(threads) void sightKernel(const __grid_constant__ scatter::SightJob job) {
    const int point = static_cast<int>(blockIdx.x * threads + threadIdx.x);
    const float sight = scalar::sightOf<true>(job.scene, job.wave,
                                              job.points[std::min(point, job.count - 1)], 1.0F);
    if (point < job.count) {
        job.lit[point] = sight > 0 ? 1 : 0;
    }
}

class Tracer final : public scatter::Tracer {
public:
    explicit Tracer(Device& device) : device_(&device) {}

    void addEchoes(const EchoJob& job) override {
        if (const std::int64_t pieces = job.mostPieces; pieces > 0) {
            // Long runs save searching for panels, but the card needs many of them.
            const std::int64_t enough =
                std::int64_t{256} * threads * device_->properties().multiProcessorCount;
            const auto rounds =
                static_cast<int>(std::clamp<std::int64_t>(pieces * job.lookCount / enough, 1, 16));
            device_->launch("tracing rays",
                            job.scene.hasDielectrics ? surfaceKernel<true> : surfaceKernel<false>,
                            blocksFor(pieces, threads * rounds) * job.lookCount, threads, 0, job,
                            rounds);
        }
        if (job.mostEdges > 0) {
            device_->launch("summing edges", edgeKernel,
                            blocksFor(job.mostEdges, threads) * job.lookCount, threads, 0, job);
        }
    }

    void addSpots(const scatter::SpotJob& job) override {
        device_->launch("finding currents",
                        job.scene.hasDielectrics ? spotKernel<true> : spotKernel<false>,
                        blocksFor(job.pieces.size(), threads), threads, 0, job);
    }

    void see(const scatter::SightJob& job) override {
        device_->launch("finding shadows", sightKernel, blocksFor(job.count, threads), threads, 0,
                        job);
    }

private:
    Device* device_;
};

} // namespace

std::unique_ptr<scatter::Tracer> makeTracer(Device& device) {
    return std::make_unique<Tracer>(device);
}

} // namespace cw::gpu
