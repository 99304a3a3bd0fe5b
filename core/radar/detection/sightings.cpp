#include "core/radar/design/point_response.hpp"
#include "core/radar/design/prediction.hpp"
#include "core/radar/detection/clutter.hpp"
#include "core/radar/detection/detection.hpp"
#include "core/radar/detection/patches.hpp"
#include "core/radar/detection/second_look.hpp"
#include "core/radar/detection/suppression.hpp"

#include <array>

namespace cw::radar {
namespace {

/// A faster hypothesis must be about 50 times as likely as the slowest.
constexpr double leastEvidence = 4;
/// How an echo falls on the samples moves its height in a map by up to this share.
constexpr double heightError = 0.02;

/// A target's heights in the hypotheses before its own, at it and after it; 0 where there is none.
using Heights = std::array<double, 3>;

/// Where a target would lie in the map `by` maps from its own.
Cell cellInOtherMap(const BurstDesign& burst, const Peak& peak, int by) {
    const Cell corner{peak.cell.map + by, 0, 0};
    const Hypothesis& other = hypothesisOf(burst, corner);
    const double row = (velocityOf(burst, peak) - other.velocity.start) / other.velocity.step;
    const double shift =
        burst.coupling * (hypothesisOf(burst, peak.cell).filterVelocity - other.filterVelocity);
    return moved(burst.plan, corner, static_cast<int>(std::lround(row)),
                 static_cast<int>(std::lround(peak.column + shift / burst.range.step)));
}

/// Of each target along one axis of hypotheses, on which neighbours are `stride` maps apart.
std::vector<Heights> heightsAlong(const BurstDesign& burst, const Chain& chain,
                                  std::span<const Peak> targets, const Axis& axis, int stride) {
    const auto count = static_cast<int>(axis.count);
    std::vector<Heights> heights(targets.size());
    std::vector<Cell> cells;
    std::vector<double*> places;
    for (std::size_t i = 0; count > 1 && i < targets.size(); ++i) {
        const Peak& peak = targets[i];
        const int own = peak.cell.map / stride % count;
        for (int k = std::max(-1, -own); k <= std::min(1, count - 1 - own); ++k) {
            cells.push_back(cellInOtherMap(burst, peak, k * stride));
            places.push_back(&heights[i].at(1 + k));
        }
    }
    const std::vector<double> found = heightsAt(burst, chain, cells);
    for (std::size_t i = 0; i < found.size(); ++i) {
        *places[i] = found[i];
    }
    return heights;
}

/// Where a target lies between hypotheses, in steps from its own. Its height to the power of minus
/// `exponent` is close to a parabola in the miss. Where a neighbour is lacking, the parabola's bend
/// comes from the share of a height that is `kept` a step away.
double stepsFromOwn(const Heights& heights, int exponent, double kept) {
    if (heights[0] == 0 && heights[2] == 0) {
        return 0;
    }
    const auto at = [&](int i) { return std::pow(heights[1] / heights.at(i), exponent); };
    const double sum = 2 * std::pow(kept, -exponent);
    const double before = heights[0] > 0 ? at(0) : sum - at(2);
    const double after = heights[2] > 0 ? at(2) : sum - at(0);
    return before + after > 2 ? std::clamp(turningPoint(before, 1, after), -1.0, 1.0) : 0;
}

/// Where hypotheses are several folds apart, the heights in them tell the fold, as far as the noise
/// allows. In much doubt the slowest hypothesis is taken, unless they speak against it.
std::vector<int> velocityFoldsOf(const Design& design, const BurstDesign& burst, const Chain& chain,
                                 std::span<const Peak> peaks) {
    std::vector<int> folds(peaks.size());
    const Axis& velocities = design.search.velocities;
    if (!burst.plan.usesBank() || burst.response->follow > 0 || velocities.count < 2) {
        return folds;
    }
    const auto stride = static_cast<int>(design.search.accelerations.count);
    const int slowest = nearestIndex(velocities, 0);
    std::vector<Cell> cells(peaks.size());
    std::ranges::transform(peaks, cells.begin(), [&](const Peak& peak) {
        const int own = peak.cell.map / stride % static_cast<int>(velocities.count);
        return cellInOtherMap(burst, peak, (slowest - own) * stride);
    });
    const std::vector<double> slowHeights = heightsAt(burst, chain, cells);
    const std::vector<Heights> heights = heightsAlong(burst, chain, peaks, velocities, stride);
    const double kept = burst.response->keptAtVelocity(velocities.step);
    // Hypotheses that differ less than the automatic ones leave a place between them in more doubt.
    const double flatness = std::max(1.0, 0.36 / std::max(1 - kept * kept, 1e-9));
    for (std::size_t i = 0; i < peaks.size(); ++i) {
        const Peak& peak = peaks[i];
        const double steps = stepsFromOwn(heights[i], 2, kept);
        const double doubt = 0.02 * flatness + 1.5 * std::sqrt(flatness) * peak.noise / peak.summit;
        // The difference of two powers, over the noise's, is the logarithm of their likelihood
        // ratio.
        const double evidence =
            std::pow(heights[i][1] * (1 - heightError), 2) - std::pow(slowHeights[i], 2);
        double velocity = hypothesisOf(burst, peak.cell).velocity.middle();
        if (cells[i].map == peak.cell.map) {
            // Most targets are slow, so a guess that cannot tell one fold needs a wide margin.
            const double margin = doubt * velocities.step > burst.velocityFold() ? 3 : 1;
            velocity += std::abs(steps) > margin * doubt ? steps * velocities.step : 0;
        } else if (doubt > 0.25 && evidence < leastEvidence * std::pow(peak.noise, 2)) {
            velocity = velocities.at(slowest);
        } else if (std::abs(steps) > doubt) {
            velocity += steps * velocities.step;
        }
        folds[i] = static_cast<int>(
            std::lround((velocity - velocityOf(burst, peak)) / burst.velocityFold()));
    }
    return folds;
}

/// A constant added to dechirped samples is a beat of no frequency, which no echo has.
bool isOffset(const BurstDesign& burst, const Peak& peak) {
    return burst.plan.range.beatSize > 0 &&
           std::abs(std::remainder(peak.column, burst.plan.range.beatSize)) < 0.2 &&
           std::abs(velocityOf(burst, peak)) < 0.2 * burst.response->row;
}

std::vector<Peak> targetsOf(const Design& design, const BurstDesign& burst, const Chain& chain,
                            std::span<const Cell> crossings, int firstMap, int endMap) {
    std::vector<Peak> peaks =
        withoutClutter(burst, chain, findPeaks(burst, chain, crossings), clearRidge);
    std::vector<Peak> targets = withoutSidelobes(design, burst, chain, peaks);
    if (!design.search.secondLook) {
        return targets;
    }
    const std::size_t before = peaks.size();
    std::vector<Cell> masked;
    std::ranges::set_union(maskedCrossings(burst, chain, targets),
                           summitsBesideGround(burst, chain, firstMap, endMap),
                           std::back_inserter(masked));
    std::ranges::copy(withoutClutter(burst, chain, findPeaks(burst, chain, masked), 1),
                      std::back_inserter(peaks));
    std::ranges::sort(peaks, {}, [](const Peak& peak) { return std::pair(peak.cell, peak.noise); });
    peaks.erase(std::ranges::unique(peaks, {}, &Peak::cell).begin(), peaks.end());
    return peaks.size() == before ? targets : withoutSidelobes(design, burst, chain, peaks);
}

/// In the maps of some whole streams.
std::vector<Sighting> sightingsIn(const Design& design, const Block& block, const Chain& chain,
                                  std::span<const Cell> crossings, int firstMap, int endMap) {
    const BurstDesign& burst = design.bursts[block.burst];
    const PointResponse& response = *burst.response;
    crossings = {std::ranges::lower_bound(crossings, firstMap, {}, &Cell::map),
                 std::ranges::lower_bound(crossings, endMap, {}, &Cell::map)};
    std::vector<Peak> peaks = targetsOf(design, burst, chain, crossings, firstMap, endMap);
    std::erase_if(peaks, [&](const Peak& peak) { return isOffset(burst, peak); });
    refineNoise(burst, chain, peaks);
    const Search& search = design.search;
    const std::vector<int> folds = velocityFoldsOf(design, burst, chain, peaks);
    const std::vector<Heights> byAcceleration =
        heightsAlong(burst, chain, peaks, search.accelerations, 1);
    const double accelerationKept =
        burst.plan.usesBank() ? response.coherence(0, search.accelerations.step) : 1;

    std::vector<Sighting> sightings;
    for (std::size_t i = 0; i < peaks.size(); ++i) {
        const Peak& peak = peaks[i];
        const MapIndex map = mapIndexOf(design, block, peak.cell.map);
        // Samples without noise still have that of rounding.
        const double noise = std::max(peak.noise, 1e-8 * peak.summit);
        sightings.push_back({.frame = map.frame,
                             .burst = map.burst,
                             .beam = map.beam,
                             .hypothesis = map.hypothesis,
                             .range = burst.range.start + peak.column * response.cell,
                             .velocity = velocityOf(burst, peak),
                             .power = peak.summit * peak.summit,
                             .background = noise * noise,
                             .velocityFolds = folds[i],
                             .acceleration = hypothesisOf(burst, peak.cell).acceleration +
                                             stepsFromOwn(byAcceleration[i], 4, accelerationKept) *
                                                 search.accelerations.step,
                             .rangeSpread = peak.columnSpread * response.cell,
                             .velocitySpread = peak.rowSpread * response.row});
    }
    return sightings;
}

} // namespace

std::vector<Sighting> findSightings(const Design& design, const Block& block, const Chain& chain,
                                    std::span<const Cell> crossings) {
    // Streams need nothing from one another, but each piece has its own exchanges with a device.
    constexpr std::ptrdiff_t leastCrossings = 256;
    const int hypotheses = chain.plan().hypotheses();
    const int streams = chain.maps() / hypotheses;
    const auto pieces = static_cast<int>(
        std::clamp<std::ptrdiff_t>(std::ssize(crossings) / leastCrossings, 1,
                                   std::min(streams, tbb::this_task_arena::max_concurrency())));
    std::vector<std::vector<Sighting>> found(pieces);
    tbb::parallel_for(0, pieces, [&](int piece) {
        found[piece] =
            sightingsIn(design, block, chain, crossings, streams * piece / pieces * hypotheses,
                        streams * (piece + 1) / pieces * hypotheses);
    });
    std::vector<Sighting> sightings;
    for (const std::vector<Sighting>& some : found) {
        sightings.insert(sightings.end(), some.begin(), some.end());
    }
    return sightings;
}

} // namespace cw::radar
