#pragma once

#include "core/sar/focus_settings.hpp"

#include <array>
#include <string_view>

namespace cw::sar {

/// The even lattice on which a scan's antenna stood: a line, or rows of a raster.
struct ScanLattice {
    /// Those that lie on it, which include the ones to focus.
    PulseBlock pulses;
    /// Midway between the transmitter and the receiver, at the first of them.
    Vec3 origin;
    /// Along a row, and from row to row. They are at right angles; a line's second is zero.
    std::array<Vec3, 2> steps;
    std::array<int, 2> counts{1, 1};
    /// Whether every second row runs backwards.
    bool isSerpentine = false;
    /// From the transmitter to the receiver.
    Vec3 separation;

    [[nodiscard]] bool isPlanar() const { return counts[1] > 1; }
    /// For a pulse of the collection.
    [[nodiscard]] std::array<int, 2> placeOf(std::size_t pulse) const;
    [[nodiscard]] Vec3 positionOf(std::size_t pulse) const;
};

/// Midway between the only transmitter and the only receiver.
Vec3 phaseCenter(const Collection& collection, std::size_t pulse);

/// Throws InputError unless the collection is a line scan or a planar scan.
ScanLattice apertureOf(const Collection& collection, PulseBlock focused);

/// Throws InputError, with the cause and the mend.
[[noreturn]] void refuseOmegaK(std::string_view cause);

} // namespace cw::sar
