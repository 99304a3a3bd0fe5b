#pragma once

#include <filesystem>
#include <string_view>

namespace cw {

/// At most `count`. Neither reads from a pipe, whose bytes its real reader would then miss.
std::string firstBytes(const std::filesystem::path& path, std::size_t count);
bool fileStartsWith(const std::filesystem::path& path, std::string_view signature);

} // namespace cw
