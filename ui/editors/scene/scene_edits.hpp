#pragma once

#include "core/base/raster.hpp"
#include "core/sar/model/strokes.hpp"

#include <QPolygonF>

/// What the scene editor's tools do to a scenario. All throw InputError at a field's limits.
namespace cw::ui::scene {

/// A point or a stroke. The centre point of an empty "points" pattern is point 0.
struct Item {
    const Section* section = nullptr;
    std::size_t index = 0;

    [[nodiscard]] bool isPoint() const;
    bool operator==(const Item&) const = default;
};

Item pointItem(std::size_t index);
Item strokeItem(std::size_t index);
bool exists(const Scenario& scenario, Item item);

/// Rounded to the largest power of ten within `precision`, so that the saved file reads well.
double tidy(double value, double precision);

struct Brush {
    /// As the field scene.stroke.shape names it.
    std::string shape = "paint";
    double size = 20;
    double level = 0; ///< decibels
    double angle = 0; ///< degrees
};

/// Nothing for one that cannot be laid, which the survey reports.
std::optional<sar::Stroke> strokeOf(const Scenario& scenario, std::size_t item);
/// What one click would lay.
sar::Stroke dabOf(const Brush& brush, QPointF place);

Item addStroke(Scenario& scenario, const Brush& brush, const QPolygonF& path);
Item addPoint(Scenario& scenario, QPointF place, double crossSection);
void shift(Scenario& scenario, Item item, QPointF by, double precision);
void setVelocity(Scenario& scenario, std::size_t point, QPointF velocity);
/// Without its last point, the pattern "points" becomes blank ground.
void remove(Scenario& scenario, Item item);

/// Makes the image cover `region` to the nearest whole pixels of its present grid.
void setGrid(Scenario& scenario, const RasterInfo& image, const QRectF& region);
void setAutomaticGrid(Scenario& scenario);

} // namespace cw::ui::scene
