#pragma once

#include "core/run/kind.hpp"

namespace cw::transponder {

/// Aircraft transponders' replies, to a listening receiver or to a secondary radar.
const Kind& kind();

/// Decodes a file, a named pipe, or "-" for standard input. It reads no samples.
Scenario recordingScenario(const std::vector<std::string>& inputs);

} // namespace cw::transponder
