#pragma once

// Scans that are one array, in any format.

#include "core/scan/files/labels.hpp"

namespace cw::scan {

struct Array {
    std::string source;
    std::string format;
    std::vector<std::size_t> shape{};
    std::vector<Complex> values{};
    bool isReal = false;
    /// Whether the first index runs fastest, and not the last.
    bool isColumnMajor = false;
    /// The file's frequencies, times and positions. One that has a value for each sweep is in the
    /// order of the values.
    std::vector<Scale> scales{};
    /// The axis along a sweep, where the layout of the file shows it.
    std::optional<std::size_t> sweepAxis{};
};

/// Finds which axis is which, and puts each sweep's samples together. All throw InputError.
Recording arrange(Array array, const Reading& reading);

Array readNpyArray(const std::filesystem::path& file);
Array readMatArray(const std::filesystem::path& file, const Reading& reading);
Array readCsvArray(const std::filesystem::path& file, const Reading& reading);

/// What a MAT file seems to hold.
enum class MatContent { unreadable, gotcha, sweeps, other };
MatContent contentOfMat(const std::filesystem::path& file);

} // namespace cw::scan
