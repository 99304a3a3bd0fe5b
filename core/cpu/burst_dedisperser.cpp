#include "core/cpu/burst_kernels.hpp"
#include "core/cpu/burst_stages.hpp"
#include "core/cpu/workers.hpp"

#include <mutex>
#include <utility>

namespace cw::cpu {
namespace {

using namespace burst;

/// Neighbouring rows read nearly the same samples, so one thread takes several.
constexpr std::size_t rowsPerTask = 128;

class CpuDedisperser final : public Dedisperser {
public:
    CpuDedisperser(const SearchPlan& plan, const Rings& rings, tbb::task_arena& arena)
        : plan_(&plan), rings_(&rings), workers_(arena, boxcarScratchFloats) {
        constexpr std::size_t piece = 1 << 20;
        workers_.run(static_cast<std::ptrdiff_t>(divideUp(rings.size, piece)), piece,
                     [&](std::ptrdiff_t index, float*) {
                         const std::size_t first = index * piece;
                         std::fill_n(rings.memory + first, std::min(piece, rings.size - first),
                                     Half{});
                     });
    }

    void decimate(const Stretch& stretch) override {
        const int finer = stretch.level - 1;
        const int ratio = plan_->levels[stretch.level].decimation / plan_->levels[finer].decimation;
        forEachCell(stretch, ratio, [&](std::ptrdiff_t channel, std::int64_t sample) {
            decimateCell(at(finer, channel, sample * ratio), ratio,
                         at(stretch.level, channel, sample));
        });
    }

    void clear(const Stretch& stretch) override {
        forEachCell(stretch, 1, [&](std::ptrdiff_t channel, std::int64_t sample) {
            std::fill_n(at(stretch.level, channel, sample), cellSamples, Half{});
        });
    }

    void copy(const ChannelRows& from, const ChannelRows& to, int count) override {
        for (int channel = 0; channel < plan_->band.channels(); ++channel) {
            std::copy_n(from.at(channel, 0), count, to.at(channel, 0));
        }
    }

    void sum(const Stretch& stretch) override {
        for (const Stage& stage : plan_->levels[stretch.level].stages) {
            forEachTile(stretch, stage.rows.size(),
                        [&](std::size_t first, std::size_t end, std::int64_t start, float*) {
                            sumRows(stage, ringsOf(stretch.level), first, end, start);
                        });
        }
    }

    void detect(const Stretch& stretch, float threshold) override {
        const std::vector<Trial>& trials = plan_->levels[stretch.level].trials;
        forEachTile(stretch, trials.size(),
                    [&](std::size_t first, std::size_t end, std::int64_t start, float* scratch) {
                        std::vector<Peak> found;
                        for (std::size_t trial = first; trial < end; ++trial) {
                            const std::size_t before = found.size();
                            searchTile(trials[trial], ringsOf(stretch.level), start, threshold,
                                       scratch, found);
                            for (Peak& peak : std::span(found).subspan(before)) {
                                peak.level = stretch.level;
                                peak.trial = static_cast<int>(trial);
                            }
                        }
                        const std::scoped_lock lock(mutex_);
                        peaks_.insert(peaks_.end(), found.begin(), found.end());
                    });
    }

    std::vector<Peak> takePeaks() override { return std::exchange(peaks_, {}); }

private:
    [[nodiscard]] LevelRings ringsOf(int level) const {
        return {rings_->memory, rings_->rows[level]};
    }

    [[nodiscard]] Half* at(int level, std::ptrdiff_t row, std::int64_t sample) const {
        const Ring& ring = rings_->rows[level][row];
        return rings_->memory + ring.start + ring.placeOf(sample);
    }

    template <class Work>
    void forEachCell(const Stretch& stretch, int reads, const Work& work) {
        workers_.run(plan_->band.channels(), 0.25 * stretch.count * reads,
                     [&](std::ptrdiff_t channel, float*) {
                         for (int i = 0; i < stretch.count; i += cellSamples) {
                             work(channel, stretch.first + i);
                         }
                     });
    }

    template <class Work>
    void forEachTile(const Stretch& stretch, std::size_t rows, const Work& work) {
        const std::ptrdiff_t tiles = stretch.count / tileSamples;
        workers_.run(static_cast<std::ptrdiff_t>(divideUp(rows, rowsPerTask)) * tiles,
                     static_cast<double>(std::min(rows, rowsPerTask)) * tileSamples,
                     [&](std::ptrdiff_t index, float* scratch) {
                         const std::size_t first = index / tiles * rowsPerTask;
                         work(first, std::min(first + rowsPerTask, rows),
                              stretch.first + index % tiles * tileSamples, scratch);
                     });
    }

    const SearchPlan* plan_;
    const Rings* rings_;
    Workers workers_;
    std::mutex mutex_;
    std::vector<Peak> peaks_;
};

} // namespace

std::unique_ptr<Dedisperser> makeDedisperser(const SearchPlan& plan, const Rings& rings,
                                             tbb::task_arena& arena) {
    return std::make_unique<CpuDedisperser>(plan, rings, arena);
}

} // namespace cw::cpu
