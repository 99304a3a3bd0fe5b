#pragma once

#include "core/radar/engine/kernels.hpp"

#include <tbb/task_arena.h>

namespace cw::cpu {

/// The arena outlives the kernels.
std::unique_ptr<radar::Kernels> makeRadarKernels(tbb::task_arena& arena);

std::unique_ptr<radar::Receiver> makeReceiver(const radar::ReceiverPlan& plan,
                                              tbb::task_arena& arena);
std::unique_ptr<radar::RangeFilter> makeRangeFilter(const radar::ChainPlan& plan,
                                                    tbb::task_arena& arena);
std::unique_ptr<radar::DopplerFilter> makeDopplerFft(const radar::ChainPlan& plan,
                                                     tbb::task_arena& arena);
std::unique_ptr<radar::DopplerFilter> makeDopplerBank(const radar::ChainPlan& plan,
                                                      tbb::task_arena& arena);
std::unique_ptr<radar::Detector> makeDetector(const radar::ChainPlan& plan, tbb::task_arena& arena);

} // namespace cw::cpu
