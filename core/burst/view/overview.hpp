#pragma once

#include "core/burst/engine/search.hpp"
#include "core/burst/view/scope.hpp"

namespace cw::burst {

/// The title of Overview::spectrogram(), by which it is found among a run's rasters.
inline constexpr std::string_view overviewTitle = "Whole recording";
/// In its place, of a stream that is too long to be shown whole.
inline constexpr std::string_view latestTitle = "Latest spectra";

/// A whole search at a glance, which fills as the blocks pass. It needs a few megabytes.
class Overview {
public:
    /// The back end outlives it.
    Overview(const SourceInfo& source, double lowestDm, double highestDm, Backend& backend);
    ~Overview();

    /// Takes the next block that a CleanStream has written, from tile 0 or from moveTo() on.
    void add(const ChannelRows& block, int tiles);
    void add(std::span<const Hit> hits);
    /// The next block begins at this sample. Past the source's end it is one tile, and the pictures
    /// scroll.
    void moveTo(std::int64_t sample);
    /// What it has taken so far, for the addPacked() of an overview of the same search.
    [[nodiscard]] std::string pack() const;
    void addPacked(std::string_view bytes);

    /// Frequency over time, cleaned and not dedispersed. A cell shows its mean in deviations of the
    /// noise, or its highest short part if that stands out. It is 0 where no block has come yet.
    [[nodiscard]] std::shared_ptr<const Raster> spectrogram(const Sightings& sightings) const;
    /// The spectrogram, with a marker for each of the strongest groups of hits so far.
    [[nodiscard]] std::shared_ptr<const Raster> frame() const;
    /// The highest S/N of the hits, for DM over time.
    [[nodiscard]] std::shared_ptr<const Raster> plane(const Sightings& sightings) const;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// A run's rasters: the strongest burst dedispersed, if there is one, and then the overview's two.
std::vector<std::shared_ptr<const Raster>> finishedRasters(const Overview& overview,
                                                           const Scope& scope,
                                                           const Sightings& sightings,
                                                           const RunContext& context);

} // namespace cw::burst
