#pragma once

#include "core/base/raster.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

/// Adds `count` consecutive images to `sum`.
void addImages(const Device& device, const Complex* images, std::size_t count, std::size_t pixels,
               Complex* sum);

/// A raster on the device: the sum of `count` consecutive images, times `scale`.
std::shared_ptr<const Raster> snapshot(Device& device, RasterInfo info, const Complex* images,
                                       std::size_t count, float scale);
/// Takes the values as they are, without a copy.
std::shared_ptr<const Raster> raster(Device& device, RasterInfo info, Buffer<Complex> values);

} // namespace cw::gpu
