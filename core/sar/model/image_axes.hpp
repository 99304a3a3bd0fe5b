#pragma once

#include "core/sar/focus_settings.hpp"
#include "core/sar/terrain/chart.hpp"

namespace cw::sar {

/// The chart whose coordinates the image's axes are.
Chart chartOf(Frame frame, const FocusSettings& settings);

} // namespace cw::sar
