#include "core/run/catalog.hpp"
#include "core/sar/kind.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using test::runSar;
using test::smallSar;

namespace {

double measured(const Measurement& target, std::string_view key) {
    return test::figure({target.figures, {}}, key);
}

double predicted(const Measurement& target, std::string_view key) {
    const auto found = std::ranges::find(target.figures, key, &Figure::key);
    return found == target.figures.end() ? std::nan("") : found->predicted.value_or(std::nan(""));
}

Measurement firstTarget(std::string_view assignments) {
    return runSar(smallSar(assignments)).report.targets.at(0);
}

QString notesOf(const Measurement& target) {
    QString all;
    for (const std::string& note : target.notes) {
        all += QString::fromStdString(note);
    }
    return all;
}

} // namespace

class PointAnalysisTest : public QObject {
    Q_OBJECT

private slots:
    static void givesTheTextbookFigures() {
        const RunResult result = runSar(smallSar(
            "scene.point.x=3.3 scene.point.y=-7.1 scene.point.rcs=100 radar.pulse_length=50us"));
        const Measurement& point = result.report.targets.at(0);
        const auto derived = [&](const char* key) { return test::figure(result.report, key); };
        const double range = 0.886 * speedOfLight / (2e8 * std::sin(derived("incidence") * degree));
        const double azimuth = 0.886 * speedOfLight / 9.6e9 * derived("slant_range") /
                               (2 * derived("speed") * derived("aperture_time"));
        for (const auto read : {measured, predicted}) {
            CW_COMPARE_NEAR(read(point, "range_width"), range, 0.005 * range);
            CW_COMPARE_NEAR(read(point, "azimuth_width"), azimuth, 0.005 * azimuth);
            for (const std::string axis : {"range", "azimuth"}) {
                CW_COMPARE_NEAR(read(point, axis + "_pslr"), -13.26, 0.08);
                // A sinc out to ten widths.
                CW_COMPARE_NEAR(read(point, axis + "_islr"), -10.22, 0.15);
            }
            CW_COMPARE_NEAR(read(point, "level"), 20, 0.03);
            CW_COMPARE_NEAR(read(point, "error_x"), 0, 0.01);
            CW_COMPARE_NEAR(read(point, "error_y"), 0, 0.01);
        }
        QCOMPARE(notesOf(point), "");
    }

    static void agreesWithTheory_data() {
        QTest::addColumn<QString>("assignments");
        QTest::newRow("windows") << "image.range_window=taylor image.azimuth_window=taylor";
        QTest::newRow("squint") << "platform.squint=20 image.width=128 image.height=128";
        QTest::newRow("stripmap") << "antenna.pointing=stripmap radar.pulses=900 radar.prf=1000";
        QTest::newRow("three, split") << "satellite=3 radar.pulse_length=50us";
        QTest::newRow("long baseline") << "satellite=2 satellite.2.transmits=false "
                                          "formation.spacing=7km image.height=128";
        QTest::newRow("far from the centre") << "scene.point.x=2km image.center_x=2km "
                                                "image.width=64 image.height=64";
        QTest::newRow("fine pixels") << "image.spacing=0.2 image.width=420 image.height=420";
        QTest::newRow("aircraft") << "platform.path=straight antenna.length=1 antenna.height=0.3 "
                                     "image.width=128 image.height=128";
        QTest::newRow("circle") << "platform.path=circle radar.carrier=300MHz radar.prf=1.164 "
                                   "antenna.length=1 antenna.height=1";
    }

    static void agreesWithTheory() {
        QFETCH(const QString, assignments);
        const Measurement point = firstTarget(assignments.toStdString());
        for (const std::string axis : {"range", "azimuth"}) {
            const std::string width = axis + "_width";
            CW_COMPARE_NEAR(measured(point, width) / predicted(point, width), 1, 0.015);
            for (const std::string& key : {axis + "_pslr", axis + "_islr"}) {
                CW_COMPARE_NEAR(measured(point, key), predicted(point, key), 0.5);
            }
        }
        CW_COMPARE_NEAR(measured(point, "level"), predicted(point, "level"), 0.05);
        CW_VERIFY_BELOW(std::hypot(measured(point, "error_x"), measured(point, "error_y")), 0.02);
    }

    static void cutsFollowTheSidelobesOfASquint() {
        const Measurement point =
            firstTarget("platform.squint=20 image.width=128 image.height=128");
        CW_COMPARE_NEAR(measured(point, "range_pslr"), -13.26, 0.3);
        CW_COMPARE_NEAR(measured(point, "azimuth_pslr"), -13.26, 0.3);
    }

    static void receiversAddTheirSignalToNoise() {
        const std::string noisy = "effects.thermal_noise=true scene.point.rcs=300 ";
        const Measurement one = firstTarget(noisy);
        const Measurement three =
            firstTarget(noisy + "satellite=3 satellite.transmits=false satellite.1.transmits=true");
        CW_COMPARE_NEAR(predicted(three, "snr") - predicted(one, "snr"), toDecibels(3), 0.05);
        CW_COMPARE_NEAR(measured(one, "snr"), predicted(one, "snr"), 0.7);
        CW_COMPARE_NEAR(measured(three, "snr"), predicted(three, "snr"), 0.7);
    }

    static void ownSidelobesDoNotPassForNoise() {
        const Measurement point =
            firstTarget("effects.thermal_noise=true scene.point.rcs=3e7 scene.point.x=0.7 "
                        "image.spacing=0.5 image.width=128 image.height=128");
        QVERIFY(predicted(point, "snr") > 65);
        CW_COMPARE_NEAR(measured(point, "snr"), predicted(point, "snr"), 1);
    }

    static void aPointInTheNoiseIsNotMeasured() {
        const Measurement point = firstTarget("effects.thermal_noise=true scene.point.rcs=1");
        CW_VERIFY_CONTAINS(notesOf(point), "Nothing here stands out");
        QVERIFY(std::isnan(measured(point, "range_pslr")));
        CW_VERIFY_BELOW(std::hypot(point.x, point.y), 6);
    }

    static void aPhaseErrorCostsWhatPhasorsSay() {
        const Measurement point =
            firstTarget("satellite=2 satellite.2.transmits=false satellite.2.phase_offset=60");
        CW_COMPARE_NEAR(measured(point, "level") - predicted(point, "level"),
                        toDecibels(std::pow(std::cos(30 * degree), 2)), 0.03);
    }

    static void aMoverShiftsAlongTheTrack() {
        const RunResult result =
            runSar(smallSar("scene.point.velocity_x=2 radar.pulses=1024 radar.prf=2000"));
        const Measurement& point = result.report.targets.at(0);
        const auto derived = [&](const char* key) { return test::figure(result.report, key); };
        // Receding ground lies behind, and y is the way of flight when looking right.
        const double shift = -derived("slant_range") * 2 * std::sin(derived("incidence") * degree) /
                             derived("speed");
        CW_COMPARE_NEAR(measured(point, "error_y"), shift, 0.005 * -shift);
        CW_COMPARE_NEAR(measured(point, "error_y"), predicted(point, "error_y"), 0.05);
        CW_COMPARE_NEAR(measured(point, "level"), 0, 0.1);
    }

    static void aMoverAlongTheTrackSmears() {
        const RunResult result = runSar(smallSar("scene.point.velocity_y=40"));
        const Measurement& point = result.report.targets.at(0);
        const double smear = 2 * 40 * test::figure(result.report, "aperture_time");
        CW_COMPARE_NEAR(measured(point, "level"),
                        toDecibels(predicted(point, "azimuth_width") / 0.886 / smear), 3);
    }

    static void findsARaisedPointAndOneThatAPathErrorMoved() {
        const RunResult raised = runSar(smallSar("scene.point.height=40"));
        const double layover = -40 / std::tan(test::figure(raised.report, "incidence") * degree);
        CW_COMPARE_NEAR(measured(raised.report.targets.at(0), "error_x"), layover, 0.1);
        CW_COMPARE_NEAR(predicted(raised.report.targets.at(0), "error_x"), layover, 0.1);

        const Measurement low = firstTarget("satellite.error_up=-10");
        QVERIFY(measured(low, "error_x") < -10);
        CW_COMPARE_NEAR(measured(low, "level"), 0, 0.5);
    }

    static void aClickFindsTheNearestPeak() {
        const RunResult result = runSar(
            smallSar("scene.point=2 scene.point.2.x=40 scene.point.2.y=45 scene.point.2.rcs=0.01"));
        const Measurement faint = result.measure(43, 41);
        QCOMPARE(faint.title, "Point 2");
        CW_COMPARE_NEAR(measured(faint, "level"), -20, 0.2);
        QCOMPARE(faint.plots.size(), 2U);
        QCOMPARE(faint.plots[0].curves.size(), 2U);
        QCOMPARE(result.measure(-30, 30).title, "Peak");
        QCOMPARE(result.measure(1e9, -1e9).title, "Peak");
    }

    static void measuresRecordedData() {
        const test::Scratch folder;
        RunContext context = test::sarContext();
        context.datasets = {folder / "point.h5"};
        const RunResult simulated = sar::kind().run(smallSar(), context);
        const Measurement peak =
            runSar(test::with(openAsData({folder / "point.h5"}), "image.width=64 image.height=64"))
                .measure(1, 1);
        for (const char* key : {"range_width", "azimuth_width", "range_pslr"}) {
            CW_COMPARE_NEAR(measured(peak, key), measured(simulated.report.targets[0], key), 0.01);
            CW_COMPARE_NEAR(predicted(peak, key), measured(peak, key), 0.1);
        }
        QVERIFY(std::isnan(predicted(peak, "level")));
    }

    static void saysWhatItCannotMeasure() {
        const Measurement coarse = firstTarget("image.spacing=5");
        CW_VERIFY_CONTAINS(notesOf(coarse), "too coarse");
        QVERIFY(std::isnan(measured(coarse, "range_width")));
        const Measurement outside = firstTarget("image.center_x=500 image.width=64");
        CW_VERIFY_CONTAINS(notesOf(outside), "outside the image");
        QVERIFY(outside.figures.empty());
        const Measurement onePulse = firstTarget("radar.pulses=1");
        CW_VERIFY_CONTAINS(notesOf(onePulse), "nothing in azimuth");
        CW_COMPARE_NEAR(measured(onePulse, "range_pslr"), -13.26, 0.3);
        CW_VERIFY_CONTAINS(
            notesOf(firstTarget("effects.thermal_noise=true scene.point.rcs=1e3 image.width=8")),
            "too little room");
        CW_VERIFY_CONTAINS(notesOf(firstTarget("scene.point.rcs=0")), "no echo");
        CW_VERIFY_CONTAINS(notesOf(firstTarget("image.width=1 image.height=1")), "edge");
    }
};

CW_TEST_SUITE(PointAnalysisTest)
#include "point_analysis_test.moc"
