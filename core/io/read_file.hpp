#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cw {

/// The whole of a file or a pipe. Throws InputError if it cannot be read or is too large; `what`
/// names its content for that message, as in "a scenario".
std::string readFile(const std::filesystem::path& file, std::size_t largestMiB,
                     std::string_view what);

} // namespace cw
