#include "core/scatter/mesh/topology.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace cw::scatter {
namespace {

struct Keyed {
    std::uint64_t key;
    std::uint32_t item;

    auto operator<=>(const Keyed&) const = default;
};

/// Shows `visit` each set of the items from 0 to `count` that share a key, in ascending order and
/// on any thread. A key is a vertex and a number, so counting by the vertex leaves only a few at a
/// time to sort.
template <class KeyOf, class Visit>
void forEachSet(std::size_t count, std::size_t vertices, const KeyOf& keyOf, const Visit& visit) {
    std::vector<std::uint32_t> starts(vertices + 1);
    for (std::uint32_t item = 0; item < count; ++item) {
        ++starts[keyOf(item).first];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> items(count);
    for (auto item = static_cast<std::uint32_t>(count); item-- > 0;) {
        items[--starts[keyOf(item).first]] = item;
    }
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, vertices), [&](const auto& range) {
        std::vector<Keyed> keyed;
        for (std::size_t vertex = range.begin(); vertex != range.end(); ++vertex) {
            keyed.clear();
            for (std::uint32_t at = starts[vertex]; at < starts[vertex + 1]; ++at) {
                keyed.push_back({keyOf(items[at]).second, items[at]});
            }
            std::ranges::sort(keyed);
            for (auto first = keyed.begin(); first != keyed.end();) {
                const auto end = std::find_if(
                    first, keyed.end(), [&](const Keyed& next) { return next.key != first->key; });
                visit(std::span<const Keyed>(first, end));
                first = end;
            }
        }
    });
}

/// Triangles that are joined side to side.
struct Shell {
    std::vector<std::uint32_t> triangles;
    /// Whether every side has one mate, and the triangles can be wound alike.
    bool isSealed = true;
};

/// +1 or -1 for each triangle reached, as it is wound like the first of its shell or not.
using Senses = std::vector<std::int8_t>;

Shell shellFrom(std::uint32_t seed, const Mesh& mesh, const std::vector<std::uint32_t>& mates,
                Senses& senses) {
    Shell shell{{seed}};
    senses[seed] = 1;
    for (std::size_t next = 0; next < shell.triangles.size(); ++next) {
        const std::size_t triangle = shell.triangles[next];
        for (std::size_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
            const std::uint32_t mate = mates[side];
            if (mate >= crowdedSide) {
                shell.isSealed = false;
                continue;
            }
            const bool isAlike = endsOf(mesh, side)[0] != endsOf(mesh, mate)[0];
            const auto sense =
                static_cast<std::int8_t>(isAlike ? senses[triangle] : -senses[triangle]);
            if (senses[mate / 3] == 0) {
                senses[mate / 3] = sense;
                shell.triangles.push_back(mate / 3);
            } else if (senses[mate / 3] != sense) {
                shell.isSealed = false;
            }
        }
    }
    return shell;
}

void closeShell(Mesh& mesh, const Shell& shell, const Senses& senses, Flags& isBack) {
    const auto cornerOf = [&](std::uint32_t triangle, std::size_t corner) {
        return mesh.vertices[mesh.triangles[triangle].corners[corner]];
    };
    const auto areaOf = [&](std::uint32_t triangle) {
        const Vec3 a = cornerOf(triangle, 0);
        return 0.5 * senses[triangle] * cross(cornerOf(triangle, 1) - a, cornerOf(triangle, 2) - a);
    };
    const Vec3 origin = cornerOf(shell.triangles.front(), 0);
    const Vec3 front = unit(areaOf(shell.triangles.front()));
    double area = 0;
    double projected = 0;
    double volume = 0;
    for (const std::uint32_t triangle : shell.triangles) {
        const Vec3 facet = areaOf(triangle);
        area += length(facet);
        projected += std::abs(dot(facet, front));
        volume += dot(facet, cornerOf(triangle, 0) - origin) / 3;
    }
    // Rounding to float gives a sheet less volume than this.
    const bool isSolid = std::abs(volume) > 1e-7 * area * std::sqrt(area);
    const bool isFlat = projected > 0.9999 * area;
    for (const std::uint32_t number : shell.triangles) {
        Triangle& triangle = mesh.triangles[number];
        triangle.isClosed = isSolid;
        isBack[number] = !isSolid && isFlat && dot(areaOf(number), front) < 0 ? 1 : 0;
        if (isSolid && senses[number] * volume < 0) {
            std::swap(triangle.corners[1], triangle.corners[2]);
        }
    }
}

} // namespace

std::vector<std::uint32_t> matesOf(std::span<const Triangle> triangles, std::size_t vertices) {
    const auto keyOf = [&](std::uint32_t side) {
        const auto [a, b] = endsOf(triangles, side);
        return std::pair(std::min(a, b), std::max(a, b));
    };
    std::vector<std::uint32_t> mates(3 * triangles.size());
    forEachSet(mates.size(), vertices, keyOf, [&](std::span<const Keyed> sides) {
        const std::uint32_t none = sides.size() == 1 ? openSide : crowdedSide;
        for (std::size_t at = 0; at < sides.size(); ++at) {
            mates[sides[at].item] = sides.size() == 2 ? sides[1 - at].item : none;
        }
    });
    return mates;
}

Flags repeatsOf(const Mesh& mesh) {
    const auto keyOf = [&](std::uint32_t triangle) {
        const auto [a, b, c] = mesh.triangles[triangle].corners;
        const auto [low, high] = std::minmax({a, b, c});
        return std::pair(low, std::uint64_t{a ^ b ^ c ^ low ^ high} << 32U | high);
    };
    Flags repeats(mesh.triangles.size());
    forEachSet(repeats.size(), mesh.vertices.size(), keyOf, [&](std::span<const Keyed> triangles) {
        for (const Keyed& later : triangles.subspan(1)) {
            repeats[later.item] = 1;
        }
    });
    return repeats;
}

Flags closeSolids(Mesh& mesh, const std::vector<std::uint32_t>& mates) {
    Senses senses(mesh.triangles.size());
    Flags isBack(senses.size());
    for (std::uint32_t seed = 0; seed < senses.size(); ++seed) {
        if (senses[seed] == 0) {
            if (const Shell shell = shellFrom(seed, mesh, mates, senses); shell.isSealed) {
                closeShell(mesh, shell, senses, isBack);
            }
        }
    }
    return isBack;
}

} // namespace cw::scatter
