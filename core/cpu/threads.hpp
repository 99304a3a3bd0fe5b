#pragma once

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <algorithm>

namespace cw::cpu {

/// As many as are wanted, within the cores and `--threads`. TBB warns of an arena that asks for
/// more.
inline int threadsUpTo(double wanted) {
    const auto limit =
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return std::min(
        {static_cast<int>(wanted), static_cast<int>(limit), tbb::info::default_concurrency()});
}

} // namespace cw::cpu
