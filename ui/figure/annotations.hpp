#pragma once

#include "core/scenario/units.hpp"
#include "ui/figure/depiction.hpp"
#include "ui/figure/viewport.hpp"

#include <QMargins>
#include <QPainter>

namespace cw::ui {

/// The unit with the prefix that suits the whole axis.
PrefixedUnit unitFor(const RasterAxis& axis);
/// Those of x and y. The axes of a map take one prefix.
std::pair<PrefixedUnit, PrefixedUnit> unitsFor(const RasterInfo& info);

/// Where the colour bar and the bearings stand.
enum class KeyPlace { beside, below };

/// The place that leaves more of `room` to the raster.
KeyPlace keyPlaceFor(const QFontMetricsF& font, const RasterInfo& info, QSize room);

/// The room that annotations need around a viewport's area.
QMargins annotationMargins(const QFontMetricsF& font, const RasterInfo& info,
                           KeyPlace key = KeyPlace::beside);

/// The smallest area beside which they all fit. Beside less, some are left out or shortened.
QSize smallestAnnotatedArea(const QFontMetricsF& font);

/// Only an upright colour bar, with its labels to the right.
void paintColourBar(QPainter& painter, const Depiction& depiction, const QRectF& bar,
                    const Stretch& stretch, const QImage& colours);

/// Draws title, axes, colour bar, bearings and scale bar around the raster, never over it, in the
/// painter's font and pen colour. Figures and the screen both use it.
void paintAnnotations(QPainter& painter, const Depiction& depiction, const Viewport& viewport,
                      const Stretch& stretch, const QImage& colours,
                      KeyPlace key = KeyPlace::beside);

} // namespace cw::ui
