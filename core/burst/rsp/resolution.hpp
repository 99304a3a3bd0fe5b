#pragma once

#include "core/burst/rsp/block_spectrometer.hpp"

namespace cw::burst::rsp {

/// From `[voltage]`, with nothing left automatic. `samples` is the length of a short recording, or
/// else 0. Throws FieldError.
Resolution chooseResolution(const Scenario& scenario, const ChosenBeamlets& chosen,
                            std::int64_t samples);

} // namespace cw::burst::rsp
