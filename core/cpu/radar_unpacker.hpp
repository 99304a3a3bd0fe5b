#pragma once

#include "core/radar/files/packing.hpp"

#include <tbb/task_arena.h>

namespace cw::cpu {

/// As radar::Kernels::unpack.
bool unpack(const radar::Packing& packing, const char* bytes, Complex* samples,
            tbb::task_arena& arena);

} // namespace cw::cpu
