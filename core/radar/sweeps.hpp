#pragma once

#include "core/run/sweep_support.hpp"

namespace cw::radar {

const SweepSupport& sweepSupport();

} // namespace cw::radar
