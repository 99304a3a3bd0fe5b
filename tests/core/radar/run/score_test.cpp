#include "tests/support/radar_runs.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

using namespace cw;
using namespace cw::test;

namespace {

constexpr const char* probability = "detection_probability";

/// A target at rest in the middle of a map of 16 by 61 cells.
Scenario trial(int swerling, double snr, int frames, std::string_view more = {}) {
    return with(
        smallRadar(fmt::format("radar.pulses=16 radar.far_range=11.5km radar.frames={} "
                               "target.1.range=10.75km target.1.swerling={} target.1.snr={}",
                               frames, swerling, snr)),
        more);
}

/// A few frames over the time of many.
double theoryAt(int swerling, double snr, const std::string& more) {
    return predicted(
        runRadar(trial(swerling, snr, 30, more + " radar.frame_period=0.32")).report.figures,
        probability);
}

double measured(const Measurement& target, std::string_view key) {
    return figure({target.figures, {}}, key);
}

} // namespace

class RadarScoreTest : public QObject {
    Q_OBJECT

private slots:
    static void detectsAsSwerlingTheorySaysWithinHalfADecibel_data() {
        QTest::addColumn<int>("swerling");
        QTest::addColumn<double>("snr");
        QTest::addColumn<QString>("more");
        // Only several bursts tell 2 from 1, and 4 from 3.
        const QString staggered = "radar.prf=5000,5600,6100";
        QTest::newRow("steady") << 0 << 15.0 << "";
        QTest::newRow("1") << 1 << 18.0 << "";
        QTest::newRow("2") << 2 << 19.0 << staggered;
        QTest::newRow("3") << 3 << 17.0 << "";
        QTest::newRow("4") << 4 << 18.0 << staggered;
        QTest::newRow("1, staggered") << 1 << 19.0 << staggered;
        // It lies between two rows, and crosses seven columns.
        QTest::newRow("between cells") << 0 << 16.0 << "target.1.velocity=18";
        QTest::newRow("between beams") << 0 << 17.5 << "antenna.beams=2";
        QTest::newRow("jammed") << 0 << 25.5 << "jammer.active=true jammer.azimuth=0 jammer.jnr=10";
    }

    static void detectsAsSwerlingTheorySaysWithinHalfADecibel() {
        QFETCH(const int, swerling);
        QFETCH(const double, snr);
        QFETCH(const QString, more);
        const double least = theoryAt(swerling, snr - 0.5, more.toStdString());
        const double most = theoryAt(swerling, snr + 0.5, more.toStdString());
        QVERIFY(least > 0.2 && most < 0.9);
        for (const auto& backend : backends()) {
            const Scenario scenario = trial(swerling, snr, 3000, more.toStdString());
            const Report report = radar::kind().run(scenario, contextFor(backend)).report;
            CW_COMPARE_NEAR(figure(report, probability), (least + most) / 2, (most - least) / 2);
        }
    }

    static void predictsTheTextbookCurveWithoutLosses() {
        // Independent cells, of which 20 train the threshold (Gandhi and Kassam's closed form).
        const std::string plain = "radar.pulses=64 processing.doppler_window=none "
                                  "processing.range_window=none cfar.dimensions=doppler "
                                  "cfar.doppler_guard=1 cfar.doppler_training=10 "
                                  "target.1.range=10749.481";
        const double factor = std::pow(1e-6, -1.0 / 20) - 1;
        for (const double snr : {10.0, 16.0, 25.0}) {
            CW_COMPARE_NEAR(theoryAt(1, snr, plain),
                            std::pow(1 + factor / (1 + fromDecibels(snr)), -20), 0.003);
        }
    }

    static void countsFalseAlarmsBesideStrongTargets() {
        for (const auto& backend : backends()) {
            const Scenario scenario =
                smallRadar("radar.frames=300 cfar.pfa=1e-3 target.1.range=11km target.1.snr=60 "
                           "target.1.velocity=100");
            const Report report = radar::kind().run(scenario, contextFor(backend)).report;
            QVERIFY(figure(report, "false_alarms") > 300);
            CW_COMPARE_NEAR(figure(report, "false_alarm_rate"), 1e-3, 0.25e-3);
            QCOMPARE(predicted(report.figures, "false_alarm_rate"), 1e-3);
            QCOMPARE(figure(report, "detections") - figure(report, "false_reports"), 300);
        }
    }

    static void predictsNoRateWithClutter() {
        const Report report = runRadar(smallRadar("clutter.ground=true")).report;
        QVERIFY(!std::ranges::find(report.figures, "false_alarm_rate", &Figure::key)->predicted);
    }

    static void measuresEachTargetBesideItsTruth() {
        const Report report =
            runRadar(smallRadar("radar.frames=40 target.1.range=11km target.1.velocity=100 "
                                "target.1.snr=35 target.2.range=12km target.2.velocity=700 "
                                "target.2.snr=35 target.3.range=12.5km target.3.snr=0 "
                                "target.4.range=20km"))
                .report;
        const std::vector<Measurement>& targets = report.targets;
        QCOMPARE(targets.size(), 4U);
        QCOMPARE(figure(report, probability), 0.5);
        CW_COMPARE_NEAR(predicted(report.figures, probability), 0.5, 1e-3);
        // Hamming's and Hann's windows cost 1.3 and 1.8 dB.
        CW_COMPARE_NEAR(predicted(targets[0].figures, "snr"), 31.9, 0.4);
        CW_COMPARE_NEAR(measured(targets[0], "snr"), 31.9, 0.8);
        CW_COMPARE_NEAR(measured(targets[0], "range"), 11000 + 100 * 39.5 * 6.4e-3, 3);
        CW_VERIFY_BELOW(measured(targets[0], "range_error"), 2);
        QVERIFY(targets[0].notes.empty());
        CW_COMPARE_NEAR(measured(targets[1], "velocity"), 700 - speedOfLight / 1.3e9 * 2500, 2);
        QVERIFY(targets[1].notes.at(0).starts_with("Its report is folded"));
        QVERIFY(targets[2].notes.at(0).starts_with("Not detected. Theory"));
        QVERIFY(targets[3].notes.at(0).starts_with("Not detected. It lies outside"));
    }
};

CW_TEST_SUITE(RadarScoreTest)
#include "score_test.moc"
