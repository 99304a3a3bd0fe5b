#include "core/cpu/transponder_kernels.hpp"

namespace cw::cpu {

std::unique_ptr<transponder::Kernels> makeTransponderKernels(tbb::task_arena& /*arena*/) {
    return std::make_unique<transponder::Kernels>();
}

} // namespace cw::cpu
