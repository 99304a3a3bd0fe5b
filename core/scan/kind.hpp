#pragma once

#include "core/run/kind.hpp"

namespace cw::scan {

/// Rail and network-analyser scans: simulates or reads one, and focuses it.
const Kind& kind();

} // namespace cw::scan
