#pragma once

#include "core/run/kind.hpp"

#include <cmath>

namespace cw {

/// For a stage, whose progress from 0 to 1 is that of the whole from `first` to `last`.
inline RunContext partOf(RunContext context, double first, double last) {
    if (context.onProgress) {
        context.onProgress = [whole = context.onProgress, first, last](double fraction) {
            whole(std::lerp(first, last, fraction));
        };
    }
    return context;
}

} // namespace cw
