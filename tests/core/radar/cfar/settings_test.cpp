#include "core/radar/cfar/calibration.hpp"
#include "core/radar/cfar/theory.hpp"
#include "tests/core/radar/cfar/noise_bench.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

ChainPlan planOf(const QString& assignments) {
    return designProcessing(radarScenario(assignments), chirpSensor(64)).bursts.front().plan;
}

} // namespace

class CfarSettingsTest : public QObject {
    Q_OBJECT

private slots:
    static void guardsTheMainLobe() {
        // The first nulls of Hann's and Blackman's windows are 2 and 3 cells out.
        QCOMPARE(planOf("").cfar.window.dopplerGuard, 2);
        QCOMPARE(planOf("processing.doppler_window=blackman").cfar.window.dopplerGuard, 3);
        QCOMPARE(planOf("processing.doppler_oversampling=4").cfar.window.dopplerGuard, 8);
        // Hamming's is at 2 cells, and the chirp is oversampled 1.25 times.
        QCOMPARE(planOf("").cfar.window.rangeGuard, 3);
    }

    static void losesLittleByDefault() {
        for (const char* assignment :
             {"", "processing.doppler_oversampling=4", "processing.doppler_window=none",
              "processing.doppler=bank"}) {
            CW_COMPARE_NEAR(cfarLoss(planOf(assignment)), 0.45, 0.12);
        }
        CW_COMPARE_NEAR(cfarLoss(planOf("cfar.dimensions=range")), 0.95, 0.1);
    }

    static void keepsWhatIsGiven() {
        const auto windowOf = [](const char* assignments) {
            return cfarSettings(radarScenario(assignments), plainPlan(100, 32)).window;
        };
        const char* both = "cfar.range_guard=1 cfar.range_training=5 cfar.doppler_guard=2 "
                           "cfar.doppler_training=0";
        QCOMPARE(windowOf(both), (CfarWindow{1, 6, 2, 2}));
        QCOMPARE(windowOf("cfar.dimensions=range"), (CfarWindow{2, 18, 0, 0}));
        QCOMPARE(windowOf("cfar.dimensions=doppler"), (CfarWindow{0, 0, 2, 15}));
        QCOMPARE(windowOf("cfar.dimensions=doppler cfar.doppler_training=14"),
                 (CfarWindow{0, 0, 1, 15}));
    }

    static void fitsSmallMaps() {
        for (const int ranges : {1, 2, 3, 5, 8, 20}) {
            for (const int dopplers : {ranges == 1 ? 4 : 2, 8, 16}) {
                const ChainPlan plan = plainPlan(ranges, dopplers);
                const CfarSettings settings = cfarSettings(radarScenario(""), plan);
                CW_VERIFY_BELOW(2 * settings.window.dopplerReach, dopplers);
                CW_VERIFY_BELOW(13.8, std::ranges::min(calibrate(plan, settings).factor));
            }
        }
    }

    static void refusesAnImpossibleWindow() {
        const auto problem = [](const char* assignments) {
            return refusal<FieldError>(
                [&] { cfarSettings(radarScenario(assignments), plainPlan(20, 16)); });
        };
        CW_VERIFY_CONTAINS(problem("cfar.doppler_guard=4 cfar.doppler_training=4"),
                           "cfar.doppler_training: the guard and training cells come to 8 on each "
                           "side, but the maps have 16 rows; use at most 7");
        CW_VERIFY_CONTAINS(problem("cfar.range_guard=100 cfar.range_training=29"), "at most 128");
        CW_VERIFY_CONTAINS(problem("cfar.range_training=0 cfar.doppler_training=0"),
                           "cfar.range_training: some cells");
        CW_VERIFY_CONTAINS(problem("cfar.dimensions=range cfar.range_guard=10"),
                           "cfar.range_guard: some cells");
    }
};

CW_TEST_SUITE(CfarSettingsTest)
#include "settings_test.moc"
