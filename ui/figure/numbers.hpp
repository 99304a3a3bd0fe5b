#pragma once

#include "ui/figure/depiction.hpp"

#include <filesystem>

namespace cw::ui {

/// Writes the cells of the shown raster that lie in `region`, whole or not at all: as CSV with
/// their coordinates, or else as a NumPy array [y, x]. A wipe gives both runs, the reference first.
void writeCells(const Depiction& depiction, const QRectF& region,
                const std::filesystem::path& file);

} // namespace cw::ui
