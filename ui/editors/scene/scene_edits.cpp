#include "ui/editors/scene/scene_edits.hpp"

#include "core/sar/fields.hpp"
#include "core/scenario/keys.hpp"

namespace cw::ui::scene {
namespace {

using sar::fields;

bool hasOnlyTheCentrePoint(const Scenario& scenario) {
    return scenario.word(fields().scene.pattern) == "points" &&
           scenario.items(sar::pointSection) == 0;
}

/// A point with default values is the same as the one that the pattern implies.
void listTheCentrePoint(Scenario& scenario) {
    if (hasOnlyTheCentrePoint(scenario)) {
        scenario.addItem(sar::pointSection);
    }
}

void setWithin(Scenario& scenario, const Field& field, double value, std::size_t item = 0) {
    scenario.set(field, std::clamp(value, field.minimum, field.maximum), item);
}

void setAxis(Scenario& scenario, const Axis& axis, double low, double high, const Field& centre,
             const Field& size) {
    const double first = std::round((low - axis.start) / axis.step + 0.5);
    const double count = std::clamp(std::round((high - low) / axis.step), 1.0, size.maximum);
    const double middle = axis.start + (first + std::floor(count / 2)) * axis.step;
    setWithin(scenario, centre, tidy(middle, axis.step / 1000));
    scenario.set(size, count);
}

} // namespace

bool Item::isPoint() const {
    return section->key == sar::pointSection;
}

Item pointItem(std::size_t index) {
    return {findSection(fields().schema, sar::pointSection), index};
}

Item strokeItem(std::size_t index) {
    return {findSection(fields().schema, sar::strokeSection), index};
}

bool exists(const Scenario& scenario, Item item) {
    return item.index < scenario.items(item.section->key) ||
           (item == pointItem(0) && hasOnlyTheCentrePoint(scenario));
}

double tidy(double value, double precision) {
    const double scale = std::pow(10.0, std::max(-std::floor(std::log10(precision)), 0.0));
    return std::round(value * scale) / scale + 0.0; // no negative zero
}

std::optional<sar::Stroke> strokeOf(const Scenario& scenario, std::size_t item) {
    if (scenario.numbers(fields().scene.stroke.path, item).empty()) {
        return std::nullopt;
    }
    return sar::readStroke(scenario, item);
}

sar::Stroke dabOf(const Brush& brush, QPointF place) {
    Scenario trial(fields().schema);
    addStroke(trial, brush, QPolygonF({QPointF()}));
    sar::Stroke stroke = sar::readStroke(trial, 0);
    stroke.path = {{place.x(), place.y()}};
    return stroke;
}

Item addStroke(Scenario& scenario, const Brush& brush, const QPolygonF& path) {
    const sar::StrokeFields& f = fields().scene.stroke;
    const std::size_t item = scenario.items(sar::strokeSection);
    scenario.addItem(sar::strokeSection);
    std::vector<double> numbers;
    for (const QPointF place : path) {
        numbers.insert(numbers.end(), {place.x(), place.y()});
    }
    scenario.set(f.shape, brush.shape, item);
    scenario.set(f.path, std::move(numbers), item);
    setWithin(scenario, f.size, brush.size, item);
    for (const auto& [field, value] : {std::pair{&f.level, brush.level}, {&f.angle, brush.angle}}) {
        if (scenario.applies(*field, item)) {
            scenario.set(*field, value, item);
        }
    }
    return strokeItem(item);
}

Item addPoint(Scenario& scenario, QPointF place, double crossSection) {
    listTheCentrePoint(scenario);
    const std::size_t item = scenario.items(sar::pointSection);
    scenario.addItem(sar::pointSection);
    scenario.set(fields().point.x, place.x(), item);
    scenario.set(fields().point.y, place.y(), item);
    scenario.set(fields().point.rcs, crossSection, item);
    return pointItem(item);
}

void shift(Scenario& scenario, Item item, QPointF by, double precision) {
    if (item.isPoint()) {
        listTheCentrePoint(scenario);
        const sar::PointFields& f = fields().point;
        for (const auto& [field, step] : {std::pair{&f.x, by.x()}, {&f.y, by.y()}}) {
            if (step != 0) {
                const double moved = scenario.quantity(*field, item.index) + step;
                setWithin(scenario, *field, tidy(moved, precision), item.index);
            }
        }
        return;
    }
    // Every place takes the same step, so that a stroke drawn at a closer zoom keeps its shape.
    const std::array step{tidy(by.x(), precision), tidy(by.y(), precision)};
    const Field& path = fields().scene.stroke.path;
    std::vector<double> numbers = scenario.numbers(path, item.index);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = tidy(numbers[i] + step.at(i % 2), 1e-7);
    }
    scenario.set(path, std::move(numbers), item.index);
}

void setVelocity(Scenario& scenario, std::size_t point, QPointF velocity) {
    listTheCentrePoint(scenario);
    setWithin(scenario, fields().point.velocityX, velocity.x(), point);
    setWithin(scenario, fields().point.velocityY, velocity.y(), point);
}

void remove(Scenario& scenario, Item item) {
    if (item.isPoint()) {
        listTheCentrePoint(scenario);
    }
    scenario.removeItem(item.section->key, item.index);
    if (item.isPoint() && hasOnlyTheCentrePoint(scenario)) {
        scenario.set(fields().scene.pattern, std::string("blank"));
    }
}

void setGrid(Scenario& scenario, const RasterInfo& image, const QRectF& region) {
    const sar::ImageFields& f = fields().image;
    setAxis(scenario, image.x.values, region.left(), region.right(), f.centerX, f.width);
    setAxis(scenario, image.y.values, region.top(), region.bottom(), f.centerY, f.height);
}

void setAutomaticGrid(Scenario& scenario) {
    const sar::ImageFields& f = fields().image;
    for (const Field* field : {&f.centerX, &f.centerY, &f.width, &f.height}) {
        scenario.set(*field, {});
    }
}

} // namespace cw::ui::scene
