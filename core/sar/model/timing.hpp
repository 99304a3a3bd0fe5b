#pragma once

#include "core/base/plot.hpp"
#include "core/geometry/ground_view.hpp"
#include "core/scenario/scenario.hpp"
#include "core/scenario/section_builder.hpp"

namespace cw::sar {

class Constellation;

/// When echoes reach a radar above a sphere. An echo is lost if any of it overlaps a transmit
/// pulse, or the nadir echo of a later pulse. Angles are in radians.
struct Timing : GroundView {
    double nadirDelay = 0;
    double pulseLength = 0;
    double prf = 0;
    double look = 0;
    /// In elevation, at half power.
    double beamwidth = 0;

    /// Out and back. Beyond the horizon it is the horizon's.
    [[nodiscard]] double delayAt(double lookAngle) const;

    /// Both ask of the echoes that begin between two delays.
    [[nodiscard]] bool meetsTransmit(Span delays) const;
    [[nodiscard]] bool meetsNadir(Span delays) const;
    /// The part of the beam's width whose echoes meet neither.
    [[nodiscard]] double clearShare() const;
};

/// For the formation's centre at the middle pulse. The range to the scene's centre is exact.
Timing timingOf(const Scenario& scenario, const Constellation& constellation, double pulseLength);
/// Throws FieldError for an impossible scenario.
Timing timingOf(const Scenario& scenario);

/// A part of the timing diagram, in degrees and hertz.
struct TimingRange {
    Span look;
    Span prf;
};

/// Around the radar's own look angle and pulse rate, with no more bands than the eye can follow.
TimingRange timingRange(const Timing& timing);

/// Pulse rate against look angle: bands of lost echoes, and the beam's swath as a line.
Plot timingPlot(const Timing& timing, const TimingRange& range);

/// For a scene whose echoes spread by `delaySpread` around each of the reference delays.
std::vector<std::string>
timingWarnings(const Timing& timing, std::span<const double> referenceDelays, double delaySpread);

} // namespace cw::sar
