#include "core/base/error.hpp"
#include "core/io/csv.hpp"
#include "core/io/npy.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/drawn_figure.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/export.hpp"
#include "ui/figure/figure.hpp"
#include "ui/figure/peaks.hpp"
#include "ui/figure/ticks.hpp"

#include <QTemporaryDir>

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

QStringList labelsOf(const std::vector<Tick>& ticks) {
    QStringList labels;
    for (const Tick& tick : ticks) {
        labels << tick.label;
    }
    return labels;
}

} // namespace

class FigureTest : public QObject {
    Q_OBJECT

private slots:
    static void ticksAreRound() {
        QCOMPARE(labelsOf(ticksBetween(-51.3, 51.1, 35)), (QStringList{"−50", "0", "50"}));
        QCOMPARE(labelsOf(ticksBetween(-0.1, 0.3, 0.1)),
                 (QStringList{"−0.1", "0.0", "0.1", "0.2", "0.3"}));
        QCOMPARE(labelsOf(ticksBetween(1e6, 1e6 + 0.03, 0.015)),
                 (QStringList{"1000000.00", "1000000.02"}));
        QCOMPARE(labelsOf(ticksBetween(101.2, 103.4, 20)), QStringList{"102"});
        QCOMPARE(numberText(-0.001, 0.1), "0.0");
    }

    static void palettesAreMatplotlibs() {
        QCOMPARE(paletteColours("Grey").pixel(77, 0), qRgb(77, 77, 77));
        QCOMPARE(paletteColours("Viridis").pixelColor(0, 0), QColor(0x44, 0x01, 0x54));
        QCOMPARE(paletteColours("Cividis").pixelColor(255, 0), QColor(0xfe, 0xe8, 0x38));
        QCOMPARE(paletteColours("Inferno").pixelColor(255, 0), QColor(0xfc, 0xff, 0xa4));
    }

    static void showsTheLowestYAtTheBottomWithSquareCells() {
        const DrawnFigure figure = drawFigure(*test::staircase(), {"Grey", 40});
        QCOMPARE(figure.frame.size(), QSize(1000, 625));
        for (int step = 0; step < 40; ++step) {
            const QPoint middle(step % 8 * 125 + 62, -(step / 8 * 125 + 62));
            const int grey = qGray(figure.image.pixel(figure.frame.bottomLeft() + middle));
            CW_COMPARE_NEAR(grey, 256 * (1 - step / 40.0), 1.01);
        }
    }

    static void shrinkingLosesNoPoint() {
        // Every column and row holds a point in turn, so no gap between pixels can hide.
        for (std::size_t at = 0; at < 37; ++at) {
            const auto raster = rasterOf(37, 37, [at](std::size_t x, std::size_t y) {
                return x == at && y == 36 - at ? Complex(0, 2) : Complex(1, 0);
            });
            const auto small = reduced(*raster, {0, 0, 37, 37}, {10, 23});
            QCOMPARE(std::ranges::count(small->values(), Complex(0, 2)), 1);
            const double x = small->info().x.values.at(small->survey().x);
            CW_COMPARE_NEAR(x, raster->info().x.values.at(at), 0.5 * 3.7 / 2 + 1e-9);
        }
    }

    static void aLargeThinRasterKeepsItsPointAndItsShape() {
        const auto raster = rasterOf(8192, 40, [](std::size_t x, std::size_t y) {
            return x == 4001 && y == 39 ? 1.0F : 0.0F;
        });
        const DrawnFigure figure = drawFigure(*raster, {});
        QCOMPARE(figure.frame.size(), QSize(2048, 10));
        QCOMPARE(qGray(figure.image.pixel(figure.frame.topLeft() + QPoint(1000, 0))), 255);
        QCOMPARE(qGray(figure.image.pixel(figure.frame.topLeft() + QPoint(1001, 0))), 0);
    }

    static void theAutomaticStretchSuitsSpeckleAndBrightPoints() {
        const Stretch plain = stretchFor(*speckle(1), {});
        QVERIFY(plain.colourIndex(1) > 110 && plain.colourIndex(1) < 190);
        QVERIFY(plain.colourIndex(2) < 255);
        // Ground 50 dB below a point is dark, but not black.
        const Stretch bright = stretchFor(*speckle(316), {});
        QVERIFY(bright.colourIndex(1) > 40 && bright.colourIndex(1) < 110);
        QCOMPARE(bright.colourIndex(316), 255);
        QVERIFY(bright.colourIndex(316 * 0.217F) < 255); // the first sidelobe of a sinc
    }

    static void percentilesAndLimitsSetTheStretch() {
        // Speckle's power is exponential, so a share p of the cells lies below -ln(1 - p).
        const Stretch share = stretchFor(*speckle(1), {.percentiles = Interval{10, 90}});
        CW_COMPARE_NEAR(share.low, toDecibels(-std::log(0.9)), 0.3);
        CW_COMPARE_NEAR(share.high, toDecibels(-std::log(0.1)), 0.15);
        const Stretch typed = stretchFor(*speckle(316), {.range = 5, .limits = Interval{-7, 3}});
        QCOMPARE(Interval(typed.low, typed.high), Interval(-7, 3));
    }

    static void phaseTakesACyclicPalette() {
        const QImage cyclic = paletteColours("Cyclic");
        CW_COMPARE_NEAR(qGray(cyclic.pixel(0, 0)), qGray(cyclic.pixel(255, 0)), 2);
        const QImage pixels =
            drawingOf(test::staircase(), {.quantity = Quantity::phase})->barePixels();
        QCOMPARE(pixels.size(), QSize(8, 5));
        QCOMPARE(pixels.pixel(7, 0), cyclic.pixel((180 + 39) * 256 / 360, 0));
    }

    static void onlyAMapKeepsItsShape() {
        const auto map = rasterOf(200, 50, [](auto x, auto y) { return x == 199 && y == 49; });
        const QImage small = thumbnail(*map, {}, {40, 40});
        QCOMPARE(small.size(), QSize(40, 10));
        QCOMPARE(qGray(small.pixel(39, 0)), 255);
        QCOMPARE(thumbnail(*test::delayDoppler(*map), {}, {40, 40}).size(), QSize(40, 40));
        QCOMPARE(drawFigure(*test::delayDoppler(*map), {}).frame.size(), QSize(1400, 1000));
    }

    static void writesTheNumbersInView() {
        const QTemporaryDir folder;
        const auto drawing = drawingOf(test::staircase(), {}, QRectF(11.4, -19.1, 0.7, 0.2));
        drawing->writeNumbers(folder.filePath("a.csv").toStdString());
        const CsvTable csv(folder.filePath("a.csv").toStdString());
        QCOMPARE(csv.numbers(csv.column({"x"})), (std::vector{11.5, 12.0}));
        QCOMPARE(csv.numbers(csv.column({"y"})), (std::vector{-19.0, -19.0}));
        CW_COMPARE_NEAR(csv.number(1, csv.column({"level"})), -20, 1e-4);
        CW_COMPARE_NEAR(csv.number(1, csv.column({"phase"})), 20, 1e-4);

        drawing->writeNumbers(folder.filePath("a.npy").toStdString());
        const SampleFile array = openNpy(folder.filePath("a.npy").toStdString());
        QCOMPARE(array.shape(), (std::vector<std::size_t>{1, 2}));
        Complex last;
        array.read(1, {&last, 1});
        QCOMPARE(last, test::staircase()->values()[20]);
    }

    static void anEmptyRasterIsBlack() {
        const DrawnFigure figure = drawFigure(*rasterOf(1, 1, [](auto, auto) { return 0; }), {});
        QCOMPARE(qGray(figure.image.pixel(figure.frame.center())), 0);
    }

    static void savesWhatItDrawsOrNothing() {
        const QTemporaryDir folder;
        const auto raster = test::staircase();
        saveFigure(*raster, folder.filePath("é.png").toStdString());
        QCOMPARE(QImage(folder.filePath("é.png")).convertToFormat(QImage::Format_RGB32),
                 drawFigure(*raster, {}).image);
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 saveFigure(*raster, folder.filePath("no/a.png").toStdString()));
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden).size(), 1);
    }
};

CW_TEST_SUITE(FigureTest)
#include "figure_test.moc"
