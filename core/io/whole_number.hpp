#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

namespace cw {

/// For writing a count as 100000, and not as 1e+05 or 100000.0.
inline std::optional<std::int64_t> asWhole(double number) {
    return number == std::floor(number) && std::abs(number) < 0x1p53
               ? std::optional(static_cast<std::int64_t>(number))
               : std::nullopt;
}

} // namespace cw
