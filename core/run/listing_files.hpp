#pragma once

#include "core/io/csv.hpp"
#include "core/io/hdf5_writer.hpp"
#include "core/run/report.hpp"

namespace cw {

/// Of a column that holds text. NaN gives an empty word.
std::string wordOf(const Listing::Column& column, double value);

/// Whole numbers are written with all their digits.
void writeRow(CsvWriter& table, std::span<const double> row);

/// The columns' keys, and then the rows. `table` has no header of its own.
void writeListing(CsvWriter& table, const Listing& listing);

/// A new group with a dataset for each column.
void storeListing(hdf5::Writer& out, const std::string& group, const Listing& listing);

} // namespace cw
