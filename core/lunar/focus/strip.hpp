#pragma once

#include "core/lunar/focus/lighting.hpp"
#include "core/lunar/focus/stokes.hpp"
#include "core/sar/engine/pipeline.hpp"

namespace cw::lunar {

/// A finished part of the grid, across the whole swath. Values lie in rows of ascending y.
struct Strip {
    Columns columns;
    /// In sigma zero.
    std::vector<Stokes> cells{};
    /// [polarisation][y][x], where they are kept. A point gives the root of its cross-section.
    std::vector<Complex> pixels{};
    /// How often a pulse added to a pixel, in both polarisations.
    double pixelPulses = 0;
    sar::Method method = sar::Method::automatic;
};

/// A strip as the engine leaves it.
struct Exposure {
    Columns columns;
    Lattice lattice;
    /// At the lattice's nodes. It and the images are empty if no pulse lit the strip.
    std::vector<Gain> gains{};
    sar::Images images{};
    /// The number that the engine divided by.
    std::size_t pulses = 0;
};

/// Normalises each pixel by its gain, and averages the looks. A pixel with less than `leastGain`
/// has no data, and neither has a cell in which most are such.
Strip develop(const Exposure& exposure, const TrackGrid& grid, double leastGain, bool keepPixels);

} // namespace cw::lunar
