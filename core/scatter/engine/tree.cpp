#include "core/scatter/engine/tree.hpp"

#include "core/base/stop.hpp"

#include <Eigen/Core>
#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <span>

namespace cw::scatter {
namespace {

/// The fourth lane is spare.
using Point = Eigen::Array4f;

/// Some tens of times float's rounding, as a share of the radius.
constexpr double toleranceOfRadius = 2e-6;
constexpr int bins = 16;
/// Against the cost of testing a facet.
constexpr float costOfNode = 1.2F;
/// Below this depth nodes are halved, which bounds the depth of any tree.
constexpr int deepestChoice = deepestTree - 30;

struct Bounds {
    static constexpr float far = std::numeric_limits<float>::max();
    Point low{far, far, far, far};
    Point high{-far, -far, -far, -far};

    [[nodiscard]] Point center() const { return (low + high) / 2; }

    void add(const Bounds& other) {
        low = low.min(other.low);
        high = high.max(other.high);
    }

    /// Half of the surface.
    [[nodiscard]] float area() const {
        const Point s = high - low;
        return s.x() * (s.y() + s.z()) + s.y() * s.z();
    }
};

struct Item {
    /// The lowest corner, the highest, and a zero.
    std::array<float, 7> corners{};
    std::uint32_t triangle = 0;

    [[nodiscard]] Bounds bounds() const { return {Point(corners.data()), Point(&corners[3])}; }
};

/// Adds each item to a `Sum`, on several threads where there are many.
template <class Sum, class Add>
Sum sumOf(std::span<const Item> items, const Add& add) {
    constexpr std::size_t itemsOfTask = 1 << 14;
    const auto addSome = [&](const tbb::blocked_range<std::size_t>& range, Sum& sum) {
        for (const Item& item : items.subspan(range.begin(), range.size())) {
            add(item.bounds(), sum);
        }
    };
    const tbb::blocked_range<std::size_t> all(0, items.size(), itemsOfTask);
    Sum sum;
    if (items.size() < 4 * itemsOfTask) {
        addSome(all, sum);
    } else {
        sum = tbb::parallel_reduce(
            all, sum,
            [&](const auto& range, Sum some) {
                addSome(range, some);
                return some;
            },
            [](Sum first, const Sum& second) {
                first.add(second);
                return first;
            });
    }
    return sum;
}

struct Extent {
    Bounds boxes;
    Bounds centers;

    void add(const Extent& other) {
        boxes.add(other.boxes);
        centers.add(other.centers);
    }
};

/// Sorts boxes into bins by their centres.
struct Binning {
    Point low;
    Point scale;

    explicit Binning(const Bounds& centers)
        : low(centers.low), scale((bins - 0.01F) / (centers.high - low).max(1e-30F)) {}

    [[nodiscard]] Eigen::Array4i of(const Bounds& box) const {
        return ((box.center() - low) * scale).cast<int>();
    }
};

struct Group {
    Bounds bounds;
    std::uint32_t count = 0;

    void add(const Group& other) {
        bounds.add(other.bounds);
        count += other.count;
    }

    [[nodiscard]] float cost() const { return static_cast<float>(count) * bounds.area(); }
};

/// The boxes in each bin along each axis.
struct Histogram {
    std::array<std::array<Group, bins>, 3> groups;

    void add(const Histogram& other) {
        for (int i = 0; i < 3 * bins; ++i) {
            groups[i / bins][i % bins].add(other.groups[i / bins][i % bins]);
        }
    }
};

struct Split {
    float cost = std::numeric_limits<float>::infinity();
    int axis = 0;
    int firstBinAbove = 0;
};

Split cheapestSplit(std::span<const Item> items, const Binning& binning) {
    const auto [groups] = sumOf<Histogram>(items, [&](const Bounds& box, Histogram& sum) {
        const Eigen::Array4i bin = binning.of(box);
        for (int axis = 0; axis < 3; ++axis) {
            sum.groups[axis][bin[axis]].add({box, 1});
        }
    });
    Split best;
    for (int axis = 0; axis < 3; ++axis) {
        // Most nodes are small, and leave most bins empty.
        std::array<int, bins> filled{};
        int count = 0;
        for (int bin = 0; bin < bins; ++bin) {
            filled[count] = bin;
            count += groups[axis][bin].count > 0 ? 1 : 0;
        }
        std::array<float, bins> costAbove{};
        Group side;
        for (int i = count - 1; i > 0; --i) {
            side.add(groups[axis][filled[i]]);
            costAbove[i] = side.cost();
        }
        side = {};
        for (int i = 1; i < count; ++i) {
            side.add(groups[axis][filled[i - 1]]);
            if (const float cost = side.cost() + costAbove[i]; cost < best.cost) {
                best = {cost, axis, filled[i]};
            }
        }
    }
    return best;
}

class Builder {
public:
    Builder(std::span<Item> items, std::stop_token stop) : all_(items), stop_(std::move(stop)) {}

    std::vector<Node> build() {
        // A box of negative size is never entered.
        Node root{{}, {{{-1, -1, -1}, {-1, -1, -1}}}, {}};
        if (!all_.empty()) {
            fill(root, 0, all_, 0);
        }
        return nodes_.empty() ? std::vector{root} : std::vector(nodes_.begin(), nodes_.end());
    }

private:
    /// How many of the items, reordered, go to the first child; 0 for a leaf.
    static std::size_t divide(std::span<Item> items, const Extent& extent, int depth) {
        if (items.size() <= 2) {
            return 0;
        }
        const Binning binning(extent.centers);
        const Split split = depth < deepestChoice ? cheapestSplit(items, binning) : Split{};
        const float area = extent.boxes.area();
        if (items.size() <= largestLeaf &&
            static_cast<float>(items.size()) * area <= split.cost + costOfNode * area) {
            return 0;
        }
        if (split.firstBinAbove == 0) {
            return items.size() / 2;
        }
        return items.size() - std::ranges::partition(items, [&](const Item& item) {
                                  return binning.of(item.bounds())[split.axis] <
                                         split.firstBinAbove;
                              }).size();
    }

    // NOLINTBEGIN(misc-no-recursion): no deeper than deepestTree
    void fill(Node& parent, int side, std::span<Item> items, int depth) {
        const auto extent = sumOf<Extent>(items, [](const Bounds& box, Extent& sum) {
            sum.add({box, {box.center(), box.center()}});
        });
        const Point center = extent.boxes.center();
        const Point half = (extent.boxes.high - extent.boxes.low) / 2;
        parent.center[side] = {center.x(), center.y(), center.z()};
        parent.half[side] = {half.x(), half.y(), half.z()};
        const std::size_t below = divide(items, extent, depth);
        if (below == 0) {
            parent.child[side] = leafOf(static_cast<std::int32_t>(items.data() - all_.data()),
                                        static_cast<std::int32_t>(items.size()));
            return;
        }
        const auto node = nodes_.emplace_back();
        parent.child[side] = static_cast<std::int32_t>(node - nodes_.begin());
        const auto first = [&] { fill(*node, 0, items.first(below), depth + 1); };
        const auto second = [&] { fill(*node, 1, items.subspan(below), depth + 1); };
        if (constexpr std::size_t worthSharing = 1024; items.size() > worthSharing) {
            throwIfStopped(stop_);
            tbb::parallel_invoke(first, second);
        } else {
            first();
            second();
        }
    }
    // NOLINTEND(misc-no-recursion)

    std::span<Item> all_;
    std::stop_token stop_;
    tbb::concurrent_vector<Node> nodes_;
};

Ramp rampOf(Vec3 slope, double offset) {
    return {narrowed(slope), static_cast<float>(offset)};
}

Facet facetOf(const World& world, std::uint32_t index, Vec3 origin, double widening) {
    const Triangle& triangle = world.triangles[index];
    const auto [a, b, c] = world.cornersOf(triangle);
    const Vec3 twice = cross(b - a, c - a);
    const Vec3 normal = unit(twice);
    const Vec3 u = (1 / length(twice)) * cross(c - a, normal);
    const Vec3 v = (1 / length(twice)) * cross(normal, b - a);
    const double shrink = 1 / (1 + widening * (length(u) + length(v) + length(u + v)));
    const auto widened = [&](Vec3 slope) {
        return rampOf(shrink * slope, shrink * (widening * length(slope) - dot(slope, a - origin)));
    };
    return {rampOf(normal, -dot(normal, a - origin)), widened(u), widened(v),
            static_cast<float>(index), triangle.material};
}

} // namespace

Vec3 originOf(const World& world) {
    const Vec3 center = world.bounds.center();
    return {center.x, center.y, world.ground ? world.ground->height : center.z};
}

double radiusOf(const World& world) {
    return world.bounds.diagonal() / 2 + distance(world.bounds.center(), originOf(world));
}

Tree treeOf(const World& world, const std::stop_token& stop) {
    const std::size_t count = world.triangles.size();
    Tree tree;
    tree.origin = originOf(world);
    tree.radius = radiusOf(world);
    tree.tolerance = static_cast<float>(toleranceOfRadius * tree.radius);

    std::vector<Item> items(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        Bounds box;
        for (const Vec3& corner : world.cornersOf(world.triangles[i])) {
            const Float3 place = narrowed(corner - tree.origin);
            const Point point(place.x, place.y, place.z, 0);
            box.add({point - tree.tolerance, point + tree.tolerance});
        }
        items[i] = {
            {box.low.x(), box.low.y(), box.low.z(), box.high.x(), box.high.y(), box.high.z()},
            static_cast<std::uint32_t>(i)};
    });
    tree.nodes = Builder(items, stop).build();

    tree.triangles.resize(count);
    std::ranges::transform(items, tree.triangles.begin(), &Item::triangle);
    items = std::vector<Item>();
    tree.facets.resize(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        throwIfStopped(stop);
        tree.facets[i] = facetOf(world, tree.triangles[i], tree.origin, tree.tolerance / 5);
    });
    return tree;
}

} // namespace cw::scatter
