#pragma once

#include "core/base/plot.hpp"
#include "core/base/raster.hpp"
#include "core/signal/analysis/pulse.hpp"

/// The ambiguity function is the integral of s(t) exp(j 2 pi doppler t) conj(s(t - delay)) over t,
/// for a pulse of unit energy. It is what the matched filter gives at `delay` for an echo with that
/// Doppler shift, so an up-chirp's ridge falls from left to right.
namespace cw {

/// Over every delay and the shifts at which the spectrum overlaps itself. Each cell holds the
/// highest amplitude within it. Throws Cancelled.
std::shared_ptr<const Raster> ambiguityOf(const Pulse& pulse, const std::stop_token& stop = {});

/// A dozen resolution cells to each side of the peak, at the cells' centres. Throws Cancelled.
std::shared_ptr<const Raster> ambiguityNearPeak(const Pulse& pulse,
                                                const std::stop_token& stop = {});

/// Both are in decibels, and are empty where the pulse misses itself altogether.
Curve cutAlongDelay(const Pulse& pulse, double doppler);
Curve cutAlongDoppler(const Pulse& pulse, double delay);

} // namespace cw
