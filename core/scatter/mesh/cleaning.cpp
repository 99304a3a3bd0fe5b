#include "core/scatter/mesh/cleaning.hpp"

#include "core/base/stop.hpp"
#include "core/scatter/mesh/topology.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <numeric>

namespace cw::scatter {
namespace {

using Numbers = std::vector<std::uint32_t>;
using Triangles = std::vector<Triangle>;

constexpr std::uint32_t unused = 0xFFFFFFFF;

void renumber(Mesh& mesh, const Numbers& numbers) {
    tbb::parallel_for(std::size_t{0}, mesh.triangles.size(), [&](std::size_t number) {
        for (std::uint32_t& corner : mesh.triangles[number].corners) {
            corner = numbers[corner];
        }
    });
}

/// Calls `emit(number, out)` for each triangle, to append those that take its place.
template <class Emit>
void rewrite(Mesh& mesh, const Emit& emit) {
    Triangles out;
    out.reserve(mesh.triangles.size());
    for (MeshPart& part : mesh.parts) {
        const std::size_t first = std::exchange(part.firstTriangle, out.size());
        for (std::size_t number = first; number < first + part.triangles; ++number) {
            emit(number, out);
        }
        part.triangles = out.size() - part.firstTriangle;
    }
    std::erase_if(mesh.parts, [](const MeshPart& part) { return part.triangles == 0; });
    mesh.triangles = std::move(out);
}

std::size_t drop(Mesh& mesh, const Flags& isDropped) {
    const auto count = static_cast<std::size_t>(std::ranges::count(isDropped, 1));
    if (count > 0) {
        rewrite(mesh, [&](std::size_t number, Triangles& out) {
            if (isDropped[number] == 0) {
                out.push_back(mesh.triangles[number]);
            }
        });
    }
    return count;
}

std::uint64_t hashOf(Vec3 point) {
    std::uint64_t hash = 0;
    for (const double coordinate : {point.x, point.y, point.z}) {
        // Adding zero takes the sign off a zero.
        hash = (hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 32U;
    }
    return hash * 0x9E3779B97F4A7C15 >> 32U;
}

/// For each vertex, the first one at its place.
Numbers firstsOf(const std::vector<Vec3>& vertices) {
    // A table of bare numbers takes a tenth of the memory of a standard map.
    Numbers table(std::bit_ceil(vertices.size() + vertices.size() / 8 + 1), unused);
    const std::size_t mask = table.size() - 1;
    Numbers firsts(vertices.size());
    tbb::parallel_for(std::size_t{0}, vertices.size(), [&](std::size_t vertex) {
        const Vec3 ahead = vertices[std::min(vertex + 24, vertices.size() - 1)];
        __builtin_prefetch(&table[hashOf(ahead) & mask]);
        // A slot keeps its place once it has one, and only its number falls.
        std::size_t slot = hashOf(vertices[vertex]) & mask;
        for (bool isIn = false; !isIn;) {
            const std::atomic_ref entry(table[slot]);
            std::uint32_t held = entry.load(std::memory_order_relaxed);
            if (held != unused && vertices[held] != vertices[vertex]) {
                slot = (slot + 1) & mask;
            } else {
                isIn = held < vertex ||
                       entry.compare_exchange_weak(held, static_cast<std::uint32_t>(vertex));
            }
        }
        firsts[vertex] = static_cast<std::uint32_t>(slot);
    });
    tbb::parallel_for(std::size_t{0}, vertices.size(),
                      [&](std::size_t vertex) { firsts[vertex] = table[firsts[vertex]]; });
    return firsts;
}

void dropUnusedVertices(Mesh& mesh) {
    Numbers numbers(mesh.vertices.size(), unused);
    std::vector<Vec3> used;
    for (Triangle& triangle : mesh.triangles) {
        for (std::uint32_t& corner : triangle.corners) {
            if (numbers[corner] == unused) {
                numbers[corner] = static_cast<std::uint32_t>(used.size());
                used.push_back(mesh.vertices[corner]);
            }
            corner = numbers[corner];
        }
    }
    used.shrink_to_fit();
    mesh.vertices = std::move(used);
    mesh.bounds = boundsOf(mesh.vertices);
}

/// A triangle's corners from its longest side on, if it is too thin to have a normal.
std::optional<std::array<std::uint32_t, 3>> sliverOf(const Mesh& mesh, const Triangle& triangle) {
    std::array<std::uint32_t, 3> corners = triangle.corners;
    const Vec3 a = mesh.vertices[corners[1]] - mesh.vertices[corners[0]];
    const Vec3 b = mesh.vertices[corners[2]] - mesh.vertices[corners[1]];
    const std::array squares{dot(a, a), dot(b, b), dot(a + b, a + b)};
    const auto* longest = std::ranges::max_element(squares);
    if (length(cross(a, b)) > 1e-7 * *longest) {
        return std::nullopt;
    }
    std::ranges::rotate(corners, corners.begin() + (longest - squares.begin()));
    return corners;
}

/// For the ends of a side, in ascending order, a vertex that lies on it.
using Splits = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;

void splitLast(Triangles& out, Splits& splits) {
    for (std::size_t at = out.size() - 1, side = 0; at < out.size();) {
        auto& corners = out[at].corners;
        const std::size_t next = (side + 1) % 3;
        if (const auto split = splits.extract(std::minmax(corners[side], corners[next]))) {
            Triangle rest = out[at];
            rest.corners[side] = corners[next] = split.mapped();
            out.push_back(rest);
            side = 0;
        } else {
            at += next == 0 ? 1 : 0;
            side = next;
        }
    }
}

/// Three corners in a line often seal a junction, so the triangle beyond is split at the middle
/// one.
std::size_t dropDegenerate(Mesh& mesh) {
    const auto findSlivers = [&](Splits& splits) {
        Flags isSliver(mesh.triangles.size());
        tbb::parallel_for(std::size_t{0}, isSliver.size(), [&](std::size_t number) {
            isSliver[number] = sliverOf(mesh, mesh.triangles[number]) ? 1 : 0;
        });
        for (std::size_t number = 0; number < isSliver.size(); ++number) {
            const auto sliver =
                isSliver[number] == 0 ? std::nullopt : sliverOf(mesh, mesh.triangles[number]);
            if (const auto [a, b, middle] = sliver.value_or(Triangle{}.corners);
                middle != a && middle != b) {
                splits.emplace(std::minmax(a, b), middle);
            }
        }
        return isSliver;
    };
    Splits splits;
    const std::size_t count = drop(mesh, findSlivers(splits));
    if (!splits.empty()) {
        rewrite(mesh, [&](std::size_t number, Triangles& out) {
            out.push_back(mesh.triangles[number]);
            splitLast(out, splits);
        });
        drop(mesh, findSlivers(splits));
    }
    return count;
}

/// A vertex on an open side.
struct Loose {
    /// Its distance along a direction that no model favours.
    double depth;
    double reach;
    std::uint32_t vertex;
};

std::vector<Loose> looseVertices(const Mesh& mesh, const Numbers& mates) {
    constexpr double none = std::numeric_limits<double>::infinity();
    std::vector<double> shortest(mesh.vertices.size(), none);
    for (std::size_t side = 0; side < mates.size(); ++side) {
        if (mates[side] == openSide) {
            const auto [a, b] = endsOf(mesh, side);
            const double span = distance(mesh.vertices[a], mesh.vertices[b]);
            shortest[a] = std::min(shortest[a], span);
            shortest[b] = std::min(shortest[b], span);
        }
    }
    const Vec3 skew = unit({1, std::numbers::sqrt2, std::numbers::pi});
    const double rounding = 1e-6 * mesh.bounds.diagonal();
    std::vector<Loose> loose;
    for (std::uint32_t vertex = 0; vertex < shortest.size(); ++vertex) {
        if (shortest[vertex] < none) {
            loose.push_back({dot(mesh.vertices[vertex], skew),
                             std::min(rounding, 1e-3 * shortest[vertex]), vertex});
        }
    }
    tbb::parallel_sort(loose, [](const Loose& a, const Loose& b) {
        return std::tie(a.depth, a.vertex) < std::tie(b.depth, b.vertex);
    });
    return loose;
}

/// Closes the seams that rounding has left, which would otherwise diffract. False if there are
/// none.
bool stitch(Mesh& mesh, const Numbers& mates, const std::stop_token& stop) {
    const std::vector<Loose> loose = looseVertices(mesh, mates);
    Numbers numbers(mesh.vertices.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    bool hasSeams = false;
    for (std::size_t at = 0; at < loose.size(); ++at) {
        throwIfStopped(stop);
        const Loose& a = loose[at];
        for (std::size_t end = at; end > 0 && a.depth - loose[end - 1].depth <= a.reach; --end) {
            const Loose& b = loose[end - 1];
            if (distance(mesh.vertices[a.vertex], mesh.vertices[b.vertex]) <=
                std::min(a.reach, b.reach)) {
                numbers[a.vertex] = numbers[b.vertex];
                hasSeams = true;
                break;
            }
        }
    }
    if (hasSeams) {
        renumber(mesh, numbers);
    }
    return hasSeams;
}

} // namespace

Repairs clean(Mesh& mesh, const std::stop_token& stop) {
    Repairs repairs;
    const auto sift = [&] {
        throwIfStopped(stop);
        repairs.degenerate += dropDegenerate(mesh);
        repairs.repeated += drop(mesh, repeatsOf(mesh));
        throwIfStopped(stop);
        return matesOf(mesh);
    };
    renumber(mesh, firstsOf(mesh.vertices));
    dropUnusedVertices(mesh);
    Numbers mates = sift();
    const bool hasSeams = stitch(mesh, mates, stop);
    if (hasSeams) {
        mates = sift();
    }
    throwIfStopped(stop);
    repairs.repeated += drop(mesh, closeSolids(mesh, mates));
    if (hasSeams || repairs.degenerate + repairs.repeated > 0) {
        dropUnusedVertices(mesh);
    }
    return repairs;
}

} // namespace cw::scatter
