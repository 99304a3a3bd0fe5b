#include "core/base/numbers.hpp"
#include "core/scatter/mesh/cleaning.hpp"
#include "core/scatter/mesh/files/mesh_builder.hpp"
#include "core/scatter/mesh/shapes.hpp"
#include "tests/core/scatter/mesh/mesh_measures.hpp"
#include "tests/support/suite.hpp"

#include <numeric>
#include <random>

using namespace cw;
using namespace cw::scatter;
using namespace cw::test;

namespace {

using Face = std::vector<Vec3>;
using Faces = std::vector<Face>;

Faces facesOf(const Mesh& mesh, Vec3 shift = {}) {
    Faces faces;
    for (const Triangle& triangle : mesh.triangles) {
        Face& face = faces.emplace_back();
        for (const std::uint32_t corner : triangle.corners) {
            face.push_back(mesh.vertices[corner] + shift);
        }
    }
    return faces;
}

/// Each face has vertices of its own, and is a part.
Mesh soupOf(const Faces& faces) {
    MeshBuilder builder(0, {});
    for (int part = 0; const Face& face : faces) {
        std::vector<std::uint32_t> corners(face.size());
        std::iota(corners.begin(), corners.end(), builder.vertices());
        std::ranges::for_each(face, [&](Vec3 corner) { builder.addVertex(corner); });
        builder.startPart(std::array<std::string_view, 1>{std::to_string(part++)});
        builder.addFace(corners);
    }
    return std::move(builder).finish({});
}

Mesh cleaned(const Faces& faces) {
    Mesh mesh = soupOf(faces);
    clean(mesh);
    return mesh;
}

Faces operator+(Faces a, const Faces& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

} // namespace

class MeshCleaningTest : public QObject {
    Q_OBJECT

private slots:
    static void windsEachSolidOutward() {
        Faces faces = facesOf(box({1, 2, 3})) + facesOf(box({1, 1, 1}), {5, 0, 0});
        std::mt19937 random(1);
        for (int trial = 0; trial < 20; ++trial) {
            std::ranges::shuffle(faces, random);
            for (Face& face : faces) {
                std::ranges::shuffle(face, random);
            }
            const Mesh mesh = cleaned(faces);
            QCOMPARE(mesh.vertices.size(), 16U);
            QCOMPARE(volumeOf(mesh), 7.0);
        }
    }

    static void dropsWhatIsDegenerateOrRepeated() {
        Faces faces = facesOf(box({1, 2, 3}));
        const Face first = faces[0];
        const Faces bad{{first[0], first[0], {9, 9, 9}},
                        {{5, 0, 0}, {6, 1, 1}, {7, 2, 2}},
                        {first[2], first[1], first[0]},
                        first};
        faces.insert(faces.begin() + 1, bad.begin(), bad.end());
        Mesh mesh = soupOf(faces);
        const Repairs repairs = clean(mesh);
        QCOMPARE(repairs.degenerate, 2U);
        QCOMPARE(repairs.repeated, 2U);
        QCOMPARE(volumeOf(mesh), 6.0);
        QCOMPARE(mesh.bounds.size(), (Vec3{1, 2, 3}));
        QCOMPARE(mesh.parts.size(), 12U);
        QCOMPARE(mesh.parts[1].names[0], "5");
        QCOMPARE(mesh.parts[1].firstTriangle, 1U);
    }

    static void keepsASolidThatSliversSeal() {
        Faces faces = facesOf(box({1, 2, 3}));
        const auto [a, b, c] = std::array{faces[0][0], faces[0][1], faces[0][2]};
        const Vec3 half = 0.5 * (a + b);
        const Vec3 quarter = 0.5 * (a + half);
        faces[0] = {half, b, c};
        const Mesh mesh = cleaned(
            faces + Faces{{a, quarter, c}, {quarter, half, c}, {a, b, half}, {a, half, quarter}});
        QCOMPARE(closedIn(mesh), 16U);
        QCOMPARE(volumeOf(mesh), 6.0);
    }

    static void stitchesRoundingButNotAGap() {
        for (const auto& [gap, closed] : {std::pair{1e-7, 12U}, {1e-4, 0U}}) {
            Faces faces = facesOf(box({1, 2, 3}));
            faces[3][1].y += gap;
            faces[8][0].z -= gap;
            QCOMPARE(closedIn(cleaned(faces)), closed);
        }
    }

    static void leavesOpenWhatIsNoSolid() {
        Faces faces = facesOf(box({1, 1, 1}));
        const Face fin{faces[0][0], faces[0][1], {-4, 0, 0}};
        const Faces far = facesOf(box({1, 1, 1}), {9, 0, 0});
        QCOMPARE(closedIn(cleaned(faces + Faces{fin} + far)), 12U);
        faces.pop_back();
        QCOMPARE(closedIn(cleaned(faces)), 0U);
    }

    static void leavesOpenWhatHasOnlyOneSide() {
        // The projective plane: every edge has two faces, but they cannot be wound alike.
        const auto at = [](int step) {
            const double t = step % 5 + 1;
            return Vec3{t, t * t, t * t * t};
        };
        Faces faces;
        for (int step = 0; step < 5; ++step) {
            faces.push_back({{}, at(step), at(step + 1)});
            faces.push_back({at(step), at(step + 1), at(step + 3)});
        }
        const Mesh mesh = cleaned(faces);
        QCOMPARE(mesh.triangles.size(), 10U);
        QCOMPARE(closedIn(mesh), 0U);
    }

    static void countsASheetWithTwoSidesOnce() {
        const auto [a, b, c, d] = std::array<Vec3, 4>{{{0, 0, 0}, {1, 0, 0}, {1, 2, 0}, {0, 2, 0}}};
        const Mesh flat = cleaned({{a, b, c}, {a, c, d}, {d, c, b}, {d, b, a}});
        QCOMPARE(areaOf(flat), 2.0);
        QCOMPARE(closedIn(flat), 0U);
        const Vec3 up{0, 0, 1};
        const Mesh bent =
            cleaned({{a, b, c, d}, {d, c, b, a}, {a, b, b + up, up}, {up, b + up, b, a}});
        QCOMPARE(areaOf(bent), 3.0);
    }

    static void triangulatesConcavePolygons() {
        const Face ell{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
        const Face notched{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2},
                           {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
        const Face holed{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                         {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
        const Face dart{{0, 0}, {2, 1}, {0, 2}, {1, 1}};
        const Face stuttering{{0, 0}, {2, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}};
        for (const auto& [outline, area] :
             {std::pair{ell, 3}, {notched, 5}, {holed, 8}, {dart, 1}, {stuttering, 3}}) {
            for (int turn = 0; turn < 30; ++turn) {
                const Placement tilt{.yaw = 0.7 * turn, .pitch = 1.1 * turn, .roll = 0.3 * turn};
                const Vec3 normal = tilt.turned({0, 0, 1});
                Face face;
                for (const Vec3& corner : outline) {
                    const Vec3 p = tilt.turned(corner);
                    face.push_back(1e-7 * Vec3{std::round(p.x * 1e7), std::round(p.y * 1e7),
                                               std::round(p.z * 1e7)});
                }
                const Mesh mesh = cleaned({face});
                CW_COMPARE_NEAR(areaOf(mesh), area, 1e-5);
                for (const Triangle& triangle : mesh.triangles) {
                    CW_COMPARE_NEAR(std::abs(dot(unit(areaOf(mesh, triangle)), normal)), 1, 1e-9);
                }
            }
        }
    }
};

CW_TEST_SUITE(MeshCleaningTest)
#include "mesh_cleaning_test.moc"
