#pragma once

#include "core/base/backend.hpp"
#include "core/transponder/engine/kernels.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

/// The back end gives pinned memory, and may still be under construction.
std::unique_ptr<transponder::Kernels> makeTransponderKernels(Backend& backend, Device& device);

} // namespace cw::gpu
