#include "core/burst/view/portrait.hpp"

#include "tests/core/burst/view/scenes.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

class PortraitTest : public QObject {
    Q_OBJECT

private slots:
    static void aFaintBurstOfAnyWidthStandsOut() {
        for (const double width : {2e-3, 11e-3, 0.1}) {
            const auto source = simulate(lBandSky(30'000, {sharpPulse(15.0005, 150, width, 10)}));
            for (const auto& backend : backends()) {
                const auto raster = closeUp(Scope(source, {.zeroDm = false, .highestDm = 500}),
                                            {10, 150, 15.0005, width}, {}, contextFor(backend));
                CW_VERIFY_BELOW(1.2, columnMean(*raster, 15.0005));
                QVERIFY(raster->height() >= 8);
            }
        }
    }

    static void centresEveryPictureOnTheBurst() {
        Simulation simulation = lBandSky(9000, {sharpPulse(4.0025, 200, 8e-3, 40)});
        simulation.observation = {"J0000", "Dish", 60000, {}, {}, {}};
        const Scope scope(std::make_shared<WatchedSource>(simulation, 82'400),
                          {.zeroDm = false, .highestDm = 500});
        for (const auto& backend : backends()) {
            const std::vector<Candidate> found{{7, 50, 83, 1e-3}, {40, 200, 86.4025, 8e-3}};
            const std::array<std::size_t, 2> indices{1, 0};
            const Sheet sheet = portray(scope, found, indices, contextFor(backend)).at(0);
            QCOMPARE(sheet.title, "Candidate 2  ·  J0000");
            QCOMPARE(sheet.tag, "t86.4025_dm200.0");
            QCOMPARE(sheet.facts, (Description{{"S/N", "40.0"},
                                               {"DM", "200.0 pc/cm³"},
                                               {"Width", "8 ms"},
                                               {"Time", "86.4025 s"},
                                               {"MJD", "60000.00100003"}}));
            const HighestCell knot = highestCell(*sheet.rasters.at(1));
            CW_COMPARE_NEAR(knot.x, 0, 1e-9);
            CW_COMPARE_NEAR(knot.y, 200, 3);
            CW_COMPARE_NEAR(knot.value, 40, 4);
            const Curve& profile = sheet.plots.at(0).curves.at(0);
            CW_COMPARE_NEAR(profile.x[std::ranges::max_element(profile.y) - profile.y.begin()], 0,
                            4.1e-3);
            QCOMPARE(std::ranges::max(sheet.plots.at(2).curves.at(0).y), knot.value);
        }
    }

    static void aTimeSeriesHasOnlyItsProfile() {
        Simulation simulation{evenBand(1e9, 1.001e9, 1, 1e-3), 9000};
        simulation.sky.bursts = {sharpPulse(4, 0, 1e-3, 12)};
        const Scope scope(simulate(simulation), {.clip = false, .zeroDm = false});
        const Sheet sheet = portray(scope, std::array{Candidate{12, 0, 4, 1e-3}},
                                    std::array<std::size_t, 1>{0}, contextFor(backends().back()))
                                .at(0);
        QVERIFY(sheet.rasters.empty());
        QCOMPARE(sheet.plots.size(), 1U);
        CW_COMPARE_NEAR(std::ranges::max(sheet.plots.front().curves.at(0).y), 12, 3);
    }
};

CW_TEST_SUITE(PortraitTest)
#include "portrait_test.moc"
