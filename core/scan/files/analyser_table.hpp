#pragma once

// What network analysers put into CSV files.

#include "core/io/csv.hpp"
#include "core/scan/files/array.hpp"

namespace cw::scan {

/// The lines from BEGIN to END, as Keysight's analysers mark them, or else the whole file. Throws
/// InputError.
CsvTable readAnalyserTable(const std::filesystem::path& file);

/// An analyser saves the format on its screen, often without naming it. Throws InputError if pairs
/// of unnamed columns, which were taken as real and imaginary parts, seem to be something else.
void requireRealAndImaginary(const Array& array);

} // namespace cw::scan
