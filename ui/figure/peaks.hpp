#pragma once

#include "core/base/raster.hpp"

#include <QRectF>

#include <functional>
#include <stop_token>

namespace cw::ui {

/// Reduces `cells` to `size`, which must be no larger. Where several cells fall into one the
/// strongest is kept, so no point target vanishes; of a linear raster, the highest. raster.frag
/// follows the same rule. Several threads call `onRow` at once. Throws Cancelled.
void reduceKeepingPeaks(const Raster& raster, const PixelRect& cells, QSize size,
                        const std::function<void(int row, std::span<const Complex>)>& onRow,
                        const std::stop_token& stop = {});

/// The same as a raster in host memory, of at most `size`.
std::shared_ptr<const Raster> reduced(const Raster& raster, const PixelRect& cells, QSize size,
                                      const std::stop_token& stop = {});

/// The middle of the strongest cell in `region`, or its centre if no cell is stronger than the one
/// there. Throws Cancelled.
QPointF strongestIn(const Raster& raster, const QRectF& region, const std::stop_token& stop = {});

/// Passes on the rows of `cells` in ascending y, some at a time.
void forEachStrip(const Raster& raster, const PixelRect& cells,
                  const std::function<void(const PixelRect&, std::span<const Complex>)>& onStrip,
                  const std::stop_token& stop = {});

} // namespace cw::ui
