#pragma once

// A collection as the channels and the XML of a CPHD 1.1.0 file.

#include "core/io/xml.hpp"
#include "core/sar/cphd/pulse_times.hpp"

namespace cw::sar::cphd {

/// A vector's parameters, word for word as our files store them.
struct WrittenVector {
    double txTime = 0;
    Vec3 txPosition;
    Vec3 txVelocity;
    double rxTime = 0;
    Vec3 rxPosition;
    Vec3 rxVelocity;
    Vec3 srp;
    /// aFDOP, aFRR1 and aFRR2: nothing in the signal model moves while an echo arrives.
    std::array<double, 3> microDoppler{};
    std::array<double, 2> band{};
    std::array<double, 2> savedDelays{};
    double troposphere = 0;
    double firstFrequency = 0;
    double frequencyStep = 0;
};

/// One pair's pulses of one aperture.
struct WrittenChannel {
    std::string identifier;
    std::size_t transmitter = 0;
    std::size_t receiver = 0;
    PulseBlock pulses;
    FrequencyBand band;
    /// The vectors of the channels before it.
    std::size_t firstVector = 0;
};

class WrittenChannels {
public:
    /// Throws InputError, in the name of `path`, for a collection that CPHD cannot hold.
    WrittenChannels(const std::filesystem::path& path, const Subject& subject);

    [[nodiscard]] const std::vector<WrittenChannel>& all() const { return channels_; }
    [[nodiscard]] std::size_t vectors() const {
        return channels_.back().firstVector + channels_.back().pulses.count;
    }
    /// `index` counts from the channel's first pulse.
    [[nodiscard]] WrittenVector vector(const WrittenChannel& channel, std::size_t index) const;
    /// By way of the scene's centre, which is the SRP.
    [[nodiscard]] double delay(const WrittenChannel& channel, std::size_t pulse) const;
    [[nodiscard]] Instant start() const { return times_.start; }

private:
    const Collection* collection_;
    std::vector<WrittenChannel> channels_;
    PulseTimes times_;
};

XmlDocument describeInXml(const WrittenChannels& channels, const Subject& subject);

} // namespace cw::sar::cphd
