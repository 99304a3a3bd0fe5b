#pragma once

// Each reads a whole file of one format, and throws InputError or Cancelled.

#include "core/scatter/mesh/files/mesh_builder.hpp"

#include <filesystem>

namespace cw::scatter {

void readObj(std::string_view content, MeshBuilder& mesh);
void readPly(std::string_view content, MeshBuilder& mesh);
/// Of the Austin RCS Benchmark Suite: two counts, the vertices, and triangles that count from 1.
void readAustinMesh(std::string_view content, MeshBuilder& mesh);

bool isBinaryStl(std::string_view content);
void readBinaryStl(std::string_view content, MeshBuilder& mesh);
void readTextStl(std::string_view content, MeshBuilder& mesh);

/// Both may open buffers in or below `folder`, and nothing else.
void readGltf(std::string_view content, const std::filesystem::path& folder, MeshBuilder& mesh);
void readGlb(std::string_view content, const std::filesystem::path& folder, MeshBuilder& mesh);

} // namespace cw::scatter
