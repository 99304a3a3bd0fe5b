#include "core/io/csv.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/comparison.hpp"
#include "ui/figure/figure.hpp"
#include "ui/figure/viewport.hpp"

#include <QFile>
#include <QPainter>

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

std::shared_ptr<const Raster> shifted(const Raster& raster, double metres) {
    return relabelled(raster, [metres](RasterInfo& info) { info.x.values.start += metres; });
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    static void findsAKnownGainAndTurn() {
        const Complex factor = std::polar(3.0F, static_cast<float>(-10 * degree));
        const auto before = speckle(5);
        const auto now = times(*before, factor);
        const std::vector level = differenceOf(now, before, Compare::level)->values();
        const std::vector phase = differenceOf(now, before, Compare::phase)->values();
        const std::vector residual = differenceOf(now, before, Compare::residual)->values();
        const std::vector values = before->values();
        for (std::size_t i = 0; i < values.size(); i += 97) {
            CW_COMPARE_NEAR(valueOf(level[i], Quantity::change), 9.5424, 1e-3);
            CW_COMPARE_NEAR(valueOf(phase[i], Quantity::phase), -10, 1e-3);
            CW_VERIFY_BELOW(std::abs(residual[i] / values[i] - (factor - 1.0F)), 1e-5);
        }
    }

    static void emptyCellsGiveNumbers() {
        const auto empty = rasterOf(8, 5, [](auto, auto) { return 0; });
        const auto first = [&](const auto& now, Compare mode, Quantity quantity) {
            return valueOf(differenceOf(now, empty, mode)->values().front(), quantity);
        };
        QCOMPARE(first(empty, Compare::level, Quantity::change), 0);
        QCOMPARE(first(staircase(), Compare::phase, Quantity::phase), 0);
        CW_COMPARE_NEAR(first(staircase(), Compare::level, Quantity::change), 179, 1e-3);
    }

    static void otherGridsAreMatchedByPosition() {
        // Three cells to the right, so each level meets one that is 3 dB stronger.
        const auto reference = shifted(*staircase(), 1.5);
        QCOMPARE(whyIncomparable(staircase()->info(), reference->info(), Compare::phase), "");
        const auto change = differenceOf(staircase(), reference, Compare::level);
        QCOMPARE(change->info().x.values, Axis(11.5, 0.5, 5));
        for (const Complex cell : change->values()) {
            CW_COMPARE_NEAR(valueOf(cell, Quantity::change), -3, 1e-3);
        }

        const auto coarse =
            relabelled(*staircase(), [](RasterInfo& info) { info.x.values = {10.25, 1, 8}; });
        const auto across = differenceOf(staircase(), coarse, Compare::level);
        CW_COMPARE_NEAR(valueOf(across->values()[7], Quantity::change), -7 + 3, 1e-3);
    }

    static void refusesWhatHasNoMeaning() {
        const auto why = [](const std::shared_ptr<const Raster>& reference, Compare mode) {
            return whyIncomparable(staircase()->info(), reference->info(), mode);
        };
        QCOMPARE(why(shifted(*staircase(), 0.1), Compare::level), "");
        QVERIFY(why(shifted(*staircase(), 0.1), Compare::phase).contains("coincide"));
        QVERIFY(why(shifted(*staircase(), 0.1), Compare::residual).contains("coincide"));
        QVERIFY(why(shifted(*staircase(), 100), Compare::wipe).contains("another area"));
        QVERIFY(why(delayDoppler(*staircase()), Compare::wipe).contains("other axes"));
        QVERIFY(why(relabelled(*staircase(), [](RasterInfo& info) { info.reference = "1 V"; }),
                    Compare::level)
                    .contains("1 V"));
        QVERIFY(why(relabelled(*staircase(), [](RasterInfo& info) { info.hasPhase = false; }),
                    Compare::phase)
                    .contains("no phase"));
    }

    static void aWipesFigureSharesTheStretchAndNamesBothRuns() {
        const auto weak = rasterOf(8, 8, [](auto, auto) { return 0.101F; });
        const auto drawing = drawingOf(
            {weak, {"Grey", 40}, {times(*weak, 9.9F), Compare::wipe, "Run 2", "Run 1", "Gain"}});
        QCOMPARE(drawing->title(), "Test: Run 1 and Run 2");
        QImage image(600, 500, QImage::Format_RGB32);
        QPainter painter(&image);
        drawing->paint(painter, image.size());
        QCOMPARE(qGray(image.pixel(340, 300)), 128);
        QCOMPARE(qGray(image.pixel(220, 300)), 255);
        QVERIFY(drawing->naturalSize().height() > drawingOf(weak, {})->naturalSize().height());
    }

    static void aWipeExportsTheNumbersOfBothRuns() {
        const Scratch scratch;
        const auto present = rasterOf(3, 1, [](std::size_t x, auto) { return x + 1; });
        const auto narrower = rasterOf(2, 1, [](std::size_t x, auto) { return x + 5; });
        const auto drawing = drawingOf({present, {}, {narrower, Compare::wipe, "Run 2", "Run 1"}});
        drawing->writeNumbers(scratch / "a.csv");
        const CsvTable table(scratch / "a.csv");
        QCOMPARE(table.numbers(2), (std::vector<double>{5, 6}));
        QCOMPARE(table.numbers(6), (std::vector<double>{1, 2}));
        QFile csv(scratch / "a.csv");
        QVERIFY(csv.open(QFile::ReadOnly));
        QVERIFY(csv.readLine().contains("Run 1: phase (deg),Run 2: real"));

        drawing->writeNumbers(scratch / "a.npy");
        QFile npy(scratch / "a.npy");
        QVERIFY(npy.open(QFile::ReadOnly));
        const QByteArray bytes = npy.readAll();
        QVERIFY(bytes.contains("(2, 1, 2"));
        const std::array<Complex, 4> values{5, 6, 1, 2};
        QVERIFY(bytes.endsWith({reinterpret_cast<const char*>(values.data()), sizeof(values)}));
    }
};

CW_TEST_SUITE(ComparisonTest)
#include "comparison_test.moc"
