#pragma once

#include "core/io/sample_format.hpp"

namespace cw::transponder {

/// Stores samples whose full scale is 1, and spoils them. Integers are rounded and clipped.
void digitize(std::span<Complex> samples, const SampleFormat& format, std::byte* out);

} // namespace cw::transponder
