#pragma once

#include "core/scatter/mesh/mesh.hpp"

namespace cw::scatter {

/// Appends the triangles of a face, which may be concave, and uses up its corners. It counts its
/// steps, and gives up with false once they pass `mostSteps`.
bool cutPolygon(Mesh& mesh, std::span<std::uint32_t> corners, std::uint64_t& steps,
                std::uint64_t mostSteps);

} // namespace cw::scatter
