#include "core/burst/run/setup.hpp"
#include "tests/support/burst_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using cw::burst::Setup;
using cw::test::refusal;
using cw::test::smallSurvey;

namespace {

/// Seconds, between the centres of the outer channels of smallSurvey().
constexpr double sweepOfUnitDm = 4148.808 * (1 / (1203.125 * 1203.125) - 1 / (1596.875 * 1596.875));

} // namespace

class BurstSetupTest : public QObject {
    Q_OBJECT

private slots:
    static void theAutomaticRangeFollowsTheBandAndTheLength() {
        QCOMPARE(Setup(smallSurvey()).search.highestDm, 2000);
        QCOMPARE(
            Setup(smallSurvey("telescope.preset=nenufar telescope.duration=3000")).search.highestDm,
            310);
        const Setup brief(smallSurvey("telescope.duration=1"));
        CW_COMPARE_NEAR(brief.search.highestDm * sweepOfUnitDm, 0.49, 0.01);
        QVERIFY(brief.warnings.empty());
        QCOMPARE(Setup(smallSurvey("search.min_dm=2100")).search.highestDm, 4200);
    }

    static void aRangeThatIsTooLongIsCut() {
        const Setup cut(smallSurvey("telescope.duration=1 search.max_dm=3000"));
        CW_COMPARE_NEAR(cut.search.highestDm * sweepOfUnitDm, 0.995, 0.005);
        CW_VERIFY_CONTAINS(cut.warnings.at(0).c_str(), "not at 3000");
        const auto refused = [](const char* settings) {
            return refusal([&] { const Setup setup(smallSurvey(settings)); });
        };
        CW_VERIFY_CONTAINS(refused("telescope.duration=1 search.min_dm=900"), "begin below DM 806");
        CW_VERIFY_CONTAINS(refused("search.min_dm=90 search.max_dm=20"), "give the lower first");
    }

    static void evenTrialsSpanTheRange() {
        const Setup setup(smallSurvey("search.min_dm=100 search.max_dm=200 search.trials=5"));
        QCOMPARE(setup.search.dms, (std::vector<double>{100, 125, 150, 175, 200}));
    }

    static void boxcarsEndAtAnEighthOfTheData() {
        QCOMPARE(Setup(smallSurvey()).search.widest, 1500);
        QCOMPARE(Setup(smallSurvey("telescope.duration=100")).search.widest, 2048);
        const Setup typed(smallSurvey("search.max_width=5"));
        QCOMPARE(typed.search.widest, 1500);
        CW_VERIFY_CONTAINS(typed.warnings.at(0).c_str(), "an eighth");
    }

    static void aLongSearchGetsAHigherThreshold() {
        QCOMPARE(Setup(smallSurvey()).threshold(), 7);
        const Setup day(smallSurvey(
            "telescope.channels=1024 telescope.sample_time=64us telescope.duration=86400"));
        CW_COMPARE_NEAR(day.threshold(), 8.2, 0.4);
        QCOMPARE(Setup(smallSurvey("search.snr=5.5")).threshold(), 5.5);
    }

    static void aBurstOutsideTheRangeIsPointedOut() {
        CW_VERIFY_CONTAINS(
            Setup(smallSurvey("burst.1.dm=700 search.max_dm=500")).warnings.at(0).c_str(),
            "Burst 1 has DM 700");
    }

    static void shortDataOpenButAreNotSearched() {
        const cw::Scenario scenario = smallSurvey("telescope.duration=0.1");
        CW_VERIFY_CONTAINS(cw::burst::kind().check(scenario, {}).warnings.at(0).c_str(),
                           "too short");
        CW_VERIFY_CONTAINS(refusal([&] { std::ignore = Setup(scenario).plan(); }), "too short");
    }
};

CW_TEST_SUITE(BurstSetupTest)
#include "setup_test.moc"
