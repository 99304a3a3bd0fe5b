#include "core/burst/engine/split_plan.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/engine/search.hpp"

namespace cw::burst {
namespace {

/// To be sent, kept for a rerun and taken in.
constexpr double secondsPerByte = 2e-9;

std::size_t tileBytesOf(const Band& band, const Level& level) {
    return band.frequencies.size() * sizeof(Half) * tileSamples / level.decimation;
}

} // namespace

SplitPlan splitPlan(const SearchPlan& plan, std::size_t processes, double cleaning) {
    const auto tiles = divideUp<std::int64_t>(plan.samples, tileSamples);
    const auto all = static_cast<double>(tiles);
    const double share = all / static_cast<double>(processes);
    SplitPlan split{{plan.band, plan.samples}, {plan.band, plan.samples}};
    // The leader's, if the levels so far are the fine ones.
    double searching = all * tileSamples * secondsPerSample(plan);
    double least = HUGE_VAL;
    std::int64_t overlap = 0;
    std::ptrdiff_t fine = 0;
    for (std::ptrdiff_t count = 1; count <= std::ssize(plan.levels); ++count) {
        const Level& level = plan.levels[count - 1];
        const std::int64_t own = std::min(
            divideUp<std::int64_t>(memoryOf(level) + tileSamples, tileSamples) * level.decimation,
            tiles);
        overlap = std::max(overlap, own);
        searching -= std::max(all - share - static_cast<double>(own), 0.0) * tileSamples *
                     secondsPerSample({{}, 0, {level}});
        const bool isLast = count == std::ssize(plan.levels);
        const std::size_t bytes = isLast ? 0 : tileBytesOf(plan.band, plan.levels[count]);
        const double seconds = searching + cleaning * static_cast<double>(overlap) +
                               all * static_cast<double>(bytes) * secondsPerByte;
        // A range has to begin on a whole sample of what it passes on.
        if (seconds < least && (isLast || plan.levels[count].decimation <= tileSamples)) {
            least = seconds;
            fine = count;
            split.overlap = overlap;
            split.tileBytes = bytes;
        }
    }
    split.fine.levels.assign(plan.levels.begin(), plan.levels.begin() + fine);
    split.coarse.levels.assign(plan.levels.begin() + fine, plan.levels.end());
    if (!split.coarse.levels.empty()) {
        split.fine.levels.push_back({split.coarse.levels.front().decimation, plan.band.channels()});
    }
    return split;
}

} // namespace cw::burst
