#include "core/sar/engine/factorizer.hpp"

#include "core/run/blocks.hpp"
#include "core/sar/engine/kernels.hpp"
#include "core/sar/engine/upload.hpp"

namespace cw::sar {
namespace {

/// Pixel-looks that one core drapes in the time of a block.
constexpr double drapedInBlock = blockSeconds / 0.8e-9;

/// The first of the ascending taps that is `tap` or more.
int firstFrom(const std::vector<int>& firstTaps, int tap) {
    return static_cast<int>(std::ranges::lower_bound(firstTaps, tap) - firstTaps.begin());
}

/// The regions that touch the rows of facets from `first` up to `end`.
std::vector<RegionLevel> levelsWithin(std::span<const RegionLevel> levels, int first, int end) {
    std::vector<RegionLevel> kept;
    // Of each region of the level above, among those that are kept.
    std::vector<int> places{0};
    for (const RegionLevel& level : levels) {
        RegionLevel& part = kept.emplace_back(RegionLevel{level.shape, {}, {}, level.layout});
        std::vector<int> nextPlaces;
        for (std::size_t i = 0; i < level.regions.size(); ++i) {
            nextPlaces.push_back(static_cast<int>(part.regions.size()));
            const auto& [center, parent, column, row] = level.regions[i];
            if (row < end && row + level.shape.down > first) {
                part.regions.push_back({center, places[parent], column, row - first});
                part.extents.push_back(level.extents[i]);
            }
        }
        places = std::move(nextPlaces);
    }
    return kept;
}

} // namespace

Factorizer::Factorizer(const FactorPlan& plan, const FacetMap& facets, RowBand band,
                       Backend& backend, double batchBytes)
    : backend_(backend), batchBytes_(batchBytes), relief_{facets.grid()},
      rows_(plan.levels.size()) {
    relief_.grid.y = band.of(relief_.grid.y);
    const int firstRow = static_cast<int>(band.first / facetSide);
    levels_ = levelsWithin(plan.levels, firstRow, firstRow + relief_.down());
    if (facets.facets().empty()) {
        return;
    }
    const auto across = static_cast<std::size_t>(relief_.across());
    const auto own = facets.facets().subspan(firstRow * across, relief_.down() * across);
    facets_ = upload(own, backend);
    relief_.facets = facets_.data();
    constexpr std::size_t facetFloats = std::size_t{3} * facetPixels;
    relief_.offsets = facets.offsets().data() + firstRow * across * facetFloats;
    if (!backend.sharesHostMemory()) {
        offsets_ = upload<float>({relief_.offsets, own.size() * facetFloats}, backend);
        relief_.offsets = offsets_.data();
    }
}

void Factorizer::add(const TrackPass& pass, const MeasuredRows& rows, Complex* image,
                     const Done& done) {
    const Region whole;
    const RowSet measured{rows.layout, rows.values, rows.looks, {&whole, 1}};
    const Work work{pass, image, done};
    if (levels_.empty()) {
        drape(work, measured, rows.beams, {relief_.across(), relief_.down()});
    } else {
        descend(work, 0, measured,
                {static_cast<int>(rows.first), static_cast<int>(rows.first + rows.looks.size())});
    }
}

// NOLINTNEXTLINE(misc-no-recursion): once for each of a few levels
void Factorizer::descend(const Work& work, std::size_t level, const RowSet& from, Range fromLooks) {
    const auto& [shape, regions, extents, layout, seconds] = levels_[level];
    const MergedTrack& track = work.pass.levels[level];
    const auto firstChild = [&regions = regions](std::size_t parent) {
        return static_cast<int>(
            std::ranges::lower_bound(regions, static_cast<int>(parent), {}, &Region::parent) -
            regions.begin());
    };
    const Range children{firstChild(from.firstRegion),
                         firstChild(from.firstRegion + from.regions.size())};
    const Range reached{track.firstTaps[fromLooks.first],
                        track.firstTaps[fromLooks.end - 1] + mergeTaps};
    const std::size_t floats = reached.size() * layout.floats();
    const int perBatch = static_cast<int>(std::clamp<double>(
        batchBytes_ / static_cast<double>(floats * sizeof(float)), 1, children.size()));
    if (const std::size_t needed = perBatch * floats + RowLayout::padding;
        rows_[level].size() < needed) {
        rows_[level] = {};
        rows_[level] = backend_.allocate<float>(needed);
    }
    std::vector<int> starts;
    for (int first = children.first; first < children.end; first += perBatch) {
        const Range batch{first, std::min(first + perBatch, children.end)};
        const Range needed = neededLooks(work.pass, level, batch);
        const Range looks{std::max(reached.first, needed.first), std::min(reached.end, needed.end)};
        if (looks.size() <= 0) {
            work.done(static_cast<double>(batch.size()) / static_cast<double>(regions.size()));
            continue;
        }
        starts.clear();
        for (int tap = looks.first + 1 - mergeTaps,
                 look = std::clamp(firstFrom(track.firstTaps, tap), fromLooks.first, fromLooks.end);
             tap <= looks.end; ++tap) {
            while (look < fromLooks.end && track.firstTaps[look] < tap) {
                ++look;
            }
            starts.push_back(look - fromLooks.first);
        }
        const RowSet to{layout,
                        rows_[level].data(),
                        std::span(track.looks).subspan(looks.first, looks.size()),
                        std::span(regions).subspan(first, batch.size()),
                        first,
                        true};
        backend_.sarKernels().merge(
            {from, to, std::span(track.weights).subspan(fromLooks.first, fromLooks.size()),
             starts});
        if (level + 1 < levels_.size()) {
            work.done(0);
            descend(work, level + 1, to, looks);
        } else {
            drape(work, to,
                  track.beams.empty() ? std::span<const Beam>()
                                      : std::span(track.beams).subspan(looks.first, looks.size()),
                  shape);
        }
    }
}

/// Those of the level that lead to a look of the last level which lights the regions.
Factorizer::Range Factorizer::neededLooks(const TrackPass& pass, std::size_t level,
                                          Range regions) const {
    const MergedTrack& last = pass.levels.back();
    if (last.beams.empty()) {
        return {0, static_cast<int>(pass.levels[level].looks.size())};
    }
    const std::vector<Cuboid>& extents = levels_[level].extents;
    Cuboid extent = extents[regions.first];
    for (int region = regions.first; region < regions.end; ++region) {
        extent = extent.united(extents[region]);
    }
    const auto lights = [&](int look) {
        return mayLight(last.beams[look], last.looks[look].rx, extent);
    };
    Range lit{0, static_cast<int>(last.looks.size())};
    while (lit.size() > 0 && !lights(lit.first)) {
        ++lit.first;
    }
    while (lit.size() > 0 && !lights(lit.end - 1)) {
        --lit.end;
    }
    for (std::size_t below = pass.levels.size() - 1; below > level && lit.size() > 0; --below) {
        const std::vector<int>& taps = pass.levels[below].firstTaps;
        lit = {firstFrom(taps, lit.first + 1 - mergeTaps), firstFrom(taps, lit.end)};
    }
    return lit;
}

void Factorizer::drape(const Work& work, const RowSet& rows, std::span<const Beam> beams,
                       RegionShape shape) {
    const int facets = static_cast<int>(rows.regions.size()) * shape.facets();
    const double all = levels_.empty()
                           ? facets
                           : static_cast<double>(levels_.back().regions.size()) * shape.facets();
    const double perCore =
        std::ceil(drapedInBlock / (facetPixels * static_cast<double>(rows.looks.size() + 16)));
    const int perLaunch = static_cast<int>(std::min<double>(facets, perCore * backend_.cores()));
    for (int first = 0; first < facets; first += perLaunch) {
        const int count = std::min(perLaunch, facets - first);
        backend_.sarKernels().drape({rows, beams, relief_, shape, first, count}, work.image);
        work.done(count / all);
    }
}

} // namespace cw::sar
