#include "core/base/scalar_lanes.hpp"
#include "core/burst/clean/cleaner.hpp"
#include "gpu/burst_kernels.cuh"

#include <cuda_fp16.h>

namespace cw::gpu {
namespace {

using namespace scalar;

CW_INLINE float lesser(float a, float b) {
    return fminf(a, b);
}
CW_INLINE float greater(float a, float b) {
    return fmaxf(a, b);
}
CW_INLINE float magnitude(float x) {
    return fabsf(x);
}

#include "core/burst/clean/cleaning-inl.hpp"

using burst::CellTable;
using burst::Measured;
using burst::Remedy;
using burst::segmentSamples;
using burst::SpectrumRules;

constexpr int measureThreads = 128;
constexpr int warps = 8;
constexpr int spectraPerBlock = 8;

/// In every kernel, a warp's lanes lie along the channels.
template <class T>
struct Spectra {
    const T* values;
    const std::uint8_t* lost;
    int channels;

    CW_INLINE float at(int sample, int channel) const {
        const auto value =
            static_cast<float>(values[static_cast<std::size_t>(sample) * channels + channel]);
        return lost[sample] != 0 ? missing : value;
    }
};

/// A thread takes a cell. The grid is (segments, channels).
template <class T>
__global__ void measureCells(Spectra<T> spectra, CellTable<Measured> table) {
    const int segment = static_cast<int>(blockIdx.x);
    const int channel = static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x);
    if (channel >= spectra.channels) {
        return;
    }
    const int first = segment * segmentSamples;
    CellSums<float> sums;
    sums.begin([&](int place) { return spectra.at(first + place, channel); });
    for (int slice = first; slice < first + segmentSamples; slice += burst::sliceSamples) {
#pragma unroll 16
        for (int i = 0; i < burst::sliceSamples; ++i) {
            sums.add(spectra.at(slice + i, channel));
        }
        sums.endSlice();
    }
    sums.finish([&](Measured column, float value) { table.row(segment, column)[channel] = value; });
}

template <bool Gaps>
__device__ CellRemedy<float, Gaps> remedyAt(const CellTable<Remedy>& table, int segment,
                                            int channel) {
    return CellRemedy<float, Gaps>(
        [&](Remedy column) { return table.row(segment, column)[channel]; });
}

/// A block takes a few spectra of one segment, and its warps share the channels.
template <class T, bool Gaps>
__global__ void findFixes(SpectrumRules rules, Spectra<T> spectra, CellTable<Remedy> table,
                          SpectrumFix* __restrict__ fixes, unsigned long long* kept) {
    __shared__ SpectrumSums<float> ofWarps[warps][spectraPerBlock];
    const int thread = static_cast<int>(threadIdx.x);
    const int first = static_cast<int>(blockIdx.x) * spectraPerBlock;
    SpectrumSums<float> sums[spectraPerBlock]{};
#pragma unroll 2
    for (int channel = thread; channel < spectra.channels; channel += warps * warpLanes) {
        const auto remedy = remedyAt<Gaps>(table, first / segmentSamples, channel);
#pragma unroll
        for (int i = 0; i < spectraPerBlock; ++i) {
            sums[i].add(remedy, spectra.at(first + i, channel), first % segmentSamples + i);
        }
    }
#pragma unroll
    for (int i = 0; i < spectraPerBlock; ++i) {
        const SpectrumSums<float> ofWarp{warpSum(sums[i].count), warpSum(sums[i].sum),
                                         warpSum(sums[i].squares)};
        if (thread % warpLanes == 0) {
            ofWarps[thread / warpLanes][i] = ofWarp;
        }
    }
    __syncthreads();
    if (thread < spectraPerBlock) {
        SpectrumSums<float> all{};
        for (const auto& ofWarp : ofWarps) {
            all = {all.count + ofWarp[thread].count, all.sum + ofWarp[thread].sum,
                   all.squares + ofWarp[thread].squares};
        }
        fixes[first + thread] = fixOf(rules, all.count, all.sum, all.squares);
        atomicAdd(kept, static_cast<unsigned long long>(all.count));
    }
}

/// A warp takes a segment.
__global__ void boostFixes(SpectrumFix* fixes) {
    SpectrumFix* own = fixes + static_cast<std::size_t>(blockIdx.x) * segmentSamples;
    float squares = 0;
    float freedom = 0;
    for (unsigned place = threadIdx.x; place < segmentSamples; place += warpLanes) {
        squares += own[place].squares;
        freedom += own[place].freedom;
    }
    const float boost = boostOf(warpSum(squares), warpSum(freedom));
    for (unsigned place = threadIdx.x; place < segmentSamples; place += warpLanes) {
        own[place].scale *= boost;
    }
}

/// A block turns a warp's width of cells in shared memory. The grid is (segments, channels).
template <class T, bool Gaps>
__global__ void writeCells(Spectra<T> spectra, CellTable<Remedy> table,
                           const SpectrumFix* __restrict__ fixes, bool ascending,
                           burst::ChannelRows rows, int firstSample) {
    constexpr int pairs = segmentSamples / 2;
    __shared__ __half2 strip[warpLanes][pairs + 1];
    const int lane = static_cast<int>(threadIdx.x) % warpLanes;
    const int warp = static_cast<int>(threadIdx.x) / warpLanes;
    const int segment = static_cast<int>(blockIdx.x);
    const int top = static_cast<int>(blockIdx.y) * warpLanes;
    const int first = segment * segmentSamples;
    if (top + lane < spectra.channels) {
        const auto remedy = remedyAt<Gaps>(table, segment, top + lane);
        const auto cleaned = [&](int place) {
            const SpectrumFix& fix = fixes[first + place];
            return remedy.cleaned(spectra.at(first + place, top + lane), place, fix.shift,
                                  fix.scale);
        };
#pragma unroll 8
        for (int pair = warp; pair < pairs; pair += warps) {
            strip[lane][pair] = __floats2half2_rn(cleaned(2 * pair), cleaned(2 * pair + 1));
        }
    }
    __syncthreads();
    for (int row = warp; row < warpLanes && top + row < spectra.channels; row += warps) {
        const int channel = ascending ? spectra.channels - 1 - top - row : top + row;
        auto* out = reinterpret_cast<__half2*>(rows.at(channel, firstSample + first));
        for (int pair = lane; pair < pairs; pair += warpLanes) {
            out[pair] = strip[row][pair];
        }
    }
}

template <class T>
class CudaCleaner final : public burst::Cleaner {
public:
    CudaCleaner(const SpectrumRules& rules, Device& device)
        : rules_(rules), device_(&device), kept_(device.allocate<unsigned long long>(1)) {
        device.clear(kept_.data(), 1);
    }

    void measure(const burst::RawSegments& raw, const CellTable<Measured>& cells) override {
        const auto lost = uploadLost(raw);
        const auto table = device_->allocate<float>(cells.size(raw.count));
        device_->launch("measuring channels", measureCells<T>,
                        dim3(raw.count, blocksFor(rules_.layout.channels, measureThreads)),
                        measureThreads, 0, spectraOf(raw, lost),
                        CellTable<Measured>{table.data(), cells.pitch});
        device_->copy(cells.values, table.data(), table.size() * sizeof(float));
    }

    void apply(const burst::RawSegments& raw, const CellTable<Remedy>& remedies,
               const burst::ChannelRows& rows, int first) override {
        const int samples = raw.count * segmentSamples;
        const auto lost = uploadLost(raw);
        const auto values = device_->upload(std::span(remedies.values, remedies.size(raw.count)));
        const auto fixes = device_->allocate<SpectrumFix>(samples);
        const CellTable<Remedy> table{values.data(), remedies.pitch};
        device_->launch("summing spectra", rules_.gaps ? findFixes<T, true> : findFixes<T, false>,
                        samples / spectraPerBlock, warps * warpLanes, 0, rules_,
                        spectraOf(raw, lost), table, fixes.data(), kept_.data());
        device_->launch("scaling segments", boostFixes, raw.count, warpLanes, 0, fixes.data());
        device_->launch("cleaning", rules_.gaps ? writeCells<T, true> : writeCells<T, false>,
                        dim3(raw.count, blocksFor(rules_.layout.channels, warpLanes)),
                        warps * warpLanes, 0, spectraOf(raw, lost), table, fixes.data(),
                        rules_.layout.ascending, rows, first);
    }

    [[nodiscard]] std::uint64_t kept() const override {
        unsigned long long kept = 0;
        device_->copy(&kept, kept_.data(), sizeof kept);
        return kept;
    }

private:
    Buffer<std::uint8_t> uploadLost(const burst::RawSegments& raw) {
        return device_->upload(
            std::span(raw.lost, static_cast<std::size_t>(raw.count) * segmentSamples));
    }
    Spectra<T> spectraOf(const burst::RawSegments& raw, const Buffer<std::uint8_t>& lost) const {
        return {reinterpret_cast<const T*>(raw.spectra), lost.data(), rules_.layout.channels};
    }

    SpectrumRules rules_;
    Device* device_;
    Buffer<unsigned long long> kept_;
};

} // namespace

std::unique_ptr<burst::Cleaner> makeCleaner(const SpectrumRules& rules, Device& device) {
    if (rules.layout.type == burst::SampleType::uint8) {
        return std::make_unique<CudaCleaner<std::uint8_t>>(rules, device);
    }
    return std::make_unique<CudaCleaner<float>>(rules, device);
}

} // namespace cw::gpu
