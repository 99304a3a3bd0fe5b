#include "app/bench/workloads.hpp"

namespace cw::bench {

Result factorized(const Trial&) {
    throw std::logic_error("not built yet");
}

} // namespace cw::bench
