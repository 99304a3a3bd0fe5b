#pragma once

#include "ui/editors/traffic/label_placer.hpp"
#include "ui/editors/traffic/plan_painter.hpp"

namespace cw::ui {

/// Draws what lies under the traffic: range rings, the compass and the radar's beam. It reserves
/// the room that its text takes.
void paintGround(QPainter& painter, const PlanScene& scene, const Viewport& view,
                 const PlotStyle& style, LabelPlacer& placer);

} // namespace cw::ui
