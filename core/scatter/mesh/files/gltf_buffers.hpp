#pragma once

#include <filesystem>
#include <vector>

namespace cw::scatter {

/// The file that a buffer's URI names, relative to the glTF's folder.
std::string fileOfUri(const std::string& uri);

/// The files that hold a .gltf's buffers. Empty for any other file, or a damaged one.
std::vector<std::filesystem::path> buffersOfGltf(const std::filesystem::path& file);

} // namespace cw::scatter
