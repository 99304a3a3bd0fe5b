#pragma once

// Detection probabilities. An SNR is a power ratio: the target's mean power in its cell of the map
// over the noise's, which averaging looks leaves as it is. All looks see one cross-section.

#include "core/radar/engine/chain_plan.hpp"

#include <span>

namespace cw::radar {

/// A threshold over the noise's mean power, as a gamma variable.
struct Threshold {
    int looks = 1;
    double mean = 0;
    /// Its squared mean over its variance; 0 if it does not vary.
    double shape = 0;
};

/// That of a detector which knows the noise's power.
Threshold fixedThreshold(double falseAlarmRate, int looks);
/// That of a calibrated plan in a cell, so that predictions include the CFAR loss.
Threshold cfarThreshold(const ChainPlan& plan, int doppler, int range);
/// The same far from the ends of range and from zero Doppler.
Threshold cfarThreshold(const ChainPlan& plan);

/// In one burst, where Swerling 2 is the same as 1 and 4 as 3. Swerling 0 is a steady target.
double detectionProbability(int swerling, double snr, const Threshold& threshold);

/// A target in one burst of a frame.
struct Chance {
    double snr = 0;
    Threshold threshold;
};

/// That at least `needed` of the bursts see the target. Swerling 1 and 3 keep their cross-section
/// for the frame; 2 and 4 draw it anew for each burst.
double detectionProbability(int swerling, std::span<const Chance> bursts, int needed);

/// The SNR at which one burst has that probability, which lies between the false-alarm rate and 1.
double requiredSnr(int swerling, double probability, const Threshold& threshold);

/// In decibels: the SNR that a Swerling 1 target needs for a probability of 0.5, over what it would
/// need with a fixed threshold.
double cfarLoss(const ChainPlan& plan);

} // namespace cw::radar
