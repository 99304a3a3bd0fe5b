#include "core/sar/model/strokes.hpp"

#include "core/base/numbers.hpp"
#include "core/sar/fields.hpp"

namespace cw::sar {
namespace {

constexpr Bar unitSquare{-0.5, 0.5, 0.5, false};

/// From the middle of a bar to its left edge.
Place sideways(const Bar& bar) {
    const Place along = bar.to - bar.from;
    const double length = std::sqrt(std::norm(along));
    return length > 0 ? Place(-along.imag(), along.real()) * (bar.halfWidth / length) : 0;
}

std::vector<Bar> ring() {
    constexpr int sides = 48;
    std::vector<Bar> bars;
    bars.reserve(sides);
    for (int i = 0; i < sides; ++i) {
        bars.push_back(
            {std::polar(0.44, twoPi * i / sides), std::polar(0.44, twoPi * (i + 1) / sides), 0.06});
    }
    return bars;
}

std::vector<Bar> checkerboard() {
    std::vector<Bar> bars;
    for (int row = 0; row < 4; ++row) {
        for (int column = row % 2; column < 4; column += 2) {
            const Place left(column / 4.0 - 0.5, row / 4.0 - 0.375);
            bars.push_back({left, left + 0.25, 0.125, false});
        }
    }
    return bars;
}

/// Three groups of three bars, each group half as wide as the last, as are the gaps in it.
std::vector<Bar> barTarget() {
    std::vector<Bar> bars;
    double left = -0.5;
    for (const double width : {4 / 41.0, 2 / 41.0, 1 / 41.0}) {
        for (int i = 0; i < 3; ++i) {
            bars.push_back({left, left + width, 0.5, false});
            left += 2 * width;
        }
    }
    return bars;
}

/// A stamp of length 1 about the origin, heading along x.
std::vector<Bar> unitStamp(const Stroke& stroke) {
    switch (stroke.shape) {
    case Shape::rectangle:
        return {{-0.5, 0.5, stroke.width / stroke.size / 2, false}};
    case Shape::ring:
        return ring();
    case Shape::checkerboard:
        return checkerboard();
    case Shape::bars:
        return barTarget();
    case Shape::ship:
        return {{-0.5, 0.24, 0.09, false},
                {0.24, 0.32, 0.05},
                {{0.24, 0.06}, 0.47, 0.03},
                {{0.24, -0.06}, 0.47, 0.03}};
    case Shape::aircraft:
        return {{-0.45, 0.45, 0.05},
                {0.14, {-0.1, 0.43}, 0.045},
                {0.14, {-0.1, -0.43}, 0.045},
                {-0.38, {-0.47, 0.16}, 0.03},
                {-0.38, {-0.47, -0.16}, 0.03}};
    case Shape::paint:
    case Shape::erase:
    case Shape::disc:
        break;
    }
    return {{0, 0, 0.5}};
}

std::vector<Bar> stamped(const Stroke& stroke, const std::vector<Bar>& stamp) {
    const Place turn = std::polar(stroke.size, stroke.angle);
    std::vector<Bar> bars;
    for (const Place place : stroke.path) {
        for (const Bar& bar : stamp) {
            bars.push_back({place + turn * bar.from, place + turn * bar.to,
                            stroke.size * bar.halfWidth, bar.round});
        }
    }
    return bars;
}

} // namespace

Bounds Bar::bounds() const {
    const Place side = round ? Place(halfWidth, halfWidth) : sideways(*this);
    const double x = std::abs(side.real());
    const double y = std::abs(side.imag());
    return {std::min(from.real(), to.real()) - x, std::max(from.real(), to.real()) + x,
            std::min(from.imag(), to.imag()) - y, std::max(from.imag(), to.imag()) + y};
}

std::pair<double, double> Bar::across(double y) const {
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    const auto reach = [&](double x) {
        least = std::min(least, x);
        most = std::max(most, x);
    };
    const Place side = sideways(*this);
    const std::array corners{from + side, to + side, to - side, from - side, from + side};
    for (std::size_t i = 0; i < 4; ++i) {
        const Place a = corners[i];
        const Place b = corners[i + 1];
        if ((a.imag() <= y) != (b.imag() <= y)) {
            reach(std::lerp(a.real(), b.real(), (y - a.imag()) / (b.imag() - a.imag())));
        }
    }
    for (const Place end : {from, to}) {
        const double squared = halfWidth * halfWidth - (y - end.imag()) * (y - end.imag());
        if (round && squared > 0) {
            reach(end.real() - std::sqrt(squared));
            reach(end.real() + std::sqrt(squared));
        }
    }
    return {least, most};
}

std::vector<Bar> Stroke::bars() const {
    if ((shape != Shape::paint && shape != Shape::erase) || path.size() < 2) {
        return stamped(*this, unitStamp(*this));
    }
    std::vector<Bar> line;
    for (std::size_t i = 1; i < path.size(); ++i) {
        line.push_back({path[i - 1], path[i], size / 2});
    }
    return line;
}

std::vector<Bar> Stroke::backing() const {
    const bool hasGaps = shape == Shape::checkerboard || shape == Shape::bars;
    return hasGaps ? stamped(*this, {unitSquare}) : std::vector<Bar>{};
}

bool Stroke::covers(Place place, double tolerance) const {
    const auto holds = [&](Bar bar) {
        bar.halfWidth += tolerance;
        const auto [least, most] = bar.across(place.imag());
        return least - tolerance <= place.real() && place.real() <= most + tolerance;
    };
    return std::ranges::any_of(bars(), holds) || std::ranges::any_of(backing(), holds);
}

Stroke readStroke(const Scenario& scenario, std::size_t item) {
    const StrokeFields& f = fields().scene.stroke;
    Stroke stroke;
    stroke.shape = chosen<Shape>(scenario, f.shape, item);
    const std::vector<double>& numbers = scenario.numbers(f.path, item);
    if (numbers.empty()) {
        scenario.reject(f.path, "is empty; give at least one place, such as [0, 0]", item);
    }
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
        stroke.path.emplace_back(numbers[i], numbers[i + 1]);
    }
    stroke.size = scenario.quantity(f.size, item);
    stroke.width = scenario.isAuto(f.width, item) ? stroke.size : scenario.quantity(f.width, item);
    stroke.angle = scenario.quantity(f.angle, item) * degree;
    stroke.sigmaZero =
        stroke.shape == Shape::erase ? 0 : fromDecibels(scenario.quantity(f.level, item));
    return stroke;
}

} // namespace cw::sar
