#include "core/scatter/mesh/files/readers.hpp"
#include "core/scatter/mesh/files/text_lines.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::scatter {
namespace {

/// Leaves out normals and texture coordinates.
void readCorners(TextLines& lines, std::int64_t vertices, std::vector<std::uint32_t>& corners) {
    corners.clear();
    while (!lines.line().empty() && !lines.line().starts_with('#')) {
        std::string_view word = lines.word();
        if (word.ends_with('\\') && lines.line().empty()) {
            word.remove_suffix(1);
            lines.next();
        }
        if (word.empty()) {
            continue;
        }
        const std::int64_t corner = parseWhole(word.substr(0, word.find('/'))).value_or(0);
        if (corner == 0 || corner > vertices || corner < -vertices) {
            lines.fail(fmt::format("{} is not one of the {} vertices so far; {}", inQuotes(word),
                                   vertices, exportAgain));
        }
        corners.push_back(static_cast<std::uint32_t>(corner + (corner < 0 ? vertices : -1)));
    }
    if (corners.size() < 3 && lines.rest().empty()) {
        lines.fail(fmt::format("is cut off within a face; {}", exportAgain));
    }
}

} // namespace

void readObj(std::string_view content, MeshBuilder& mesh) {
    requireText(content);
    std::array<std::string_view, 3> names;
    auto& [group, object, material] = names;
    std::vector<std::uint32_t> corners;
    for (TextLines lines(content); lines.next();) {
        const std::string keyword = lines.keyword();
        if (keyword == "v") {
            mesh.addVertex(lines.point());
        } else if (keyword == "f" || keyword == "fo") {
            readCorners(lines, static_cast<std::int64_t>(mesh.vertices()), corners);
            mesh.addFace(corners);
        } else if (keyword == "o") {
            group = {};
            object = lines.line();
            mesh.startPart(names);
        } else if (keyword == "g" || keyword == "usemtl") {
            (keyword == "g" ? group : material) = lines.line();
            mesh.startPart(names);
        } else if (keyword == "surf") {
            lines.fail("holds a free-form surface; export the model as polygons");
        }
    }
}

} // namespace cw::scatter
