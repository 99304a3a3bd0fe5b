#pragma once

#include "core/burst/kernels.hpp"

#include <tbb/task_arena.h>

namespace cw::cpu {

/// The arena outlives the kernels.
std::unique_ptr<burst::Kernels> makeBurstKernels(tbb::task_arena& arena);

std::unique_ptr<burst::GatherKernel> makeGatherKernel(tbb::task_arena& arena);
std::unique_ptr<burst::PictureKernel> makePictureKernel(tbb::task_arena& arena);
std::unique_ptr<burst::rsp::PowerKernel> makePowerKernel(const burst::rsp::PowerPlan& plan,
                                                         tbb::task_arena& arena);

std::unique_ptr<burst::Dedisperser>
makeDedisperser(const burst::SearchPlan& plan, const burst::Rings& rings, tbb::task_arena& arena);

std::unique_ptr<burst::Cleaner> makeCleaner(const burst::SpectrumRules& rules,
                                            tbb::task_arena& arena);

} // namespace cw::cpu
