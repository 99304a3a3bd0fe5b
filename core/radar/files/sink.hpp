#pragma once

#include "core/radar/files/outputs.hpp"
#include "core/run/provenance.hpp"

#include <set>

namespace cw::radar {

/// Consecutive pulses of some channels, as [pulse][channel][sample]. Pulses count through the
/// bursts of all frames.
struct PulsePiece {
    std::size_t firstPulse = 0;
    std::size_t pulses = 0;
    std::size_t firstChannel = 0;
    std::size_t channels = 0;
    std::vector<Complex> samples{};
};

using Products = std::set<std::string>;

/// One output, which takes what it holds and ignores the rest. It serves one thread at a time.
class Sink {
public:
    virtual ~Sink() = default;
    /// Makes room for a stream's next frame, which has this number in the stream.
    virtual void addFrame(std::size_t /*frame*/, std::span<const Gap> /*gaps*/) {}
    /// Once or, for a stream, many times.
    virtual void addReports(const Listing& /*reports*/) {}
    virtual void write(const PulsePiece& /*piece*/) {}
    virtual void write(const MapIndex& /*index*/, std::span<const float> /*levels*/) {}
    /// Does what may fail, so that it fails before any output appears.
    virtual void finish(const Listing& /*truth*/) {}
    virtual void commit() = 0;
};

/// 0 for a stream.
inline std::size_t pulsesIn(const Sensor& sensor) {
    return sensor.frames * sensor.bursts() * sensor.pulses;
}

/// The design and the sensor outlive what is made from them.
std::unique_ptr<Sink> hdf5Sink(const std::filesystem::path& file, const Design& design,
                               const Products& products, const Provenance& provenance);
std::unique_ptr<Sink> sigmfSink(const std::filesystem::path& file, const Sensor& sensor,
                                const std::string& scenario);
std::unique_ptr<Sink> npySink(const std::filesystem::path& file, const Sensor& sensor);
std::unique_ptr<Sink> waveformSink(const std::filesystem::path& file, const Sensor& sensor);
std::unique_ptr<Sink> csvSink(const std::filesystem::path& file, bool ofTruth);

} // namespace cw::radar
