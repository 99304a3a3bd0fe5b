#include "core/scatter/edges/curves.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace cw::scatter {
namespace {

/// Cells along a body's diagonal, in which its bends must mostly go one way to be a curve.
constexpr double cellsOfBody = 64;

using Cell = std::array<std::int64_t, 4>;

struct CellHash {
    std::size_t operator()(const Cell& cell) const {
        std::uint64_t hash = 0;
        for (const std::int64_t part : cell) {
            hash = std::rotl((hash + static_cast<std::uint64_t>(part)) * 0x9E3779B97F4A7C15U, 29);
        }
        return hash;
    }
};

Cell cellOf(Vec3 place, double size, std::int64_t kind = 0) {
    const auto index = [&](double x) { return static_cast<std::int64_t>(std::floor(x / size)); };
    return {index(place.x), index(place.y), index(place.z), kind};
}

/// +1 or -1 for each triangle, as its normal points out of its smooth patch or into it.
using Senses = std::vector<std::int8_t>;

/// An open patch's outside is that to which it mostly bulges.
void orientPatch(const Surface& surface, std::span<const std::uint8_t> creased, std::size_t seed,
                 Senses& senses) {
    senses[seed] = 1;
    std::vector patch{seed};
    double bulge = 0;
    for (std::size_t next = 0; next < patch.size(); ++next) {
        surface.throwIfStopped();
        const std::size_t triangle = patch[next];
        const std::int8_t sense = senses[triangle];
        for (std::size_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
            if (creased[side] != 0) {
                continue;
            }
            bulge += sense * surface.bendOf(side) * surface.lineOf(side).length;
            if (const std::uint32_t mate = surface.mateOf(side); senses[mate / 3] == 0) {
                const bool isAlike = surface.endsOf(side)[0] != surface.endsOf(mate)[0];
                senses[mate / 3] = static_cast<std::int8_t>(isAlike ? sense : -sense);
                patch.push_back(mate / 3);
            }
        }
    }
    if (bulge < 0) {
        for (const std::size_t triangle : patch) {
            senses[triangle] = static_cast<std::int8_t>(-senses[triangle]);
        }
    }
}

Senses sensesOf(const Surface& surface, std::span<const std::uint8_t> creased) {
    const std::vector<Triangle>& triangles = surface.world().triangles;
    Senses senses(triangles.size());
    std::ranges::transform(triangles, senses.begin(),
                           [](const Triangle& triangle) { return triangle.isClosed ? 1 : 0; });
    for (std::size_t seed = 0; seed < senses.size(); ++seed) {
        if (senses[seed] == 0) {
            orientPatch(surface, creased, seed, senses);
        }
    }
    return senses;
}

/// The sum over a vertex's smooth sides of bend x length x the outer product of their direction.
/// Over the area, that is the curvature round each axis (Cohen-Steiner and Morvan).
struct Bending {
    /// xx, yy, zz, xy, yz and zx
    std::array<float, 6> tensor{};
    /// The same sum's trace, were every bend convex.
    float gross = 0;
    float area = 0;

    void add(Vec3 e, double amount) {
        const std::array parts{e.x * e.x, e.y * e.y, e.z * e.z, e.x * e.y, e.y * e.z, e.z * e.x};
        for (std::size_t i = 0; i < parts.size(); ++i) {
            tensor[i] += static_cast<float>(amount * parts[i]);
        }
        gross += static_cast<float>(std::abs(amount));
    }

    [[nodiscard]] double curvature(Vec3 a, Vec3 b) const {
        const auto& [xx, yy, zz, xy, yz, zx] = tensor;
        return dot(a, {xx * b.x + xy * b.y + zx * b.z, xy * b.x + yy * b.y + yz * b.z,
                       zx * b.x + yz * b.y + zz * b.z}) /
               area;
    }
};

/// The vertices from `first`, which include all of one body's.
struct Bendings {
    std::size_t first = 0;
    std::vector<Bending> values;
};

/// Roughness and ribs bend both ways within less than a wavelength, and act as a flat surface.
void dropRoughness(const World& world, const BodySpan& body, Bendings& bendings) {
    std::unordered_map<Cell, std::array<double, 2>, CellHash> cells;
    std::vector<const std::array<double, 2>*> sumsOf(bendings.values.size());
    for (std::size_t vertex = 0; vertex < bendings.values.size(); ++vertex) {
        if (const Bending& bending = bendings.values[vertex]; bending.gross > 0) {
            auto& sums =
                cells[cellOf(world.vertices[bendings.first + vertex], body.size / cellsOfBody)];
            sums[0] += bending.tensor[0] + bending.tensor[1] + bending.tensor[2];
            sums[1] += bending.gross;
            sumsOf[vertex] = &sums;
        }
    }
    tbb::parallel_for(std::size_t{0}, bendings.values.size(), [&](std::size_t vertex) {
        if (sumsOf[vertex] != nullptr) {
            const auto [net, gross] = *sumsOf[vertex];
            const auto share = static_cast<float>(std::clamp(4 * net / gross - 1, 0.0, 1.0));
            for (float& part : bendings.values[vertex].tensor) {
                part *= share;
            }
        }
    });
}

/// Adds a triangle's area and bends to those of its corners that are among the vertices from
/// `first`.
void addBends(const Surface& surface, std::size_t triangle, std::span<const std::uint8_t> creased,
              int sense, std::size_t first, std::span<Bending> vertices) {
    const auto& corners = surface.world().triangles[triangle].corners;
    const auto isAmong = [&](std::uint32_t corner) { return corner - first < vertices.size(); };
    if (std::ranges::none_of(corners, isAmong)) {
        return;
    }
    const auto third = static_cast<float>(length(surface.areaOf(triangle)) / 3);
    for (std::size_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
        if (isAmong(corners[side % 3])) {
            vertices[corners[side % 3] - first].area += third;
        }
        if (creased[side] == 0 && side < surface.mateOf(side)) {
            const Line line = surface.lineOf(side);
            for (const std::uint32_t end : surface.endsOf(side)) {
                if (isAmong(end)) {
                    vertices[end - first].add(line.along,
                                              sense * surface.bendOf(side) * line.length / 2);
                }
            }
        }
    }
}

Bendings bendingsOf(const Surface& surface, const BodySpan& body,
                    std::span<const std::uint8_t> creased, const Senses& senses) {
    std::size_t first = surface.world().vertices.size();
    std::size_t last = 0;
    for (std::size_t triangle = body.first; triangle < body.end; ++triangle) {
        const auto [low, high] = std::ranges::minmax(surface.world().triangles[triangle].corners);
        first = std::min<std::size_t>(first, low);
        last = std::max<std::size_t>(last, high);
    }
    Bendings bendings{first, std::vector<Bending>(last + 1 - first)};
    // Each thread goes through all triangles for its own vertices, so every sum has one order.
    const std::size_t count = bendings.values.size();
    const std::size_t each = std::max<std::size_t>(
        divideUp<std::size_t>(count, tbb::this_task_arena::max_concurrency()), 4096);
    tbb::parallel_for(std::size_t{0}, count, each, [&](std::size_t start) {
        const auto own = std::span(bendings.values).subspan(start, std::min(each, count - start));
        for (std::size_t triangle = body.first; triangle < body.end; ++triangle) {
            surface.throwIfStopped();
            addBends(surface, triangle, creased, senses[triangle], first + start, own);
        }
    });
    dropRoughness(surface.world(), body, bendings);
    return bendings;
}

struct Strip {
    Vec3 middle;
    Vec3 axis;
    Vec3 normal;
    double length = 0;
    double area = 0;
    double radius = 0;
    std::uint16_t material = 0;
    /// Where it is gathered with others, if it is short enough.
    std::optional<Cell> cell{};
};

/// A sphere's return needs no mending, so only the difference of the two curvatures counts.
std::optional<Strip> stripOf(const Surface& surface, const BodySpan& body, const Bendings& bendings,
                             std::size_t number, int sense) {
    const Triangle& triangle = surface.world().triangles[number];
    const Vec3 area = surface.areaOf(number);
    const Vec3 normal = sense * unit(area);
    const Vec3 u = surface.lineOf(3 * number).along;
    const Vec3 v = cross(normal, u);
    double uu = 0;
    double vv = 0;
    double uv = 0;
    for (const std::uint32_t corner : triangle.corners) {
        const Bending& bending = bendings.values[corner - bendings.first];
        uu += bending.curvature(u, u) / 3;
        vv += bending.curvature(v, v) / 3;
        uv += bending.curvature(u, v) / 3;
    }
    const double difference = std::sqrt((uu - vv) * (uu - vv) + 4 * uv * uv);
    const double curvature = std::min(difference, uu + vv);
    if (!(curvature * body.size > 1)) {
        return std::nullopt;
    }
    const double turn = std::atan2(2 * uv, uu - vv) / 2;
    const Vec3 axis = std::cos(turn) * u + std::sin(turn) * v;
    const auto [a, b, c] = surface.world().cornersOf(triangle);
    const Vec3 center = 1.0 / 3 * (a + b + c);
    const auto [low, high] =
        std::minmax({dot(a - center, axis), dot(b - center, axis), dot(c - center, axis)});
    // A wide, flat triangle does not take on the curvature of a tight corner beside it.
    if (2 * length(area) / (high - low) * curvature > 2 * sharpBend) {
        return std::nullopt;
    }
    // Two triangles make a rectangle, whose whole length each covers. A strip then strays from its
    // triangle, so it is raised to where rays reach it.
    return Strip{center + (low + high) / 2 * axis + 0.003 / curvature * normal,
                 axis,
                 normal,
                 high - low,
                 length(area),
                 1 / curvature,
                 triangle.material};
}

/// Strips are gathered in cells of a sixteenth of their radius or less, which span under a radian
/// of phase wherever the strips matter.
std::optional<Cell> cellOf(const Strip& strip) {
    const int level = std::ilogb(strip.radius / gentlestCurve);
    const double size = std::ldexp(1.0, level);
    if (strip.length >= size / 2) {
        return std::nullopt;
    }
    const Cell facing = cellOf(strip.normal + Vec3{1.25, 1.25, 1.25}, 0.5);
    const std::int64_t kind =
        ((std::int64_t{level} * 65536 + strip.material) * 8 + facing[0]) * 64 + facing[1] * 8 +
        facing[2];
    return cellOf(strip.middle, size, kind);
}

/// Merges the strips of a fine mesh that share a cell.
class Gatherer {
public:
    void add(const Strip& strip) {
        if (strip.cell) {
            const auto [known, isNew] = cells_.try_emplace(*strip.cell, strips_.size());
            if (!isNew) {
                merge(strip, strips_[known->second]);
                return;
            }
        }
        strips_.push_back(strip);
    }

    std::vector<Strip> strips() && { return std::move(strips_); }

    void addTo(std::vector<Edge>& edges) const {
        for (const Strip& strip : strips_) {
            const Vec3 inward = unit(cross(strip.normal, strip.axis));
            const Vec3 axis = cross(inward, unit(strip.normal));
            edges.push_back({strip.middle - strip.length / 2 * axis,
                             strip.length,
                             {narrowed(axis), narrowed(inward), 1,
                              static_cast<float>(strip.area / strip.length)},
                             static_cast<float>(strip.radius),
                             strip.material});
        }
    }

private:
    static void merge(const Strip& strip, Strip& sum) {
        sum.area += strip.area;
        const double share = strip.area / sum.area;
        sum.normal = sum.normal + share * (strip.normal - sum.normal);
        sum.middle = sum.middle + share * (strip.middle - sum.middle);
        sum.length = std::max(sum.length, std::sqrt(sum.area));
        sum.radius += share * (strip.radius - sum.radius);
    }

    std::vector<Strip> strips_;
    std::unordered_map<Cell, std::size_t, CellHash> cells_;
};

std::vector<Strip> stripsOf(const Surface& surface, const BodySpan& body, const Bendings& bendings,
                            const Senses& senses, Range triangles) {
    surface.throwIfStopped();
    Gatherer gatherer;
    for (std::int64_t triangle = triangles.first; triangle < triangles.end; ++triangle) {
        if (auto strip = stripOf(surface, body, bendings, triangle, senses[triangle])) {
            strip->cell = cellOf(*strip);
            gatherer.add(*strip);
        }
    }
    return std::move(gatherer).strips();
}

} // namespace

void addCurves(const Surface& surface, std::span<const std::uint8_t> creased,
               std::vector<Edge>& edges) {
    constexpr std::int64_t trianglesOfTask = 1 << 14;
    constexpr std::int64_t trianglesOfLot = 32 * trianglesOfTask;
    const Senses senses = sensesOf(surface, creased);
    for (const BodySpan& body : surface.bodies()) {
        const Bendings bendings = bendingsOf(surface, body, creased, senses);
        Gatherer gatherer;
        const Range all{static_cast<std::int64_t>(body.first), static_cast<std::int64_t>(body.end)};
        for (std::int64_t lot = 0; lot < divideUp(all.size(), trianglesOfLot); ++lot) {
            const Range some = all.run(lot, trianglesOfLot);
            std::vector<std::vector<Strip>> tasks(divideUp(some.size(), trianglesOfTask));
            tbb::parallel_for(std::int64_t{0}, std::ssize(tasks), [&](std::int64_t task) {
                tasks[task] =
                    stripsOf(surface, body, bendings, senses, some.run(task, trianglesOfTask));
            });
            for (const std::vector<Strip>& strips : tasks) {
                std::ranges::for_each(strips, [&](const Strip& strip) { gatherer.add(strip); });
            }
        }
        gatherer.addTo(edges);
    }
}

} // namespace cw::scatter
