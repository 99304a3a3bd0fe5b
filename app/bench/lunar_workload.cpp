#include "app/bench/workloads.hpp"

namespace cw::bench {

Result lunar(const Trial&) {
    throw std::logic_error("not built yet");
}

} // namespace cw::bench
