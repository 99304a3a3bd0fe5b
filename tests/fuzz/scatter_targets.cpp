#include "core/scatter/fields.hpp"
#include "core/scatter/mesh/mesh_file.hpp"
#include "core/scatter/mesh/part_materials.hpp"
#include "core/scatter/rcs/reference_table.hpp"
#include "tests/core/scatter/mesh/mesh_samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace cw::test {
namespace {

using namespace scatter;
using namespace tetrahedron;

bool checkMesh(const std::string& file) {
    const Mesh mesh = readMesh(file, 64 << 20).mesh;
    require(!mesh.triangles.empty() && std::isfinite(mesh.bounds.diagonal()),
            "a mesh has faces and a size");
    for (const Triangle& triangle : mesh.triangles) {
        require(std::ranges::max(triangle.corners) < mesh.vertices.size(), "a corner is a vertex");
    }
    std::size_t covered = 0;
    for (const MeshPart& part : mesh.parts) {
        require(part.firstTriangle == covered && !part.names.empty(), "named parts come in order");
        covered += part.triangles;
    }
    require(covered == mesh.triangles.size(), "the parts cover the triangles");
    return true;
}

FuzzTarget meshTarget(const std::string& format, Strings seeds) {
    return {format, [=](Bytes bytes) { return asFile(bytes, '.' + format, checkMesh); },
            std::move(seeds)};
}

bool checkReference(const std::string& file) {
    Scenario scenario(fields().schema);
    scenario.setItems(referenceSection, 1);
    scenario.set(fields().rcs.reference.file, file, 0);
    for (const rcs::Reference& reference : rcs::referencesOf(scenario)) {
        require(!reference.rows.empty(), "a table has rows");
        for (const auto& [frequency, theta, phi, level] : reference.rows) {
            require(std::isfinite(level) && !std::isinf(frequency + theta + phi),
                    "a row is finite");
        }
    }
    return true;
}

bool feedRules(Bytes bytes) {
    try {
        const Mesh mesh{{}, {}, {{{"Windows"}}, {{"Tyre 1", "Rubber"}}}};
        for (const Material& material : partMaterials(mesh, {}, textOf(bytes))) {
            require(material.a >= 1 && material.c >= 0, "a material is passive");
        }
        return true;
    } catch (const InputError&) {
        return false;
    }
}

std::vector<FuzzTarget> scatterTargets() {
    auto text = texts();
    const std::string concave = "o L\nv 0 0 1\nv 2 0 1\nv 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\ng a\n"
                                "usemtl b\nf -6/1/1 -5 -4 \\\n -3 -2 -1\n";
    const std::string embedded =
        gltf("data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAZmamPwAAAAAAAAAAAAAAADMzMz8AAAAA"
             "AAAAAAAAAABmZmY/AAAAAAEAAAACAAAAAAAAAAEAAAADAAAAAAAAAAMAAAACAAAAAQAAAAIAAAADAAAA");
    const auto glbWith = [](const char* from, const char* to) {
        return glb(replaced(gltf(""), from, to));
    };
    return {
        meshTarget("obj", {text["a.obj"], text["a.obj"] + concave}),
        meshTarget("stl", {text["a.stl"], binaryStl("solid")}),
        meshTarget("ply",
                   {text["a.ply"], binaryPly(std::endian::little), binaryPly(std::endian::big)}),
        meshTarget("inp", {text["a.inp"]}),
        meshTarget("gltf", {embedded}),
        meshTarget("glb", {glb(), glbWith(R"("material": 0)", R"("mode": 5)"),
                           glbWith(R"("material": 0)", R"("mode": 6)"),
                           glbWith(R"(0, "byteLength")", R"(0, "byteStride": 12, "byteLength")")}),
        {"reference-table",
         [](Bytes bytes) { return asFile(bytes, ".csv", checkReference); },
         {"1e10 90 0 -3.5\n1e10 90 0.5 -4\n", "0,1.5\n1,2.5\n",
          "freq (GHz);Elevation angle;az (rad);RCS H-pol [m2];vv_dbsm\n9,5;10;0,1;2;-1\n"}},
        {"part-materials", feedRules, {"windows = glass; Tyre* = 3.5, 0.02 S/m"}}};
}

[[maybe_unused]] const bool added = addFuzzTargets(scatterTargets);

} // namespace
} // namespace cw::test
