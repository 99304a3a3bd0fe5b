#pragma once

#include "core/radar/files/packing.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

/// As radar::Kernels::unpack.
bool unpack(const radar::Packing& packing, const char* bytes, Complex* samples, Device& device);

} // namespace cw::gpu
