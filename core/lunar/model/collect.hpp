#pragma once

#include "core/lunar/model/collect_fields.hpp"
#include "core/lunar/model/polarisation.hpp"
#include "core/lunar/model/sight.hpp"
#include "core/run/kind.hpp"

namespace cw::hdf5 {
struct Writer;
}
namespace cw::sar {
class Elevation;
}

namespace cw::lunar {

/// Recovered pulses, in memory: a cube in Frame::moon with one transmitter, the receivers H and V,
/// and beams. A point adds waveform x response x Sight::gain x its delay's phase to each pulse.
/// Pulses that were not heard are left out, so there may be none. Threads may read at once.
class Pulses : public sar::CubeReader {
public:
    /// One for each pulse.
    [[nodiscard]] virtual std::span<const Sight> sights() const = 0;
};

/// A continuous recording, simulated or from a file, and its geometry. Times are seconds from its
/// first sample. Threads may share one, and calls that take a context then wait for each other.
class Collect {
public:
    /// Quick: it touches no samples. Throws InputError.
    Collect(const Scenario& scenario, const CollectFields& fields);
    Collect(const Collect&) = delete;
    Collect& operator=(const Collect&) = delete;
    ~Collect();

    [[nodiscard]] bool simulated() const;
    /// Whether Sight::gain gives true cross-sections. A recording may lack its calibration.
    [[nodiscard]] bool calibrated() const;
    [[nodiscard]] double duration() const;
    [[nodiscard]] double pulseInterval() const;
    [[nodiscard]] double carrier() const;
    [[nodiscard]] double bandwidth() const;

    /// Takes a few microseconds. `time` is clamped to the collect. Sight::aim traces the track.
    [[nodiscard]] Sight sight(double time) const;
    /// Points on level ground round the edge of Sight::beam, outside which pulses add nothing.
    [[nodiscard]] std::vector<Vec3> footprint(double time) const;
    /// The near and the far edge of the antenna's half-power beam on level ground.
    [[nodiscard]] std::array<Vec3, 2> swath(double time) const;
    /// Of level ground above the lunar sphere: the terrain's mean along the track, or 0.
    [[nodiscard]] double groundHeight() const;
    /// Null unless the scenario sets its terrain.
    [[nodiscard]] std::shared_ptr<const sar::Elevation> elevation() const;
    /// Empty for a recording.
    [[nodiscard]] const std::vector<Target>& targets() const;

    /// Derived figures and warnings, and the cost of reading every pulse once.
    [[nodiscard]] Report report() const;
    /// What Pulses holds for each second of its span.
    [[nodiscard]] double bytesPerSecond() const;

    /// The pulses with `from` <= Sight::time < `to`, which are the same whatever was read before.
    /// The last span's work is kept, so spans that overlap and move forwards cost no more than one
    /// pass. A simulation uses the context's back end, so do not focus on that one meanwhile.
    /// Reports progress. Throws Cancelled, or InputError for a damaged recording.
    [[nodiscard]] std::unique_ptr<Pulses> pulses(double from, double to,
                                                 const RunContext& context) const;
    /// What the direct signal gave, over all that has been read so far: figures and warnings.
    [[nodiscard]] Report recovery() const;
    /// Packed, for adoptFindings() in another process, whose recovery() then covers them too.
    [[nodiscard]] std::string findings() const;
    void adoptFindings(std::string_view findings) const;

    /// Writes the continuous samples and their geometry as the group /collect, which makes the
    /// file one that `input.files` takes. Reports progress.
    void record(hdf5::Writer& writer, const RunContext& context) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace cw::lunar
