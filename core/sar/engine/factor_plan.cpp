#include "core/sar/engine/factor_plan.hpp"

#include "core/sar/engine/compression_plan.hpp"

#include <algorithm>

namespace cw::sar {
namespace {

/// Each pass of the row kernel is undone in advance, and more would leave float too few digits.
constexpr int mostLevels = 3;
/// Of one pass of the row kernel.
constexpr double rowError = 5e-5;
/// Planning keeps some hundred bytes for each.
constexpr std::size_t mostLooks = std::size_t{1} << 23;
/// Larger rows for one region leave the cache, and far larger ones delay a cancel.
constexpr double cachedBytes = 8 << 20;
constexpr double mostBytes = 64 << 20;

// Seconds on one nominal core.
constexpr double mergedBinSeconds = 0.4e-9;
constexpr double mergedRowSeconds = 45e-9;
constexpr double storedBinSeconds = 0.5e-9;
constexpr double drapedPixelSeconds = 0.45e-9;
constexpr double placedPixelSeconds = 7e-9;
constexpr double plannedTrackSeconds = 0.3e-3;

/// Estimates what regions of a shape hold and cost, without planning them.
class CostModel {
public:
    CostModel(const Collection& collection, const FacetMap& facets,
              std::span<const TrackPass> passes)
        : facets_(facets), passes_(static_cast<double>(passes.size())) {
        const double binsPerMetre = rowLayoutOf(collection).binsPerMetre;
        for (const TrackPass& pass : passes) {
            const LookTrack& track = pass.measured;
            const double turns = track.travel.back() * collection.frequency.last() / speedOfLight;
            cycles_ = cycles_ + turns * track.turning(facets.whole());
            slopes_ = Cuboid::highest(
                slopes_, binsPerMetre * track.slopes(facets.whole(), divideUp<std::size_t>(
                                                                         track.looks.size(), 16)));
            measured_ += static_cast<double>(track.looks.size());
        }
    }

    [[nodiscard]] double measured() const { return measured_; }

    [[nodiscard]] double looks(RegionShape shape, const MergeFilter& filter) const {
        return std::max(dot(cycles_, facets_.typicalHalf(shape)) / filter.edge(), 3 * passes_) +
               mergeTaps * passes_;
    }

    /// Of making the rows of such regions from so many looks.
    [[nodiscard]] double merging(double from, RegionShape shape, const MergeFilter& filter) const {
        const double bins = 2 * dot(slopes_, facets_.typicalHalf(shape)) + 3 * rowTaps;
        const double made = looks(shape, filter);
        const double bytes = made / passes_ * bins * sizeof(Complex);
        if (bytes > mostBytes || made > 2 * from + 4 * mergeTaps * passes_) {
            return std::numeric_limits<double>::infinity();
        }
        const RegionShape whole = facets_.shape();
        return divideUp(whole.across, shape.across) * divideUp(whole.down, shape.down) *
                   (from * (mergedRowSeconds + bins * mergedBinSeconds) +
                    made * bins * storedBinSeconds * (bytes > cachedBytes ? 4 : 1)) +
               passes_ * plannedTrackSeconds;
    }

    [[nodiscard]] double draping(double looks) const {
        // Pixels much coarser than the bins take several vectors of them, and at last go one by
        // one.
        const double reach = dot(slopes_, facets_.typicalHalf({}));
        const double slowness = reach > 300 ? 80 : 1 + 0.4 * std::floor(reach / 72);
        return facets_.shape().facets() * double{facetPixels} *
               (looks * drapedPixelSeconds * slowness + passes_ * placedPixelSeconds);
    }

    [[nodiscard]] double span() const { return draping(mergeTaps * passes_); }

private:
    const FacetMap& facets_;
    double passes_;
    double measured_ = 0;
    /// For each axis: what a metre along it adds to the cycles over all passes, and to the bins.
    Vec3 cycles_;
    Vec3 slopes_;
};

struct Chain {
    std::vector<RegionShape> shapes;
    double seconds = std::numeric_limits<double>::infinity();
};

/// A point at the corner of a region may meet every level's worst error in phase.
const MergeFilter& filterFor(double tolerance, std::size_t levels) {
    return MergeFilter::within((0.7 * tolerance - rowError) / static_cast<double>(levels));
}

/// Gives the chain that ends in each shape one more level. A child comes before its parents, so
/// these still have one level less when it looks at them.
void addLevel(std::vector<Chain>& chains, std::span<const RegionShape> shapes,
              std::span<const double> looks, const CostModel& model, const MergeFilter& filter) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        std::size_t parent = i;
        double seconds = std::numeric_limits<double>::infinity();
        for (std::size_t j = i + 1; j < shapes.size(); ++j) {
            if (shapes[j].down < shapes[i].down || chains[j].seconds >= seconds) {
                continue;
            }
            if (const double sum = chains[j].seconds + model.merging(looks[j], shapes[i], filter);
                sum < seconds) {
                seconds = sum;
                parent = j;
            }
        }
        chains[i] = {chains[parent].shapes, seconds};
        chains[i].shapes.push_back(shapes[i]);
    }
}

/// The cheapest regions for each level, with at most `largest` facets in one.
Chain chooseShapes(const CostModel& model, RegionShape whole, double tolerance, int largest) {
    std::vector<RegionShape> shapes;
    for (int across = 1; across < 2 * whole.across; across *= 2) {
        for (int down = 1; down < 2 * whole.down && across * down <= largest; down *= 2) {
            shapes.push_back({across, down});
        }
    }
    Chain best;
    for (std::size_t levels = 1; levels <= mostLevels; ++levels) {
        const MergeFilter& filter = filterFor(tolerance, levels);
        std::vector<double> looks;
        std::vector<Chain> chains;
        for (const RegionShape shape : shapes) {
            looks.push_back(model.looks(shape, filter));
            chains.push_back({{shape}, model.merging(model.measured(), shape, filter)});
        }
        for (std::size_t level = 1; level < levels; ++level) {
            addLevel(chains, shapes, looks, model, filter);
        }
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            if (const double seconds = chains[i].seconds + model.draping(looks[i]);
                seconds < best.seconds) {
                best = {chains[i].shapes, seconds};
            }
        }
    }
    return best;
}

RegionLevel divide(const RegionLevel& above, RegionShape shape, const FacetMap& facets) {
    RegionLevel level{shape, {}, {}};
    const RegionShape whole = facets.shape();
    for (int parent = 0; parent < std::ssize(above.regions); ++parent) {
        const Region& corner = above.regions[parent];
        for (int column = corner.column;
             column < std::min(corner.column + above.shape.across, whole.across);
             column += shape.across) {
            for (int row = corner.row; row < std::min(corner.row + above.shape.down, whole.down);
                 row += shape.down) {
                level.extents.push_back(facets.extentOf(column, row, shape));
                level.regions.push_back({level.extents.back().center, parent, column, row});
            }
        }
    }
    return level;
}

Vec3 largestHalf(const RegionLevel& level) {
    Vec3 half;
    for (const Cuboid& extent : level.extents) {
        half = Cuboid::highest(half, extent.half);
    }
    return half;
}

/// From the last level up, since each must hold the bins that its parts read.
void sizeRows(FactorPlan& plan, const RowLayout& blank, const Cuboid& image) {
    const double taps = tapReach(blank);
    Vec3 reach = largestHalf(plan.levels.back());
    double needed = 0;
    for (std::size_t index = plan.levels.size(); index-- > 0;) {
        RegionLevel& level = plan.levels[index];
        Vec3 slopes;
        for (const TrackPass& pass : plan.passes) {
            slopes = Cuboid::highest(slopes, pass.levels[index].slopes(image));
        }
        needed += dot(slopes, reach) + taps;
        const int half = static_cast<int>(std::ceil(needed * blank.binsPerMetre));
        needed = half / blank.binsPerMetre;
        level.layout = blank;
        level.layout.bins = 2 * half + 1;
        level.layout.stride = roundUp(level.layout.bins, 16);
        for (TrackPass& pass : plan.passes) {
            for (Look& look : pass.levels[index].looks) {
                look.firstPath = -needed;
            }
        }
        reach = {};
        for (const Region& region : level.regions) {
            if (index > 0) {
                reach = Cuboid::highest(
                    reach,
                    Cuboid::magnitudes(region.center -
                                       plan.levels[index - 1].regions[region.parent].center));
            }
        }
    }
    plan.margin = needed + taps;
}

/// False if a track is too rough for these shapes.
bool build(FactorPlan& plan, std::span<const RegionShape> shapes, const Collection& collection,
           const FacetMap& facets, double tolerance) {
    const MergeFilter& filter = filterFor(tolerance, shapes.size());
    const double error = 0.8 * tolerance / std::sqrt(shapes.size());
    const RegionLevel root{facets.shape(), {Region{}}, {}};
    plan.levels.clear();
    for (const RegionShape shape : shapes) {
        plan.levels.push_back(
            divide(plan.levels.empty() ? root : plan.levels.back(), shape, facets));
    }
    for (TrackPass& pass : plan.passes) {
        pass.levels.clear();
        for (const RegionLevel& level : plan.levels) {
            const Audience audience{level.extents, largestHalf(level), facets.whole(),
                                    collection.frequency.start / speedOfLight,
                                    collection.frequency.last() / speedOfLight};
            auto merged = mergeTrack(pass.levels.empty() ? pass.measured : pass.levels.back(),
                                     audience, filter, error);
            if (!merged) {
                return false;
            }
            pass.levels.push_back(*std::move(merged));
        }
    }
    sizeRows(plan, rowLayoutOf(collection), facets.whole());
    return true;
}

} // namespace

RowLayout rowLayoutOf(const Collection& collection) {
    static const RowKernel kernel = [] {
        const NufftKernel shape(rowTaps, rowOversampling);
        RowKernel taps{};
        for (int tap = 0; tap < rowTaps; ++tap) {
            std::ranges::transform(shape.tapPolynomial(tap, rowTerms), taps[tap].begin(),
                                   [](double term) { return static_cast<float>(term); });
        }
        return taps;
    }();
    const Axis& frequency = collection.frequency;
    return {0,
            0,
            false,
            fftSizeFor(frequency.count, rowOversampling) * frequency.step / speedOfLight,
            frequency.middle() / speedOfLight,
            kernel};
}

FactorPlan planDraping(const Collection& collection, const FocusSettings& settings,
                       const FacetMap& facets) {
    FactorPlan plan;
    const PulseBlock pulses = settings.pulsesOf(collection);
    for (const std::size_t pair : focusedPairs(collection, settings)) {
        plan.passes.push_back({pair, pulses, {}});
    }
    plan.margin = tapReach(rowLayoutOf(collection));
    const auto pixelPasses = static_cast<double>(facets.grid().pixels() * plan.passes.size());
    plan.secondsPerSpan = pixelPasses * placedPixelSeconds;
    plan.seconds =
        plan.secondsPerSpan + pixelPasses * static_cast<double>(pulses.count) * drapedPixelSeconds;
    return plan;
}

std::optional<FactorPlan> planFactors(const Collection& collection, const FocusSettings& settings,
                                      const FacetMap& facets, double seconds) {
    if (settings.pulsesOf(collection).count * collection.pairs() > mostLooks) {
        return std::nullopt;
    }
    FactorPlan plan;
    plan.passes = passesOf(collection, settings);
    const CostModel model(collection, facets, plan.passes);
    const double tolerance = std::sqrt(fromDecibels(settings.tolerance));
    // The error of a rough track shrinks with the first regions.
    for (int largest = 4 * facets.shape().facets(); largest > 0;) {
        const Chain chain = chooseShapes(model, facets.shape(), tolerance, largest);
        if (!(chain.seconds < seconds)) {
            break;
        }
        if (build(plan, chain.shapes, collection, facets, tolerance)) {
            plan.seconds = chain.seconds;
            plan.secondsPerSpan = model.span();
            const MergeFilter& filter = filterFor(tolerance, plan.levels.size());
            double looks = model.measured();
            for (RegionLevel& level : plan.levels) {
                level.seconds = model.merging(looks, level.shape, filter);
                looks = model.looks(level.shape, filter);
            }
            for (TrackPass& pass : plan.passes) {
                pass.measured = {};
            }
            return plan;
        }
        largest = chain.shapes.front().facets() / 4;
    }
    return std::nullopt;
}

} // namespace cw::sar
