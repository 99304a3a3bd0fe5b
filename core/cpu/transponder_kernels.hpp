#pragma once

#include "core/transponder/engine/kernels.hpp"

#include <tbb/task_arena.h>

#include <memory>

namespace cw::cpu {

std::unique_ptr<transponder::Kernels> makeTransponderKernels(tbb::task_arena& arena);

} // namespace cw::cpu
