#pragma once

#include "core/scan/files/recording.hpp"

namespace cw::scan {

struct PositionTable {
    std::string source;
    Places places;
    /// The file of each row's sweep, if it has a column of them.
    std::vector<std::string> files;
};

/// CSV or .npy, with a row for each sweep and one to three coordinates. Throws InputError.
PositionTable readPositionTable(const std::filesystem::path& file);

} // namespace cw::scan
