#pragma once

#include "core/sar/engine/kernels.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

std::unique_ptr<sar::Synthesizer> makeSynthesizer(const sar::EchoPlan& plan, Device& device);
std::unique_ptr<sar::Compressor> makeCompressor(const sar::CompressionPlan& plan, Device& device);
void backproject(const sar::Tiling& tiling, std::span<const sar::Look> looks, const float* profiles,
                 Complex* image, Device& device);
void merge(const sar::Merge& job, Device& device);
void drape(const sar::Draping& job, Complex* image, Device& device);
void probe(const sar::RowSet& rows, std::span<const sar::Beam> beams, std::span<const Vec3> points,
           std::span<Complex> values, Device& device);

} // namespace cw::gpu
