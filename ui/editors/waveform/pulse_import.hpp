#pragma once

#include "core/scenario/scenario.hpp"
#include "core/signal/sampled_pulse.hpp"

class QWidget;

namespace cw::ui {

/// The value for the field `rate` that goes with a file of samples: auto if the file gives its
/// rate, and else what the user types. Nothing if the user declines.
std::optional<Value> ratePulseFile(QWidget& parent, const std::filesystem::path& file,
                                   const SampledPulse& pulse, const Field& rate);

} // namespace cw::ui
