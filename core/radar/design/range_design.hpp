#pragma once

#include "core/radar/design/lobe.hpp"
#include "core/radar/sensor.hpp"
#include "core/signal/taper.hpp"

#include <optional>

namespace cw::radar {

/// The range filter for a target at rest, and what it makes of a point.
struct RangeDesign {
    enum class Samples { dechirped, sweep, code, compressed };

    Samples samples = Samples::compressed;
    Taper window = Taper::none;
    std::vector<Complex> filter;
    /// At the filter's scale; empty unless the samples are of a sweep or a code.
    std::vector<Complex> pulse;
    /// As in RangePlan.
    int beatSize = 0;
    /// The middle of a profile's band, in cycles a cell. The lobes have it removed.
    double centre = 0;
    /// The cells by which a peak moves for a Doppler shift of one cycle a sample.
    double shiftPerDoppler = 0;
    /// The peak's amplitude over a matched filter's.
    double efficiency = 1;

    Lobe lobe;
    /// The correlation of noise between cells.
    Lobe noise;
    /// What a target's range sidelobes stay under: as a rule, and when Doppler detunes the filter.
    Envelope envelope;
    Envelope detunedEnvelope;

    [[nodiscard]] bool hasPulse() const { return !pulse.empty(); }
    /// The filter for a Doppler shift in cycles a sample.
    [[nodiscard]] std::vector<Complex> tunedTo(double doppler) const;
    /// The share of the peak's amplitude that is left when the shift misses the filter's by this.
    [[nodiscard]] double detunedPeak(double doppler) const;
};

/// Without a window, one is used where it lowers the sidelobes.
RangeDesign designRange(const Sensor& sensor, std::optional<Taper> window, bool stopAndHop);

/// A window whose squares sum to 1.
std::vector<float> unitWindow(Taper taper, std::size_t count);

} // namespace cw::radar
