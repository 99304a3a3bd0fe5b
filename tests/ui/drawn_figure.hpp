#pragma once

#include "ui/figure/export.hpp"
#include "ui/figure/figure.hpp"

namespace cw::test {

struct DrawnFigure {
    QImage image;
    /// Where the raster's cells are in it.
    QRect frame;
};

inline QImage naturalFigure(const RasterInfo& info, std::vector<Complex> values,
                            const ui::Look& look) {
    const auto drawing = ui::drawingOf(std::make_shared<HostRaster>(info, std::move(values)), look);
    const QSize size = drawing->naturalSize();
    return ui::renderFigure(*drawing, {size.width(), size.height()});
}

/// The frame is where the figures of a dark raster and of a bright one differ.
inline DrawnFigure drawFigure(const Raster& raster, const ui::Look& look) {
    const auto plain = [&](float value) {
        return naturalFigure(raster.info(),
                             std::vector<Complex>(raster.width() * raster.height(), value),
                             {.limits = ui::Interval{-10, 0}});
    };
    const QImage dark = plain(0);
    const QImage bright = plain(1);
    const auto first =
        std::mismatch(dark.constBits(), dark.constBits() + dark.sizeInBytes(), bright.constBits());
    const auto pixel = static_cast<int>((first.first - dark.constBits()) / 4);
    QRect frame(pixel % dark.width(), pixel / dark.width(), 1, 1);
    const auto differs = [&](QPoint at) { return dark.pixel(at) != bright.pixel(at); };
    while (differs(frame.topRight() + QPoint(1, 0))) {
        frame.setRight(frame.right() + 1);
    }
    while (differs(frame.bottomLeft() + QPoint(0, 1))) {
        frame.setBottom(frame.bottom() + 1);
    }
    return {naturalFigure(raster.info(), raster.values(), look), frame};
}

} // namespace cw::test
