#pragma once

#include "core/scatter/engine/currents.hpp"

namespace cw::scatter {

/// For fewer, a current is radiated as quickly as it is condensed.
inline constexpr std::size_t fewestObserversToCondense = 512;

/// Replaces surface currents that crowd one place with fewer that radiate the same, to about
/// -60 dB. Every bounce and every source lays its own over a wall, so a room holds hundreds of
/// layers. The new ones have no order, and are finer for a higher `density` of rays.
void condense(Currents& currents, double density);

} // namespace cw::scatter
