#pragma once

// Side s of a mesh runs from corner s % 3 of triangle s / 3 to the next corner.

#include "core/scatter/mesh/mesh.hpp"

namespace cw::scatter {

/// 1 or 0 for each triangle. Threads may write neighbouring ones.
using Flags = std::vector<std::uint8_t>;

/// In place of the mate of a side that no other triangle shares, or that several do.
inline constexpr std::uint32_t openSide = 0xFFFFFFFF;
inline constexpr std::uint32_t crowdedSide = 0xFFFFFFFE;

inline std::array<std::uint32_t, 2> endsOf(std::span<const Triangle> triangles, std::size_t side) {
    const auto& corners = triangles[side / 3].corners;
    return {corners[side % 3], corners[(side + 1) % 3]};
}
inline std::array<std::uint32_t, 2> endsOf(const Mesh& mesh, std::size_t side) {
    return endsOf(mesh.triangles, side);
}

/// For each side, the other side with the same ends.
std::vector<std::uint32_t> matesOf(std::span<const Triangle> triangles, std::size_t vertices);
inline std::vector<std::uint32_t> matesOf(const Mesh& mesh) {
    return matesOf(mesh.triangles, mesh.vertices.size());
}

/// For each triangle, whether an earlier one has its corners, in any order.
Flags repeatsOf(const Mesh& mesh);

/// Winds each solid outward, and marks it as closed. Returns for each triangle whether it is the
/// back of a flat sheet that has both of its sides.
Flags closeSolids(Mesh& mesh, const std::vector<std::uint32_t>& mates);

} // namespace cw::scatter
