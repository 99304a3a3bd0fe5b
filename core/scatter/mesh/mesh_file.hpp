#pragma once

#include "core/scatter/mesh/cleaning.hpp"

#include <filesystem>

namespace cw::scatter {

struct MeshFile {
    /// Cleaned, in the file's units and axes.
    Mesh mesh;
    /// Such as "binary STL".
    std::string format;
    Repairs repairs{};
};

/// Reads OBJ, STL, PLY, glTF, GLB or an Austin benchmark's .inp. Throws InputError, also as soon
/// as it is clear that the mesh would not fit `memory`, unless that is 0. Throws Cancelled.
MeshFile readMesh(const std::filesystem::path& file, std::size_t memory = 0,
                  const std::stop_token& stop = {});

/// Throws InputError if `bytes` do not fit, with a message that follows the name of a mesh.
void requireMemory(double bytes, std::size_t memory);

/// By the format's own rule, or else z.
UpAxis usualUpAxis(const std::filesystem::path& file);

} // namespace cw::scatter
