#pragma once

#include "core/sar/engine/echo_plan.hpp"

namespace cw::cpu {

/// The plan's patches, with the plain ones sorted into strips of range. A strip's echoes fall in
/// few cells, which stay in the first-level cache. Movers and shaded patches keep their places.
sar::Patches patchesInStrips(const sar::EchoPlan& plan);

} // namespace cw::cpu
