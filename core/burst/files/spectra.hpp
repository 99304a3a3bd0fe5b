#pragma once

// From a file's bytes to spectra.

#include "core/burst/files/stored_file.hpp"

namespace cw::burst {

/// The polarizations to add up, and what to give them as.
struct Selection {
    int first = 0;
    int count = 1;
    SampleType type = SampleType::float32;
};

/// Chooses bytes where they hold the values exactly.
Selection selectionOf(const Storage& storage, int first, int count);

/// Fills `spectra` from the stored sample `first` on, in the file's order of channels. A value of
/// weight zero is NaN.
void readSpectra(const SampleFile& file, const Storage& storage, Selection selection,
                 std::int64_t first, std::span<std::byte> spectra);

/// `count` of a column's numbers from `first` on, in the row that starts at `rowStart`.
std::vector<double> readColumn(const SampleFile& file, std::uint64_t rowStart,
                               const RowColumn& column, std::size_t first, std::size_t count);

} // namespace cw::burst
