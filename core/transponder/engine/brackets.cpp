#include "core/transponder/engine/brackets.hpp"

#include "core/transponder/engine/flags.hpp"
#include "core/transponder/quad.hpp"
#include "core/transponder/secondary/mode_ac.hpp"

#include <utility>

namespace cw::transponder {
namespace {

/// Longer than any reply.
constexpr int lastingCells = 20;
/// Those of a few replies.
constexpr std::size_t usualBrackets = 64;

/// Replaces each value by the `pick` of those from it to `lastingCells` - 1 later, in steps that
/// double. The last of them are lost.
template <class Pick>
void spread(std::span<float> values, const Pick& pick) {
    static_assert(lastingCells == 1 + 1 + 2 + 4 + 8 + 4);
    for (const std::size_t step : {1, 2, 4, 8, 4}) {
        for (std::size_t i = 0; i + step + 4 <= values.size(); i += 4) {
            putQuad(pick(quadAt(&values[i]), quadAt(&values[i + step])), &values[i]);
        }
    }
}

/// At each cell, the most that the noise has stayed above for long. Replies leave some cell near
/// them quiet, and a step in the gain does not.
std::vector<float> lastingNoise(const VideoFrame& frame, Extent cells) {
    std::vector<float> powers(frame.cells.size() + 4UL * lastingCells);
    for (int cell = cells.first; cell < cells.end; ++cell) {
        const NoiseCell& own = frame.cells[cell];
        powers[lastingCells - 1 + cell] =
            own.power + std::norm(Complex(own.re - frame.quiet.re, own.im - frame.quiet.im));
    }
    spread(powers, [](Quad a, Quad b) { return a < b ? a : b; });
    spread(powers, [](Quad a, Quad b) { return a > b ? a : b; });
    return powers;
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
            for (Flags left = flags[word]; left != 0; left &= left - 1) {
                const int bit = std::countr_zero(left);
                flags[word] ^= static_cast<Flags>(isExplained(start + bit) ||
                                                  isExplained(start + bit + bracket))
                               << bit;
            }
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
    const double cellsOfPoint = 1.0 / (bank.phases * layout.cellSamples());
    const double secondsOfPoint = 1 / plan.pointRate();

    std::vector<BracketGroup> groups;
    std::vector<float> lasting;
    float noise = frame.quiet.power;
    int rise = 0;
    forFlagged(unexplained(plan, frame, modeS), [&](int point) {
        if (lasting.empty()) {
            lasting = lastingNoise(frame, signal.cells(layout));
        }
        const int second = point + bank.bracket;
        const float least = lasting[static_cast<int>((point + second) * cellsOfPoint / 2)];
        // The least of so many cells of noise is about half their mean.
        if (const float local = least > 1.2F * frame.quiet.power ? 2 * least : frame.quiet.power;
            local != noise) {
            noise = local;
            rise = levelOf(noise / frame.quiet.power - 1);
        }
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
