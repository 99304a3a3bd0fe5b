#pragma once

// An HDF5 file may keep its values in other files: by external links, virtual datasets or raw
// storage.

#include <filesystem>
#include <vector>

namespace cw::hdf5 {

/// Those that a file names itself. Empty for one that is not HDF5, or cannot be opened.
std::vector<std::filesystem::path> linkedFiles(const std::filesystem::path& path);

/// Throws InputError if the object with this name, such as "/cube/samples", lacks some of its
/// values. HDF5 would read most such gaps as zeros.
void requireWholeLinks(const std::filesystem::path& path, std::string_view name);

} // namespace cw::hdf5
