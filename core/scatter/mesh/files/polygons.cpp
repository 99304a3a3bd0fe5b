#include "core/scatter/mesh/files/polygons.hpp"

#include <algorithm>
#include <tuple>

namespace cw::scatter {
namespace {

/// What is left of a polygon, whose ears are clipped one by one.
class Ring {
public:
    Ring(const std::vector<Vec3>& vertices, std::span<std::uint32_t> corners, std::uint64_t& steps)
        : vertices_(vertices), corners_(corners), steps_(&steps) {
        for (std::size_t corner = 2; corner < size(); ++corner) {
            normal_ = normal_ + cross(at(corner - 1) - at(0), at(corner) - at(0));
        }
        normal_ = unit(normal_);
        for (std::size_t corner = 0; corner < size() && isConvex_; ++corner) {
            isConvex_ = sideOf(at(corner), at(corner + 1), at(corner + 2)) > 0;
        }
    }

    [[nodiscard]] std::size_t size() const { return corners_.size(); }

    /// Whether the triangle from `first` on lies inside the polygon.
    [[nodiscard]] bool isEar(std::size_t first) const {
        const Vec3 a = at(first);
        const Vec3 b = at(first + 1);
        const Vec3 c = at(first + 2);
        ++*steps_;
        if (sideOf(a, b, c) <= 0) {
            return false;
        }
        for (std::size_t other = 3; other < size() && !isConvex_; ++other, ++*steps_) {
            const Vec3 p = at(first + other);
            // The cut to a hole passes through its ends twice.
            if (sideOf(c, a, p) >= 0 && sideOf(a, b, p) >= 0 && sideOf(b, c, p) >= 0 && p != a &&
                p != b && p != c) {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] double areaFrom(std::size_t first) const {
        return length(cross(at(first + 1) - at(first), at(first + 2) - at(first)));
    }

    Triangle clip(std::size_t first) {
        const std::size_t tip = (first + 1) % size();
        const Triangle ear{{corners_[first], corners_[tip], corners_[(first + 2) % size()]}};
        std::shift_left(corners_.begin() + static_cast<std::ptrdiff_t>(tip), corners_.end(), 1);
        corners_ = corners_.first(size() - 1);
        return ear;
    }

private:
    [[nodiscard]] Vec3 at(std::size_t corner) const { return vertices_[corners_[corner % size()]]; }

    /// 1 if `p` is left of the line from `a` to `b`, -1 if right, and 0 if on it but for rounding.
    [[nodiscard]] int sideOf(Vec3 a, Vec3 b, Vec3 p) const {
        const double turn = dot(cross(b - a, p - a), normal_);
        if (turn * turn > 1e-10 * dot(b - a, b - a) * dot(p - a, p - a)) {
            return turn > 0 ? 1 : -1;
        }
        return 0;
    }

    const std::vector<Vec3>& vertices_;
    std::span<std::uint32_t> corners_;
    std::uint64_t* steps_;
    Vec3 normal_;
    bool isConvex_ = true;
};

/// The first ear from `start` on. A polygon without one is flat or crosses itself, and loses least
/// by its smallest triangle.
std::size_t nextEar(const Ring& ring, std::size_t start) {
    std::size_t smallest = 0;
    for (std::size_t step = 0; step < ring.size(); ++step) {
        const std::size_t first = (start + step) % ring.size();
        if (ring.isEar(first)) {
            return first;
        }
        if (ring.areaFrom(first) < ring.areaFrom(smallest)) {
            smallest = first;
        }
    }
    return smallest;
}

/// Starts a polygon at its least corner, and goes towards the lesser neighbour. The front and the
/// back of a face then give the same triangles, and cleaning drops one set.
void standardize(std::span<std::uint32_t> corners, const std::vector<Vec3>& vertices) {
    const auto placeOf = [&](std::uint32_t corner) {
        return std::tuple(vertices[corner].x, vertices[corner].y, vertices[corner].z);
    };
    std::ranges::rotate(corners, std::ranges::min_element(corners, {}, placeOf));
    if (placeOf(corners.back()) < placeOf(corners[1])) {
        std::ranges::reverse(corners.subspan(1));
    }
}

} // namespace

bool cutPolygon(Mesh& mesh, std::span<std::uint32_t> corners, std::uint64_t& steps,
                std::uint64_t mostSteps) {
    standardize(corners, mesh.vertices);
    Ring ring(mesh.vertices, corners, steps);
    for (std::size_t start = 0; ring.size() > 3; ++start) {
        if (steps > mostSteps) {
            return false;
        }
        start = nextEar(ring, start);
        mesh.triangles.push_back(ring.clip(start));
    }
    mesh.triangles.push_back({{corners[0], corners[1], corners[2]}});
    return true;
}

} // namespace cw::scatter
