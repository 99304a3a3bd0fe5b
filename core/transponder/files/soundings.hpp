#pragma once

// Raw samples state neither rate nor format, but Mode S parity holds only with the right ones.

#include "core/transponder/files/recording.hpp"

namespace cw::transponder {

/// The samples that are tried together.
inline constexpr std::size_t soundingSamples = 1 << 17;

/// The usual rate at which these samples hold Mode S messages. `info` needs no rate.
std::optional<double> soundRate(std::span<const std::byte> samples, const SignalInfo& info);
/// The same for up to `stretches` of a file, from all over it.
std::optional<double> soundRate(const Recording& recording, std::size_t stretches);

/// The options with which the first bytes of a recording do hold messages, such as "--rate 8MHz".
/// Empty if there are none.
std::string optionsThatDecode(std::span<const std::byte> start, const Recording& recording);

} // namespace cw::transponder
