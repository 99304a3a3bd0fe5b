#pragma once

#include "core/run/sweep_support.hpp"

namespace cw::burst {

const SweepSupport& sweepSupport();

} // namespace cw::burst
