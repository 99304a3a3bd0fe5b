#pragma once

#include "core/base/axis.hpp"
#include "core/radar/engine/chain_plan.hpp"
#include "core/radar/sensor.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::radar {

/// What one map of each stream looks for.
struct Hypothesis {
    std::string name;
    /// Of its rows, in metres a second and positive away.
    Axis velocity;
    double acceleration = 0;
};

/// The processing of the bursts at one pulse rate. Every filter passes white noise at a gain of 1,
/// so a map's 0 dB is a noise power of 1 in each sample.
struct BurstDesign {
    ChainPlan plan;
    /// Of the maps' columns, at the middle of the burst.
    Axis range;
    std::vector<Hypothesis> hypotheses;
};

struct Design {
    Sensor sensor;
    /// One for each pulse rate. All have the same number of hypotheses and of looks.
    std::vector<BurstDesign> bursts;

    /// The channels, or 1 if their powers are averaged.
    [[nodiscard]] std::size_t beams() const { return sensor.channels / bursts.front().plan.looks; }
};

/// The filters and thresholds that a scenario asks for. Throws FieldError.
Design designProcessing(const Scenario& scenario, const Sensor& sensor);

} // namespace cw::radar
