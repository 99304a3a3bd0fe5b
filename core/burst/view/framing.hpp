#pragma once

#include "core/burst/detection/cutout.hpp"
#include "core/burst/view/spectrogram.hpp"

namespace cw::burst {

/// The grids of an aim's pictures.
struct Framing {
    /// The plane ends at `highestDm`, or at twice the aim's. A column has at least `leastSamples`,
    /// a power of two. The source's info outlives it. Throws InputError for an aim that is not
    /// finite.
    Framing(const Aim& aim, const SourceInfo& info, double highestDm, int leastSamples = 1);

    /// Leaves the fixed grid of columns, so that the aim's boxcar is centred on this time.
    void centreOn(double time);

    /// The dedispersed columns and their margins, from which all but the raw spectrogram are made.
    [[nodiscard]] CutoutRequest dedispersed() const;
    [[nodiscard]] CutoutRequest raw(bool wholeSweep) const;
    [[nodiscard]] Axis times() const;
    /// The widest boxcar, in columns.
    [[nodiscard]] int widest() const { return std::max(columns / 4, 1); }

    const SourceInfo* source;
    double dm = 0;
    std::int64_t first = 0;
    int samplesPerColumn = 1;
    int columns = 0;
    /// The columns on each side that the plane's other DMs and a boxcar reach.
    int margin = 0;
    /// The aim's width in columns, or 0.
    int boxcar = 0;
    Subbands subbands;
    /// The plane's rows. One of them is `dm`.
    Axis dms;
};

} // namespace cw::burst
