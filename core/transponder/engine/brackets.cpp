#include "core/transponder/engine/brackets.hpp"

#include "core/transponder/engine/flags.hpp"
#include "core/transponder/secondary/mode_ac.hpp"

#include <utility>

namespace cw::transponder {
namespace {

/// Longer than any reply.
constexpr int lastingCells = 20;
/// Those of a few replies.
constexpr std::size_t usualBrackets = 64;

/// The noise at each cell. Replies leave some cell near them quiet, and a step in the gain does
/// not.
std::vector<float> localNoise(const VideoFrame& frame, Extent cells) {
    const float noise = frame.quiet.power;
    const auto powerAt = [&](int cell) {
        const NoiseCell& own = frame.cells[cell];
        return own.power + std::norm(Complex(own.re - frame.quiet.re, own.im - frame.quiet.im));
    };
    std::vector<float> local(frame.cells.size(), noise);
    for (int first = cells.first; first + lastingCells <= cells.end; ++first) {
        float least = HUGE_VALF;
        int cell = first + lastingCells;
        while (cell > first && least > 1.2F * noise) {
            least = std::min(least, powerAt(--cell));
        }
        if (least <= 1.2F * noise) {
            first = cell;
            continue;
        }
        // The least of so many cells of noise is about half their mean.
        for (float& value : std::span(local).subspan(first, lastingCells)) {
            value = std::max(value, 2 * least);
        }
    }
    return local;
}

/// The flagged brackets, less those with a pulse that a Mode S reply explains.
std::vector<Flags> unexplained(const FrontPlan& plan, const VideoFrame& frame,
                               std::span<const Hearing> modeS) {
    const double chip = plan.rate * chipSeconds;
    const int bracket = plan.bank.bracket;
    std::vector<Flags> flags(frame.findings.brackets.begin(), frame.findings.brackets.end());
    for (const Hearing& hearing : modeS) {
        const auto first = static_cast<int>((hearing.centre - chip) * plan.bank.phases);
        const auto end =
            static_cast<int>((hearing.centre + (hearing.chips() + 1) * chip) * plan.bank.phases);
        // Two pulses that touch, and whatever garbled them, stand above a lone one.
        const int highest =
            levelOf(2.5 * (hearing.power() * chip + 2 * hearing.misfit) / frame.quiet.power);
        // Anything stronger among its pulses would have spoilt the fit.
        const bool isAlone = !hearing.isGarbled || hearing.misfit < 0.05 * hearing.power() * chip;
        const auto isExplained = [&](int point) {
            return point >= first && point < end &&
                   std::cmp_less(frame.findings.levels[point], highest);
        };
        for (int word = std::max(first - bracket, 0) / flagsInWord; word <= end / flagsInWord;
             ++word) {
            const int start = word * flagsInWord;
            if (isAlone && start >= first - bracket && start + flagsInWord <= end) {
                flags[word] = 0;
            }
            forFlagged(std::span(&flags[word], 1), [&](int bit) {
                flags[word] ^= static_cast<Flags>(isExplained(start + bit) ||
                                                  isExplained(start + bit + bracket))
                               << bit;
            });
        }
    }
    return flags;
}

} // namespace

std::vector<BracketGroup> groupBrackets(const FrontPlan& plan, const VideoFrame& frame,
                                        Extent signal, std::span<const Hearing> modeS) {
    const FrameLayout& layout = plan.layout;
    const Bank& bank = plan.bank;
    const std::span<const Level> levels = frame.findings.levels;
    const auto beside = static_cast<int>(afterBracket * plan.pointRate());
    const Extent wanted{layout.lead * bank.phases - beside,
                        (layout.lead + layout.hop) * bank.phases + beside};
    const std::vector<float> local = localNoise(frame, signal.cells(layout));
    const double cellsOfPoint = 1.0 / (bank.phases * layout.cellSamples());
    const double secondsOfPoint = 1 / plan.pointRate();

    std::vector<BracketGroup> groups;
    forFlagged(unexplained(plan, frame, modeS), [&](int point) {
        const int second = point + bank.bracket;
        const float noise = local[static_cast<std::size_t>((point + second) / 2.0 * cellsOfPoint)];
        const int rise = noise > frame.quiet.power ? levelOf(noise / frame.quiet.power - 1) : 0;
        if (point < wanted.first || point >= wanted.end ||
            std::min(levels[point], levels[second]) <= bank.bracketLevel + rise) {
            return;
        }
        const double time = point * secondsOfPoint - chipSeconds / 2;
        if (groups.empty() || time - groups.back().times.back() > afterBracket) {
            groups.emplace_back().times.reserve(usualBrackets);
        }
        groups.back().times.push_back(time);
        groups.back().noise = std::max(groups.back().noise, noise);
    });
    return groups;
}

} // namespace cw::transponder
