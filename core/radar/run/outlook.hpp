#pragma once

#include "core/radar/design/prediction.hpp"
#include "core/radar/files/outputs.hpp"
#include "core/radar/run/setup.hpp"

namespace cw::radar {

/// What theory expects of a simulated target on noise and jamming, averaged over the frames.
struct Outlook {
    double probability = 0;
    /// The power ratio at its peak, in the burst and beam that see it best, after the known losses.
    double snr = 0;
};

/// One for each target, over the frames before `end`. Throws Cancelled.
std::vector<Outlook> outlooksOf(const Setup& setup, const RunContext& context,
                                std::size_t end = SIZE_MAX);

/// The mean SNR of a target in one beam's maps of a burst, before the losses of the processing.
double meanSnrIn(const Setup& setup, std::size_t target, const MapIndex& map);

Kinematics kinematicsOf(const Truth& truth);

} // namespace cw::radar
