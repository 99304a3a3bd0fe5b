#pragma once

#include "ui/editors/traffic/plan.hpp"
#include "ui/figure/drawing.hpp"
#include "ui/plot/traces.hpp"

#include <map>

namespace cw::ui {

/// A plan as someone looks at it.
struct PlanScene {
    /// Null while there is nothing to show.
    std::shared_ptr<const Plan> plan;
    PlanLayers layers;
    /// An aircraft's key.
    std::optional<std::uint64_t> chosen;
    /// The place at the middle, and the metres from there to the nearest edge.
    QPointF centre;
    double radius = 1;
    /// The radius of the outermost ring.
    double rim = 1;

    [[nodiscard]] Viewport viewport(const QRectF& area) const;
};

struct PlanLabel {
    QRectF box;
    int side = 0;
};
/// By the key of their aircraft.
using PlanLabels = std::map<std::uint64_t, PlanLabel>;

/// Labels keep the sides that they had in `before`, where they can. The scene needs a plan.
PlanLabels paintPlan(QPainter& painter, const PlanScene& scene, const QRectF& area,
                     const PlotStyle& style, const PlanLabels& before);

/// Its numbers are the trails.
std::shared_ptr<const Drawing> drawingOf(PlanScene scene);

} // namespace cw::ui
