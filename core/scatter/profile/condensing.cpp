// An observer's kernel is interpolated over a thin box from a Chebyshev grid, so each current
// passes to the nodes with the weights of Lagrange's polynomials.

#include "core/scatter/profile/condensing.hpp"

#include "core/scatter/chebyshev.hpp"
#include "core/scatter/radiate/clusters.hpp"

#include <Eigen/Eigenvalues>
#include <tbb/parallel_for.h>

#include <bit>

namespace cw::scatter {
namespace {

/// In wavelengths. Nodes stay nearer to a surface than any observer whose field holds.
constexpr double largestRadius = 1.2;
constexpr double thickest = 0.15;
constexpr double tolerance = 1e-3;
/// Of a leaf, and the least factor by which a grid must lessen currents.
constexpr int fewestCurrents = 256;
constexpr std::ptrdiff_t leastGain = 3;

using Moments = Eigen::Matrix<float, 12, 1>;
using Points = Eigen::Matrix3Xf;

/// The nodes along one side of a box round some places.
Chebyshev sideOf(const Eigen::VectorXf& places, double wavelength) {
    // The phase turns this far from the middle to the ends.
    const double reach = pi * (places.maxCoeff() - places.minCoeff()) / wavelength;
    int nodes = 1;
    for (double error = reach; error > tolerance;) {
        error *= reach / (2 * ++nodes);
    }
    return {places.minCoeff(), places.maxCoeff(), nodes};
}

/// As columns: the way in which points spread least, and two across it that follow the world's.
Eigen::Matrix3f axesOf(const Points& points) {
    const Points offsets = points.colwise() - points.rowwise().mean();
    const Eigen::Matrix3f spread = offsets.lazyProduct(offsets.transpose());
    Eigen::Matrix3f axes;
    axes.col(0) = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>()
                      .computeDirect(spread.cast<double>())
                      .eigenvectors()
                      .col(0)
                      .cast<float>();
    Eigen::Index least = 0;
    axes.col(0).cwiseAbs().minCoeff(&least);
    axes.col(1) = axes.col(0).cross(Eigen::Vector3f::Unit(least)).normalized();
    axes.col(2) = axes.col(0).cross(axes.col(1));
    return axes;
}

Moments momentsOf(const Current& current) {
    return Moments(
        std::bit_cast<std::array<float, 12>>(std::array{current.electric, current.magnetic})
            .data());
}

Current currentOf(const Eigen::Vector3f& place, const Moments& m) {
    const auto vector = [&](int i) {
        return Vector<Complex>{{m[i], m[i + 1]}, {m[i + 2], m[i + 3]}, {m[i + 4], m[i + 5]}};
    };
    return {{place.x(), place.y(), place.z()}, vector(0), vector(6), 0};
}

/// Empty unless the currents are crowded into a thin box.
std::vector<Current> gridFor(std::span<const Current> all, std::span<const std::uint32_t> members,
                             double wavelength) {
    const auto count = std::ssize(members);
    const auto placeOf = [&](Eigen::Index i) {
        const auto [x, y, z] = all[members[i]].position;
        return Eigen::Vector3f(x, y, z);
    };
    Points points(3, count);
    for (Eigen::Index i = 0; i < count; ++i) {
        points.col(i) = placeOf(i) - placeOf(0);
    }
    const Eigen::Matrix3f axes = axesOf(points);
    const Eigen::MatrixX3f local = points.transpose().lazyProduct(axes);
    const std::array sides{sideOf(local.col(0), wavelength), sideOf(local.col(1), wavelength),
                           sideOf(local.col(2), wavelength)};
    const auto& [deep, wide, tall] = sides;
    const int nodes = deep.nodes() * wide.nodes() * tall.nodes();
    if (local.col(0).maxCoeff() - local.col(0).minCoeff() > thickest * wavelength ||
        leastGain * nodes > count) {
        return {};
    }

    std::array weights{Eigen::VectorXf(deep.nodes()), Eigen::VectorXf(wide.nodes()),
                       Eigen::VectorXf(tall.nodes())};
    std::vector<Moments> sums(nodes, Moments::Zero());
    for (Eigen::Index i = 0; i < count; ++i) {
        for (int side = 0; side < 3; ++side) {
            sides[side].weightsAt(local(i, side), weights[side].data());
        }
        const Moments moments = momentsOf(all[members[i]]);
        Moments* sum = sums.data();
        for (const float first : weights[0]) {
            for (const float second : weights[1]) {
                const Moments share = first * second * moments;
                for (const float third : weights[2]) {
                    *sum++ += third * share;
                }
            }
        }
    }
    std::vector<Current> grid;
    for (int node = 0; node < nodes; ++node) {
        const int line = node / tall.nodes();
        const Eigen::Vector3f place(deep.place(line / wide.nodes()),
                                    wide.place(line % wide.nodes()),
                                    tall.place(node % tall.nodes()));
        grid.push_back(currentOf(placeOf(0) + axes * place, sums[node]));
    }
    return grid;
}

/// Its own currents where no grid pays.
// NOLINTNEXTLINE(misc-no-recursion): each call halves a cluster
void append(std::span<const Current> all, const ClusterTree& tree, const Cluster& cluster,
            double wavelength, std::vector<Current>& kept) {
    const auto members = std::span(tree.order).subspan(cluster.first, cluster.count);
    const auto grid = cluster.radius <= largestRadius * wavelength
                          ? gridFor(all, members, wavelength)
                          : std::vector<Current>();
    if (!grid.empty()) {
        kept.insert(kept.end(), grid.begin(), grid.end());
    } else if (cluster.isLeaf()) {
        std::ranges::transform(members, std::back_inserter(kept),
                               [&](std::uint32_t i) { return all[i]; });
    } else {
        append(all, tree, *cluster.halves[0], wavelength, kept);
        append(all, tree, *cluster.halves[1], wavelength, kept);
    }
}

} // namespace

void condense(Currents& currents, double density) {
    if (currents.surface.empty()) {
        return;
    }
    const double wavelength = speedOfLight / currents.frequency / std::max(density, 1.0);
    const ClusterTree tree = clustersOf(currents.surface, {fewestCurrents, INFINITY});
    std::vector<const Cluster*> small;
    for (std::vector<const Cluster*> open{tree.root.get()}; !open.empty();) {
        const Cluster* cluster = open.back();
        open.pop_back();
        if (cluster->isLeaf() || cluster->radius <= largestRadius * wavelength) {
            small.push_back(cluster);
        } else {
            open.insert(open.end(), {cluster->halves[0].get(), cluster->halves[1].get()});
        }
    }
    std::vector<std::vector<Current>> parts(small.size());
    tbb::parallel_for(std::size_t{0}, small.size(), [&](std::size_t i) {
        append(currents.surface, tree, *small[i], wavelength, parts[i]);
    });
    currents.surface.clear();
    for (const std::vector<Current>& part : parts) {
        currents.surface.insert(currents.surface.end(), part.begin(), part.end());
    }
}

} // namespace cw::scatter
