#pragma once

// The echo of pieces whose paths lie close together changes slowly over a band, once the phase of
// their common path is taken out. So it is summed at a few nodes, and then interpolated.

#include <vector>

namespace cw::scatter {

/// One set of nodes across a band.
struct BandNodes {
    /// In turns a metre.
    std::vector<float> rates;
    /// [node][pitch], with zeros past the last frequency.
    std::vector<float> weights;
    /// How far a path may lie from the common one, in metres. An edge's currents follow the
    /// frequency too, which leaves less, or nothing.
    float surfaceReach = 0;
    float edgeReach = 0;
};

/// The sets that are worth using for these frequencies, from the fewest nodes on. Each holds to
/// about 1e-5 within its reach.
std::vector<BandNodes> bandNodesOf(double firstRate, double rateStep, int frequencies, int pitch);

/// About as much work as a piece then takes, in frequencies.
double nodesForBand(double frequencies);

} // namespace cw::scatter
