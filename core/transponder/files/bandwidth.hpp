#pragma once

#include "core/io/sample_file.hpp"
#include "core/transponder/signal.hpp"

namespace cw::transponder {

/// The hertz around 1090 MHz that a file's noise fills, or 0 if that is most of its band. A tuner's
/// filter may be far narrower than its rate, and so is a recording that was resampled.
double soundBandwidth(const SampleFile& file, const SignalInfo& info);

} // namespace cw::transponder
