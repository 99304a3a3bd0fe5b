#include "core/radar/design/point_response.hpp"
#include "core/radar/detection/detection.hpp"
#include "core/radar/detection/second_look.hpp"
#include "core/radar/detection/suppression.hpp"

namespace cw::radar {
namespace {

/// Where a target lies between hypotheses, in steps from its own. Its height to the power of minus
/// `exponent` is close to a parabola in the miss.
double stepsFromOwn(const std::array<double, 5>& heights, int exponent) {
    const auto at = [&](int i) { return std::pow(heights[2] / heights.at(i), exponent); };
    for (const int middle : {2, 1, 3}) {
        if (heights.at(middle - 1) > 0 && heights.at(middle) > 0 && heights.at(middle + 1) > 0 &&
            at(middle - 1) + at(middle + 1) > 2 * at(middle)) {
            return std::clamp(middle - 2 + turningPoint(at(middle - 1), at(middle), at(middle + 1)),
                              -1.0, 1.0);
        }
    }
    return 0;
}

/// Where hypotheses are several folds apart, the heights in them tell the fold, as far as the noise
/// allows.
int velocityFoldsOf(const Design& design, const BurstDesign& burst, const TargetPeak& target) {
    if (!burst.plan.usesBank() || burst.response->follow > 0) {
        return 0;
    }
    const double steps = stepsFromOwn(target.byVelocity, 2);
    const double doubt = 0.03 + 1.5 * target.peak.noise / target.peak.summit;
    const double velocity = hypothesisOf(burst, target.peak.cell).velocity.middle() +
                            (std::abs(steps) > doubt ? steps : 0) * design.search.velocities.step;
    return static_cast<int>(
        std::lround((velocity - velocityOf(burst, target.peak)) / burst.velocityFold()));
}

std::vector<Peak> peaksOf(std::span<const TargetPeak> targets) {
    std::vector<Peak> peaks(targets.size());
    std::ranges::transform(targets, peaks.begin(), &TargetPeak::peak);
    return peaks;
}

std::vector<TargetPeak> targetsOf(const Design& design, const BurstDesign& burst,
                                  const Chain& chain, std::span<const Cell> crossings) {
    std::vector<Peak> peaks = findPeaks(burst, chain, crossings);
    std::vector<TargetPeak> targets = withoutSidelobes(design, burst, chain, peaks);
    if (!design.search.secondLook) {
        return targets;
    }
    const std::size_t before = peaks.size();
    std::ranges::copy(findPeaks(burst, chain, maskedCrossings(burst, chain, peaksOf(targets))),
                      std::back_inserter(peaks));
    std::ranges::sort(peaks, {}, [](const Peak& peak) { return std::pair(peak.cell, peak.noise); });
    peaks.erase(std::ranges::unique(peaks, {}, &Peak::cell).begin(), peaks.end());
    return peaks.size() == before ? targets : withoutSidelobes(design, burst, chain, peaks);
}

} // namespace

std::vector<Sighting> findSightings(const Design& design, const Block& block, const Chain& chain,
                                    std::span<const Cell> crossings) {
    const BurstDesign& burst = design.bursts[block.burst];
    const PointResponse& response = *burst.response;
    const std::vector<TargetPeak> targets = targetsOf(design, burst, chain, crossings);
    std::vector<Peak> peaks = peaksOf(targets);
    refineNoise(burst, chain, peaks);

    std::vector<Sighting> sightings;
    for (std::size_t i = 0; i < peaks.size(); ++i) {
        const Peak& peak = peaks[i];
        const std::size_t stream = peak.cell.map / burst.hypotheses.size() * burst.plan.looks;
        // Samples without noise still have that of rounding.
        const double noise = std::max(peak.noise, 1e-8 * peak.summit);
        sightings.push_back(
            {.frame = block.firstFrame + stream / block.channels,
             .burst = block.burst,
             .beam = (block.firstChannel + stream % block.channels) / burst.plan.looks,
             .hypothesis = peak.cell.map % burst.hypotheses.size(),
             .range = burst.range.start + peak.column * response.cell,
             .velocity = velocityOf(burst, peak),
             .power = peak.summit * peak.summit,
             .background = noise * noise,
             .velocityFolds = velocityFoldsOf(design, burst, targets[i]),
             .acceleration =
                 hypothesisOf(burst, peak.cell).acceleration +
                 stepsFromOwn(targets[i].byAcceleration, 4) * design.search.accelerations.step,
             .rangeSpread = peak.columnSpread * response.cell,
             .velocitySpread = peak.rowSpread * response.row});
    }
    return sightings;
}

} // namespace cw::radar
