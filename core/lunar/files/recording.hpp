#pragma once

#include "core/run/kind.hpp"

namespace cw::lunar {

/// Whether this is an HDF5 file with /collect/samples. For Kind::adopt.
bool isRecording(const std::filesystem::path& path);

/// For Kind::describe. Nothing unless it is a recording; throws InputError if it is a damaged one.
std::optional<Description> describeRecording(const std::filesystem::path& path);

} // namespace cw::lunar
