#include "core/scatter/mesh/files/readers.hpp"
#include "core/scatter/mesh/files/text_lines.hpp"

#include <fmt/format.h>

namespace cw::scatter {

void readAustinMesh(std::string_view content, MeshBuilder& mesh) {
    requireText(content);
    TextLines lines(content);
    lines.next();
    if (lines.line().starts_with('*')) {
        lines.fail("this is an Abaqus input file, and not a mesh of the Austin benchmarks; export "
                   "the model's surface as STL or OBJ");
    }
    const std::int64_t vertices = lines.whole();
    if (lines.line().empty()) {
        lines.next();
    }
    const std::int64_t triangles = lines.whole();
    if (vertices < 0 || triangles < 0) {
        lines.fail("has a negative count; give the numbers of vertices and of triangles");
    }
    mesh.expect(static_cast<std::uint64_t>(vertices), static_cast<std::uint64_t>(triangles));
    for (std::int64_t row = 0; row < vertices + triangles; ++row) {
        lines.next();
        if (row < vertices) {
            mesh.addVertex(lines.point());
        } else {
            std::array<std::uint32_t, 3> corners{};
            for (std::uint32_t& corner : corners) {
                const std::int64_t number = lines.whole();
                if (number < 1 || number > vertices) {
                    lines.fail(fmt::format("there is no vertex {}; count them from 1 to {}", number,
                                           vertices));
                }
                corner = static_cast<std::uint32_t>(number - 1);
            }
            mesh.addFace(corners);
        }
        if (!lines.line().empty()) {
            lines.fail("has more than three values; give a vertex or a triangle on each line");
        }
    }
    if (lines.next()) {
        lines.fail(fmt::format("follows the last of {} triangles; mend the counts", triangles));
    }
}

} // namespace cw::scatter
