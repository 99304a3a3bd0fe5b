#include "core/radar/detection/peaks.hpp"

#include "core/radar/design/point_response.hpp"
#include "core/radar/detection/patches.hpp"

#include <set>

namespace cw::radar {
namespace {

int cellsFor(double halfWidths, const Lobe& lobe, int least, int most) {
    return std::clamp(static_cast<int>(std::ceil(halfWidths * lobe.halfWidth())), least, most);
}

int noiseWidth(const PointResponse& response) {
    return cellsFor(64, response.range->lobe, 64, 1024);
}

/// The crossings that have no stronger one beside them.
std::vector<Cell> strongestOf(const Chain& chain, std::span<const Cell> crossings) {
    const Patches patches(chain, crossings, 1, 1);
    const MapGrid grid(chain.plan());
    std::vector<Cell> strongest;
    for (std::size_t i = 0; i < crossings.size(); ++i) {
        bool beaten = patches.at(i, 0, 0) <= 0;
        for (int k = 0; k < 9 && !beaten; ++k) {
            const Step step{k / 3 - 1, k % 3 - 1};
            beaten = patches.power(i, step.rows, step.columns) > patches.power(i, 0, 0) &&
                     std::ranges::binary_search(crossings, grid.moved(crossings[i], step));
        }
        if (!beaten) {
            strongest.push_back(crossings[i]);
        }
    }
    return strongest;
}

/// The highest cell that can be reached from a patch's middle without sinking below a level. Of
/// equals, it is the first in the map.
Step highestAbove(const ChainPlan& plan, const Patches& patches, std::size_t i, const Cell& middle,
                  double level) {
    const int width = 2 * patches.columns() + 1;
    std::vector<bool> seen(static_cast<std::size_t>(width) * (2 * patches.rows() + 1));
    const auto rank = [&](const Step& s) {
        const Cell cell = moved(plan, middle, s.rows, s.columns);
        return std::tuple(patches.at(i, s.rows, s.columns), -cell.doppler, -cell.range);
    };
    Step best;
    for (std::vector<Step> open{best}; !open.empty();) {
        const Step from = open.back();
        open.pop_back();
        best = rank(from) > rank(best) ? from : best;
        for (int k = 0; k < 9; ++k) {
            const Step to{from.rows + k / 3 - 1, from.columns + k % 3 - 1};
            const int index = (to.rows + patches.rows()) * width + to.columns + patches.columns();
            if (patches.at(i, to.rows, to.columns) >= level && !seen[index]) {
                seen[index] = true;
                open.push_back(to);
            }
        }
    }
    return best;
}

/// A canceller's gains tilt a peak, so its shape is read without them.
double shapeAt(const BurstDesign& burst, const Patches& patches, std::size_t i, const Cell& middle,
               int rows, int columns) {
    const std::vector<float>& gain = hypothesisOf(burst, middle).rowGain;
    return patches.at(i, rows, columns) / gain[moved(burst.plan, middle, rows, 0).doppler];
}

Peak peakAt(const BurstDesign& burst, const Patches& patches, std::size_t i, const Cell& cell,
            double noise) {
    const PointResponse& response = *burst.response;
    const auto shape = [&](int rows, int columns) {
        return shapeAt(burst, patches, i, cell, rows, columns);
    };
    int top = 0;
    const int uphill = shape(1, 0) > shape(-1, 0) ? 1 : -1;
    while (std::abs(top) + 1 < patches.rows() && shape(top + uphill, 0) > shape(top, 0)) {
        top += uphill;
    }
    const double middle = shape(top, 0);
    const Lobe::Fit down = response.doppler.fit(shape(top - 1, 0), middle, shape(top + 1, 0));
    const Lobe::Fit along = response.range->lobe.fit(shape(top, -1), middle, shape(top, 1));
    Peak peak{cell, patches.at(i, 0, 0), noise};
    peak.row = cell.doppler + top + (response.window.size() > 1 ? down.offset : 0);
    peak.column = cell.range + along.offset;
    peak.height = down.amplitude * along.amplitude / middle;
    peak.summit = peak.height * gainAt(hypothesisOf(burst, cell), peak.row);
    if (response.window.size() == 1) {
        // One pulse tells no velocity.
        peak.row = 0.5 * burst.plan.dopplers;
    }
    return peak;
}

/// Half the width of a cut at half the height of its middle. `at` is negative where the cut has
/// ended.
template <class Cut>
double halfWidthOf(const Cut& at) {
    const double height = at(0);
    double width = 0;
    int sides = 0;
    for (const int direction : {-1, 1}) {
        int k = direction;
        // A rise is the slope of another target.
        while (at(k) > 0.5 * height && at(k) < 1.15 * at(k - direction)) {
            k += direction;
        }
        const double inner = at(k - direction);
        const bool falls = at(k) >= 0 && at(k) < inner;
        width += std::abs(k) - 1 +
                 (falls ? std::clamp((inner - 0.5 * height) / (inner - at(k)), 0.0, 1.0) : 0);
        sides += at(k) >= 0 || std::abs(k) > 2 ? 1 : 0;
    }
    return width / std::max(sides, 1);
}

/// The peaks so far above the noise that their shape and height are worth a closer look.
std::vector<Peak*> clearOf(std::span<Peak> peaks) {
    std::vector<Peak*> clear;
    for (Peak& peak : peaks) {
        if (peak.amplitude > 6 * peak.noise) {
            clear.push_back(&peak);
        }
    }
    return clear;
}

/// Migration and acceleration widen a peak, which tells how far they spread its sidelobes.
void measureSpreads(const BurstDesign& burst, const Chain& chain, std::span<Peak> peaks) {
    const PointResponse& response = *burst.response;
    const Lobe& range = response.range->lobe;
    const std::vector<Peak*> clear = clearOf(peaks);
    std::vector<Cell> cells(clear.size());
    std::ranges::transform(clear, cells.begin(), [&](const Peak* peak) {
        return moved(burst.plan, peak->cell,
                     static_cast<int>(std::lround(peak->row)) - peak->cell.doppler, 0);
    });
    const Patches down(chain, cells, cellsFor(16, response.doppler, 1, burst.plan.dopplers / 2), 0);
    const Patches along(chain, cells, 0, cellsFor(16, range, 16, 256));
    forEachIndex(clear.size(), 256, [&](std::size_t i) {
        Peak& peak = *clear[i];
        const auto widen = [&](const auto& cut, const Lobe& lobe, double place) {
            // A point's cut is read in the same way, since the width depends on the straddle.
            const double offset = place - std::round(place);
            const double ofPoint =
                halfWidthOf([&](int k) { return std::abs(lobe.at(k - offset)); });
            const double width = std::max(halfWidthOf(cut), ofPoint);
            peak.flattening *= std::sqrt(width / ofPoint);
            return std::sqrt(width * width - ofPoint * ofPoint);
        };
        peak.rowSpread = widen([&](int k) { return shapeAt(burst, down, i, cells[i], k, 0); },
                               response.doppler, peak.row);
        peak.columnSpread = widen([&](int k) { return shapeAt(burst, along, i, cells[i], 0, k); },
                                  range, peak.column);
    });
}

} // namespace

std::vector<Peak> findPeaks(const BurstDesign& burst, const Chain& chain,
                            std::span<const Cell> crossings) {
    const PointResponse& response = *burst.response;
    std::vector<Cell> climbers = strongestOf(chain, crossings);
    std::set<Cell> visited(climbers.begin(), climbers.end());
    std::vector<double> noise = noiseOf(burst, chain, climbers);
    std::vector<Peak> peaks;
    while (!climbers.empty()) {
        const Patches patches(chain, climbers, cellsFor(2.5, response.doppler, 3, 24),
                              cellsFor(2.5, response.range->lobe, 3, 12));
        std::vector<Peak> tops(climbers.size());
        forEachIndex(climbers.size(), 512, [&](std::size_t i) {
            const double amplitude = patches.at(i, 0, 0);
            const double valley =
                std::max(0.1 * amplitude, 1.5 * noise[i] / std::sqrt(burst.plan.looks));
            const Step step = highestAbove(burst.plan, patches, i, climbers[i],
                                           std::max(amplitude - valley, 0.6 * amplitude));
            const Cell top = moved(burst.plan, climbers[i], step.rows, step.columns);
            tops[i] = top == climbers[i] ? peakAt(burst, patches, i, top, noise[i]) : Peak{top};
        });
        std::vector<Cell> higher;
        std::vector<double> higherNoise;
        for (std::size_t i = 0; i < climbers.size(); ++i) {
            if (tops[i].cell == climbers[i]) {
                peaks.push_back(tops[i]);
            } else if (visited.insert(tops[i].cell).second) {
                higher.push_back(tops[i].cell);
                higherNoise.push_back(noise[i]);
            }
        }
        climbers = std::move(higher);
        noise = std::move(higherNoise);
    }
    measureSpreads(burst, chain, peaks);
    return peaks;
}

std::vector<double> noiseOf(const BurstDesign& burst, const Chain& chain,
                            std::span<const Cell> cells) {
    return noiseAround(chain, cells, noiseWidth(*burst.response), 512);
}

std::vector<double> heightsAt(const BurstDesign& burst, const Chain& chain,
                              std::span<const Cell> cells) {
    const Patches patches(chain, cells, 2, 1);
    std::vector<double> heights(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        heights[i] = patches.at(i, 0, 0) > 0 ? peakAt(burst, patches, i, cells[i], 0).height : 0;
    }
    return heights;
}

void refineNoise(const BurstDesign& burst, const Chain& chain, std::span<Peak> peaks) {
    constexpr int latticeSize = 4096;
    const PointResponse& response = *burst.response;
    const RangeDesign& range = *response.range;
    const ChainPlan& plan = burst.plan;
    const int width = 2 * noiseWidth(response);
    const auto measure = [&](const std::vector<Peak*>& some, int columns, const auto& cellOf) {
        std::vector<Cell> cells(some.size());
        std::ranges::transform(some, cells.begin(), cellOf);
        return noiseAround(chain, cells, columns, latticeSize);
    };
    std::vector<Peak*> clear = clearOf(peaks);
    const std::vector<double> near =
        measure(clear, width, [](const Peak* peak) { return peak->cell; });
    for (std::size_t i = 0; i < clear.size(); ++i) {
        clear[i]->noise = near[i];
    }

    // An echo that steps from sample to sample leaks into every row.
    const double typicalRow = std::max(response.dopplerEnvelope.at(0.25 * plan.dopplers),
                                       range.hasPulse() || plan.usesBank() ? 0.03 : 0);
    const double sidelobes = typicalRow * range.detunedEnvelope.at(0.05 * width);
    std::erase_if(clear, [&](const Peak* peak) {
        return peak->summit * peak->flattening * sidelobes < 0.2 * peak->noise;
    });
    const int farWidth = std::clamp(plan.ranges / 4, 16, width);
    const int distance = range.hasPulse() ? plan.range.taps + farWidth : plan.ranges / 2;
    const std::vector<double> far = measure(clear, farWidth, [&](const Peak* peak) {
        return moved(plan, peak->cell, 0,
                     2 * peak->cell.range < plan.ranges ? distance : -distance);
    });
    for (std::size_t i = 0; i < clear.size(); ++i) {
        clear[i]->noise = std::min(clear[i]->noise, far[i]);
    }
}

} // namespace cw::radar
