#pragma once

#include <filesystem>
#include <string_view>

namespace cw {

/// Never reads from a pipe, whose bytes its real reader would then miss.
bool fileStartsWith(const std::filesystem::path& path, std::string_view signature);

} // namespace cw
