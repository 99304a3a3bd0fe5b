#include "tests/support/suite.hpp"
#include "tests/ui/playback/film.hpp"
#include "tests/ui/playback/watching.hpp"
#include "tests/ui/window/point_study.hpp"
#include "ui/plot/plot_view.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QTableView>

using namespace cw;
using namespace cw::test;

namespace {

double highestIn(const User& user, const QString& cut) {
    return std::round(std::ranges::max(user.find<ui::PlotView>(cut).plot().curves.at(0).y));
}

QString textOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "";
}

} // namespace

/// The cursor, the cuts, the list and the exports of the frame on show.
class PlaybackTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }
    static void init() { film = std::make_unique<Film>(); }

    static void aClickFixesTheCutsUntilTheyFollowAgain() {
        User user(filmStudy());
        stepTo(user, 2);
        ui::ImageView& view = user.view();
        QCOMPARE(highestIn(user, "cutAlongX"), 45.0);
        QCOMPARE(user.find<ui::PlotView>("cutAlongY").plot().curves.at(1).label, "Threshold");

        QTest::mouseClick(&view, Qt::LeftButton, {}, view.viewport().toPixel({3000, -8}).toPoint());
        QTRY_COMPARE(highestIn(user, "cutAlongX"), 16.0);
        QVERIFY(!user.find<QCheckBox>("followSwitch").isChecked());
        stepTo(user, 4);
        QCOMPARE(highestIn(user, "cutAlongY"), 16.0);
        user.click("followSwitch");
        QTRY_COMPARE(highestIn(user, "cutAlongY"), 45.0);
        QVERIFY(!view.marks().point);

        auto& cut = user.find<ui::PlotView>("cutAlongY");
        QTest::mouseClick(&cut, Qt::LeftButton, {}, cut.toPixel({-10, 30}).toPoint());
        QCOMPARE(view.marks().point, QPointF(1080, -10));
        QTRY_VERIFY(highestIn(user, "cutAlongX") < 13);
    }

    static void theCutsShareTheZoomAndHoldTheirLevels() {
        User user(filmStudy());
        stepTo(user, 0);
        ui::ImageView& view = user.view();
        turnWheel(view, view.viewport().toPixel({1000, 5}), 4);
        const QRectF seen = view.viewport().toRegion(view.viewport().area);
        const auto& cut = user.find<ui::PlotView>("cutAlongX");
        QCOMPARE(cut.visibleRange(), QRectF(seen.left(), -10, seen.width(), 60));
        stepTo(user, 1);
        QCOMPARE(highestIn(user, "cutAlongX"), 25.0);
        QCOMPARE(cut.visibleRange().bottom(), 50.0);
        User::press(QKeySequence("Shift+U"));
        QVERIFY(!cut.isVisible());
    }

    static void aRowOfTheListLeadsToItsDetection() {
        User user(filmStudy());
        stepTo(user, 3);
        ui::ImageView& view = user.view();
        User::press(QKeySequence("Shift+L"));
        turnWheel(view, view.viewport().toPixel({1000, 5}), 8);
        auto& table = user.find<QTableView>("found");
        QTRY_VERIFY(table.isVisible());
        QCOMPARE(table.currentIndex().row(), 0);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(1, 0)).center());
        QTRY_COMPARE(highestIn(user, "cutAlongX"), 16.0);
        QVERIFY(view.viewport().area.contains(view.viewport().toPixel({3000, -8})));
        QCOMPARE(table.currentIndex().row(), 1);
        QTest::keyClick(&table, Qt::Key_Up);
        QCOMPARE(view.marks().point, QPointF(1060, 5));
        QTest::keySequence(&table, QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text().trimmed(),
                 "Range (m)\tSNR (dB)\n1060.0\t25.0\n3000.0\t16.0");
    }

    static void theLegendSwitchesLayersOnTheScreen() {
        User user(filmStudy());
        stepTo(user, 5);
        QImage before = user.view().grab().toImage();
        for (const char* entry : {"showTrailsButton", "showTruthButton", "showDetectionsButton"}) {
            user.click(entry);
            const QImage after = user.view().grab().toImage();
            QVERIFY2(std::exchange(before, after) != after, entry);
        }
        QVERIFY(!user.view().depiction().layers);
    }

    static void exportsTakeTheFrameAndTheStretchOnShow() {
        const Folder folder;
        film->holdsRuns = true;
        User user(filmStudy());
        QTRY_VERIFY(frameShown(user) >= 0);
        User::press(QKeySequence("Ctrl+Home"));
        QTRY_COMPARE(frameShown(user), 0);
        User::press(Qt::Key_Greater);
        QTRY_COMPARE(frameShown(user), 1);
        user.pressAnswering(QKeySequence("Ctrl+Shift+X"), {folder.filePath("map.png")});
        QTRY_COMPARE(user.reads("state"), "Wrote map.png");
        // 25 dB is half way up the 50 dB that the first frame asked for.
        const QImage pixels(folder.filePath("map.png"));
        const QImage colours = ui::paletteColours("Viridis");
        const QRgb peak = pixels.pixel(102, 31 - 21);
        QVERIFY(peak == colours.pixel(127, 0) || peak == colours.pixel(128, 0));
        user.pressAnswering(QKeySequence("Ctrl+Shift+N"), {folder.filePath("map.csv")});
        QTRY_VERIFY(textOf(folder.filePath("map.csv")).contains("\n1020,5,17.78"));
    }

    static void aDatasetTakesAnyOfTheKindsFormats() {
        const Folder folder;
        User user(filmStudy());
        for (const auto& [typed, written] : {std::pair("a.txt", "a.txt"), {"b.x", "b.x.h5"}}) {
            QVERIFY(user.waitUntilIdle());
            user.pressAnswering(QKeySequence("Ctrl+Shift+D"), {folder.filePath(typed)});
            QTRY_VERIFY(QFile::exists(folder.filePath(written)));
        }
    }
};

CW_TEST_SUITE(PlaybackTest)
#include "playback_test.moc"
