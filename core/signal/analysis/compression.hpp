#pragma once

#include "core/run/report.hpp"
#include "core/signal/analysis/pulse.hpp"
#include "core/signal/taper.hpp"

namespace cw {

/// The output of a matched filter with a window.
struct Compression {
    /// Over delay, in decibels below its peak.
    Curve curve;
    /// Between the half-power points, in seconds; NaN if it has none.
    double width = 0;
    /// The width, sidelobe ratios and window loss, beside theory where there is one.
    std::vector<Figure> figures;
};

/// The window spans the band that the pulse occupies.
Compression compress(const Pulse& pulse, Taper window, std::string label);

/// The sum of the outputs of pulses on one grid, each with its energy, under one window across
/// all their bands. It leaves out cross-talk.
Compression compressTogether(std::span<const Pulse> pulses, std::span<const double> energies,
                             Taper window, std::string label);

} // namespace cw
