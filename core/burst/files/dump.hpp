#pragma once

// A dump is a file of packets with a scenario of the same name beside it.

#include "core/scenario/scenario.hpp"

namespace cw::burst {

/// How that scenario begins.
inline constexpr std::string_view dumpHeading = "# The voltages of a candidate";

/// The file of that scenario, if these are the packets of a dump.
std::optional<std::filesystem::path> sidecarOfDump(const std::filesystem::path& packets);

/// Nothing unless the files are the packets of one dump. Throws InputError.
std::optional<Scenario> scenarioOfDump(const std::vector<std::filesystem::path>& files);

} // namespace cw::burst
