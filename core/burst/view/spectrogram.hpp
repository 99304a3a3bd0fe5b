#pragma once

// What all pictures of a band share: their axes and their markers.

#include "core/base/plot.hpp"
#include "core/base/raster.hpp"
#include "core/burst/source.hpp"
#include "core/burst/view/aim.hpp"

namespace cw::burst {

inline constexpr const char* timeLabel = "Time";
inline constexpr const char* frequencyLabel = "Frequency";
inline constexpr const char* dmLabel = "DM";
inline constexpr const char* dmUnit = "pc/cm³";

/// How channels join into the rows of a cut-out, and those into the evenly spaced rows of a
/// spectrogram. Where a band has gaps, some rows are empty.
struct Subbands {
    /// The cut-out has about `leastParts` rows, or more, and the spectrogram at most `mostRows`.
    Subbands(const Band& band, int mostRows, int leastParts);

    int channelsPerPart = 1;
    /// From the top down: each row's first row of the cut-out, and then their number.
    std::vector<int> edges;
    /// Ascending.
    Axis frequencies;
};

/// The centres of columns that begin at the sample `first`.
Axis columnTimes(const SourceInfo& source, std::int64_t first, int samplesPerColumn, int columns);

/// Frequency over time, with the sweep of `dm` removed. A marker stands on each burst, near the
/// top.
RasterInfo spectrogramInfo(std::string title, const Band& band, const Axis& times,
                           const Subbands& subbands, double dm, const Sightings& sightings);

RasterInfo planeInfo(std::string title, const Axis& times, const Axis& dms,
                     const Sightings& sightings);

/// The highest S/N in each row of a plane.
Plot highestOverDm(const Raster& plane);

} // namespace cw::burst
