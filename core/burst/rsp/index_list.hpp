#pragma once

#include <string_view>
#include <vector>

namespace cw::burst::rsp {

inline constexpr int highestSubband = 511;

/// Reads "50..53, 242" as parsets have it, with or without brackets. A range may also be 50:53 or
/// 50-53, and 4*50..53 repeats it. Throws InputError with the mend, but without a place.
std::vector<int> parseIndexList(std::string_view text, int highest);

} // namespace cw::burst::rsp
