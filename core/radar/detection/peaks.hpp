#pragma once

#include "core/radar/design/design.hpp"
#include "core/radar/engine/chain.hpp"

namespace cw::radar {

/// A summit of a map. Levels are amplitudes, and lengths are in cells.
struct Peak {
    Cell cell;
    /// Of that cell, and of the noise around it.
    double amplitude = 0;
    double noise = 0;
    /// The summit between the cells, and its amplitude without the row's gain.
    double row = 0;
    double column = 0;
    double height = 0;
    /// Its amplitude with the row's gain.
    double summit = 0;
    /// How much further to each side it reaches than a point at rest does.
    double rowSpread = 0;
    double columnSpread = 0;
    /// About how much higher it would be without that spread.
    double flattening = 1;
};

/// The summits that some crossings lead up to, each once. A bump that no valley parts from higher
/// ground belongs to that ground.
std::vector<Peak> findPeaks(const BurstDesign& burst, const Chain& chain,
                            std::span<const Cell> crossings);

/// The amplitude of the noise around each of some cells.
std::vector<double> noiseOf(const BurstDesign& burst, const Chain& chain,
                            std::span<const Cell> cells);

/// The heights of the peaks that are expected at some cells, whether or not they crossed. Those
/// beyond the map are 0.
std::vector<double> heightsAt(const BurstDesign& burst, const Chain& chain,
                              std::span<const Cell> cells);

/// Measures the noise around clear peaks again from more cells, and further off if their own
/// sidelobes could have raised it.
void refineNoise(const BurstDesign& burst, const Chain& chain, std::span<Peak> peaks);

inline const Hypothesis& hypothesisOf(const BurstDesign& burst, const Cell& cell) {
    return burst.hypotheses[cell.map % burst.hypotheses.size()];
}

inline double velocityOf(const BurstDesign& burst, const Peak& peak) {
    const Axis& rows = hypothesisOf(burst, peak.cell).velocity;
    return rows.start + peak.row * rows.step;
}

} // namespace cw::radar
