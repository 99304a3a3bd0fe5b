#include "ui/editors/scope/masks.hpp"

#include "core/burst/fields.hpp"
#include "ui/editors/parts.hpp"

namespace cw::ui {
namespace {

std::array<const Field*, 3> maskFields() {
    const burst::CleanFields& f = burst::fields().clean;
    return {&f.maskedBands, &f.maskedChannels, &f.maskedPatches};
}

Interval between(double one, double other) {
    return {std::min(one, other), std::max(one, other)};
}

std::optional<MaskShape> shapeOf(const Field& field, std::span<const double> row,
                                 const burst::SourceInfo& source) {
    const burst::CleanFields& f = burst::fields().clean;
    if (&field == &f.maskedBands) {
        return MaskShape{between(row[0], row[1])};
    }
    if (&field == &f.maskedPatches) {
        return MaskShape{between(row[2], row[3]), between(row[0], row[1])};
    }
    const burst::Band& band = source.band;
    const int number = static_cast<int>(row[0]);
    if (number >= band.channels()) {
        return {};
    }
    const double centre = band.frequencies[source.layout.placeOf(number)];
    return MaskShape{{centre - band.channelWidth / 2, centre + band.channelWidth / 2}};
}

} // namespace

std::vector<Mask> masksOf(const Scenario& scenario, const burst::SourceInfo& source) {
    std::vector<Mask> masks;
    for (const Field* field : maskFields()) {
        const std::span numbers(scenario.numbers(*field));
        for (std::size_t row = 0; row < numbers.size() / field->columns; ++row) {
            if (const auto shape = shapeOf(*field, numbers.subspan(row * field->columns), source)) {
                masks.push_back({*shape, field, row});
            }
        }
    }
    return masks;
}

Scenario withMask(Scenario scenario, const burst::Band& band, const MaskShape& shape) {
    const burst::CleanFields& f = burst::fields().clean;
    const Field& field = shape.times ? f.maskedPatches : f.maskedBands;
    const auto edge = [&](double frequency, double side) {
        const double centre = std::ranges::min(
            band.frequencies, {}, [&](double other) { return std::abs(other - frequency); });
        return pointedValue(centre + side * band.channelWidth / 2, 100 * band.channelWidth, field);
    };
    std::vector<double> numbers = scenario.numbers(field);
    if (shape.times) {
        for (const double time : {shape.times->low, shape.times->high}) {
            numbers.push_back(pointedValue(time, 500 * band.sampleTime, field));
        }
    }
    numbers.insert(numbers.end(),
                   {edge(shape.frequencies.low, -1), edge(shape.frequencies.high, 1)});
    scenario.set(field, std::move(numbers));
    return scenario;
}

Scenario withoutMask(Scenario scenario, const Mask& mask) {
    std::vector<double> numbers = scenario.numbers(*mask.field);
    const auto columns = static_cast<std::ptrdiff_t>(mask.field->columns);
    const auto first = numbers.begin() + static_cast<std::ptrdiff_t>(mask.row) * columns;
    numbers.erase(first, first + columns);
    scenario.set(*mask.field, std::move(numbers));
    return scenario;
}

Scenario withoutMasks(Scenario scenario) {
    for (const Field* field : maskFields()) {
        scenario.set(*field, std::vector<double>());
    }
    return scenario;
}

} // namespace cw::ui
