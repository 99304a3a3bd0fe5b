#pragma once

#include "core/scenario/scenario.hpp"

class QWidget;

namespace cw::ui {

/// Empty if the user declines.
std::filesystem::path choosePulseFile(QWidget& parent);

/// The value for the field `rate` that goes with a file of samples: auto if the file gives its
/// rate, and else what the user types. Nothing if the user declines. Throws InputError for a file
/// that holds no pulse.
std::optional<Value> ratePulseFile(QWidget& parent, const std::filesystem::path& file,
                                   const Field& rate);

} // namespace cw::ui
