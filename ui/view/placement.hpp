#pragma once

#include "ui/figure/viewport.hpp"

class QWidget;

namespace cw::ui {

/// Where a raster goes on an OpenGL widget, as RasterRenderer::draw takes it.
struct Placement {
    /// `target` is the widget's pixels to fill, within those of the raster's `extent`.
    Placement(const QWidget& widget, const Viewport& view, const QRectF& extent,
              const QRectF& target);

    QRect pixels;
    QRectF part;
};

} // namespace cw::ui
