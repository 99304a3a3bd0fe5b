#pragma once

// The Simple Radar Protocol (Plante 2023, section 2.4), as docs/radar/srp.md lays it out.

#include "core/io/sample_format.hpp"
#include "core/radar/sensor.hpp"
#include "core/scenario/scenario.hpp"
#include "core/stream/protocol.hpp"

namespace cw::radar {

/// A packet within its channel's frame. Each pulse is cut into parts.
struct PacketPlace {
    std::size_t burst = 0;
    std::size_t pulse = 0;
    std::size_t part = 0;
};

/// A lane is a channel, and a block is a frame.
class Srp final : public stream::Protocol {
public:
    static constexpr std::size_t headerBytes = 22;

    /// Throws FieldError.
    Srp(const Scenario& scenario, Sensor sensor);

    [[nodiscard]] std::string name() const override { return "SRP"; }
    [[nodiscard]] const stream::Layout& layout() const override { return layout_; }
    [[nodiscard]] stream::Place locate(std::span<const std::byte> packet) const override;
    [[nodiscard]] std::size_t lengthOf(std::span<const std::byte> header) const override;

    [[nodiscard]] const Sensor& sensor() const { return sensor_; }
    [[nodiscard]] const Conversion& conversion() const { return conversion_; }
    [[nodiscard]] std::size_t parts() const { return parts_; }
    [[nodiscard]] std::size_t firstSampleOf(std::size_t part) const { return part * partSamples_; }
    [[nodiscard]] std::size_t samplesIn(std::size_t part) const;
    /// Counts through a lane's packets of one block.
    [[nodiscard]] std::size_t slotOf(const PacketPlace& place) const;
    /// Of a packet's first sample, in seconds from frame 0.
    [[nodiscard]] double timeOf(std::size_t frame, const PacketPlace& place) const;

    /// `samples` are those of its part. Gives the part of `room` that it has filled.
    [[nodiscard]] std::span<const std::byte> write(std::size_t frame, std::size_t channel,
                                                   const PacketPlace& place,
                                                   std::span<const Complex> samples,
                                                   std::span<std::byte> room) const;

private:
    /// By the header alone.
    [[nodiscard]] stream::Place placeOf(std::span<const std::byte> header) const;
    [[nodiscard]] std::size_t lengthAt(std::int64_t index) const;
    /// From one part of a pulse to the next, in seconds.
    [[nodiscard]] double stepOf(std::size_t burst) const;

    Sensor sensor_;
    Conversion conversion_;
    double epoch_;
    std::size_t partSamples_ = 0;
    std::size_t parts_ = 0;
    /// Within a frame.
    std::vector<double> burstStarts_;
    /// The most by which a time stamp may miss its packet's time, but for rounding.
    double tolerance_ = 0;
    stream::Layout layout_;
};

} // namespace cw::radar
