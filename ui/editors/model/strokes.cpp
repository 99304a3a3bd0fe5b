#include "ui/editors/model/strokes.hpp"

#include "core/scatter/edges/edges.hpp"
#include "ui/widgets.hpp"

namespace cw::ui::model {

void Strokes::add(Vec3 from, Vec3 to, const QColor& colour) {
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    const std::array bytes{byte(colour.red()), byte(colour.green()), byte(colour.blue()),
                           byte(colour.alpha())};
    ends.push_back({scatter::narrowed(from - origin), bytes});
    ends.push_back({scatter::narrowed(to - origin), bytes});
}

QColor rayColour(std::size_t bounces) {
    // After Okabe and Ito, whose colours stay apart for the colour-blind.
    constexpr std::array<QRgb, manyBounces + 1> colours{0xe69f00, 0x56b4e9, 0xd55e00, 0x009e73,
                                                        0xcc79a7};
    return colours.at(std::min(bounces, manyBounces));
}

QColor edgeColour() {
    return {0xf0, 0x2e, 0x7a};
}

Strokes rayStrokes(const std::vector<scatter::RayPath>& rays, const scatter::Box& bounds,
                   std::size_t order) {
    constexpr std::size_t mostRays = 60;
    std::vector<const scatter::RayPath*> wanted;
    for (const scatter::RayPath& ray : rays) {
        if (ray.points.size() > std::max<std::size_t>(order, 1)) {
            wanted.push_back(&ray);
        }
    }
    Strokes strokes{bounds.center()};
    const std::size_t count = std::min(wanted.size(), mostRays);
    for (std::size_t i = 0; i < count; ++i) {
        const auto& [points, leaving] = *wanted[i * wanted.size() / count];
        for (std::size_t leg = 0; leg < points.size(); ++leg) {
            QColor colour = rayColour(leg);
            colour.setAlpha(leg == 0 ? 130 : 230);
            strokes.add(points[leg],
                        leg + 1 < points.size() ? points[leg + 1]
                                                : points[leg] + 0.2 * bounds.diagonal() * leaving,
                        colour);
        }
    }
    return strokes;
}

Strokes edgeStrokes(std::span<const scatter::Edge> all, Vec3 centre) {
    constexpr std::ptrdiff_t mostEdges = 50'000;
    std::vector<scatter::Edge> edges;
    std::ranges::copy_if(all, std::back_inserter(edges),
                         [](const scatter::Edge& edge) { return edge.radius <= 0; });
    if (std::ssize(edges) > mostEdges) {
        std::ranges::nth_element(edges, edges.begin() + mostEdges, std::greater(),
                                 &scatter::Edge::length);
        edges.resize(mostEdges);
    }
    Strokes strokes{centre};
    for (const scatter::Edge& edge : edges) {
        strokes.add(edge.start, edge.start + edge.length * scatter::widened(edge.wedge.along),
                    edgeColour());
    }
    return strokes;
}

Strokes arcStrokes(std::span<const scatter::Aspect> aspects, Vec3 centre, double radius) {
    constexpr std::size_t mostLines = 20'000;
    constexpr std::size_t mostTicks = 91;
    constexpr double widestStep = 16 * degree;
    const std::size_t stride = aspects.size() / mostLines + 1;
    const QColor colour = colourOf(Tone::warning);
    Strokes strokes{centre};
    for (std::size_t i = 0; i < aspects.size(); i += stride) {
        const Vec3 here = radius * aspects[i].outward();
        if (aspects.size() <= mostTicks) {
            strokes.add(centre + here, centre + 0.96 * here, colour);
        }
        if (i + stride < aspects.size()) {
            const Vec3 next = radius * aspects[i + stride].outward();
            if (next != here && distance(next, here) < widestStep * radius) {
                strokes.add(centre + here, centre + next, colour);
            }
        }
    }
    return strokes;
}

} // namespace cw::ui::model
