#pragma once

#include "core/radar/engine/chain_plan.hpp"

namespace cw {
class Scenario;
}

namespace cw::radar {

struct CfarSettings {
    CfarMethod method = CfarMethod::cellAveraging;
    CfarWindow window;
    /// For each cell of each map.
    double falseAlarmRate = 1e-6;
    /// The ordered statistic's rank, as a share of the training cells.
    double rankShare = 0.75;

    bool operator==(const CfarSettings&) const = default;
};

/// The scenario's [cfar], with what it leaves to auto chosen from the plan's filters. Throws
/// FieldError for a window that does not fit the maps.
CfarSettings cfarSettings(const Scenario& scenario, const ChainPlan& plan);

/// The thresholds that give the asked rate in every cell when the plan's samples are white Gaussian
/// noise. The correlation of neighbouring cells follows from its filters; its `cfar` is not read.
CfarPlan calibrate(const ChainPlan& plan, const CfarSettings& settings);

} // namespace cw::radar
