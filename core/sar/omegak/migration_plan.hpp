#pragma once

#include "core/sar/omegak/zones.hpp"

namespace cw::sar {

/// The size of a sheet.
struct BufferShape {
    std::array<int, 2> rows{};
    int width = 0;

    [[nodiscard]] std::ptrdiff_t pitch() const;
    [[nodiscard]] std::size_t values() const { return pitch() * rows[0] * rows[1]; }
    [[nodiscard]] Sheet over(Complex* memory) const {
        return {memory, {pitch(), pitch() * rows[0]}};
    }
};

/// Cuts the work into sections, a slab of frequencies by a zone of depths, whose images add up.
class MigrationPlan {
public:
    /// What a zone works in. Only a stacked one has replicas and sums.
    enum Role { spectrum, replica, sums, roles };

    /// No sheet but the cube is much wider than `mostColumns`.
    MigrationPlan(const ScanView& view, int mostColumns);

    [[nodiscard]] BufferShape shapeOf(const Zone& zone, Role role) const;
    /// Enough for every zone.
    [[nodiscard]] std::size_t valuesFor(Role role) const;
    /// A lone section may overwrite the cube, which then lies in its spectrum.
    [[nodiscard]] bool isOneSection() const { return zones.size() == 1 && slab >= cube.width; }
    /// Without the images.
    [[nodiscard]] double bytes() const;

    std::vector<Zone> zones;
    BufferShape cube;
    /// Frequencies, as a multiple of the rows' alignment.
    int slab = 0;
    /// The most points of a transform along u or v, and of one in depth.
    int longestPass = 0;
    int mostCells = 0;
};

} // namespace cw::sar
