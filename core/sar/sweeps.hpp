#pragma once

#include "core/run/sweep_support.hpp"

namespace cw::sar {

const SweepSupport& sweepSupport();

} // namespace cw::sar
