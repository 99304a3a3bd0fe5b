#include "core/scatter/mesh/bodies.hpp"
#include "core/scatter/mesh/mesh_file.hpp"
#include "tests/core/scatter/mesh/mesh_measures.hpp"
#include "tests/core/scatter/mesh/mesh_samples.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <random>
#include <ranges>

using namespace cw;
using namespace cw::scatter;
using namespace cw::test;
using namespace cw::test::tetrahedron;

namespace {

using Names = std::vector<std::string>;

Mesh meshIn(const std::string& name, const std::string& content) {
    const Scratch scratch;
    writeFile(scratch / name, content);
    return readMesh(scratch / name).mesh;
}

QString refusalOf(const std::string& name, const std::string& content) {
    return refusal([&] { meshIn(name, content); });
}

} // namespace

class MeshFileTest : public QObject {
    Q_OBJECT

private slots:
    static void readsTextAsPeopleSaveIt() {
        for (const auto& [name, text] : texts()) {
            const std::string upper = QByteArray::fromStdString(text).toUpper().toStdString();
            for (const std::string& variant :
                 {text, "\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"),
                  replaced(text, "\n", "\r"), replaced(text, "\n", " \n\n  "),
                  replaced(text, " ", "\t"), replaced(text, ".", ","),
                  replaced(text, "1.3", "+13E-1"), text.substr(0, text.size() - 1), upper}) {
                CW_COMPARE_NEAR(volumeOf(meshIn(name, variant)), volume, 1e-7);
            }
        }
        QCOMPARE(meshIn("pièce 1.OBJ", texts()["a.obj"]).parts[0].names, Names{"pièce 1"});
    }

    static void readsBinaryFiles() {
        for (const std::string& bytes :
             {binaryStl(""), binaryStl("solid a"), binaryStl("") + '\n'}) {
            CW_COMPARE_NEAR(volumeOf(meshIn("a.stl", bytes)), volume, 1e-7);
        }
        for (const std::endian order : {std::endian::little, std::endian::big}) {
            QCOMPARE(volumeOf(meshIn("a.ply", binaryPly(order))), volume);
        }
        const Vec3 startsWithLineFeed{std::bit_cast<double>(0x3FF000000000000AU), 0, 0};
        QCOMPARE(volumeOf(meshIn("a.ply", binaryPly(std::endian::little, startsWithLineFeed))),
                 volume);
    }

    static void keepsTheDigitsOfAFarModel() {
        const Vec3 origin{500000.123, 5400000.456, 312.789};
        auto files = texts(origin);
        files["b.ply"] = binaryPly(std::endian::little, origin);
        for (const auto& [name, content] : files) {
            const Mesh mesh = meshIn(name, content);
            CW_VERIFY_BELOW(distance(mesh.bounds.low, origin), 1e-6);
            CW_COMPARE_NEAR(volumeOf(mesh), volume, 1e-6);
        }
    }

    static void namesThePartsOfAnObj() {
        const Mesh mesh =
            meshIn("a.obj", "mtllib missing.mtl\nv 0 0 0 1 1 1 1\nv 1 0 0\nv 0 1 0\n"
                            "v 0 0 1\nvn 0 0 1\no Left door\ng Pane\n"
                            "usemtl Clear glass\nf 1//1 3//1 2//1\nusemtl Steel\n"
                            "f 1 2 \\\n 4\no Roof\nl 1 2\np 1\nf 1 4 3 # a\nf -3 -2 -1\n");
        QCOMPARE(closedIn(mesh), 4U);
        QCOMPARE(mesh.parts.size(), 3U);
        QCOMPARE(mesh.parts[0].names, (Names{"Pane", "Left door", "Clear glass"}));
        QCOMPARE(mesh.parts[2].names, (Names{"Roof", "Steel"}));
        QCOMPARE(mesh.parts[2].triangles, 2U);
    }

    static void keepsEachFaceWithItsPart() {
        const Mesh mesh =
            meshIn("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 0 0 2\n"
                            "g A\nfo 1 2 3\\\n4\ng B\nf 1 2\nf 1 2 5\ng A\nf 1 4 6\n");
        QCOMPARE(mesh.parts.size(), 3U);
        QCOMPARE(mesh.parts[0].triangles, 2U);
        for (const auto& [part, name, top] : {std::tuple(1U, "B", 1.0), {2U, "A", 2.0}}) {
            QCOMPARE(mesh.parts[part].names, Names{name});
            QCOMPARE(mesh.vertices[mesh.triangles[mesh.parts[part].firstTriangle].corners[2]].z,
                     top);
        }
        const Mesh solids = meshIn("a.stl", replaced(texts()["a.stl"], "endsolid", "end solid") +
                                                texts({5, 0, 0})["a.stl"]);
        QCOMPARE(solids.parts.at(1).names, Names{"my part"});
        QCOMPARE(solids.parts.at(1).firstTriangle, 4U);
    }

    static void placesTheInstancesOfAGltf() {
        const Scratch scratch;
        std::filesystem::create_directory(scratch / "data");
        writeFile(scratch / "data/a b.bin", gltfBuffer());
        writeFile(scratch / "beside.gltf", gltf("data/a%20b.bin"));
        writeFile(scratch / "inline.gltf",
                  gltf("data:application/octet-stream;base64," +
                       QByteArray::fromStdString(gltfBuffer()).toBase64().toStdString()));
        writeFile(scratch / "a.glb", glb());
        for (const char* name : {"beside.gltf", "inline.gltf", "a.glb"}) {
            const Mesh mesh = readMesh(scratch / name).mesh;
            CW_COMPARE_NEAR(volumeOf(mesh), 9 * volume, 1e-5);
            CW_VERIFY_BELOW(distance(mesh.bounds.low, {5400000.123 - 3.6, 0, 0}), 1e-6);
            CW_VERIFY_BELOW(distance(mesh.bounds.high, {5400003.123, 2.3, 1.8}), 1e-6);
            QCOMPARE(mesh.parts[0].names, (Names{"Left", "Car", "Paint"}));
            QCOMPARE(mesh.parts[1].names, (Names{"Car", "Paint"}));
            QCOMPARE(usualUpAxis(name), UpAxis::y);
        }
    }

    static void readsStripsAndFansAndLeavesOutLines() {
        const auto withMode = [](const std::string& mode) {
            return glb(
                replaced(gltf(""), R"("indices": 1, "material": 0})",
                         R"("mode": 3}, {"attributes": {"POSITION": 0}, "mode": )" + mode + '}'));
        };
        // Of each instance's faces, a strip takes 0 1 2 and 1 2 3, and a fan 0 1 2 and 0 2 3.
        const auto areaOf = [](const Mesh& mesh) {
            double sum = 0;
            for (const auto& [a, b, c] :
                 mesh.triangles | std::views::transform(&Triangle::corners)) {
                sum += length(cross(mesh.vertices[b] - mesh.vertices[a],
                                    mesh.vertices[c] - mesh.vertices[a])) /
                       2;
            }
            return sum;
        };
        CW_COMPARE_NEAR(areaOf(meshIn("a.glb", withMode("5"))),
                        5 * (0.91 + std::hypot(0.91, 0.63, 1.17)) / 2, 1e-5);
        CW_COMPARE_NEAR(areaOf(meshIn("a.glb", withMode("6"))), 5 * (0.91 + 0.63) / 2, 1e-5);
        CW_VERIFY_CONTAINS(refusalOf("a.glb", withMode("1")), "has no faces");
    }

    static void givesUpOnTangledPolygonsButNotOnLargeOnes() {
        std::mt19937 random(1);
        std::string round;
        std::string tangled;
        std::string face = "f";
        for (int corner = 1; corner <= 10'000; ++corner) {
            round += "v " + wordsOf({std::cos(corner * 6e-4), std::sin(corner * 6e-4), 0});
            tangled += "v " + wordsOf({static_cast<double>(random() % 100'000), 0, 0});
            face += fmt::format(" {}", corner);
        }
        face += '\n';
        QCOMPARE(meshIn("a.obj", round + face).triangles.size(), 9998U);
        CW_VERIFY_CONTAINS(refusalOf("a.obj", tangled + face + face + face),
                           "too large or tangled");
    }

    static void stops() {
        const Scratch scratch;
        const std::stop_source source;
        source.request_stop();
        for (const auto& [name, text] : texts()) {
            writeFile(scratch / name, text);
            QVERIFY_THROWS_EXCEPTION(Cancelled, readMesh(scratch / name, 0, source.get_token()));
        }
    }

    static void opensNoBufferOutsideItsFolder() {
        const Scratch scratch;
        std::filesystem::create_directory(scratch / "in");
        writeFile(scratch / "a.bin", gltfBuffer());
        std::filesystem::create_symlink(scratch / "a.bin", scratch / "in/link.bin");
        for (const std::string& uri : Names{"../a.bin", scratch / "a.bin", "link.bin", "no.bin"}) {
            writeFile(scratch / "in/a.gltf", gltf(uri));
            CW_VERIFY_CONTAINS(refusal([&] { readMesh(scratch / "in/a.gltf"); }),
                               "in or below its folder");
        }
    }

    static void refusesEveryCutOfAFileThatTellsItsEnd() {
        auto files = texts();
        files.erase("a.obj");
        files["a.stl"] = replaced(files["a.stl"], "endsolid my part", "endsolid");
        files["b.stl"] = binaryStl("solid a");
        files["b.ply"] = binaryPly(std::endian::little);
        files["a.glb"] = glb();
        for (const auto& [name, content] : files) {
            for (std::size_t size = 0; size + 1 < content.size(); size += 3) {
                CW_VERIFY_CONTAINS(refusalOf(name, content.substr(0, size)), (name + ": ").c_str());
            }
        }
    }

    static void namesWhatIsWrong() {
        auto files = texts();
        for (const auto& [name, text] : files) {
            CW_VERIFY_CONTAINS(refusalOf(name, replaced(text, "1.3", "nan")), "\"nan\" is not a");
            CW_VERIFY_CONTAINS(refusalOf(name, std::string("\xFF\xFEv\0", 4)), "UTF-16");
            CW_VERIFY_CONTAINS(refusalOf(name, "<html>Not found</html>"), name.c_str());
        }
        const std::string nan = bytesOf<float>({std::nanf("")});
        const auto gltfWith = [](const char* from, const char* to) {
            return glb(replaced(gltf(""), from, to));
        };
        const std::vector<std::array<std::string, 3>> cases{
            {"a.obj", files["a.obj"] + "f 1 2 9\n", "line 9: \"9\" is not one of the 4"},
            {"a.obj", files["a.obj"] + "f 1 2", "cut off"},
            {"a.obj", "v 0 0 0\nv 1 1 1\nl 1 2\n", "no faces"},
            {"a.obj", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n", "no face with an area"},
            {"a.stl", binaryStl("", 4000000000), "but it has 284"},
            {"a.stl", binaryStl("").replace(96, 4, nan), "vertex at (nan"},
            {"a.ply", replaced(files["a.ply"], "face 4", "face 9999999999"), "may have 20000000"},
            {"a.ply", replaced(files["a.ply"], "3 1 2 3", "3 1 2 4"), "uses vertex 4"},
            {"a.ply", replaced(files["a.ply"], "1.3", "1.3 0"), "line 12: has values"},
            {"a.ply", replaced(files["a.ply"], "face 4", "face 3"), "more than its header"},
            {"a.ply", binaryPly(std::endian::little) + "\3", "more than its header"},
            {"a.ply", replaced(files["a.ply"], "face 4", "face -4"), "line 8: has a negative"},
            {"a.ply", replaced(files["a.ply"], "double z", "double w"), "x, y and z"},
            {"a.glb", gltfWith("\"count\": 4", "\"count\": 3"), "vertices that it lacks"},
            {"a.obj", replaced(files["a.obj"], "v 1.3", "v\u00A01.3"), "line 2: has a no-break"},
            {"a.inp", "*Heading\n*Node\n", "Abaqus"},
            {"a.inp", replaced(files["a.inp"], "4 4", "4 3"), "mend the counts"},
            {"a.inp", replaced(files["a.inp"], "1 2 3", "0 2 3"), "from 1 to 4"},
            {"a.glb", gltfWith("[1, 2]", "[1, 1]"), "two parents"},
            {"a.glb", gltfWith("[1, 2]", "[0, 2]"), "deep"},
            {"a.glb", gltfWith("[1, 2]", "[1, 7]"), "that it lacks"},
            {"a.glb", gltfWith("\"count\": 4", "\"count\": 4000000000"), "may have"},
            {"a.glb", gltfWith("\"count\": 4", "\"count\": 400"), "do not fit buffer 0"},
            {"a.glb", gltfWith("\"count\": 4", "\"count\": -4"), "has -4 for a count"},
            {"a.glb", gltfWith("\"count\": 12", "\"count\": 11"), "no whole triangles"},
            {"a.glb", gltfWith("\"byteOffset\": 48", "\"byteOffset\": 49"), "do not fit"},
            {"a.glb", gltfWith("\"byteLength\": 96", "\"byteLength\": 97"), "and has 96"},
            {"a.glb", gltfWith("5125", "5126"), "not whole numbers"},
            {"a.gltf", gltf("data:;base64,AAAA"), "not 96 bytes in base 64"},
            {"a.glb", gltfWith("\"scene\": 0", R"("extensionsUsed": ["EXT_mesh_gpu_instancing"])"),
             "without it"},
            {"a.gltf", "{\"asset\": ", "not sound glTF"},
            {"a.gltf", std::string(100'000, '[') + std::string(100'000, ']'), "not sound glTF"},
            {"a.step", "ISO-10303-21;", "export the model as .obj"}};
        for (const auto& [name, content, part] : cases) {
            CW_VERIFY_CONTAINS(refusalOf(name, content), part.c_str());
        }
    }

    static void readsTheAustinAircraft() {
        CW_REQUIRE_DATA();
        const Mesh mesh =
            readMesh(dataFolder() / "scatter/aircraft/Closed-Duct_PRIME_model_meshAB.inp").mesh;
        QCOMPARE(closedIn(mesh), 20360U);
        // Its halves are mirror images that the file winds in opposite senses.
        Mesh half = mesh;
        std::erase_if(half.triangles, [&](const Triangle& triangle) {
            const auto [a, b, c] = triangle.corners;
            return mesh.vertices[a].y + mesh.vertices[b].y + mesh.vertices[c].y < 0;
        });
        half.bounds.low.y = half.bounds.high.y = 0;
        QVERIFY(volumeOf(half) > 0);
        CW_COMPARE_NEAR(volumeOf(mesh) / volumeOf(half), 2, 1e-6);
    }

    static void describesACarAndReadsAStreet() {
        CW_REQUIRE_DATA();
        const Description lines =
            describeMesh(dataFolder() / "scatter/prius/hybrid_body.obj").value_or(Description{});
        std::map<std::string, std::string> described(lines.begin(), lines.end());
        QCOMPARE(described["Size"], "201.23 × 461.83 × 138.56 units");
        QCOMPARE(described["Parts"], R"("Hybrid", "Hybrid_Windows", "Windows", "Hybrid_Interior")");
        QVERIFY(!describeMesh(dataFolder() / "README.md"));

        const Mesh building = readMesh(dataFolder() / "scatter/street/building_1.ply").mesh;
        const Vec3 size = building.bounds.size();
        CW_COMPARE_NEAR(volumeOf(building) / (size.x * size.y * size.z), 1, 1e-5);
        QCOMPARE(closedIn(readMesh(dataFolder() / "scatter/street/floor.ply").mesh), 0U);
    }
};

CW_TEST_SUITE(MeshFileTest)
#include "mesh_file_test.moc"
