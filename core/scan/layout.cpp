#include "core/scan/layout.hpp"

#include "core/base/quantile.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/scan/fields.hpp"
#include "core/scan/files/labels.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::scan {
namespace {

/// On a line x is the distance along it and y is 0, until the end.
using Points = std::vector<Vec3>;

constexpr std::array axes{&Vec3::x, &Vec3::y, &Vec3::z};

double spanOf(const Points& points, double Vec3::* axis) {
    return std::ranges::max(points, {}, axis).*axis - std::ranges::min(points, {}, axis).*axis;
}

std::vector<double Vec3::*> movingAxes(const Points& points, double slack) {
    std::vector<double Vec3::*> moving;
    std::ranges::copy_if(axes, std::back_inserter(moving),
                         [&](auto axis) { return spanOf(points, axis) > slack; });
    return moving;
}

/// Whole steps, with x along a row.
Points cellsOf(const Scenario& scenario, const Places& places, std::size_t count, bool alongY) {
    Points cells = places.cell;
    const auto rows = given(scenario, fields().layout.rows);
    const bool isRaster = !cells.empty() && spanOf(cells, &Vec3::y) > 0;
    if (cells.empty() || (isRaster && rows == 1)) {
        cells.assign(count, {});
        for (std::size_t q = 0; q < count; ++q) {
            cells[q].x = static_cast<double>(q);
        }
    } else if (isRaster) {
        for (Vec3& cell : cells) {
            cell = alongY ? Vec3{cell.y, cell.x} : cell;
        }
        return cells;
    }
    const double all = spanOf(cells, &Vec3::x) + 1;
    const double columns = all / rows.value_or(1);
    if (columns != std::floor(columns) || columns < 2) {
        scenario.reject(fields().layout.rows,
                        fmt::format("does not divide the {} positions into equal rows of two or "
                                    "more; check it, and look for missing sweeps",
                                    all));
    }
    for (Vec3& cell : cells) {
        cell = {std::fmod(cell.x, columns), std::floor(cell.x / columns)};
    }
    return cells;
}

Points fromSteps(const Scenario& scenario, const Places& places, std::size_t count,
                 double usualStep, std::vector<std::string>& warnings) {
    const LayoutFields& f = fields().layout;
    const bool alongY = scenario.applies(f.order) && scenario.word(f.order) == "y";
    const bool serpentine = scenario.applies(f.serpentine) && scenario.flag(f.serpentine);
    Points points = cellsOf(scenario, places, count, alongY);
    const double steps = spanOf(points, &Vec3::x);
    const double rowSteps = spanOf(points, &Vec3::y);
    const auto length = given(scenario, f.length);
    const double step = given(scenario, f.step).value_or(length ? *length / steps : usualStep);
    if (length && std::abs(step * steps - *length) > 0.01 * step) {
        scenario.reject(f.length, fmt::format("is not {} steps of {}; give only one of the two",
                                              steps, formatFigure(step, "m")));
    }
    if (const double missing = (steps + 1) * (rowSteps + 1) - static_cast<double>(count);
        missing > 0) {
        warnings.push_back(fmt::format("The files' numbers skip {} position(s), which stay empty; "
                                       "look for missing files.",
                                       missing));
    }
    const double rowStep = given(scenario, f.rowStep).value_or(step);
    for (Vec3& point : points) {
        const double column = serpentine && std::fmod(point.y, 2) == 1 ? steps - point.x : point.x;
        point = {(column - steps / 2) * step, (point.y - rowSteps / 2) * rowStep};
        point = alongY && rowSteps > 0 ? Vec3{point.y, point.x} : point;
    }
    return points;
}

/// Turns the files' coordinates into those of a line or a plane.
Points flatten(const std::string& source, Points points, double wavelength) {
    const auto longest = *std::ranges::max_element(
        axes, {}, [&](double Vec3::* axis) { return spanOf(points, axis); });
    const Vec3 first = std::ranges::min(points, {}, longest);
    const Vec3 whole = std::ranges::max(points, {}, longest) - first;
    if (whole == Vec3{}) {
        refuse(source, "has all its sweeps at one position; give --step or --length");
    }
    double offLine = 0;
    for (const Vec3 point : points) {
        offLine = std::max(offLine, length(cross(point - first, unit(whole))));
    }
    const double slack = std::min(wavelength / 16, length(whole) / 100);
    const auto moving = movingAxes(points, slack);
    if (offLine > slack && (moving.size() != 2 || offLine < length(whole) / 100)) {
        refuse(source, "has positions that neither lie on a line nor fill a plane of two axes; "
                       "give --step, or write the scan as an HDF5 cube, which takes any track");
    }
    for (Vec3& point : points) {
        point = offLine > slack ? Vec3{point.*moving[0], point.*moving[1]}
                                : Vec3{first.*longest + dot(point - first, unit(whole))};
    }
    return points;
}

Points fromFiles(const Scenario& scenario, const std::string& source, const Places& places,
                 double wavelength) {
    const auto stated = labelOfUnit(scenario.word(fields().input.unit)).unit;
    Points points = places.position;
    for (Vec3& point : points) {
        point = (places.hasUnit ? 1 : stated.value_or(1)) * point;
        if (!std::isfinite(length(point))) {
            refuse(source, "has a position that is NaN or infinite; replace it, or drop its sweep");
        }
    }
    return flatten(source, std::move(points), wavelength);
}

/// Sorts the points into rows, and returns the length of each.
std::vector<std::size_t> sortIntoRows(const Points& points, Layout& layout) {
    std::vector<std::size_t>& order = layout.sweep;
    order.resize(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t q) { return std::pair(points[q].y, q); });
    const auto gapAt = [&](std::size_t i) { return points[order[i]] - points[order[i - 1]]; };
    double widest = 0;
    for (std::size_t i = 1; i < order.size(); ++i) {
        widest = std::max(widest, gapAt(i).y);
    }
    std::vector<std::size_t> lengths;
    std::vector<double> steps;
    std::vector<double> rowSteps;
    for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
        while (end < order.size() && gapAt(end).y <= widest / 4) {
            ++end;
        }
        if (end < order.size()) {
            rowSteps.push_back(gapAt(end).y);
        }
        std::ranges::sort(std::span(order).subspan(first, end - first), {},
                          [&](std::size_t q) { return std::pair(points[q].x, q); });
        for (std::size_t i = first + 1; i < end; ++i) {
            steps.push_back(gapAt(i).x);
        }
        lengths.push_back(end - first);
    }
    const auto usual = [](const std::vector<double>& all) {
        return all.empty() ? 0 : medianOf(all);
    };
    layout.step = std::max(usual(steps), usual(rowSteps));
    for (const std::size_t q : order) {
        layout.position.push_back(points[q]);
    }
    return lengths;
}

/// Positions in names and tables are rounded, and omega-k needs them even.
void makeEven(Layout& layout, std::size_t columns, double wavelength, bool forOmegaK) {
    const Points& points = layout.position;
    const std::size_t rows = points.size() / columns;
    const Vec3 whole = points.back() - points.front();
    const auto share = [](std::size_t index, std::size_t count) {
        return count > 1 ? static_cast<double>(index) / static_cast<double>(count - 1) : 0;
    };
    Points even;
    double worst = 0;
    for (std::size_t q = 0; q < points.size(); ++q) {
        even.push_back(points.front() + Vec3{whole.x * share(q % columns, columns),
                                             whole.y * share(q / columns, rows)});
        worst = std::max(worst, distance(even.back(), points[q]));
    }
    const bool unseen = worst < wavelength / 20000;
    if (unseen || (forOmegaK && worst < wavelength / 16)) {
        layout.position = std::move(even);
        if (!unseen) {
            layout.warnings.push_back(
                fmt::format("The positions are up to {} from even steps, which omega-k takes in "
                            "their place; the other methods use them as they are.",
                            formatFigure(worst, "m")));
        }
    }
}

/// Puts a line on the y axis, and the scan's start where the scenario wants it.
void place(const Scenario& scenario, Layout& layout) {
    Points& points = layout.position;
    const auto start = given(scenario, fields().layout.start);
    const Vec3 least{std::ranges::min(points, {}, &Vec3::x).x,
                     std::ranges::min(points, {}, &Vec3::y).y};
    for (Vec3& point : points) {
        point = start ? point - least + Vec3{*start, *start} : point;
        point = layout.isPlanar ? point : Vec3{0, point.x};
    }
    const auto [left, right] = std::ranges::minmax(points, {}, &Vec3::x);
    const auto [bottom, top] = std::ranges::minmax(points, {}, &Vec3::y);
    layout.extent = {left.x, right.x, bottom.y, top.y};
}

} // namespace

Layout layOut(const Scenario& scenario, const std::string& source, const Places& places,
              std::size_t count, double wavelength) {
    const Fields& f = fields();
    const bool simulated = scenario.paths(f.input.files).empty();
    const bool hasSteps = !scenario.isAuto(f.layout.step) || !scenario.isAuto(f.layout.length);
    const bool usesFiles = places.isFinal || !(hasSteps || simulated);
    if (usesFiles && places.position.empty()) {
        scenario.reject(
            f.layout.step,
            fmt::format(
                "is needed, as nothing in {} tells where the {} sweeps were taken; give --step or "
                "--length, as in --step 1cm, or a table for --positions. If "
                "numbers in the names are positions, give their --unit",
                source, count));
    }
    if (!usesFiles && !places.position.empty() && places.cell.empty() &&
        scenario.isAuto(f.layout.rows) && movingAxes(places.position, 0).size() > 1) {
        scenario.reject(f.layout.rows, "is needed with a step, as the files' positions are not on "
                                       "one axis; give --rows, or leave the step out");
    }
    Layout layout;
    const Points points = usesFiles
                              ? fromFiles(scenario, source, places, wavelength)
                              : fromSteps(scenario, places, count, wavelength / 4, layout.warnings);
    const std::vector<std::size_t> rows = sortIntoRows(points, layout);
    layout.isPlanar = spanOf(points, &Vec3::y) > 0;
    if (usesFiles && !places.hasUnit && scenario.word(f.input.unit) == "auto" &&
        layout.step > 5 * wavelength) {
        scenario.reject(f.input.unit,
                        fmt::format("is needed, as the positions of {} are {:g} apart, too far for "
                                    "metres at a wavelength of "
                                    "{}; give --unit, such as mm, or --step",
                                    source, layout.step, formatFigure(wavelength, "m")));
    }
    if (std::ranges::count(rows, rows.front()) == std::ssize(rows)) {
        makeEven(layout, rows.front(), wavelength,
                 chosen<sar::Method>(scenario, f.image.method) == sar::Method::omegaK);
    }
    place(scenario, layout);
    return layout;
}

} // namespace cw::scan
