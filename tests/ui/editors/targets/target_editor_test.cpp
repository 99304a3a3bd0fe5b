#include "ui/editors/targets/target_editor.hpp"

#include "core/radar/fields.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/editors/radar_study.hpp"
#include "tests/ui/input.hpp"
#include "ui/plot/plot_view.hpp"

#include <QLabel>
#include <QScrollBar>
#include <QTableView>

using namespace cw;
using namespace cw::test;
using radar::fields;

namespace {

constexpr int velocityColumn = 1;
constexpr int predictedColumn = 7;

struct Bench {
    explicit Bench(const std::vector<std::string>& settings = {})
        : document(radarStudy(folder, settings)) {
        editor.resize(560, 520);
        activate(editor);
        settle();
    }

    void settle() const {
        QVERIFY(QTest::qWaitFor([this] { return !editor.isBusy(); }, 60'000));
    }

    void press(Qt::Key key) {
        editor.setFocus();
        QTest::keyClick(editor.focusWidget(), key);
        settle();
    }

    void drag(QPointF from, QPointF to) const {
        dragAcross(chart, chart.toPixel(from), chart.toPixel(to));
        settle();
    }

    [[nodiscard]] double value(const Field& field, std::size_t target) const {
        return document.scenario().quantity(field, target);
    }

    [[nodiscard]] QString prediction(int target) const {
        return table.model()->index(target, predictedColumn).data().toString();
    }

    /// How many bands with this label cover a place.
    [[nodiscard]] std::ptrdiff_t shades(const std::string& label, QPointF place) const {
        return std::ranges::count_if(chart.plot().curves, [&](const Curve& curve) {
            return curve.label == label && place.x() >= curve.x[0] && place.x() <= curve.x[1] &&
                   place.y() >= curve.y[0] && place.y() <= curve.upper[0];
        });
    }

    Folder folder;
    ui::Document document;
    ui::TargetEditor editor{document};
    ui::PlotView& chart = *editor.findChild<ui::PlotView*>("targets.chart");
    QTableView& table = *editor.findChild<QTableView*>("target.table");
};

} // namespace

class TargetEditorTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void anyTargetIsDraggedInOneStep() {
        Bench bench;
        const Scenario before = bench.document.scenario();
        const QRectF axes = bench.chart.visibleRange();
        bench.drag({10e3, -62.5}, {12e3, 150});
        CW_COMPARE_NEAR(bench.value(fields().target.range, 1), 12e3, 50);
        CW_COMPARE_NEAR(bench.value(fields().target.velocity, 1), 150, 4);
        QCOMPARE(bench.value(fields().target.range, 0), 6e3);
        QCOMPARE(bench.table.currentIndex().row(), 1);
        QCOMPARE(bench.chart.visibleRange(), axes);
        QCOMPARE(bench.document.undoStack().count(), 1);
        bench.drag({3e3, -200}, {4e3, -100});
        QCOMPARE(bench.document.undoStack().count(), 1);
        bench.document.undoStack().undo();
        QVERIFY(bench.document.scenario() == before);
    }

    static void aDragAcrossTheBeamsSetsTheAzimuth() {
        Bench bench({"antenna.beamwidth=4", "processing.doppler_window=none"});
        const double onAxis = bench.prediction(0).toDouble();
        bench.press(Qt::Key_V);
        QCOMPARE(bench.shades("Beams", {6e3, 1.9}), 1);
        QCOMPARE(bench.shades("Beams", {6e3, 2.1}), 0);
        bench.drag({6e3, 0}, {6e3, 2});
        CW_COMPARE_NEAR(bench.value(fields().target.azimuth, 0), 2, 0.06);
        QCOMPARE(bench.value(fields().target.velocity, 0), 125);
        // Half the power on the way out, and again on the way back.
        CW_COMPARE_NEAR(onAxis - bench.prediction(0).toDouble(), 6.02, 0.5);
    }

    static void predictionsCountTheWindowAndTheBlindRanges() {
        Bench bench({"processing.range_window=none", "processing.doppler_window=none"});
        CW_COMPARE_NEAR(bench.prediction(0).toDouble(), 30, 0.15);
        assign(bench.document, "processing.doppler_window=hann");
        assign(bench.document, "target.2.range=15 km");
        bench.settle();
        CW_COMPARE_NEAR(bench.prediction(0).toDouble(), 30 - 1.76, 0.15);
        QCOMPARE(bench.prediction(1), "blind");
        QVERIFY(
            !bench.table.model()->index(0, predictedColumn).flags().testFlag(Qt::ItemIsEditable));
    }

    static void eachPulseRateShadesWhatItCannotSee() {
        Bench bench({"radar.prf=10000,12500", "target.1.range=26 km", "target.1.velocity=700"});
        for (const auto& [range, rates] :
             {std::pair{1e3, 2}, {6e3, 0}, {12.5e3, 1}, {15.5e3, 1}, {20e3, 0}, {24.5e3, 1}}) {
            QCOMPARE(bench.shades("Blind ranges", {range, 0}), rates);
        }
        QCOMPARE(bench.shades("Blind speeds", {6e3, 0}), 0); // nothing hides them yet
        assign(bench.document, "processing.mti=two-pulse");
        bench.settle();
        for (const auto& [velocity, rates] :
             {std::pair{0.0, 2}, {250.0, 0}, {-500.0, 1}, {560.0, 0}, {625.0, 1}}) {
            QCOMPARE(bench.shades("Blind speeds", {6e3, velocity}), rates);
        }
    }

    static void aNarrowWindowOfRangesFillsThePicture() {
        const Bench bench({"target=1", "radar.near_range=5.5 km", "radar.far_range=7 km"});
        CW_COMPARE_NEAR(bench.chart.visibleRange().left(), 5.3e3, 150);
        CW_COMPARE_NEAR(bench.chart.visibleRange().right(), 7.2e3, 150);
    }

    static void theLongestListIsShownAndTakesNoMore() {
        Bench bench({"target=1000", "target.range=6 km", "target.1000.snr=20",
                     "processing.range_window=none"});
        QCOMPARE(bench.chart.plot().curves.front().x.size(), 1000U);
        CW_COMPARE_NEAR(bench.prediction(999).toDouble(), 20 - 1.76, 0.15);
        bench.drag({6e3, 0}, {8e3, 100});
        bench.press(Qt::Key_A);
        bench.press(Qt::Key_D);
        QCOMPARE(bench.document.undoStack().count(), 1);
    }

    static void keysAddDuplicateAndRemove() {
        Bench bench({"target=0", "radar.mode=fmcw", "radar.bandwidth=100 MHz"});
        bench.press(Qt::Key_A);
        bench.press(Qt::Key_A);
        QVERIFY(bench.prediction(0).contains('.') && bench.prediction(1).contains('.'));
        const QPointF place(bench.value(fields().target.range, 1),
                            bench.value(fields().target.velocity, 1));
        QVERIFY(place.x() != bench.value(fields().target.range, 0));
        assign(bench.document, "target.2.swerling=3");
        bench.press(Qt::Key_D);
        QCOMPARE(bench.document.scenario().integer(fields().target.swerling, 2), 3);
        bench.drag(place, {place.x(), 200});
        QCOMPARE(bench.value(fields().target.velocity, 1), place.y());
        CW_COMPARE_NEAR(bench.value(fields().target.velocity, 2), 200, 4);
        for (int left = 2; left >= 0; --left) {
            bench.press(Qt::Key_Delete);
            QCOMPARE(bench.table.model()->rowCount(), left);
        }
        const int steps = bench.document.undoStack().count();
        for (const Qt::Key key : {Qt::Key_Delete, Qt::Key_D, Qt::Key_C}) {
            bench.press(key);
        }
        QCOMPARE(bench.document.undoStack().count(), steps);
    }

    static void typingInTheTableMovesTheDot() {
        const Bench bench;
        QTest::mouseClick(
            bench.table.viewport(), Qt::LeftButton, {},
            bench.table.visualRect(bench.table.model()->index(0, velocityColumn)).center());
        QTest::keyClick(&bench.table, '-');
        QTest::keyClicks(QApplication::focusWidget(), "2 km/s");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QTRY_COMPARE(bench.chart.plot().curves.front().y.front(), -2000);
        QVERIFY(bench.chart.visibleRange().contains(6e3, -2000));
    }

    static void noCellIsCutShortInANarrowEditor() {
        Bench bench({"target.1.velocity=-1234.5", "target.1.snr=auto", "target.1.rcs=0.005"});
        const QAbstractItemView& cells = bench.table;
        for (const int width : {300, 800}) {
            bench.editor.resize(width, 520);
            QTRY_COMPARE(bench.table.horizontalScrollBar()->isVisible(), width == 300);
            for (int column = 0; column <= predictedColumn; ++column) {
                QVERIFY(bench.table.columnWidth(column) >= cells.sizeHintForColumn(column));
            }
        }
        QCOMPARE(cells.model()->index(0, 0).data(), "6 km");
        QCOMPARE(cells.model()->index(0, velocityColumn).data(), "−1234.5");
        QCOMPARE(cells.model()->headerData(velocityColumn, Qt::Horizontal), "Velocity\n(m/s)");
    }

    static void aBadSettingIsNamedAndLeavesNoPrediction() {
        Bench bench;
        assign(bench.document, "radar.far_range=99 km");
        bench.settle();
        CW_VERIFY_CONTAINS(bench.editor.findChild<QLabel*>("targets.hint")->text(),
                           "Farthest range");
        QCOMPARE(bench.prediction(0), "");
        bench.document.undoStack().undo();
        bench.settle();
        QVERIFY(bench.prediction(0).toDouble() > 0);
    }
};

CW_TEST_SUITE(TargetEditorTest)
#include "target_editor_test.moc"
