#pragma once

#include "ui/editors/scope/scope_frame.hpp"
#include "ui/plot/traces.hpp"

namespace cw::ui {

QColor colourOf(burst::Verdict verdict);

/// Draws all but the rasters' cells: axes, colour bars, plots, masks and markers.
void paintScope(QPainter& painter, const ScopeFrame& frame, const PlotStyle& style,
                const QImage& colours);

} // namespace cw::ui
