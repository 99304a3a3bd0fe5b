#pragma once

#include "core/run/kind.hpp"

namespace cw {

/// Whether the input comes only once, as from a socket or a pipe.
inline bool isLive(const Kind& kind, const Scenario& scenario) {
    return kind.isLive != nullptr && kind.isLive(scenario);
}

} // namespace cw
