#pragma once

#include "core/base/plot.hpp"
#include "core/burst/view/framing.hpp"

namespace cw::burst {

/// What is read off a framing's dedispersed cut-out, on the host. Boxcars are in columns.
class Dedispersed {
public:
    /// The framing outlives it.
    Dedispersed(const Framing& framing, Cutout cutout);

    /// The framing's boxcar. If it has none, the one with the highest peak, unless that is noise.
    [[nodiscard]] int boxcar() const;
    [[nodiscard]] Candidate peak(int boxcar) const;

    /// Without its values.
    [[nodiscard]] RasterInfo spectrogramInfo(const Sightings& sightings) const;
    [[nodiscard]] std::shared_ptr<const Raster> spectrogram(RasterInfo info) const;
    [[nodiscard]] Plot series(int boxcar) const;
    [[nodiscard]] Plot spectrum(int boxcar, double time) const;
    /// Its other DMs come from shifting the cut-out's rows by whole columns. Unless the framing has
    /// a boxcar, it takes a narrower one where that gives a higher peak.
    [[nodiscard]] std::shared_ptr<const Raster> plane(int boxcar, const Sightings& sightings) const;

private:
    /// The sums and counts of all rows, over the framing's columns and half the widest boxcar.
    struct Totals {
        std::vector<float> sums;
        std::vector<float> counts;
    };

    [[nodiscard]] Totals totalsAt(double dm) const;
    [[nodiscard]] std::vector<float> snr(const Totals& totals, int boxcar) const;
    [[nodiscard]] Axis times(int boxcar) const;

    const Framing* framing_;
    Cutout cutout_;
    /// Each row's delay at a DM of 1, in columns.
    std::vector<double> delays_;
    Totals totals_;
};

} // namespace cw::burst
