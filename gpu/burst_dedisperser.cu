#include "gpu/burst_kernels.cuh"
#include "gpu/burst_stages.cuh"

#include <cuda_fp16.h>

namespace cw::gpu {
namespace {

using namespace burst;

constexpr int threads = 256;

/// A thread makes two samples. With a ratio of 0 they are zeros.
__global__ void averageChannels(ChannelRows from, ChannelRows to, int ratio, int count,
                                int channels) {
    const std::size_t index = static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
    const int channel = static_cast<int>(index / (count / 2));
    const int sample = static_cast<int>(index % (count / 2)) * 2;
    if (channel >= channels) {
        return;
    }
    float2 means{};
    for (int i = 0; i < 2 * ratio; i += 4) {
        struct alignas(8) Four {
            half2 pairs[2];
        };
        const Four four = *reinterpret_cast<const Four*>(from.at(channel, sample * ratio + i));
        for (int j = 0; j < 2; ++j) {
            const float share = (__low2float(four.pairs[j]) + __high2float(four.pairs[j])) / ratio;
            means.x += i + 2 * j < ratio ? share : 0;
            means.y += i + 2 * j < ratio ? 0 : share;
        }
    }
    *reinterpret_cast<half2*>(to.at(channel, sample)) = __float22half2_rn(means);
}

class CudaDedisperser final : public Dedisperser {
public:
    CudaDedisperser(const SearchPlan& plan, const Rings& rings, Device& device)
        : plan_(&plan), rings_(&rings), device_(&device), count_(device.allocate<unsigned>(1)) {
        device.clear(rings.memory, rings.size);
        device.clear(count_.data(), 1);
        std::size_t cells = 0;
        for (std::size_t level = 0; level < plan.levels.size(); ++level) {
            auto& stages = stages_.emplace_back();
            for (const Stage& stage : plan.levels[level].stages) {
                stages.push_back(makeStageKernel(stage, rings.rows[level], rings.memory, device));
            }
            std::vector<PlacedTrial> trials;
            for (const Trial& trial : plan.levels[level].trials) {
                trials.push_back({trial, rings.rows[level][trial.row]});
            }
            trials_.push_back(device.upload(trials));
            cells += trials.size() * rings.mostTiles[level] * tileCells;
        }
        peaks_ = device.allocate<Peak>(cells);
    }

    void decimate(const Stretch& stretch) override {
        const int finer = stretch.level - 1;
        const int ratio = plan_->levels[stretch.level].decimation / plan_->levels[finer].decimation;
        average(channelsOf(finer, stretch.first * ratio), ratio, stretch);
    }

    void clear(const Stretch& stretch) override { average({}, 0, stretch); }

    void copy(const ChannelRows& from, const ChannelRows& to, int count) override {
        check(cudaMemcpy2DAsync(to.at(0, 0), to.pitch * sizeof(Half), from.at(0, 0),
                                from.pitch * sizeof(Half), count * sizeof(Half),
                                plan_->band.channels(), cudaMemcpyDefault, device_->stream()),
              "copying channels");
        device_->finish();
    }

    void sum(const Stretch& stretch) override {
        for (const auto& stage : stages_[stretch.level]) {
            stage->sum(stretch);
        }
    }

    void detect(const Stretch& stretch, float threshold) override {
        searchTiles(trials_[stretch.level], rings_->memory, stretch, threshold,
                    {peaks_.data(), count_.data()}, *device_);
    }

    std::vector<Peak> takePeaks() override {
        unsigned count = 0;
        device_->copy(&count, count_.data(), sizeof(count));
        std::vector<Peak> peaks(count);
        if (count > 0) {
            device_->copy(peaks.data(), peaks_.data(), count * sizeof(Peak));
            device_->clear(count_.data(), 1);
        }
        return peaks;
    }

private:
    [[nodiscard]] ChannelRows channelsOf(int level, std::int64_t sample) const {
        const Ring& ring = rings_->rows[level].front();
        return {rings_->memory + ring.start, ring.length, ring.placeOf(sample)};
    }

    void average(const ChannelRows& from, int ratio, const Stretch& stretch) const {
        const int channels = plan_->band.channels();
        device_->launch("averaging channels", averageChannels,
                        blocksFor(std::size_t{1} * channels * stretch.count / 2, threads), threads,
                        0, from, channelsOf(stretch.level, stretch.first), ratio, stretch.count,
                        channels);
    }

    const SearchPlan* plan_;
    const Rings* rings_;
    Device* device_;
    std::vector<std::vector<std::unique_ptr<StageKernel>>> stages_;
    std::vector<Buffer<PlacedTrial>> trials_;
    Buffer<Peak> peaks_;
    Buffer<unsigned> count_;
};

} // namespace

std::unique_ptr<Dedisperser> makeDedisperser(const SearchPlan& plan, const Rings& rings,
                                             Device& device) {
    return std::make_unique<CudaDedisperser>(plan, rings, device);
}

} // namespace cw::gpu
