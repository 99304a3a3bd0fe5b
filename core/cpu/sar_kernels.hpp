#pragma once

#include "core/sar/engine/kernels.hpp"

#include <tbb/task_arena.h>

namespace cw::cpu {

std::unique_ptr<sar::Synthesizer> makeSynthesizer(const sar::EchoPlan& plan,
                                                  tbb::task_arena& arena);
std::unique_ptr<sar::Compressor> makeCompressor(const sar::CompressionPlan& plan,
                                                tbb::task_arena& arena);
void backproject(const sar::Tiling& tiling, std::span<const sar::Look> looks, const float* profiles,
                 Complex* image, tbb::task_arena& arena);
void merge(const sar::Merge& job, tbb::task_arena& arena);
void drape(const sar::Draping& job, Complex* image, tbb::task_arena& arena);
void probe(const sar::RowSet& rows, std::span<const sar::Beam> beams, std::span<const Vec3> points,
           std::span<Complex> values, tbb::task_arena& arena);
std::shared_ptr<const Raster> raster(RasterInfo info, Buffer<Complex> values,
                                     tbb::task_arena& arena);

} // namespace cw::cpu
