#pragma once

#include "core/radar/engine/chain_plan.hpp"

namespace cw {
class Scenario;
}

namespace cw::radar {

/// How the samples' noise differs from white noise that is equal and independent in each look.
struct NoiseColour {
    /// The mean of sample[t + lag] conj(sample[t]), from 1 at lag 0. Empty for white noise.
    std::vector<std::complex<double>> sampleLags{};
    /// The eigenvalues of the looks' covariance, which sum to 1. Empty if they are equal.
    std::vector<double> lookPowers{};

    bool operator==(const NoiseColour&) const = default;
};

struct CfarSettings {
    CfarMethod method = CfarMethod::cellAveraging;
    CfarWindow window;
    /// For each cell of each map.
    double falseAlarmRate = 1e-6;
    /// The ordered statistic's rank, as a share of the training cells.
    double rankShare = 0.75;
    NoiseColour noise{};

    bool operator==(const CfarSettings&) const = default;
};

/// The scenario's [cfar], with what it leaves to auto chosen from the plan's filters. Throws
/// FieldError for a window that does not fit the maps.
CfarSettings cfarSettings(const Scenario& scenario, const ChainPlan& plan,
                          const NoiseColour& noise = {});

/// The thresholds that give the asked rate in every cell when the plan's samples are Gaussian noise
/// of that colour. The correlation of cells follows from its filters; its `cfar` is not read.
CfarPlan calibrate(const ChainPlan& plan, const CfarSettings& settings);

} // namespace cw::radar
