#pragma once

// One small body in every format. The fuzzer uses these too, so they need no Qt.

#include "core/base/vec3.hpp"
#include "tests/support/sample_files.hpp"

#include <array>
#include <map>

namespace cw::test::tetrahedron {

// One face is wound inward.
inline constexpr double volume = 1.3 * 0.7 * 0.9 / 6;
inline constexpr std::array<Vec3, 4> corners{{{0, 0, 0}, {1.3, 0, 0}, {0, 0.7, 0}, {0, 0, 0.9}}};
inline constexpr std::array<std::array<std::uint32_t, 3>, 4> faces{
    {{0, 1, 2}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};

inline std::string wordsOf(Vec3 p) {
    return fmt::format("{} {} {}\n", p.x, p.y, p.z);
}

inline std::string listed(Vec3 origin, const char* vertexWord, const char* faceWord,
                          unsigned first) {
    std::string text;
    for (const Vec3& corner : corners) {
        text += vertexWord + wordsOf(corner + origin);
    }
    for (const auto& [a, b, c] : faces) {
        text += fmt::format("{}{} {} {}\n", faceWord, a + first, b + first, c + first);
    }
    return text;
}

inline std::string plyHeader(const char* format, const char* type) {
    return fmt::format("ply\nformat {0} 1.0\ncomment x\nelement vertex 4\nproperty {1} x\n"
                       "property {1} y\nproperty {1} z\nelement face 4\n"
                       "property list uchar int vertex_indices\nend_header\n",
                       format, type);
}

inline std::map<std::string, std::string> texts(Vec3 origin = {}) {
    std::string stl = "solid my part\n";
    for (const auto& face : faces) {
        stl += "facet normal nan 0 0\nouter loop\n";
        for (const std::uint32_t corner : face) {
            stl += "vertex " + wordsOf(corners[corner] + origin);
        }
        stl += "endloop\nendfacet\n";
    }
    return {{"a.obj", listed(origin, "v ", "f ", 1)},
            {"a.stl", stl + "endsolid my part\n"},
            {"a.ply", plyHeader("ascii", "double") + listed(origin, "", "3 ", 0)},
            {"a.inp", "4 4\n" + listed(origin, "", "", 1)}};
}

inline std::string floatsOf(Vec3 p) {
    return bytesOf<float>(
        {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)});
}

inline std::string binaryStl(std::string title, std::uint32_t count = 4) {
    title.resize(80, ' ');
    std::string bytes = title + bytesOf<std::uint32_t>({count});
    for (const auto& [a, b, c] : faces) {
        bytes += floatsOf({}) + floatsOf(corners[a]) + floatsOf(corners[b]) + floatsOf(corners[c]);
        bytes += "  ";
    }
    return bytes;
}

inline std::string binaryPly(std::endian order, Vec3 origin = {}) {
    std::string bytes = plyHeader(
        order == std::endian::big ? "binary_big_endian" : "binary_little_endian", "double");
    for (const Vec3& corner : corners) {
        const Vec3 p = corner + origin;
        bytes += bytesOf<double>({p.x, p.y, p.z}, order);
    }
    for (const auto& [a, b, c] : faces) {
        bytes += '\3' + bytesOf<std::uint32_t>({a, b, c}, order);
    }
    return bytes;
}

inline std::string gltfBuffer() {
    std::string bytes;
    for (const Vec3& corner : corners) {
        bytes += floatsOf(corner);
    }
    for (const auto& [a, b, c] : faces) {
        bytes += bytesOf<std::uint32_t>({a, b, c});
    }
    return bytes;
}

/// Two instances under a far parent. One is mirrored and doubled, and the other is turned about z.
inline std::string gltf(const std::string& uri) {
    return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Car", "children": [1, 2], "translation": [5400000.123, 0, 0]},
            {"name": "Left", "mesh": 0, "matrix": [-2,0,0,0, 0,2,0,0, 0,0,2,0, -1,0,0,1]},
            {"mesh": 0, "translation": [3, 1, 0], "rotation": [0, 0, 0.70710678, 0.70710678]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"name": "Paint", "normalTexture": {"index": 0}}],
        "textures": [{"source": 0}], "images": [{"uri": "missing.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5125, "count": 12, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48},
            {"buffer": 0, "byteOffset": 48, "byteLength": 48}],
        "buffers": [{"byteLength": 96)" +
           (uri.empty() ? "" : fmt::format(R"(, "uri": "{}")", uri)) + "}]}";
}

inline std::string glb(std::string json = gltf("")) {
    json.resize(json.size() / 4 * 4 + 4, ' ');
    const auto bytes = static_cast<std::uint32_t>(json.size());
    return "glTF" + bytesOf<std::uint32_t>({2, bytes + 124, bytes}) + "JSON" + json +
           bytesOf<std::uint32_t>({96, 0x004E4942}) + gltfBuffer();
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

} // namespace cw::test::tetrahedron
