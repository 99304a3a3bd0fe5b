#include "app/bench/workloads.hpp"

namespace cw::bench {

Result omegaK(const Trial&) {
    throw std::logic_error("not built yet");
}

} // namespace cw::bench
