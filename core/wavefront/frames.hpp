#pragma once

#include "core/base/backend.hpp"
#include "core/base/raster.hpp"
#include "core/radar/files/packing.hpp"
#include "core/stream/block.hpp"
#include "core/wavefront/sensor.hpp"

namespace cw::wavefront {

/// What became of one frame.
struct FrameEntry {
    /// An index into the sensors.
    std::size_t sensor = 0;
    std::int64_t number = 0;
    /// Its sender's time stamp, in Unix seconds.
    double time = 0;
    std::size_t missingPackets = 0;
    /// From its last packet to its being ready, in seconds. NaN unless it came live and whole.
    double latency = NAN;
};

/// Where a whole frame's pixels lie among its block's bytes. A row of it is a packet.
radar::Packing packingOf(const Sensor& sensor, const stream::Block& block);

/// Each sensor's latest whole frame, on a back end that outlives it.
class LatestFrames {
public:
    LatestFrames(std::vector<Sensor> sensors, Backend& backend);

    /// Returns once the block's pixels are on the back end. It must be whole.
    void unpack(const stream::Block& block);
    /// In the order of their packets; zeros for a sensor that has sent none.
    [[nodiscard]] std::vector<float> pixels(std::size_t sensor) const;
    /// The frames side by side, in reading order.
    [[nodiscard]] std::shared_ptr<const Raster> mosaic() const;

private:
    std::vector<Sensor> sensors_;
    Backend* backend_;
    Buffer<std::byte> staging_;
    /// Empty until a sensor's first frame.
    std::vector<Buffer<Complex>> frames_;
};

} // namespace cw::wavefront
