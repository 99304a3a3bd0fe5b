#include "core/base/error.hpp"
#include "core/scatter/mesh/files/readers.hpp"
#include "core/scatter/mesh/files/text_lines.hpp"

#include <fmt/format.h>

#include <cstring>

namespace cw::scatter {
namespace {

/// A title and the count; then a normal, three corners and two spare bytes for each facet.
constexpr std::size_t headerBytes = 84;
constexpr std::size_t facetBytes = 50;

std::size_t facetsIn(std::string_view content) {
    std::uint32_t facets = 0;
    if (content.size() >= headerBytes) {
        std::memcpy(&facets, &content[headerBytes - sizeof facets], sizeof facets);
    }
    return facets;
}

/// Every third ends a facet.
void addCorner(Vec3 corner, MeshBuilder& mesh) {
    mesh.addVertex(corner);
    if (const auto end = static_cast<std::uint32_t>(mesh.vertices()); end % 3 == 0) {
        std::array corners{end - 3, end - 2, end - 1};
        mesh.addFace(corners);
    }
}

} // namespace

bool isBinaryStl(std::string_view content) {
    // It may start with "solid" too.
    return content.size() == headerBytes + facetBytes * facetsIn(content) ||
           (!isText(content) && !isWideText(content));
}

void readBinaryStl(std::string_view content, MeshBuilder& mesh) {
    const std::size_t facets = facetsIn(content);
    const std::size_t bytes = headerBytes + facetBytes * facets;
    if (content.size() < bytes || content.size() >= bytes + facetBytes) {
        throw InputError(fmt::format("counts {} triangles, which as binary STL take {} bytes, but "
                                     "it has {}; {}",
                                     facets, bytes, content.size(), exportAgain));
    }
    mesh.reserve(3 * facets, facets);
    for (std::size_t at = headerBytes; at < bytes; at += facetBytes) {
        std::array<std::array<float, 3>, 3> corners{};
        std::memcpy(corners.data(), &content[at + sizeof corners[0]], sizeof corners);
        for (const auto& [x, y, z] : corners) {
            addCorner({x, y, z}, mesh);
        }
    }
}

void readTextStl(std::string_view content, MeshBuilder& mesh) {
    requireText(content);
    TextLines lines(content);
    bool isOpen = false;
    while (lines.next()) {
        std::string keyword = lines.keyword();
        if (keyword == "end") {
            keyword += lines.keyword();
        }
        if (keyword == "solid") {
            mesh.startPart(std::array{lines.line()});
            isOpen = true;
        } else if (keyword == "vertex") {
            addCorner(lines.point(), mesh);
            isOpen = true;
        } else if ((keyword == "endloop" || keyword == "endsolid") && mesh.vertices() % 3 != 0) {
            lines.fail(fmt::format("ends a facet that has not three vertices; {}", exportAgain));
        } else if (keyword == "endsolid") {
            isOpen = false;
        }
    }
    if (isOpen) {
        lines.fail(fmt::format("is cut off before \"endsolid\"; {}", exportAgain));
    }
}

} // namespace cw::scatter
