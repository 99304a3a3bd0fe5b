#pragma once

#include "core/scatter/edges/edges.hpp"
#include "core/scatter/engine/solver.hpp"

#include <QColor>

namespace cw::ui::model {

/// Coloured lines in space, as OpenGL takes them.
struct Strokes {
    struct End {
        scatter::Float3 place;
        std::array<std::uint8_t, 4> colour;
    };

    /// Places count from here.
    Vec3 origin;
    /// Two for each line.
    std::vector<End> ends{};

    void add(Vec3 from, Vec3 to, const QColor& colour);
};

/// The number of bounces from which rays share a colour.
inline constexpr std::size_t manyBounces = 4;

/// Of a ray that has bounced this often.
QColor rayColour(std::size_t bounces);
QColor edgeColour();

/// Some dozen of the rays. Unless `order` is 0, they are among those that bounce so often.
Strokes rayStrokes(const std::vector<scatter::RayPath>& rays, const scatter::Box& bounds,
                   std::size_t order);

/// Of very many edges, the longest.
Strokes edgeStrokes(std::span<const scatter::Edge> all, Vec3 centre);

/// Joins neighbours, on a sphere round a centre.
Strokes arcStrokes(std::span<const scatter::Aspect> aspects, Vec3 centre, double radius);

} // namespace cw::ui::model
