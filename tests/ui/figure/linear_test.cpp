#include "core/sweep/point.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/figure.hpp"
#include "ui/figure/peaks.hpp"
#include "ui/figure/statistics.hpp"
#include "ui/figure/viewport.hpp"

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

/// 3 x 2 cells, whose deepest is larger in size than their highest.
std::shared_ptr<const Raster> signedCells() {
    constexpr std::array values{-7.0F, -1.0F, 2.5F, -3.0F, -2.0F, -1.5F};
    return spectrogram(
        *rasterOf(3, 2, [&](std::size_t x, std::size_t y) { return values.at(3 * y + x); }));
}

} // namespace

class LinearTest : public QObject {
    Q_OBJECT

private slots:
    static void theStretchFollowsTheNoiseAndNotAFewCellsOrMasks() {
        std::mt19937 random(1);
        std::normal_distribution<float> normal(50, 10);
        const auto raster = spectrogram(*rasterOf(256, 48, [&](std::size_t x, std::size_t y) {
            const float noise = y < 30 ? 0 : normal(random);
            return x == 7 && y == 40 ? 1e6F : noise;
        }));
        const Stretch stretch = stretchFor(*raster, usualLook(raster->info()));
        CW_COMPARE_NEAR(stretch.low, 30, 3);
        CW_COMPARE_NEAR(stretch.high, 100, 12);
        QCOMPARE(stretch.peak, 1e6);
        CW_COMPARE_NEAR(stretchFor(*raster, {.percentiles = Interval{15.87, 50}}).low, 40, 1);
        const Stretch ofNothing = stretchFor(*times(*raster, 0), {});
        QVERIFY(ofNothing.low < ofNothing.high);
    }

    static void zoomingOutKeepsTheHighestValue() {
        const auto raster = signedCells();
        QCOMPARE(reduced(*raster, allCells(raster->info()), {1, 2})->values(),
                 (std::vector<Complex>{2.5, -1.5}));
    }

    static void readsOutAndMeasuresInItsUnit() {
        const Depiction depiction{signedCells()};
        QCOMPARE(depiction.readout({2, 1.401e9}),
                 QString("Time 2.0000 s   Frequency 1401.0 MHz   −3.000 σ"));
        const RasterInfo& info = depiction.raster->info();
        const std::vector<Figure> figures = regionFigures(*depiction.raster, extentOf(info));
        QCOMPARE(figures.at(0).value, -2.0);
        QCOMPARE(figures.at(0).unit, "σ");
        CW_COMPARE_NEAR(figures.at(1).value, std::sqrt(47.5 / 6), 1e-9);
        QCOMPARE(figures.at(2).value, 2.5);
        QCOMPARE(
            profileOf(*depiction.raster, info, {2, 1.4e9, 2.002, 1.4e9}, depiction.quantity()).y,
            (std::vector{-7.0, -1.0, 2.5}));
    }

    static void aDifferenceSubtractsAndKeepsItsLargestChange() {
        const Depiction depiction{times(*signedCells(), 101), {}, {signedCells(), Compare::level}};
        QVERIFY(depiction.readout({2, 1.4e9}).endsWith("level difference −700.0 σ"));
        const auto shown = depiction.shown();
        QCOMPARE(reduced(*shown, allCells(shown->info()), {1, 1})->values().front().real(),
                 -700.0F);
        const RasterInfo& info = depiction.raster->info();
        RasterInfo inDecibels = info;
        inDecibels.isLinear = false;
        QVERIFY(whyIncomparable(info, info, Compare::level).isEmpty());
        QVERIFY(!whyIncomparable(info, inDecibels, Compare::level).isEmpty());
    }

    static void exportsSignedNumbers() {
        const Scratch scratch;
        drawingOf(signedCells(), {})->writeNumbers(scratch / "cells.csv");
        const QStringList lines =
            QString::fromStdString(contentsOf(scratch / "cells.csv")).split("\r\n");
        QCOMPARE(lines.at(0), QString("Time (s),Frequency (Hz),level (σ)"));
        QVERIFY(lines.at(1).endsWith(",-7"));
    }

    static void aSweepsJournalKeepsItLinear() {
        sweep::Sample sample;
        sample.point.thumbnail = signedCells();
        QVERIFY(sweep::unpack(sweep::pack(sample)).point.thumbnail->info().isLinear);
    }
};

CW_TEST_SUITE(LinearTest)
#include "linear_test.moc"
