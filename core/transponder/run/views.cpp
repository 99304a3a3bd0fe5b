#include "core/transponder/run/views.hpp"

#include "core/transponder/files/tables.hpp"
#include "core/transponder/messages/codes.hpp"

#include <fmt/format.h>

namespace cw::transponder {
namespace {

constexpr std::size_t planCells = 400;

/// In feet, and a little above the ground so that a trail always shows.
float shadeOf(const Aircraft& aircraft, double time) {
    const std::vector<AltitudeAt>& history = aircraft.altitudes;
    const auto later = std::ranges::upper_bound(history, time, {}, &AltitudeAt::time);
    const double altitude =
        history.empty() ? 0 : (later == history.begin() ? *later : later[-1]).altitude;
    return static_cast<float>(std::max(altitude / foot, 100.0));
}

void drawTrail(const Aircraft& aircraft, const RasterInfo& info, std::vector<Complex>& cells) {
    const Axis& xs = info.x.values;
    const Axis& ys = info.y.values;
    const auto dot = [&](double east, double north, float shade) {
        const double x = std::floor((east - xs.start) / xs.step);
        const double y = std::floor((north - ys.start) / ys.step);
        if (x >= 0 && y >= 0 && x + 1 < static_cast<double>(xs.count) &&
            y + 1 < static_cast<double>(ys.count)) {
            Complex* cell =
                &cells[static_cast<std::size_t>(y) * xs.count + static_cast<std::size_t>(x)];
            cell[0] = cell[1] = cell[xs.count] = cell[xs.count + 1] = shade;
        }
    };
    for (std::size_t i = 0; i < aircraft.trail.size(); ++i) {
        const Fix& to = aircraft.trail[i];
        const Fix& from = aircraft.trail[i == 0 ? 0 : i - 1];
        const double length = std::hypot(to.east - from.east, to.north - from.north) / xs.step;
        const int steps = 1 + static_cast<int>(std::min<double>(length, 4 * planCells));
        for (int step = 1; step <= steps; ++step) {
            const double share = static_cast<double>(step) / steps;
            dot(std::lerp(from.east, to.east, share), std::lerp(from.north, to.north, share),
                shadeOf(aircraft, to.time));
        }
    }
}

Marker markerOf(const Aircraft& aircraft) {
    Marker marker{Marker::Role::found, nameOf(aircraft), {}};
    for (const Fix& fix : aircraft.trail) {
        marker.trail.push_back(marker.place = {fix.east, fix.north});
    }
    return marker;
}

} // namespace

double rangeOf(std::span<const Aircraft> aircraft) {
    double range = 2e3;
    for (const Aircraft& one : aircraft) {
        for (const Fix& fix : one.trail) {
            range = std::max({range, std::abs(fix.east), std::abs(fix.north)});
        }
    }
    return 1e3 * std::ceil(1.15 * range / 1e3);
}

Axis planAxis(double range) {
    return Axis::around(0, 2 * range / planCells, planCells + 1);
}

std::shared_ptr<const Raster> planOf(const Traffic& traffic, std::span<const Aircraft> truth,
                                     std::optional<double> range, double width) {
    const Axis north =
        planAxis(range.value_or(std::max(rangeOf(traffic.aircraft), rangeOf(truth))));
    const Axis east = Axis::around(
        0, north.step, static_cast<std::size_t>(width * static_cast<double>(north.count)));
    RasterInfo info{.title = "Plan view",
                    .x = {"East", "m", east},
                    .y = {"North", "m", north},
                    .reference = "ft",
                    .bearings = {},
                    .hasPhase = false,
                    .isLinear = true};
    if (!std::isnan(traffic.latitude)) {
        info.title += fmt::format(" around {:.4f}° {}, {:.4f}° {}", std::abs(traffic.latitude),
                                  traffic.latitude < 0 ? 'S' : 'N', std::abs(traffic.longitude),
                                  traffic.longitude < 0 ? 'W' : 'E');
    }
    std::vector<Complex> cells(east.count * north.count);
    for (const Aircraft& aircraft : traffic.aircraft) {
        if (!aircraft.trail.empty()) {
            drawTrail(aircraft, info, cells);
            info.markers.push_back(markerOf(aircraft));
        }
    }
    for (const Aircraft& aircraft : truth) {
        const Fix& last = aircraft.trail.back();
        info.markers.push_back({Marker::Role::known, "", {last.east, last.north}});
    }
    return std::make_shared<HostRaster>(std::move(info), std::move(cells));
}

Plot altitudesOf(std::span<const Aircraft> aircraft) {
    constexpr std::size_t mostNamed = 7;
    std::vector<const Aircraft*> order;
    for (const Aircraft& one : aircraft) {
        if (!one.altitudes.empty()) {
            order.push_back(&one);
        }
    }
    std::ranges::sort(order, [](const Aircraft* a, const Aircraft* b) {
        return std::pair(b->replies, a->key) < std::pair(a->replies, b->key);
    });
    Plot plot{"Altitude over time", {"Time", "s"}, {"Pressure altitude", "ft"}, {}};
    for (const Aircraft* one : order) {
        if (plot.curves.size() <= mostNamed) {
            plot.curves.push_back(
                {plot.curves.size() < mostNamed ? nameOf(*one) : "Others",
                 {},
                 {},
                 one->altitudes.size() < 20 ? Curve::Style::markers : Curve::Style::line});
        }
        Curve& curve = plot.curves.back();
        if (!curve.x.empty()) {
            curve.x.push_back(one->altitudes.front().time);
            curve.y.push_back(NAN);
        }
        for (const auto& [time, altitude] : one->altitudes) {
            curve.x.push_back(time);
            curve.y.push_back(altitude / foot);
        }
    }
    return plot;
}

Sheet sheetOf(const Traffic& traffic, std::size_t row, std::optional<double> range) {
    constexpr double pageShape = 1.75;
    const Aircraft& aircraft = traffic.aircraft.at(row);
    const std::shared_ptr<const Raster> plan = planOf(traffic, {}, range, pageShape);
    Sheet sheet{.title = plan->info().title,
                .subtitle = fmt::format("{} aircraft, with the facts of {}",
                                        traffic.aircraft.size(), nameOf(aircraft)),
                .facts = {},
                .rasters = {plan},
                .plots = {},
                .tag = std::to_string(aircraft.key)};
    if (!aircraft.altitudes.empty()) {
        sheet.plots.push_back(altitudesOf(traffic.aircraft));
    }
    const TableRow cells = rowOf(aircraft);
    for (std::size_t i = 1; i < cells.size(); ++i) {
        const Listing::Column& column = aircraftColumns()[i].heading;
        const std::string unit = column.unit.empty() ? "" : ' ' + column.unit;
        if (const auto* text = std::get_if<std::string>(&cells[i]);
            text != nullptr && !text->empty()) {
            sheet.facts.emplace_back(column.label, *text);
        } else if (const auto* value = std::get_if<double>(&cells[i]);
                   value != nullptr && !std::isnan(*value)) {
            sheet.facts.emplace_back(column.label, fmt::format("{:.{}f}{}", *value, column.decimals,
                                                               column.unit == "deg" ? "°" : unit));
        }
    }
    return sheet;
}

} // namespace cw::transponder
