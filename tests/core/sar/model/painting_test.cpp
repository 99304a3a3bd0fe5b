#include "core/sar/model/scene.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <numeric>

using namespace cw;
using namespace cw::test;

namespace {

constexpr sar::Lengths oneMetre{1.25, 1.25}; // patches of 1 m, at the default oversampling

sar::SceneLayout layoutOf(const std::string& assignments) {
    return {with(smallSar("scene.point=0 scene.pattern=blank scene.size=100 scene.backscatter=0"),
                 assignments),
            {}};
}

/// Settings for one stroke, as in "size=4 path=0,0".
std::string stroke(int number, const char* settings) {
    QString text;
    for (const QString& setting : QString(settings).split(' ')) {
        text += QString(" scene.stroke.%1.%2").arg(number).arg(setting);
    }
    return text.toStdString();
}

double crossSection(const sar::SceneLayout& layout) {
    double sum = 0;
    for (const Complex value : layout.lay({}, oneMetre).reflectivity) {
        sum += powerOf(value);
    }
    return sum;
}

double sigmaAt(const sar::SceneLayout& layout, double x, double y) {
    return layout.groundSigmaZero({x, 0.01, 1}, {y, 0.01, 1}).front();
}

double fromSegment(sar::Place p, sar::Place a, sar::Place b) {
    return std::abs(p - a - std::clamp(((p - a) / (b - a)).real(), 0.0, 1.0) * (b - a));
}

} // namespace

class PaintingTest : public QObject {
    Q_OBJECT

private slots:
    static void shapesHaveTheirAreas() {
        const auto area = [](const char* settings) {
            return crossSection(layoutOf("seed=1" + stroke(1, settings)));
        };
        CW_COMPARE_NEAR(area("shape=disc size=40"), pi * 400, 1);
        CW_COMPARE_NEAR(area("shape=disc size=40 level=-10 path=-30,0;30,0"), pi * 80, 0.2);
        CW_COMPARE_NEAR(area("shape=rectangle size=40 width=7 angle=33"), 280, 0.5);
        CW_COMPARE_NEAR(area("shape=ring size=50"), pi * (25 * 25 - 19 * 19), 2);
        CW_COMPARE_NEAR(area("shape=checkerboard size=40"), 800, 0.5);
        CW_COMPARE_NEAR(area("shape=bars size=41"), 21 * 41, 0.5);
        // Going over the same ground twice adds nothing.
        CW_COMPARE_NEAR(area("size=6 path=0,0;30,40;0,0"), 300 + pi * 9, 0.5);
        // Far thinner than a patch.
        CW_COMPARE_NEAR(area("size=0.1 path=0,0.3;50,0.3"), 5, 0.05);
        CW_COMPARE_NEAR(area("size=0.1 path=0,0;40,30"), 5, 0.1);
        CW_COMPARE_NEAR(area("size=0.01 path=0.3,0.3") / (pi * 0.005 * 0.005), 1, 0.05);
    }

    static void aLineCoversWhatIsWithinItsRadius() {
        const std::vector<sar::Place> path{{-30, -20}, {25, -5}, {-10, 30}, {-12, -35}};
        const Axis axis{-49.75, 0.5, 200};
        const std::vector<float> sigma =
            layoutOf("seed=1" + stroke(1, "size=9 path=-30,-20;25,-5;-10,30;-12,-35"))
                .groundSigmaZero(axis, axis);
        for (std::size_t i = 0; i < sigma.size(); ++i) {
            const sar::Place p(axis.at(i % 200), axis.at(i / 200));
            const double away =
                std::min({fromSegment(p, path[0], path[1]), fromSegment(p, path[1], path[2]),
                          fromSegment(p, path[2], path[3])});
            if (std::abs(away - 4.5) > 0.36) {
                QCOMPARE(sigma[i], away < 4.5 ? 1.0F : 0.0F);
            }
        }
    }

    static void laterStrokesLieOnTopAndStampsTurn() {
        const sar::SceneLayout layout = layoutOf(
            "scene.pattern=random" + stroke(1, "size=40 level=10") + stroke(2, "shape=erase") +
            stroke(3, "shape=ship size=30 angle=90 level=20 path=35,0"));
        QCOMPARE(sigmaAt(layout, 0, 0), 0);
        CW_COMPARE_NEAR(sigmaAt(layout, 15, 0), 10, 1e-4);
        CW_COMPARE_NEAR(sigmaAt(layout, 25, 0), 1, 1e-4);
        CW_COMPARE_NEAR(sigmaAt(layout, 37, -14), 100, 1e-3); // the stern is square
        CW_COMPARE_NEAR(sigmaAt(layout, 37, 14), 1, 1e-4);
    }

    static void strokesCountBeyondThePattern() {
        const std::string board = "scene.pattern=checkerboard scene.repeats=1";
        // Half of it replaces ground of 1 m² a square metre.
        const sar::SceneLayout across = layoutOf(board + stroke(1, "size=20 level=10 path=50,0"));
        CW_COMPARE_NEAR(crossSection(across), 10000 + pi * 100 * 9.5, 5);
        QCOMPARE(across.bounds({}).right, 60);
        QCOMPARE(across.scatterers(oneMetre), across.lay({}, oneMetre).position.size());

        const sar::SceneLayout apart =
            layoutOf(board + stroke(1, "path=-200km,0") + stroke(2, "path=200km,200km"));
        CW_COMPARE_NEAR(crossSection(apart), 10000 + pi * 200, 2);
        CW_COMPARE_NEAR(static_cast<double>(apart.scatterers(oneMetre)), 10000 + 2 * 346, 20);

        const sar::SceneLayout points = layoutOf("scene.pattern=points" + stroke(1, "path=90,0"));
        CW_COMPARE_NEAR(crossSection(points), 1 + pi * 100, 1);
    }

    static void aHugeStrokeThinsOut() {
        const sar::SceneLayout layout = layoutOf("seed=1" + stroke(1, "path=0,0;100km,100km"));
        CW_VERIFY_BELOW(layout.scatterers(oneMetre), 100'000U);
        CW_COMPARE_NEAR(crossSection(layout) / (20 * 141421), 1, 0.01);
    }

    static void paintingLeavesTheRestOfTheSpeckleAlone() {
        const std::string harbour = "scene.pattern=harbour";
        const sar::Scene before = layoutOf(harbour).lay({}, oneMetre);
        const sar::Scene after = layoutOf(harbour + stroke(1, "path=50,50")).lay({}, oneMetre);
        QVERIFY(std::equal(before.reflectivity.begin(), before.reflectivity.begin() + 8000,
                           after.reflectivity.begin()));
    }

    static void blankGroundRuns() {
        const RunResult result =
            runSar(smallSar("scene.point=0 scene.pattern=blank scene.size=40"));
        QCOMPARE(result.rasters.at(0)->peak(), 0.0F);
    }

    static void anEmptyPathIsRefused() {
        CW_VERIFY_CONTAINS(refusal([] { layoutOf("scene.stroke.1.path=[]"); }),
                           "scene.stroke.1.path: is empty");
    }

    static void theTruthHoldsWhatIsLaid() {
        const sar::SceneLayout layout =
            layoutOf("scene.pattern=landscape scene.size=512 scene.random_points=50 "
                     "scene.random_rcs=1000 scene.point.1.rcs=9000" +
                     stroke(1, "level=10 path=250,0"));
        const Axis axis{-298, 4, 150};
        const std::vector<float> truth = layout.sigmaZero(axis, axis);
        CW_COMPARE_NEAR(16 * std::reduce(truth.begin(), truth.end(), 0.0) / crossSection(layout), 1,
                        0.002);
        QCOMPARE(layout.randomPoints().size(), 50U);
        for (const sar::PointTarget& point : layout.randomPoints()) {
            QVERIFY(std::max(std::abs(point.place.x), std::abs(point.place.y)) <= 256);
            QVERIFY(point.crossSection >= 10 && point.crossSection <= 1000);
        }
    }

    static void eachSeedHasItsOwnLandscape() {
        const auto drawn = [](int seed) {
            const Axis axis{-49, 2, 50};
            return layoutOf("scene.pattern=landscape seed=" + std::to_string(seed))
                .groundSigmaZero(axis, axis);
        };
        const std::vector<float> first = drawn(1);
        for (int seed = 2; seed < 8; ++seed) {
            const std::vector<float> other = drawn(seed);
            CW_VERIFY_BELOW(std::inner_product(first.begin(), first.end(), other.begin(), 0,
                                               std::plus(), std::equal_to()),
                            600);
        }
        QVERIFY(drawn(1) == first);
    }

    static void aPictureIsDecodedAgainOnlyWhenItChanges() {
        const Scratch scratch;
        const std::filesystem::path file = scratch / "a.png";
        std::ofstream(file) << "one";
        int reads = 0;
        const auto open = [&] {
            const sar::SceneLayout layout(
                smallSar("scene.pattern=picture scene.picture=" + file.string()),
                [&](const std::filesystem::path&) {
                    ++reads;
                    return Picture{1, 1, {1}};
                });
            return reads;
        };
        QCOMPARE(open(), 1);
        QCOMPARE(open(), 1);
        last_write_time(file, last_write_time(file) + std::chrono::seconds(1));
        QCOMPARE(open(), 2);
    }
};

CW_TEST_SUITE(PaintingTest)
#include "painting_test.moc"
