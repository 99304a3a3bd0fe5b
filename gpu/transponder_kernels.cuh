#pragma once

#include "core/transponder/engine/kernels.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

std::unique_ptr<transponder::Kernels> makeTransponderKernels(Device& device);

} // namespace cw::gpu
