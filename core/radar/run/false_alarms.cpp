#include "core/radar/run/false_alarms.hpp"

#include "core/radar/run/gate.hpp"
#include "core/radar/run/outlook.hpp"

namespace cw::radar {
namespace {

/// The columns, and the rows of the first hypothesis, in which no target lies.
struct Clearing {
    std::vector<char> columns;
    std::vector<char> rows;
};

/// Clears the flags within `reach` of a value, and of its aliases at either end of the axis.
void strikeOut(std::vector<char>& flags, const Axis& axis, double value, double reach,
               double fold) {
    const double nearest = foldedOnto(axis, fold, value);
    const auto index = [&](double position) {
        return static_cast<std::ptrdiff_t>(std::clamp(
            std::ceil((position - axis.start) / axis.step), 0.0, static_cast<double>(axis.count)));
    };
    for (const double alias : {nearest - fold, nearest, nearest + fold}) {
        std::fill(flags.begin() + index(alias - reach), flags.begin() + index(alias + reach), 0);
    }
}

double countOf(const std::vector<char>& flags) {
    return static_cast<double>(std::ranges::count(flags, 1));
}

/// A target's sidelobes run along its row and column, and it raises the thresholds around it.
Clearing clearingOf(const Setup& setup, const Gate& gate, std::size_t frame, std::size_t burst) {
    const Sensor& sensor = setup.design.sensor;
    const BurstDesign& maps = setup.design.bursts[burst];
    const Axis& rows = maps.hypotheses.front().velocity;
    Clearing clearing{std::vector<char>(maps.range.count, 1), std::vector<char>(rows.count, 1)};
    for (std::size_t target = 0; target < setup.study->targets(); ++target) {
        const Truth truth = setup.study->truth(target, sensor.middleOf(frame, burst));
        if (truth.range > 0) {
            const Kinematics reach = gate.reach(kinematicsOf(truth));
            strikeOut(clearing.columns, maps.range, truth.range,
                      reach.range + maps.plan.cfar.window.rangeReach * maps.range.step,
                      setup.design.rangeFold(burst));
            strikeOut(clearing.rows, rows, truth.velocity, 1.5 * reach.velocity,
                      maps.velocityFold());
        }
    }
    return clearing;
}

} // namespace

FalseAlarms falseAlarmsIn(const Setup& setup, const Block& block, std::span<const Cell> crossings) {
    const BurstDesign& maps = setup.design.bursts[block.burst];
    const Axis& rows = maps.hypotheses.front().velocity;
    const std::size_t mapsInFrame = block.channels / maps.plan.looks * maps.hypotheses.size();
    const Gate gate(setup.design);
    FalseAlarms counts;
    auto cell = crossings.begin();
    for (std::size_t frame = 0; frame < block.frames; ++frame) {
        const Clearing clearing = clearingOf(setup, gate, block.firstFrame + frame, block.burst);
        counts.cells +=
            static_cast<double>(mapsInFrame) * countOf(clearing.columns) * countOf(clearing.rows);
        for (; cell != crossings.end() && cell->map / mapsInFrame == frame; ++cell) {
            const Axis& own = maps.hypotheses[cell->map % maps.hypotheses.size()].velocity;
            const long row = wrap<long>(
                std::lround((own.at(cell->doppler) - rows.start) / rows.step), maps.plan.dopplers);
            counts.crossings += clearing.columns[cell->range] * clearing.rows[row];
        }
    }
    return counts;
}

} // namespace cw::radar
