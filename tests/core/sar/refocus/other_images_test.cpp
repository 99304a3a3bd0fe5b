#include "core/run/dossier.hpp"
#include "core/run/reel.hpp"
#include "core/sar/kind.hpp"
#include "core/sar/source.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using test::figure;
using test::runSar;
using test::smallSar;
using test::with;

namespace {

/// One transmitter and two receivers, with a baseline across the line of sight.
Scenario helixPair(std::string_view assignments) {
    return with(smallSar("satellite=2 satellite.2.transmits=false formation.shape=helix "
                         "formation.amplitude=73.5 formation.phase=125 image.spacing=1.5 "
                         "image.width=128 image.height=128 interferogram.show=interferogram"),
                assignments);
}

/// Wavelength x range x sin(incidence) / baseline across the line of sight, for one transmitter.
double heightOfAmbiguity(const Scenario& scenario) {
    const sar::Source source(scenario, {});
    const sar::Collection& c = source.collection();
    const Vec3 sight = c.rxPosition[c.pulses / 2] - c.sceneCenter;
    const Vec3 baseline = c.rxPosition[c.pulses + c.pulses / 2] - c.rxPosition[c.pulses / 2];
    const Surface& surface = source.settings().grid.surface;
    const double across = std::abs(dot(baseline, unit(cross(sight, surface.yAxis))));
    return speedOfLight / 9.6e9 * length(sight) * length(cross(unit(sight), surface.up())) / across;
}

} // namespace

/// Interferograms and sub-apertures.
class OtherImagesTest : public QObject {
    Q_OBJECT

private slots:
    static void phaseTurnsOnceForEachHeightOfAmbiguity() {
        const double ambiguity = heightOfAmbiguity(helixPair(""));
        for (const int height : {0, 10, 35}) {
            const RunResult result = runSar(
                helixPair("interferogram.window=1 scene.point.height=" + std::to_string(height)));
            CW_COMPARE_NEAR(std::abs(std::arg(test::findPeak(*result.rasters.front()).value)),
                            twoPi * height / ambiguity, 0.06);
        }
    }

    static void coherenceFollowsTheSignalToNoiseRatio() {
        const Scenario ground = helixPair("scene.point=0 scene.pattern=random scene.size=220 "
                                          "formation.amplitude=10 interferogram.window=15 "
                                          "scene.backscatter=-3 image.keep_pairs=true");
        const RunResult quiet = runSar(ground);
        const RunResult noisy = runSar(with(ground, "effects.thermal_noise=true"));
        // S / (S + N), from the first pair's image.
        const double expected =
            test::meanPower(*quiet.rasters.at(3)) / test::meanPower(*noisy.rasters.at(3));
        QVERIFY2(expected > 0.3 && expected < 0.9, qPrintable(QString::number(expected)));
        CW_COMPARE_NEAR(figure(noisy.report, "coherence"), expected, 0.03);
        QVERIFY(figure(quiet.report, "coherence") > 0.99);
    }

    static void aViewEqualsTheMainRaster() {
        const RunResult shown =
            runSar(helixPair("interferogram.show=coherence image.keep_pairs=true"));
        const RunResult plain = runSar(helixPair("interferogram.show=image scene.point.height=0"));
        const Raster& expected = *shown.rasters.at(1);
        const auto view = std::ranges::find(plain.views, expected.info().title, &LazyRaster::title);
        QVERIFY(view != plain.views.end() && expected.info().isOfPhase);
        CW_VERIFY_BELOW(
            test::relativeError(view->make(test::sarContext())->values(), expected.values()), 0.01);
    }

    static void refusesPairsThatAreNotThere() {
        for (const char* wrong : {"interferogram.first=3", "interferogram.second=3",
                                  "interferogram.second=1", "satellite=1"}) {
            QVERIFY_THROWS_EXCEPTION(FieldError, test::checkSar(helixPair(wrong)));
        }
    }

    static void framesFollowAPointThatMovesAlongTheTrack() {
        const Scenario scenario =
            smallSar("scene.point.velocity_y=60 playback.frames=4 image.spacing=1 "
                     "image.width=32 image.height=128");
        const RunResult result = runSar(scenario);
        const Axis times = result.reel->times();
        QCOMPARE(times.count, 4);
        CW_COMPARE_NEAR(times.step, 64.0 / 500, 1e-9);
        const auto place = [&](std::size_t frame) {
            return test::findPeak(*result.reel->show({frame}, test::sarContext()).raster).y;
        };
        // Its image goes about twice as fast as it does.
        CW_COMPARE_NEAR(place(3) - place(0), 2 * 60 * 3 * times.step, 4);
        QCOMPARE(result.found.rows.at(3).at(2), 256);
        QVERIFY(!runSar(with(scenario, "playback.frames=0")).reel);
    }

    static void disjointFramesAddUpToTheImageEvenIfNotHeld() {
        const Scenario scenario =
            smallSar("playback.frames=4 effects.thermal_noise=true image.width=256 "
                     "image.height=256 image.spacing=0.5");
        RunContext context = test::sarContext();
        context.memory = 6 << 20;
        const RunResult result = sar::kind().run(scenario, context);
        QVERIFY(result.rasters.size() > 1 && result.rasters.size() < 1 + 4);
        std::vector<Complex> sum(std::size_t{256} * 256);
        for (const Sheet& page :
             result.dossier->portray(result.dossier->pagedRows(scenario), context)) {
            std::ranges::transform(page.rasters.at(0)->values(), sum, sum.begin(),
                                   [](Complex part, Complex rest) { return rest + part / 4.0F; });
        }
        CW_VERIFY_BELOW(test::relativeError(sum, result.rasters.front()->values()), 3e-3);
    }
};

CW_TEST_SUITE(OtherImagesTest)
#include "other_images_test.moc"
