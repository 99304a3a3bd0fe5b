#pragma once

#include "ui/figure/depiction.hpp"
#include "ui/figure/drawing.hpp"

namespace cw::ui {

/// The raster with title, axes and colour bar. `region` is the part to show, in the raster's own
/// units, with top() the lowest y. The text needs a QGuiApplication.
std::shared_ptr<const Drawing> drawingOf(std::shared_ptr<const Raster> raster, const Look& look,
                                         std::optional<QRectF> region = {});
std::shared_ptr<const Drawing> drawingOf(Depiction depiction, std::optional<QRectF> region = {});

/// The bare cells at this size. Each is coloured once, however many pixels it fills.
QImage colourCells(const Raster& raster, const PixelRect& cells, QSize size, const Stretch& stretch,
                   const QImage& colours);

/// The cells and the detections, as large as fits `size`; a map keeps its shape. It reads every
/// cell, so call it off the GUI thread. It needs no QGuiApplication.
QImage thumbnail(const Raster& raster, const Look& look, QSize size);

} // namespace cw::ui
