#pragma once

#include "core/run/sheet.hpp"
#include "ui/figure/drawing.hpp"

namespace cw::ui {

/// The sheet's pictures on one page, with their axes aligned. Its pixels and numbers are those of
/// the first raster. The text needs a QGuiApplication.
std::shared_ptr<const Drawing> drawingOf(Sheet sheet);

} // namespace cw::ui
