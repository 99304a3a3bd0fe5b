#pragma once

#include "core/base/axis.hpp"
#include "core/radar/engine/chain_plan.hpp"
#include "core/radar/sensor.hpp"
#include "core/scenario/scenario.hpp"
#include "core/signal/taper.hpp"

namespace cw::radar {

struct PointResponse;

/// What one map of each stream looks for.
struct Hypothesis {
    std::string name;
    /// Of its rows, in metres a second and positive away.
    Axis velocity;
    double acceleration = 0;
    /// The velocity to which its range filter is matched.
    double filterVelocity = 0;
    /// The amplitude gain that brings each row's noise back to 1 after a canceller.
    std::vector<float> rowGain{};
};

/// The processing of the bursts at one pulse rate. Every filter passes white noise at a gain of 1,
/// so a map's 0 dB is a noise power of 1 in each sample.
struct BurstDesign {
    ChainPlan plan;
    /// Of the maps' columns, at the middle of the burst.
    Axis range;
    /// [velocity][acceleration]
    std::vector<Hypothesis> hypotheses;
    /// A target shows further away by this many seconds of its velocity less the filter's.
    double coupling = 0;
    std::shared_ptr<const PointResponse> response{};

    /// Velocities this far apart fall on the same row.
    [[nodiscard]] double velocityFold() const {
        return hypotheses.front().velocity.step * plan.dopplers;
    }
};

/// Where targets are sought.
struct Search {
    /// The hypotheses' centres. The FFT has one, at rest.
    Axis velocities{0, 1, 1};
    Axis accelerations{0, 1, 1};
    /// The most by which a sought acceleration differs from its hypothesis.
    double accelerationMiss = 0;
    /// What the pulse rates unfold together, and how many of them must agree.
    double minVelocity = 0;
    double maxVelocity = 0;
    double maxRange = 0;
    std::size_t minBursts = 1;
    /// Whether the cells around strong targets are tested again without them.
    bool secondLook = true;
};

struct Design {
    Sensor sensor;
    /// One for each pulse rate. All have the same number of hypotheses and of looks.
    std::vector<BurstDesign> bursts;
    Search search{};

    /// The channels, or 1 if their powers are averaged.
    [[nodiscard]] std::size_t beams() const { return sensor.channels / bursts.front().plan.looks; }
    /// Ranges this far apart fall on the same column. Dechirped samples have no such fold.
    [[nodiscard]] double rangeFold(std::size_t burst) const {
        return sensor.slope > 0 ? HUGE_VAL : speedOfLight / (2 * sensor.prfs[burst]);
    }
};

struct MapIndex {
    std::size_t frame = 0;
    std::size_t burst = 0;
    std::size_t beam = 0;
    std::size_t hypothesis = 0;

    bool operator==(const MapIndex&) const = default;
};

/// Which map of the run a block's chain has under this number.
MapIndex mapIndexOf(const Design& design, const Block& block, int map);

/// The filters and thresholds that a scenario asks for. Throws FieldError, or InputError for bursts
/// that no setting can process. The thresholds are for the noise of a recording. Without one, they
/// are for white noise and a jammer that every channel hears, whose powers sum to `jamming`.
Design designProcessing(const Scenario& scenario, const Sensor& sensor,
                        const Source* recording = nullptr, double jamming = 0);

/// The range window of that design, also where the scenario says auto.
Taper rangeTaper(const Scenario& scenario, const Sensor& sensor);

} // namespace cw::radar
