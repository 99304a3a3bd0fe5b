#pragma once

#include "core/run/kind.hpp"

namespace cw::scan {

/// Rail and network-analyser scans: simulates or reads one, and focuses it.
const Kind& kind();

/// As the kind's `adopt`, but it also takes arrays that only the wish to focus them makes a scan.
std::optional<Scenario> adoptToFocus(const std::vector<std::filesystem::path>& files);

} // namespace cw::scan
