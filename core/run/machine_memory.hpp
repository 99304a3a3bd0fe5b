#pragma once

#include <cstddef>
#include <filesystem>

namespace cw {

/// The machine's memory, or the lower limit that a container or a batch system has set through a
/// control group. `root` holds proc and sys.
std::size_t machineMemory(const std::filesystem::path& root = "/");

} // namespace cw
