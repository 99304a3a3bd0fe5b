#include "core/run/catalog.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

RunResult run(const std::string& name, std::string_view assignments = {}) {
    const Scenario scenario = with(openInputs({"example:" + name}), assignments);
    return kindOf(scenario).run(scenario, sarContext());
}

double measured(const RunResult& result, std::string_view key, std::size_t target) {
    return figure({result.report.targets.at(target).figures, {}}, key);
}

double found(const RunResult& result, std::size_t target = 0) {
    return measured(result, "detection_probability", target);
}

} // namespace

/// Each checks what the example's comment tells its reader to see.
class RadarExamplesTest : public QObject {
    Q_OBJECT

private slots:
    static void theAirPictureShowsEveryAircraftAndLittleElse() {
        const RunResult result = run("radar", "radar.frames=40 radar.frame_period=1");
        for (std::size_t target = 0; target < 6; ++target) {
            CW_VERIFY_BELOW(0.75, found(result, target));
        }
        CW_VERIFY_BELOW(found(result, 2), 1);
        CW_VERIFY_BELOW(figure(result.report, "false_reports"), 40);
    }

    static void theBankFindsWhatTheFftMisses() {
        const RunResult bank = run("fast-target");
        QCOMPARE(found(bank), 1);
        QCOMPARE(figure(bank.report, "false_reports"), 0);
        CW_COMPARE_NEAR(measured(bank, "velocity", 0), -1210 + 300 * 11.5 * 0.032, 2);
        QVERIFY(run("fast-target", "processing.doppler=fft").found.rows.empty());
    }

    static void staggeredRatesUnfoldRangeAndVelocity() {
        const RunResult result = run("staggered");
        for (std::size_t target = 0; target < 3; ++target) {
            CW_VERIFY_BELOW(0.75, found(result, target));
        }
        CW_VERIFY_BELOW(figure(result.report, "range_error"), 15);
        CW_VERIFY_BELOW(figure(result.report, "velocity_error"), 1);
        CW_VERIFY_BELOW(figure(result.report, "false_reports"), 3);
    }

    static void aTargetBurnsThroughTheJammer() {
        const RunResult early = run("jammer", "radar.frames=20");
        QCOMPARE(found(early, 0), 1);
        CW_VERIFY_BELOW(found(early, 1), 0.2);
        CW_VERIFY_BELOW(figure(early.report, "false_reports"), 10);
        QCOMPARE(found(run("jammer", "radar.frames=5 target.2.range=8km"), 1), 1);
        QCOMPARE(found(run("jammer", "radar.frames=5 jammer.azimuth=12"), 1), 1);
    }

    static void theRoadsTrafficIsFound() {
        const RunResult result = run("fmcw");
        for (std::size_t target = 0; target < 4; ++target) {
            CW_VERIFY_BELOW(0.75, found(result, target));
        }
        CW_VERIFY_BELOW(figure(result.report, "range_error"), 0.1);
    }

    static void theFadingTargetIsFoundHalfOfTheTime() {
        CW_COMPARE_NEAR(found(run("detection-curve")), 0.5, 0.1);
    }
};

CW_TEST_SUITE(RadarExamplesTest)
#include "radar_examples_test.moc"
