#include "tests/support/suite.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/marks.hpp"
#include "ui/figure/statistics.hpp"
#include "ui/figure/table.hpp"

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

double valueIn(const std::vector<Figure>& figures, const std::string& key) {
    const auto found = std::ranges::find(figures, key, &Figure::key);
    return found == figures.end() ? std::nan("") : found->value;
}

} // namespace

class StatisticsTest : public QObject {
    Q_OBJECT

private slots:
    static void speckleHasAsManyLooksAsWereAveraged() {
        for (const int looks : {1, 4}) {
            std::mt19937 random(2);
            std::gamma_distribution<float> power(static_cast<float>(looks),
                                                 10.0F / static_cast<float>(looks));
            const auto raster =
                rasterOf(400, 400, [&](auto, auto) { return std::sqrt(power(random)); });
            const std::vector figures = regionFigures(*raster, extentOf(raster->info()));
            QCOMPARE(valueIn(figures, "cells"), 160000);
            CW_COMPARE_NEAR(valueIn(figures, "mean"), 10, 0.05);
            CW_COMPARE_NEAR(valueIn(figures, "looks"), looks, 0.03 * looks);
            CW_COMPARE_NEAR(valueIn(figures, "deviation"), 10 - toDecibels(looks) / 2, 0.1);
        }
    }

    static void stripsWithOtherMeansAddToTheVariance() {
        // Half the cells have power 1 and half 9: the mean is 5 and the deviation 4.
        const auto raster = rasterOf(512, 512, [](auto, auto y) { return y < 256 ? 1 : 3; });
        const std::vector figures = regionFigures(*raster, extentOf(raster->info()));
        CW_COMPARE_NEAR(valueIn(figures, "looks"), 25.0 / 16, 1e-9);
    }

    static void aRegionTakesTheCellsWhoseCentresItHolds() {
        const std::vector figures = regionFigures(*staircase(), {10.9, -19.6, 1.2, 0.7});
        QCOMPARE(valueIn(figures, "cells"), 6);
        CW_COMPARE_NEAR(valueIn(figures, "peak"), -10, 1e-4);
        QCOMPARE(valueIn(figures, "peak_x"), 11);
        QCOMPARE(valueIn(figures, "peak_y"), -19.5);
        QCOMPARE(regionFigures(*staircase(), {10.1, -19.6, 0.2, 0.7}).size(), 1);
    }

    static void aProfileHasEachCellOnceAtItsPlace() {
        const auto map = staircase();
        const Curve along = profileOf(*map, map->info(), {12.1, -19, 9, -19}, Quantity::level);
        QCOMPARE(along.x.size(), 5);
        for (int i = 0; i < 5; ++i) {
            CW_COMPARE_NEAR(along.x[i], 0.1 + 0.5 * i, 1e-9);
            CW_COMPARE_NEAR(along.y[i], i - 20, 1e-4);
        }
        const auto surface = delayDoppler(*map);
        const QLineF down(1e-8, -1.6e4, 1e-8, -2e4);
        QCOMPARE(profileAxis(surface->info(), down).unit, "Hz");
        QCOMPARE(profileOf(*surface, surface->info(), down, Quantity::level).x,
                 (std::vector{-2e4, -1.9e4, -1.8e4, -1.7e4, -1.6e4}));
    }

    static void onlyAMapHasLengthsAndAngles() {
        const std::vector figures = rulerFigures(gridOf(8, 8), {1, 1, -2, 5});
        QCOMPARE(valueIn(figures, "length"), 5);
        CW_COMPARE_NEAR(valueIn(figures, "angle"), 126.87, 0.01);
        QCOMPARE(rulerFigures(delayDoppler(*staircase())->info(), {0, 0, 1e-8, 1}).size(), 2);
    }

    static void aRowHasOneUnitAndOnePrecision() {
        const Table table = tableOf({{"w", "Width", 0.0012345, "m", 0.00098},
                                     {"s", "Sidelobe", -13.2611, "dB"},
                                     {"n", "=Count", 12, "", std::nan("")}});
        QCOMPARE(table.text(), "\tMeasured\tTheory\nWidth (mm)\t1.234\t0.980\n"
                               "Sidelobe (dB)\t-13.26\t\n'=Count\t12\t\n");
    }

    static void twoRunsArePairedByKey() {
        const Table table = tableOf(
            "A", {{"old", "Old", 1, ""}, {"p", "Phase", 175, "deg"}, {"g", "Gain", 3, "dB"}}, "B",
            {{"g", "Gain", 12.54, "dB"}, {"p", "Phase", -175, "deg"}});
        QCOMPARE(table.text(), "\tA\tB\tChange\nGain (dB)\t3.00\t12.54\t+9.54\n"
                               "Phase (deg)\t175.00\t-175.00\t+10.00\nOld\t1\t\t\n");
    }

    static void wordsAndMapPlacesSurviveAComparison() {
        const Table table = tableOf(
            "A", {{"method", "Method", 1, "", {}, "exact"}, {"peak_y", "Peak y", 3782001.5, "m"}},
            "B",
            {{"method", "Method", 2, "", {}, "factorized"}, {"peak_y", "Peak y", 3782003, "m"}});
        QCOMPARE(table.text(), "\tA\tB\tChange\nMethod\texact\tfactorized\t\n"
                               "Peak y (m)\t3782001.50\t3782003.00\t+1.50\n");
    }

    static void zeroReadsAlikeInEveryRow() {
        const Table table = tableOf({{"x", "x", -0.25, "m", 0}, {"y", "y", 0, "m", 0}});
        QCOMPARE(table.rows.at(0), QStringList({"x (m)", "−0.250", "0"}));
        QCOMPARE(table.rows.at(1), QStringList({"y (m)", "0", "0"}));
    }
};

CW_TEST_SUITE(StatisticsTest)
#include "statistics_test.moc"
