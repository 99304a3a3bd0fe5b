#include "core/scatter/engine/panels.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>

namespace cw::scatter {
namespace {

using Corners = std::array<Vec3, 3>;

/// More would make more pieces than float can count and divide.
constexpr double mostRows = 512;
/// A nested panel can be quartered until it has fewer rows than this.
constexpr unsigned rowsOfNest = 16;
/// Beside a dipole, pieces shrink by no more than this.
constexpr double finestShare = 1.0 / 256;

double areaOf(const Corners& c) {
    return length(cross(c[1] - c[0], c[2] - c[0])) / 2;
}

double countPieces(const PanelOf<float>& panel) {
    return static_cast<double>(panel.rows) * (panel.columns > 0 ? 2 * panel.columns : panel.rows);
}

/// So that the side facing the first is the shortest, and that facing the last is the longest.
void sortByFacingSide(Corners& c) {
    std::array<double, 3> facing{distance(c[1], c[2]), distance(c[2], c[0]), distance(c[0], c[1])};
    for (const int i : {0, 1, 0}) {
        if (facing[i] > facing[i + 1]) {
            std::swap(facing[i], facing[i + 1]);
            std::swap(c[i], c[i + 1]);
        }
    }
}

Panel panelOf(const World& world, const Tree& tree, std::size_t facet, const Corners& corners,
              double size) {
    const Facet& plane = tree.facets[facet];
    Panel panel{cutTriangle(corners, size), plane.material};
    panel.shape.normal = plane.height.slope;
    panel.shape.rank = plane.rank;
    panel.shape.hasBack = world.triangles[tree.triangles[facet]].isClosed ? 0 : 1;
    return panel;
}

Corners localCorners(const World& world, const Tree& tree, std::size_t facet) {
    const auto [a, b, c] = world.cornersOf(world.triangles[tree.triangles[facet]]);
    return {a - tree.origin, b - tree.origin, c - tree.origin};
}

/// Appends what lies above a height, as up to two triangles.
void appendAbove(const Corners& corners, double height, std::vector<Corners>& triangles) {
    std::array<Vec3, 4> outline;
    std::size_t count = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 from = corners[i];
        const Vec3 to = corners[(i + 1) % 3];
        if (from.z > height) {
            outline[count++] = from;
        }
        if ((from.z > height) != (to.z > height)) {
            outline[count++] = from + (height - from.z) / (to.z - from.z) * (to - from);
        }
    }
    for (std::size_t last = 2; last < count; ++last) {
        triangles.push_back({outline[0], outline[last - 1], outline[last]});
    }
}

struct Cut {
    double size = 0;
    /// The share of the longest side at which the triangle must first be split, or 0.
    double split = 0;
};

/// For sorted corners.
Cut cutOf(const Corners& c, const Fineness& grain) {
    const double longest = distance(c[0], c[1]);
    double size = grain.size;
    if (grain.dipole) {
        const double away = distance((1.0 / 3) * (c[0] + c[1] + c[2]), *grain.dipole);
        size = std::clamp(grain.angle * (away - longest * 2 / 3), finestShare * size, size);
        if (size < grain.size && longest > std::max(away / 4, 2 * size)) {
            return {size, 0.5};
        }
    }
    if (longest > mostRows * size) {
        return {size, 0.5};
    }
    // A flat triangle with a blunt corner is two needles.
    const double shortest = distance(c[1], c[2]);
    if (shortest > size && shortest * longest > 4 * areaOf(c)) {
        return {size, dot(c[2] - c[0], c[1] - c[0]) / (longest * longest)};
    }
    return {size};
}

/// Appends a wide needle as its pointed half and a ladder of plump triangles, which can nest.
void appendLadder(const Corners& c, std::vector<Corners>& triangles) {
    const int rungs =
        static_cast<int>(std::ceil(distance(c[0], c[1]) / distance(c[1], c[2]) * 0.7));
    const auto at = [&](int rung, int side) {
        return c[0] + (0.5 + 0.5 * rung / rungs) * (c[side] - c[0]);
    };
    triangles.push_back({c[0], at(0, 1), at(0, 2)});
    for (int rung = 0; rung < rungs; ++rung) {
        triangles.push_back({at(rung, 1), at(rung + 1, 1), at(rung, 2)});
        triangles.push_back({at(rung, 2), at(rung + 1, 1), at(rung + 1, 2)});
    }
}

Panel nested(Panel panel) {
    if (panel.shape.columns >= rowsOfNest) {
        panel.shape.columns = 0;
    }
    if (const auto rows = static_cast<unsigned>(panel.shape.rows);
        rows >= rowsOfNest && panel.shape.columns == 0) {
        panel.shape.rows = static_cast<float>(roundUp(rows, 2 * std::bit_floor(rows) / rowsOfNest));
    }
    return panel;
}

std::vector<Panel> cutFacets(const World& world, const Tree& tree, const Fineness& grain,
                             Range facets) {
    std::vector<Panel> panels;
    panels.reserve(facets.size());
    std::vector<Corners> waiting;
    for (std::int64_t facet = facets.first; facet < facets.end; ++facet) {
        appendAbove(localCorners(world, tree, facet),
                    world.ground ? 2.0 * tree.tolerance : -HUGE_VAL, waiting);
        while (!waiting.empty()) {
            Corners c = waiting.back();
            waiting.pop_back();
            sortByFacingSide(c);
            if (const Cut cut = cutOf(c, grain); cut.split > 0) {
                const Vec3 between = c[0] + cut.split * (c[1] - c[0]);
                waiting.push_back({c[0], between, c[2]});
                waiting.push_back({between, c[1], c[2]});
            } else if (const Panel panel = panelOf(world, tree, facet, c, cut.size);
                       !grain.isNested) {
                panels.push_back(panel);
            } else if (panel.shape.columns >= rowsOfNest &&
                       panel.shape.rows > 3 * panel.shape.columns) {
                appendLadder(c, waiting);
            } else {
                panels.push_back(nested(panel));
            }
        }
    }
    return panels;
}

template <class Measure>
double estimateSum(const World& world, Measure measure) {
    constexpr std::size_t most = 1 << 16;
    const std::size_t count = world.triangles.size();
    // An odd stride does not fall into step with quadrilaterals.
    const std::size_t stride = count <= most ? 1 : (count / most) | 1U;
    double sum = 0;
    for (std::size_t i = 0; i < count; i += stride) {
        sum += measure(world.cornersOf(world.triangles[i]));
    }
    return sum * static_cast<double>(stride);
}

} // namespace

void Panels::add(const Panel& panel) {
    panels.push_back(panel);
    starts.push_back(pieces() + piecesOf(panel.shape));
}

PanelOf<float> cutTriangle(Corners corners, double size) {
    sortByFacingSide(corners);
    const auto& [apex, far, other] = corners;
    const double rows = std::max(std::ceil(distance(apex, far) / size), 1.0);
    const double columns = std::max(std::ceil(distance(far, other) / size), 1.0);
    PanelOf<float> panel{};
    panel.corner = narrowed(apex);
    panel.along = narrowed(far - apex);
    panel.across = narrowed(other - far);
    panel.rows = static_cast<float>(rows);
    panel.columns = static_cast<float>(2 * columns < rows ? columns : 0);
    return panel;
}

std::int64_t piecesOf(const PanelOf<float>& panel) {
    return static_cast<std::int64_t>(countPieces(panel));
}

std::array<Panel, 4> quartersOf(const Panel& panel) {
    const Vec3 corner = widened(panel.shape.corner);
    const Vec3 along = 0.5 * widened(panel.shape.along);
    const Vec3 across = 0.5 * widened(panel.shape.across);
    const auto quarter = [&](Vec3 apex, double sign) {
        Panel part = panel;
        part.shape.corner = narrowed(apex);
        part.shape.along = narrowed(sign * along);
        part.shape.across = narrowed(sign * across);
        part.shape.rows /= 2;
        return part;
    };
    return {quarter(corner, 1), quarter(corner + along, 1),
            quarter(corner + 2 * along + across, -1), quarter(corner + along + across, 1)};
}

Panels panelsOf(const World& world, const Tree& tree, const Fineness& grain) {
    Fineness local = grain;
    if (grain.dipole) {
        local.dipole = *grain.dipole - tree.origin;
    }
    Panels all;
    all.panels.reserve(tree.facets.size() + tree.facets.size() / 4);
    // In lots, so that few panels are held twice.
    constexpr std::int64_t facetsOfTask = 2048;
    constexpr std::int64_t facetsOfLot = 64 * facetsOfTask;
    const Range facets{0, std::ssize(tree.facets)};
    for (std::int64_t lot = 0; lot < divideUp(facets.end, facetsOfLot); ++lot) {
        const Range some = facets.run(lot, facetsOfLot);
        std::vector<std::vector<Panel>> tasks(divideUp(some.size(), facetsOfTask));
        tbb::parallel_for(std::int64_t{0}, std::ssize(tasks), [&](std::int64_t task) {
            tasks[task] = cutFacets(world, tree, local, some.run(task, facetsOfTask));
        });
        for (const std::vector<Panel>& panels : tasks) {
            std::ranges::for_each(panels, [&](const Panel& panel) { all.add(panel); });
        }
    }
    return all;
}

Panels samplePanels(const World& world, const Tree& tree, std::size_t count) {
    const double areaOfSample = estimateArea(world) / static_cast<double>(count);
    Panels all;
    double due = 0.5;
    double taken = 0;
    for (std::size_t facet = 0; facet < tree.facets.size(); ++facet) {
        const auto [a, b, c] = localCorners(world, tree, facet);
        due += areaOf({a, b, c}) / areaOfSample;
        while (taken + 1 <= due) {
            // Steps of the plastic number's powers fill a square evenly.
            taken += 1;
            const double u = std::sqrt(std::fmod(taken * 0.7548776662, 1));
            const double v = u * std::fmod(taken * 0.5698402910, 1);
            const Vec3 place = a + u * (b - a) + v * (c - b);
            const auto near = [&](Vec3 corner) { return place + 1e-3 * (corner - place); };
            if (!world.ground || place.z > 2.0 * tree.tolerance) {
                all.add(panelOf(world, tree, facet, {near(a), near(b), near(c)}, HUGE_VAL));
            }
        }
    }
    return all;
}

double estimateArea(const World& world) {
    return estimateSum(world, areaOf);
}

double estimatePieces(const World& world, double size) {
    return estimateSum(
        world, [size](const Corners& corners) { return countPieces(cutTriangle(corners, size)); });
}

double estimateMergedPieces(const World& world, double size) {
    return estimateSum(world, [size](const Corners& corners) {
        const PanelOf<float> panel = cutTriangle(corners, size);
        return std::min(countPieces(panel), 1.5 * rowsOfNest * panel.rows);
    });
}

} // namespace cw::scatter
