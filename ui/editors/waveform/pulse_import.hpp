#pragma once

#include "core/scenario/scenario.hpp"
#include "core/signal/sampled_pulse.hpp"

class QWidget;

namespace cw::ui {

/// Whether a .npy or SigMF file looks like a radar's recording, and not like one pulse. It reads
/// the file's header.
bool holdsEchoes(const std::filesystem::path& file);

/// The value for the field `rate` that goes with a file of samples: auto if the file gives its
/// rate, and else what the user types. Nothing if the user declines.
std::optional<Value> ratePulseFile(QWidget& parent, const std::filesystem::path& file,
                                   const SampledPulse& pulse, const Field& rate);

} // namespace cw::ui
