#include "core/transponder/engine/brackets.hpp"

#include "core/transponder/engine/flags.hpp"
#include "core/transponder/secondary/mode_ac.hpp"

#include <utility>

namespace cw::transponder {
namespace {

/// Longer than any reply.
constexpr int lastingCells = 20;

/// The noise at a cell. Replies leave some cell near it quiet, and a step in the gain does not.
float noiseAround(const VideoFrame& frame, Extent cells, int cell) {
    const float noise = frame.quiet.power;
    // Each of these is the least power from the cell to so many cells before it, or after it.
    std::array<std::array<float, lastingCells>, 2> lowest{};
    for (const int side : {0, 1}) {
        float least = HUGE_VALF;
        for (int i = 0; i < lastingCells && least > noise; ++i) {
            const int at = side == 0 ? cell - i : cell + i;
            const NoiseCell own =
                at >= cells.first && at < cells.end ? frame.cells[at] : frame.quiet;
            const Complex drift(own.re - frame.quiet.re, own.im - frame.quiet.im);
            least = std::min(least, own.power + static_cast<float>(powerOf(drift)));
            lowest[side][i] = least;
        }
    }
    float lasting = 0;
    for (int i = 0; i < lastingCells; ++i) {
        lasting = std::max(lasting, std::min(lowest[0][i], lowest[1][lastingCells - 1 - i]));
    }
    // The least of so many cells of noise is about half their mean.
    return lasting > 1.2F * noise ? 2 * lasting : noise;
}

/// Points that a Mode S reply covers, and the level that its pulses may reach there.
struct Cover {
    Extent points;
    float level = 0;
};

std::vector<Cover> coversOf(const FrontPlan& plan, std::span<const Hearing> modeS, float noise) {
    const double chip = plan.rate * chipSeconds;
    std::vector<Cover> covers;
    for (const Hearing& hearing : modeS) {
        const auto pointOf = [&](int chips) {
            return static_cast<int>((hearing.centre + chips * chip) * plan.bank.phases);
        };
        // Two pulses that touch, and whatever garbled them, stand above a lone one.
        const double highest = 2.5 * (hearing.power() * chip + 2 * hearing.misfit);
        covers.push_back({{pointOf(-1), pointOf(hearing.chips() + 1)},
                          static_cast<float>(std::log2(1 + highest / noise))});
    }
    return covers;
}

/// The covers ascend, and none of them ends before the bracket.
bool isCovered(std::span<const Cover> covers, std::span<const float> levels, int first,
               int second) {
    for (const auto& [points, level] : covers) {
        if (points.first > second) {
            break;
        }
        if ((first >= points.first && first < points.end && levels[first] < level) ||
            (second < points.end && levels[second] < level)) {
            return true;
        }
    }
    return false;
}

} // namespace

std::vector<BracketGroup> groupBrackets(const FrontPlan& plan, const VideoFrame& frame,
                                        Extent signal, std::span<const Hearing> modeS) {
    const FrameLayout& layout = plan.layout;
    const Bank& bank = plan.bank;
    const std::span<const float> levels = frame.findings.levels;
    const auto beside = static_cast<int>(afterBracket * plan.pointRate());
    const Extent wanted{layout.lead * bank.phases - beside,
                        (layout.lead + layout.hop) * bank.phases + beside};
    const std::vector<Cover> covers = coversOf(plan, modeS, frame.quiet.power);
    std::span<const Cover> ahead = covers;

    std::vector<BracketGroup> groups;
    int cell = -1;
    float noise = 0;
    forFlagged(frame.findings.brackets, [&](int point) {
        while (!ahead.empty() && ahead.front().points.end <= point) {
            ahead = ahead.subspan(1);
        }
        const int second = point + bank.bracket;
        if (point < wanted.first || point >= wanted.end ||
            isCovered(ahead, levels, point, second)) {
            return;
        }
        const int middle = (point + second) / (2 * bank.phases * layout.cellSamples());
        if (std::exchange(cell, middle) != middle) {
            noise = noiseAround(frame, signal.cells(layout), cell);
        }
        if (noise > frame.quiet.power &&
            std::min(levels[point], levels[second]) <
                bank.bracketLevel + std::log2(noise / frame.quiet.power)) {
            return;
        }
        const double time = point / plan.pointRate() - chipSeconds / 2;
        if (groups.empty() || time - groups.back().times.back() > afterBracket) {
            groups.emplace_back();
        }
        groups.back().times.push_back(time);
        groups.back().noise = std::max(groups.back().noise, noise);
    });
    return groups;
}

} // namespace cw::transponder
