#include "core/scatter/engine/beams.hpp"

#include "core/scatter/engine/scalar_lanes.hpp"

#include <Eigen/Core>

namespace cw::scalar {
#include "core/scatter/engine/rays-inl.hpp"
} // namespace cw::scalar

namespace cw::scatter {
namespace {

using Corners = std::array<Vec3, 3>;

/// The points whose height is not below zero.
struct HalfSpace {
    Vec3 normal;
    double offset = 0;

    [[nodiscard]] double heightOf(Vec3 point) const { return dot(normal, point) + offset; }

    /// Turned so that this point is inside.
    [[nodiscard]] HalfSpace holding(Vec3 point) const {
        return heightOf(point) < 0 ? HalfSpace{-normal, -offset} : *this;
    }

    static HalfSpace through(Vec3 point, Vec3 normal) { return {normal, -dot(normal, point)}; }
    static HalfSpace of(const Facet& facet) {
        return {widened(facet.height.slope), facet.height.offset};
    }
};

Vec3 middleOf(const Corners& c) {
    return (1.0 / 3) * (c[0] + c[1] + c[2]);
}

Vec3 mirrored(Vec3 direction, Vec3 normal) {
    return direction - 2 * dot(direction, normal) * normal;
}

Corners projected(Corners corners, Vec3 direction, const HalfSpace& onto) {
    for (Vec3& corner : corners) {
        corner = corner - onto.heightOf(corner) / dot(onto.normal, direction) * direction;
    }
    return corners;
}

/// Clips the triangle by each in turn.
bool overlaps(const Corners& triangle, std::span<const HalfSpace> spaces) {
    if (std::ranges::any_of(spaces, [&](const HalfSpace& space) {
            return std::max({space.heightOf(triangle[0]), space.heightOf(triangle[1]),
                             space.heightOf(triangle[2])}) < 0;
        })) {
        return false;
    }
    // Each cut adds a corner at most, unless rounding bends the outline.
    constexpr std::size_t room = 16;
    std::array<std::array<Vec3, room>, 2> outlines;
    std::ranges::copy(triangle, outlines[0].begin());
    std::size_t count = 3;
    for (std::size_t cut = 0; cut < spaces.size() && count > 0 && count <= room / 2; ++cut) {
        const auto& from = outlines[cut % 2];
        auto& to = outlines[1 - cut % 2];
        std::size_t kept = 0;
        for (std::size_t i = 0, last = count - 1; i < count; last = i++) {
            const double before = spaces[cut].heightOf(from[last]);
            const double here = spaces[cut].heightOf(from[i]);
            if ((before < 0) != (here < 0)) {
                to[kept++] = from[last] + before / (before - here) * (from[i] - from[last]);
            }
            if (here >= 0) {
                to[kept++] = from[i];
            }
        }
        count = kept;
    }
    return count > 0;
}

/// The half spaces of a prism side by side, in float. The margin of the tree's boxes covers that.
class BoxTest {
public:
    explicit BoxTest(std::span<const HalfSpace> spaces) {
        for (Eigen::Index i = 0; const auto& [normal, offset] : spaces) {
            planes_.row(i++) = Eigen::Array4d(normal.x, normal.y, normal.z, offset).cast<float>();
        }
        sizes_ = planes_.leftCols<3>().abs();
    }

    [[nodiscard]] bool mayOverlap(Float3 center, Float3 half) const {
        return half.x >= 0 &&
               (planes_.col(0) * center.x + planes_.col(1) * center.y +
                (planes_.col(2) * center.z + planes_.col(3)) +
                (sizes_.col(0) * half.x + sizes_.col(1) * half.y + sizes_.col(2) * half.z))
                       .minCoeff() >= 0;
    }

private:
    Eigen::Array<float, 8, 4> planes_ = Eigen::Array<float, 8, 4>::Zero();
    Eigen::Array<float, 8, 3> sizes_;
};

/// The last of the prism's sides is the triangle that it starts from.
bool holdsAnyFacet(const World& world, const Tree& tree, std::span<const HalfSpace> prism,
                   const Corners& start, float rank) {
    const BoxTest boxes(prism);
    std::array<std::int32_t, deepestTree + 1> waiting{};
    for (std::size_t depth = 1; depth > 0;) {
        const std::int32_t at = waiting[--depth];
        for (int side = 0; at >= 0 && side < 2; ++side) {
            const Node& node = tree.nodes[at];
            if (boxes.mayOverlap(node.center[side], node.half[side])) {
                waiting[depth++] = node.child[side];
            }
        }
        for (int i = 0; at < 0 && i <= ~at % largestLeaf; ++i) {
            const std::size_t index = ~at / largestLeaf + i;
            const Facet& facet = tree.facets[index];
            const bool coincides = std::ranges::all_of(start, [&](Vec3 corner) {
                return std::abs(HalfSpace::of(facet).heightOf(corner)) < tree.tolerance;
            });
            if (coincides && facet.rank <= rank) {
                continue;
            }
            const auto [a, b, c] = world.cornersOf(world.triangles[tree.triangles[index]]);
            if (overlaps({a - tree.origin, b - tree.origin, c - tree.origin},
                         prism.first(prism.size() - (coincides ? 1 : 0)))) {
                return true;
            }
        }
    }
    return false;
}

struct FirstFacet {
    static constexpr bool wantsNearest = true;
    float rank = 0;
    const Facet* found = nullptr;

    void meet(const Scene& scene, const Facet& facet, scalar::Ray<float>& ray) {
        if (const auto [distance, margin] =
                scalar::crossingOf(scene, facet, ray, facet.rank - rank);
            margin > 0) {
            ray.reach = distance;
            found = &facet;
        }
    }
};

} // namespace

struct Beams::Landing {
    enum class On { sky, ground, facet, several };

    On on = On::several;
    HalfSpace plane{};
    /// Whether one facet stops it all, even if others lie before that.
    bool isCovered = false;
};

Beams::Beams(const World& world, const Tree& tree, int bounces, const Wave& wave,
             std::span<const Receiver> watching)
    : world_(&world), tree_(&tree), bounces_(bounces), wave_(wave), watching_(watching) {}

Beams::Landing Beams::land(const Corners& corners, Vec3 direction, float rank) const {
    Scene scene;
    scene.nodes = tree_->nodes.data();
    scene.facets = tree_->facets.data();
    scene.tolerance = tree_->tolerance;
    const Vec3 middle = middleOf(corners);
    scalar::Ray<float> ray{narrowed(middle), narrowed(direction), scalar::anyReach};
    Landing landing{Landing::On::sky, {{}, HUGE_VAL}};
    if (world_->ground && direction.z < -1e-6) {
        landing = {Landing::On::ground, {{0, 0, 1}}};
        ray.reach = scalar::descentOf(ray, 2 * scene.tolerance);
    }
    const float reach = ray.reach;
    FirstFacet first{rank};
    scalar::traverse(scene, ray, first);
    if (const Facet* facet = first.found) {
        const bool isCovered = std::ranges::all_of(corners, [&](Vec3 corner) {
            scalar::Ray<float> own{narrowed(corner), ray.direction, reach};
            own.reach =
                reach < scalar::anyReach ? scalar::descentOf(own, 2 * scene.tolerance) : reach;
            return scalar::crossingOf(scene, *facet, own, facet->rank - rank).margin > 0;
        });
        if (!isCovered) {
            return {};
        }
        landing = {Landing::On::facet, HalfSpace::of(*facet).holding(middle), true};
    }

    std::array<HalfSpace, 5> prism;
    for (std::size_t i = 0; i < 3; ++i) {
        prism[i] =
            HalfSpace::through(corners[i], cross(corners[(i + 1) % 3] - corners[i], direction))
                .holding(middle);
    }
    prism[3] = {landing.plane.normal, landing.plane.offset - 2.0 * scene.tolerance};
    prism[4] = HalfSpace::through(middle, cross(corners[1] - corners[0], corners[2] - corners[0]))
                   .holding(middle + direction);
    if (holdsAnyFacet(*world_, *tree_, prism, corners, rank)) {
        landing.on = Landing::On::several;
    }
    return landing;
}

Beams::Sight Beams::sightOf(const Corners& corners, const Wave& wave, float rank) const {
    Vec3 direction = widened(wave.place);
    Landing landing = land(corners, direction, rank);
    if (landing.on == Landing::On::ground) {
        const Corners below = projected(corners, direction, landing.plane);
        direction.z = -direction.z;
        landing = land(below, direction, scalar::anyReach);
    }
    if (landing.isCovered) {
        return Sight::hidden;
    }
    return landing.on == Landing::On::sky ? Sight::clear : Sight::mixed;
}

bool Beams::fareAlike(const PanelOf<float>& panel) const {
    Vec3 direction = -widened(wave_.place);
    Vec3 normal = widened(panel.normal);
    if (panel.hasBack > 0 && dot(normal, direction) > 0) {
        normal = -normal;
    }
    if (-dot(normal, direction) <= leastCosine) {
        return true;
    }
    // This holds the middles of all pieces, and does not touch the neighbours.
    const double margin = 0.2 / panel.rows / std::max(panel.columns, 1.0F);
    const auto at = [&](double u, double v) {
        return widened(panel.corner) + u * widened(panel.along) + v * widened(panel.across);
    };
    Corners corners{at(2 * margin, margin), at(1 - margin, margin), at(1 - margin, 1 - 2 * margin)};
    if (const Sight lit = sightOf(corners, wave_, panel.rank); lit != Sight::clear) {
        return lit == Sight::hidden;
    }
    bool isOnBody = true;
    for (int order = 1 + wave_.legs;; ++order) {
        for (const Receiver& receiver : watching_) {
            const bool isKnown = receiver.isSource && order == 1 + wave_.legs;
            if (isOnBody && !isKnown && dot(normal, widened(receiver.wave.place)) > leastCosine &&
                sightOf(corners, receiver.wave, scalar::anyReach) == Sight::mixed) {
                return false;
            }
        }
        if (order >= bounces_) {
            return true;
        }
        direction = mirrored(direction, normal);
        const Landing landing = land(corners, direction, scalar::anyReach);
        normal = landing.plane.normal;
        isOnBody = landing.on == Landing::On::facet;
        if (landing.on == Landing::On::sky || landing.on == Landing::On::several ||
            -dot(normal, direction) < leastSpreadingCosine) {
            return landing.on == Landing::On::sky;
        }
        corners = projected(corners, direction, landing.plane);
    }
}

bool Beams::fareAlike(Vec3 from, Vec3 to) const {
    const auto sightAlong = [&](const Wave& wave) {
        const Vec3 aside = cross(unit(to - from), widened(wave.place));
        return length(aside) < 1e-4 ? Sight::mixed
                                    : sightOf({from, to, from + tree_->tolerance / 4 * unit(aside)},
                                              wave, scalar::anyReach);
    };
    if (const Sight lit = sightAlong(wave_); lit != Sight::clear) {
        return lit == Sight::hidden;
    }
    return std::ranges::none_of(watching_, [&](const Receiver& receiver) {
        return !receiver.isSource && sightAlong(receiver.wave) == Sight::mixed;
    });
}

} // namespace cw::scatter
