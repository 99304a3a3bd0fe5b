#pragma once

#include "core/run/kind.hpp"

namespace cw::ui {

/// Throws InputError for a kind that has no sweeps.
inline void requireSweepable(const Kind& kind) {
    if (kind.sweeps == nullptr) {
        throw InputError(kind.schema->kind +
                         " scenarios cannot be swept; run each value on its own instead");
    }
}

} // namespace cw::ui
