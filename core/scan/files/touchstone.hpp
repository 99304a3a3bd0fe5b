#pragma once

#include "core/scan/files/recording.hpp"

namespace cw::scan {

/// By its name: .s1p, .s2p and so on, or .ts.
bool isTouchstoneFile(const std::filesystem::path& file);

/// One S-parameter, such as "S21", of a file of version 1 or 2. An empty one means S21, or S11 of
/// one port. A comment such as "! x = 20 mm" gives the position. Throws InputError.
Recording readTouchstone(const std::filesystem::path& file, const std::string& parameter);

} // namespace cw::scan
