#include "core/radar/detection/second_look.hpp"

#include "core/radar/cfar/background.hpp"
#include "core/radar/design/point_response.hpp"
#include "core/radar/detection/patches.hpp"

#include <array>

namespace cw::radar {
namespace {

/// How far a target's lobes are left out, in widths of its main lobe.
constexpr double lobesLeftOut = 3;

/// Whether a target's main lobe holds more power than all the noise in a window.
bool masks(const BurstDesign& burst, const Peak& target) {
    const CfarWindow& window = burst.plan.cfar.window;
    const double cells = (2 * window.rangeReach + 1) * (2 * window.dopplerReach + 1);
    const double area = 2 * std::max(burst.response->range->lobe.halfWidth(), 1.0) *
                        std::max(burst.response->doppler.halfWidth(), 1.0);
    return area * std::pow(target.summit * target.flattening, 2) >
           cells * target.noise * target.noise;
}

/// A cell that a target's lobes may fill up to some power, and the power of the noise there.
struct LobeCell {
    Cell cell;
    double most;
    float noise;
};

/// The cells of the targets' main lobes and nearest sidelobes.
std::vector<LobeCell> lobesOf(const BurstDesign& burst, std::span<const Peak> targets) {
    const PointResponse& response = *burst.response;
    std::vector<LobeCell> lobes;
    for (const Peak& target : targets) {
        const double rows = lobesLeftOut * response.doppler.firstNull() + target.rowSpread;
        const double columns =
            lobesLeftOut * response.range->lobe.firstNull() + target.columnSpread;
        for (auto d = static_cast<int>(std::ceil(target.row - rows)); d < target.row + rows; ++d) {
            const double inRow =
                1.5 * target.summit *
                response.dopplerEnvelope.at(std::abs(d - target.row) - 2 * target.rowSpread);
            for (auto r = static_cast<int>(std::ceil(target.column - columns));
                 r < target.column + columns; ++r) {
                const double bound =
                    inRow * response.range->envelope.at(std::abs(r - target.column) -
                                                        2 * target.columnSpread);
                if (bound > 2 * target.noise) {
                    lobes.push_back({moved(burst.plan, {target.cell.map, 0, 0}, d, r),
                                     std::pow(bound + 2 * target.noise, 2),
                                     static_cast<float>(target.noise * target.noise)});
                }
            }
        }
    }

    return lobes;
}

/// The summits within some rows and columns of the targets that exceed a share of the noise's
/// threshold, in ascending order.
std::vector<Cell> summitsAround(const BurstDesign& burst, const Chain& chain,
                                std::span<const Peak> targets, int rows, int columns,
                                double share) {
    rows = std::min(rows, burst.plan.dopplers / 2);
    std::vector<Cell> centres(targets.size());
    std::ranges::transform(targets, centres.begin(), &Peak::cell);
    const Patches patches(chain, centres, rows + 1, columns + 1);
    std::vector<std::vector<Cell>> found(targets.size());
    forEachIndex(targets.size(), std::size_t{4} * (rows + 1) * (columns + 1), [&](std::size_t i) {
        const double least = std::pow(share * burst.response->threshold * targets[i].noise, 2);
        for (int d = -rows; d <= rows; ++d) {
            for (int r = -columns; r <= columns; ++r) {
                const float power = patches.power(i, d, r);
                bool summit = power > least;
                for (int k = 0; k < 9 && summit; ++k) {
                    summit = patches.power(i, d + k / 3 - 1, r + k % 3 - 1) <= power;
                }
                if (summit) {
                    found[i].push_back(moved(burst.plan, centres[i], d, r));
                }
            }
        }
    });
    std::vector<Cell> summits;
    for (const std::vector<Cell>& some : found) {
        summits.insert(summits.end(), some.begin(), some.end());
    }
    std::ranges::sort(summits);
    summits.erase(std::ranges::unique(summits).begin(), summits.end());
    return summits;
}

int rowAtRest(const BurstDesign& burst, int map) {
    const Axis& rows = hypothesisOf(burst, {map, 0, 0}).velocity;
    return wrap(static_cast<int>(std::lround(-rows.start / rows.step)), burst.plan.dopplers);
}

/// Of the cells at rest in one column of each window, those well above three distant rows.
std::vector<Peak> groundOf(const BurstDesign& burst, const Chain& chain, int firstMap, int endMap) {
    const ChainPlan& plan = burst.plan;
    const int pitch = plan.cfar.window.rangeReach;
    std::vector<Cell> cells;
    for (int map = firstMap; map < endMap; ++map) {
        const int row = rowAtRest(burst, map);
        for (int column = pitch / 2; column < plan.ranges; column += pitch) {
            cells.push_back({map, row, column});
        }
    }
    const int quarter = plan.dopplers / 4;
    const std::array<Step, 4> steps{{{0}, {quarter}, {2 * quarter}, {3 * quarter}}};
    const std::vector<float> powers = chain.powers(cells, steps);
    std::vector<Cell> loud;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (powers[4 * i] > 9 * std::ranges::max(std::span(powers).subspan(4 * i + 1, 3))) {
            loud.push_back(cells[i]);
        }
    }
    const std::vector<double> noise = noiseOf(burst, chain, loud);
    std::vector<Peak> ground(loud.size());
    for (std::size_t i = 0; i < loud.size(); ++i) {
        ground[i] = {.cell = loud[i], .noise = noise[i]};
    }
    return ground;
}

} // namespace

std::vector<Cell> maskedCrossings(const BurstDesign& burst, const Chain& chain,
                                  std::span<const Peak> targets) {
    std::vector<Peak> strong;
    std::ranges::copy_if(targets, std::back_inserter(strong),
                         [&](const Peak& target) { return masks(burst, target); });
    const PointResponse& response = *burst.response;
    const CfarWindow& window = burst.plan.cfar.window;
    std::vector<Cell> summits = summitsAround(
        burst, chain, strong,
        window.dopplerReach + static_cast<int>(lobesLeftOut * response.doppler.firstNull()),
        window.rangeReach + static_cast<int>(lobesLeftOut * response.range->lobe.firstNull()), 0.8);
    std::vector<Cell> known(targets.size());
    std::ranges::transform(targets, known.begin(), &Peak::cell);
    std::ranges::sort(known);
    std::erase_if(summits,
                  [&](const Cell& cell) { return std::ranges::binary_search(known, cell); });

    // Both passes read the same cells, in ascending order.
    std::vector<float> powers;
    const std::vector<Background> with =
        backgroundsOf(burst.plan, summits, [&](std::span<const Cell> cells) {
            powers = chain.powers(cells);
            return powers;
        });
    const std::vector<Background> without =
        backgroundsOf(burst.plan, summits, [&](std::span<const Cell> cells) {
            for (const auto& [cell, most, noise] : lobesOf(burst, strong)) {
                const auto found = std::ranges::lower_bound(cells, cell);
                if (found != cells.end() && *found == cell &&
                    powers[found - cells.begin()] < most) {
                    powers[found - cells.begin()] = noise;
                }
            }
            return powers;
        });
    std::vector<Cell> crossings;
    for (std::size_t i = 0; i < summits.size(); ++i) {
        // In clutter the strongest cells are a small part of the window, and belong in it.
        if (without[i].power > without[i].threshold &&
            with[i].threshold > 2 * without[i].threshold) {
            crossings.push_back(summits[i]);
        }
    }
    return crossings;
}

std::vector<Cell> summitsBesideGround(const BurstDesign& burst, const Chain& chain, int firstMap,
                                      int endMap) {
    const CfarWindow& window = burst.plan.cfar.window;
    if (window.dopplerReach == 0 || window.rangeReach == 0) {
        return {};
    }
    const double lobe = burst.response->doppler.firstNull();
    std::vector<Cell> summits =
        summitsAround(burst, chain, groundOf(burst, chain, firstMap, endMap),
                      window.dopplerReach + static_cast<int>(2 * lobe), window.rangeReach, 1);
    std::erase_if(summits, [&](const Cell& cell) {
        return std::abs(std::remainder(cell.doppler - rowAtRest(burst, cell.map),
                                       burst.plan.dopplers)) < 0.75 * lobe;
    });
    return summits;
}

} // namespace cw::radar
