#include "core/base/random.hpp"
#include "core/run/catalog.hpp"
#include "tests/support/closed_form_radar.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

ClosedFormRadar quiet(ClosedFormRadar radar, std::size_t samples) {
    radar.sensor.samples = samples;
    radar.settings = {"cfar.pfa=1e-8"};
    return radar;
}

/// In columns and rows.
PointEcho echoAt(const Design& design, double column, double row, double snr) {
    const BurstDesign& burst = design.bursts[0];
    return {column * burst.range.step, row * burst.hypotheses[0].velocity.step, snr};
}

/// A scatterer of Rayleigh amplitude in each column. `level` is their mean at the first, and falls
/// with the cube of range.
void addRidge(std::vector<PointEcho>& echoes, const Design& design, int first, int end, double row,
              double level) {
    const Random random(first, "ridge");
    for (std::uint64_t column = first; std::cmp_less(column, end); ++column) {
        const auto place = static_cast<double>(column) + random.uniform(3 * column);
        echoes.push_back(echoAt(design, place, row + 0.4 * (random.uniform(3 * column + 1) - 0.5),
                                level - 3 * toDecibels((place + 100) / (first + 100)) +
                                    toDecibels(powerOf(random.complexNormal(3 * column + 2)))));
    }
}

void verifyReports(const ClosedFormRadar& radar, const std::vector<PointEcho>& targets,
                   std::vector<PointEcho> others = {}) {
    const Design design = radar.design();
    const PointEcho cell = echoAt(design, 1, 1, 0);
    others.insert(others.end(), targets.begin(), targets.end());
    for (const auto& backend : backends()) {
        const std::vector<Detection> found = radar.detect(design, *backend, others);
        QCOMPARE(found.size(), targets.size());
        for (const PointEcho& target : targets) {
            QVERIFY(std::ranges::any_of(found, [&](const Detection& d) {
                return std::abs(d.range - target.range) < cell.range &&
                       std::abs(d.velocity - target.velocity) < cell.velocity;
            }));
        }
    }
}

RunResult run(const std::string& name, std::string_view assignments) {
    const Scenario scenario = with(openInputs({"example:" + name}), assignments);
    return kindOf(scenario).run(scenario, sarContext());
}

} // namespace

class ScenesTest : public QObject {
    Q_OBJECT

private slots:
    static void reportsTargetsAndNoClutter() {
        const ClosedFormRadar radar = quiet(ClosedFormRadar::chirp(64, 0.8), 700);
        const Design design = radar.design();
        for (const double level : {20, 45, 70}) {
            std::vector<PointEcho> clutter;
            addRidge(clutter, design, 0, 400, 0, level);
            addRidge(clutter, design, 350, 500, -9, 30);
            verifyReports(radar,
                          {echoAt(design, 200, 0, level + 12), echoAt(design, 560, 0, 25),
                           echoAt(design, 420, -9, 55), echoAt(design, 300, 12, 30)},
                          clutter);
        }
    }

    static void findsASlowTargetBesideTheGround() {
        const ClosedFormRadar radar = quiet(ClosedFormRadar::chirp(64, 0.8), 400);
        const Design design = radar.design();
        std::vector<PointEcho> clutter;
        addRidge(clutter, design, 0, 330, 0, 50);
        verifyReports(radar, {echoAt(design, 150, 4, 26)}, clutter);
    }

    static void keepsTargetsThatShareARange() {
        const ClosedFormRadar radar = quiet(ClosedFormRadar::chirp(64, 0.8), 400);
        const Design design = radar.design();
        verifyReports(radar, {echoAt(design, 150, 1, 50), echoAt(design, 150.4, -8, 26),
                              echoAt(design, 149.7, 10, 27)});
    }

    static void keepsPairsAtTheEnds() {
        const ClosedFormRadar radar = quiet(ClosedFormRadar::chirp(64, 1), 400);
        const Design design = radar.design();
        verifyReports(radar, {echoAt(design, 1, 2.2, 40), echoAt(design, 5.5, 2.2, 36),
                              echoAt(design, 334, -5, 36), echoAt(design, 329.5, -5, 40)});
    }

    static void reportsNothingOfACutCode() {
        const ClosedFormRadar radar = quiet(ClosedFormRadar::code(CodeFamily::barker, 13, 1), 200);
        for (const double beyond : {2.5, 4.2, 5.9}) {
            verifyReports(radar, {}, {echoAt(radar.design(), 187 + beyond, 5.3, 60)});
        }
    }

    static void reportsNoLeakInTheCancellersNotch() {
        ClosedFormRadar radar = quiet(ClosedFormRadar::code(CodeFamily::barker, 13, 1), 200);
        radar.settings.emplace_back("processing.mti=two-pulse");
        const Design design = radar.design();
        // The echo crosses 0.6 cells, and steps to the next sample at any time in the burst.
        for (int part = 0; part < 40; ++part) {
            const PointEcho echo = echoAt(design, 100 + part / 40.0, 19 * 32 + 11.6, 70);
            for (const auto& backend : backends()) {
                QCOMPARE(radar.detect(design, *backend, {echo}).size(), 1U);
            }
        }
    }

    static void reportsNoOffsetOfDechirpedSamples() {
        const ClosedFormRadar radar = quiet(ClosedFormRadar::dechirped(), 128);
        verifyReports(radar, {echoAt(radar.design(), 40, 0, 30)}, {{0, 0, 60}});
    }

    static void reportsNoiseAtAboutTheAskedRate() {
        ClosedFormRadar radar = ClosedFormRadar::chirp(64, 0.5);
        radar.sensor.samples = 30000;
        radar.sensor.pulses = 128;
        radar.settings = {"cfar.pfa=1e-4"};
        const Design design = radar.design();
        const ChainPlan& plan = design.bursts[0].plan;
        const auto reports = static_cast<double>(radar.detect(design, *backends()[0], {}).size());
        CW_COMPARE_NEAR(reports / (1e-4 * plan.ranges * plan.dopplers), 1, 1.0 / 3);
    }

    static void theBankTellsTheFoldOrSaysThatItCannot() {
        ClosedFormRadar radar = ClosedFormRadar::chirp(32, 0.8);
        radar.sensor.prfs = {200};
        radar.sensor.carrier = 0.2e9;
        radar.settings = {"cfar.pfa=1e-8", "processing.doppler=bank"};
        const Design design = radar.design();
        const double step = design.search.velocities.step;
        CW_VERIFY_BELOW(design.bursts[0].velocityFold(), step);
        for (const double steps : {-2.4, -1.5, -0.45, 0.0, 0.55, 1.2, 2.3}) {
            verifyReports(radar, {{2000, steps * step, 30}});
        }
        CW_VERIFY_CONTAINS(processingWarnings(design).at(0).c_str(), "only above an SNR");
        radar.settings.emplace_back("processing.max_velocity=10");
        CW_VERIFY_CONTAINS(processingWarnings(radar.design()).at(0).c_str(), "cannot tell");
    }

    static void theBankKeepsTheSlowFoldWithoutEvidence() {
        // The burst is so short that every hypothesis sees these targets equally well.
        ClosedFormRadar radar = ClosedFormRadar::chirp(32, 0.8);
        radar.settings = {"cfar.pfa=1e-8", "processing.doppler=bank",
                          "processing.max_velocity=1000", "processing.velocity_step=500"};
        for (const double range : {1500, 1700, 1900, 2100, 2300}) {
            verifyReports(radar, {{range, -8, 24}});
        }
    }

    static void holdsTheRateUnderAJammerInAveragedBeams() {
        const RunResult result =
            run("jammer", "radar.frames=40 processing.channels=average cfar.pfa=1e-3");
        CW_COMPARE_NEAR(figure(result.report, "false_alarm_rate") / 1e-3, 1, 0.3);
    }
};

CW_TEST_SUITE(ScenesTest)
#include "scenes_test.moc"
