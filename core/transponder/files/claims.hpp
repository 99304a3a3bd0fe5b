#pragma once

// The files that are surely this kind's: its datasets, SigMF that is tuned near 1090 MHz, and raw
// samples in which Mode S messages are found.

#include "core/run/kind.hpp"

namespace cw::transponder {

std::optional<Scenario> adoptFiles(const std::vector<std::filesystem::path>& files);
std::optional<Description> describeFile(const std::filesystem::path& file);

} // namespace cw::transponder
