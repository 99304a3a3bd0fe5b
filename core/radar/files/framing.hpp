#pragma once

#include "core/radar/files/container.hpp"

namespace cw::radar {

/// A recording's pulses in the order of frames and bursts, and what they are samples of.
struct Framed {
    /// It has an axis of pulses.
    SampleArray samples;
    /// Lacks all that concerns the waveform.
    Sensor sensor;
    std::vector<std::string> warnings;
};

/// Cuts a stream into pulses, and deals the pulses into bursts and frames. Throws InputError.
Framed frameRecording(const Scenario& scenario, const Container& container);

} // namespace cw::radar
