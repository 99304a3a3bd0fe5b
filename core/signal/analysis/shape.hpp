#pragma once

#include "core/base/raster.hpp"
#include "core/run/report.hpp"
#include "core/signal/analysis/pulse.hpp"

namespace cw {

/// A pulse in time, after its band's filter.
struct PulseSamples {
    /// I, Q and the envelope. Before the filter, the peak is 1.
    Plot amplitude;
    /// From the middle of the band, with gaps where the pulse is faint.
    Plot frequency;
    std::vector<Figure> figures;
};

PulseSamples samplesOf(const Pulse& pulse);

/// Over absolute frequency. 0 dB is its energy spread evenly over its band.
Curve spectrumOf(const Pulse& pulse, std::string label);

/// Its length, bandwidths and their product.
std::vector<Figure> extentFigures(const Pulse& pulse);

/// Each cell holds the highest amplitude within it. Throws Cancelled.
std::shared_ptr<const Raster> spectrogramOf(const Pulse& pulse, const std::stop_token& stop = {});

} // namespace cw
