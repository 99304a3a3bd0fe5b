#include "gpu/transponder_kernels.cuh"

namespace cw::gpu {

std::unique_ptr<transponder::Kernels> makeTransponderKernels(Device& /*device*/) {
    return std::make_unique<transponder::Kernels>();
}

} // namespace cw::gpu
