#include "core/run/report.hpp"

#include <tbb/global_control.h>

namespace cw {

double Cost::seconds(std::string_view backend) const {
    const std::size_t threads =
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return backend == "cuda" ? gpuSeconds : coreSeconds / static_cast<double>(threads);
}

} // namespace cw
