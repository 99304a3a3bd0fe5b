#pragma once

#include "core/scatter/mesh/mesh.hpp"

#include <stop_token>

namespace cw::scatter {

/// Counts of triangles.
struct Repairs {
    std::size_t degenerate = 0;
    std::size_t repeated = 0;
};

/// Joins equal vertices, drops triangles that lack an area or repeat another, and drops what is
/// then unused. Solids are wound outward and marked as closed. Sets the bounds. The vertices must
/// be finite, and the corners among them. Throws Cancelled.
Repairs clean(Mesh& mesh, const std::stop_token& stop = {});

} // namespace cw::scatter
