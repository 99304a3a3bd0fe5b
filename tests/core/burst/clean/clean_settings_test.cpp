#include "core/burst/clean/settings.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/model/simulation.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

namespace {

/// Channel c is centred on 1595 - 10 c MHz, and channel 39 is dead. The data last from 1 to 6 s.
CleanSettings settingsOf(const std::vector<std::string>& assignments, bool ascending = false,
                         double widest = 0) {
    Scenario scenario(fields().schema);
    for (const std::string& assignment : assignments) {
        applyAssignment(scenario, "clean." + assignment);
    }
    SourceInfo source{
        evenBand(1200e6, 1600e6, 40, 1e-3), {SampleType::uint8, 40, ascending}, 5000, {39}};
    source.skipped = 1000;
    return cleanSettingsOf(scenario, source, 500, widest);
}

QString refusalOf(const std::string& assignment) {
    return refusal([&] { settingsOf({assignment}); });
}

} // namespace

class CleanSettingsTest : public QObject {
    Q_OBJECT

private slots:
    static void defaultsAreThoseOfTheStruct() {
        QVERIFY((settingsOf({}) == CleanSettings{.masked = {39}, .highestDm = 500}));
    }

    static void theBaselineOutlastsTheWidestBoxcar() {
        QCOMPARE(settingsOf({}, false, 4000).baselineSamples, 64000.0);
        QCOMPARE(settingsOf({"baseline=3s"}, false, 4000).baselineSamples, 3000.0);
    }

    static void channelsCountInTheFilesOrder() {
        QVERIFY((settingsOf({"masked_channels=3, 1, 3"}).masked == std::vector{1, 3, 39}));
        QVERIFY((settingsOf({"masked_channels=3, 1"}, true).masked == std::vector{36, 38, 39}));
    }

    static void bandsTakeTheCentresWithinThemInEitherOrder() {
        const char* bands = "masked_bands=[1570MHz, 1585MHz], [1.31GHz, 1.3GHz], [2GHz, 3GHz]";
        QVERIFY((settingsOf({bands}).masked == std::vector{1, 2, 29, 39}));
    }

    static void patchesAreCutToTheData() {
        const char* patches = "masked_patches=[5.0005, 9, 1.5e9, 1.52e9], [0, 0.5, 1.5e9, 1.52e9]";
        QVERIFY((settingsOf({patches}).patches == std::vector{MaskedPatch{4001, 5000, 8, 10}}));
    }

    static void fewChannelsGetNoZeroDmFilter() {
        QVERIFY(!settingsOf({"masked_bands=1.3GHz, 1.6GHz"}).zeroDm);
    }

    static void refusesMasksThatCannotBeMeant() {
        CW_VERIFY_CONTAINS(refusalOf("masked_channels=40"), "from 0 to 39");
        CW_VERIFY_CONTAINS(refusalOf("masked_channels=1.5"), "no channel 1.5");
        CW_VERIFY_CONTAINS(refusalOf("masked_bands=1300, 1350"), "in hertz");
        CW_VERIFY_CONTAINS(refusalOf("masked_bands=1GHz, 2GHz"), "every channel");
    }
};

CW_TEST_SUITE(CleanSettingsTest)
#include "clean_settings_test.moc"
