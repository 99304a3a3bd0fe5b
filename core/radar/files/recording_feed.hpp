#pragma once

#include "core/radar/files/sample_array.hpp"
#include "core/radar/sensor.hpp"

namespace cw::radar {

/// All that it takes to read a recording's blocks.
struct RecordedPulses {
    std::filesystem::path file;
    SampleArray samples;
    Sensor sensor;
    bool conjugate = false;
    /// Each pulse is read from its last sample to its first.
    bool backwards = false;

    /// What is read for one burst of one channel.
    [[nodiscard]] std::size_t storedBytesPerStream() const;
};

/// Both outlive the feed, which holds the stored bytes of three blocks at most.
std::unique_ptr<Feed> openFeed(const RecordedPulses& pulses, Backend& backend);

} // namespace cw::radar
