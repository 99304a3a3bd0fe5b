#pragma once

#include "core/scan/files/array.hpp"

#include <functional>

namespace cw::scan {

/// Turns a list of samples in any order, whose scales give each a place and a frequency or time,
/// into sweeps. It calls `refuseRepeat` with a sample that repeats another's. Throws InputError.
void gatherSampleRows(Array& array, const std::function<void(std::size_t row)>& refuseRepeat);

} // namespace cw::scan
