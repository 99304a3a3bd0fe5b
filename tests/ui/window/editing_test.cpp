#include "core/scenario/units.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/toy.hpp"

#include <QComboBox>
#include <QListWidget>
#include <QProgressBar>
#include <QTemporaryDir>

using namespace cw;
using namespace cw::test;

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }
    static void init() { toy = std::make_unique<Toy>(); }
    static void cleanup() { QCOMPARE(toy->callsOnTheGuiThread, 0); }

    static void anEditRerunsAndCanBeUndone() {
        const User user(toyStudy());
        QTRY_COMPARE_WITH_TIMEOUT(user.reads("measured"), "8 m", 60'000);
        user.type("source.size", "1.5km");
        QTRY_COMPARE(user.reads("twice"), "3 km");
        QVERIFY(user.reads("help").startsWith("From end to end."));
        QVERIFY(!user.window.isWindowModified());
        User::press(Qt::Key_Return);
        QCOMPARE(user.find<QLineEdit>("source.size").text(), "1.5 km");
        QVERIFY(user.window.isWindowModified());
        QTRY_COMPARE(peakShown(user), 6000.0F);

        User::press(QKeySequence::Undo);
        QCOMPARE(user.find<QLineEdit>("source.size").text(), "2 m");
        QVERIFY(!user.window.isWindowModified());
        QTRY_COMPARE(peakShown(user), 8.0F);
        User::press(QKeySequence::Redo);
        QTRY_COMPARE(peakShown(user), 6000.0F);
    }

    static void aBadValueIsFlaggedInPlaceAndChangesNothing() {
        User user(toyStudy());
        QVERIFY(user.waitUntilIdle());
        for (const char* text : {"3 GHz", "6 km", "", "wide"}) {
            user.type("source.size", text);
            User::press(*text == 0 ? Qt::Key_Delete : Qt::Key_End);
            User::press(Qt::Key_F5);
            QVERIFY2(!user.reads("source.size.problem").isEmpty(), text);
            QCOMPARE(user.find<QLineEdit>("source.size").text(), text);
        }
        QCOMPARE(user.scenario().quantity(toy->size), 2.0);
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(toy->runs, 1);
        User::press(Qt::Key_Escape);
        QCOMPARE(user.find<QLineEdit>("source.size").text(), "2 m");
        QCOMPARE(user.reads("source.size.problem"), "");
    }

    static void aFieldShowsWhileItAppliesAndTakesTheChecksBlame() {
        User user(toyStudy());
        QVERIFY(!user.find("source.hole").isVisible());
        QVERIFY(!user.find("source.method").isVisible());
        turnWheel(user.find("source.shape"), {5, 5}, -1);
        QCOMPARE(user.scenario().word(toy->shape), "rod");
        QTest::keyClick(&user.find("source.shape"), Qt::Key_Down);
        QTRY_VERIFY(user.find("source.hole").isVisible());
        user.enter("source.hole", "3");
        QTRY_COMPARE(user.reads("source.hole.problem"), "Must be less than the size");
        user.enter("source.size", "4");
        QTRY_COMPARE(user.reads("source.hole.problem"), "");
    }

    static void itemsAreAddedAndRemovedWithinTheirLimits() {
        User user(toyStudy());
        QVERIFY(!user.find("add").isEnabled());
        user.select("Echo 1");
        QVERIFY(!user.find("remove").isEnabled());
        user.click("add");
        user.type("echo.delay", "5 ms");
        user.click("add");
        QVERIFY(!user.find("add").isEnabled());
        user.select("Echo 1");
        user.click("remove");
        QCOMPARE(user.scenario().items("echo"), 2U);
        QCOMPARE(user.find<QLineEdit>("echo.delay").text(), "5 ms");

        user.select("Echo 2");
        for (int step = 0; step < 4; ++step) {
            User::press(QKeySequence::Undo);
        }
        QVERIFY(user.scenario() == Scenario(toy->schema));
        QCOMPARE(user.find<QTreeWidget>("sections").currentItem()->text(0), "Echo 1");
    }

    static void problemsAreCountedBeforeARunAndLeadToTheirField() {
        const User user(toyStudy());
        User::press(Qt::CTRL | Qt::Key_R);
        const auto& tabs = user.find<QTabWidget>("bottom");
        const auto& list = user.find<QListWidget>("problems");
        user.type("source.size", "4.5 km");
        QTRY_COMPARE(tabs.tabText(2), "Problems (1)");
        user.click("alert");
        QVERIFY(list.isVisible());
        QCOMPARE(list.item(0)->text(), "The source is <i>very</i> large");

        user.enter("source.size", "1");
        QTest::keyClick(&user.find("source.shape"), Qt::Key_Down);
        user.select("Echo 1");
        QTRY_COMPARE(list.item(0)->text(), "Source › Hole: must be less than the size");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {40, 8});
        QCOMPARE(QApplication::focusWidget()->objectName(), "source.hole");
        User::press(QKeySequence::Undo);
        QTRY_COMPARE(tabs.tabText(2), "Problems");
    }

    static void finishedRunsCorrectTheExpectedTime() {
        toy->cost = {1e6, 1e4};
        toy->framesAllowed = 0;
        User user(toyStudy());
        const auto expected = [&] {
            return parseQuantity(user.reads("expected_time").toStdString(), Unit::second);
        };
        QTRY_VERIFY_WITH_TIMEOUT(!user.reads("expected_time").isEmpty(), 60'000);
        const QString modelled = user.reads("expected_time");
        toy->framesAllowed = 4;
        QVERIFY(user.waitUntilIdle());
        QVERIFY(user.reads("expected_time") != modelled);
        const double taken = user.window.history().entries().back().outcome->seconds;
        CW_COMPARE_NEAR(expected(), taken, 0.04 + 0.1 * taken);
    }

    static void progressIsShownAFewTimesASecond() {
        toy->framesAllowed = 0;
        User user(toyStudy());
        QTRY_COMPARE_WITH_TIMEOUT(user.reads("state"), "Running…", 60'000);
        int changes = 0;
        const auto& bar = user.find<QProgressBar>();
        const QObject listener;
        connect(&bar, &QProgressBar::valueChanged, &listener, [&] { ++changes; });
        for (int step = 1; step <= 50; ++step) {
            emit user.window.runs().progressed(step / 100.0);
        }
        QTRY_COMPARE(bar.value(), 500);
        QCOMPARE(changes, 1);
    }

    static void aNegativeValueShowsAMinusSignAndIsReadBack() {
        User user(toyStudy());
        user.select("Echo 1");
        user.enter("echo.delay", "-2 ms");
        auto& field = user.find<QLineEdit>("echo.delay");
        QCOMPARE(field.text(), "−2 ms");
        field.setCursorPosition(2);
        QTest::keyClicks(&field, "5\r");
        QCOMPARE(user.scenario().quantity(toy->delay, 0), -0.025);
    }

    static void framesShowAsTheyComeUntilEscape() {
        toy->framesAllowed = 1;
        const User user(toyStudy());
        QTRY_COMPARE_WITH_TIMEOUT(peakShown(user), 2.0F, 60'000);
        toy->framesAllowed = 2;
        QTRY_COMPARE(peakShown(user), 4.0F);
        QTRY_COMPARE(user.find<QProgressBar>().value(), 500);
        QVERIFY(user.reads("state").endsWith(" left"));
        User::press(Qt::Key_Escape);
        QCOMPARE(user.reads("state"), "Cancelled at 50 %");

        toy->framesAllowed = 4;
        QTest::qWait(50);
        QCOMPARE(peakShown(user), 4.0F);
        User::press(Qt::Key_F5);
        QTRY_VERIFY(user.reads("state").startsWith("Done in"));
        QCOMPARE(peakShown(user), 8.0F);
    }

    static void aBusyScreenGetsOnlyTheNewestFrame() {
        toy->framesAllowed = 0;
        const User user(toyStudy());
        toy->framesAllowed = 3;
        while (toy->framesSent < 3) {
            std::this_thread::yield();
        }
        QVERIFY(toy->frames[0].expired() && toy->frames[1].expired());
        QTRY_COMPARE(peakShown(user), 6.0F);
    }

    static void editsDoNotWaitForARunAndOnlyTheLastOneRuns() {
        toy->framesAllowed = 0;
        toy->deaf = true;
        User user(toyStudy());
        const auto release = qScopeGuard([] { toy->deaf = false; });
        QTRY_COMPARE_WITH_TIMEOUT(toy->runs, 1, 60'000);
        std::vector<float> shown;
        connect(&user.view(), &ui::ImageView::rasterChanged,
                [&] { shown.push_back(peakShown(user)); });
        user.enter("source.size", "10");
        user.enter("source.size", "100");
        toy->framesAllowed = 4;
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(toy->runs, 2);
        QCOMPARE(shown.back(), 400.0F);
        QVERIFY(std::ranges::min(shown) >= 100);
    }

    static void aFailedRunIsShownAndSurvived() {
        User user(toyStudy());
        user.click("source.broken");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "the <b>source</b> broke");
        QCOMPARE(user.find<QLabel>("banner").textFormat(), Qt::PlainText);
        user.click("source.broken");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "");
        QCOMPARE(peakShown(user), 8.0F);
    }

    static void rerunsCanBeTurnedOff() {
        User user(toyStudy());
        QVERIFY(user.waitUntilIdle());
        User::press(Qt::CTRL | Qt::Key_R);
        user.enter("source.size", "3");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(peakShown(user), 8.0F);
        QCOMPARE(user.reads("state"), "Out of date: press F5");
        user.type("source.size", "5");
        User::press(Qt::Key_F5);
        QTRY_COMPARE(peakShown(user), 20.0F);
    }

    static void anOldOrUnfinishedImageIsMarkedAndNotExportedUnasked() {
        const QTemporaryDir folder;
        User user(toyStudy());
        QVERIFY(user.waitUntilIdle());
        toy->framesAllowed = 1;
        user.enter("source.size", "3");
        QTRY_COMPARE(peakShown(user), 3.0F);
        user.pressAnswering(QKeySequence("Ctrl+Shift+F"), {QMessageBox::No});
        QVERIFY(!QFile::exists(folder.filePath("a.png")));
        User::press(Qt::Key_Escape);
        QTRY_VERIFY(user.find("stale").isVisible());

        toy->framesAllowed = 4;
        User::press(Qt::Key_F5);
        QTRY_COMPARE(user.reads("measured"), "12 m");
        QVERIFY(!user.find("stale").isVisible());

        User::press(Qt::CTRL | Qt::Key_R);
        user.enter("source.size", "4");
        user.pressAnswering(QKeySequence("Ctrl+Shift+F"),
                            {QMessageBox::Yes, QMessageBox::Save, folder.filePath("a.png")});
        QTRY_COMPARE(user.reads("state"), "Wrote a.png");
        QVERIFY(user.find("stale").isVisible());
    }

    static void neitherAnEditNorAStrayEnterBreaksOffAnExport() {
        const QTemporaryDir folder;
        User user(toyStudy());
        QVERIFY(user.waitUntilIdle());
        toy->framesAllowed = 1;
        user.pressAnswering(QKeySequence("Ctrl+Shift+D"), {folder.filePath("toy")});
        user.pressAnswering(QKeySequence("Ctrl+Q"), {QMessageBox::NoButton});
        user.enter("source.size", "3");
        toy->framesAllowed = 4;
        QTRY_COMPARE(peakShown(user), 12.0F);
        QFile dataset(folder.filePath("toy.h5"));
        QVERIFY(dataset.open(QIODevice::ReadOnly));
        QCOMPARE(dataset.readAll(), "2 m");
    }

    static void aTallerWindowGivesItsRoomToTheFigures() {
        User user(toyStudy());
        const int tree = user.find<QTreeWidget>("sections").height();
        const int view = user.view().height();
        user.window.resize(user.window.size() + QSize(0, 60));
        QTRY_COMPARE(user.view().height(), view + 60);
        QCOMPARE(user.find<QTreeWidget>("sections").height(), tree);
    }

    static void theThemeReachesTheImageView() {
        const User user(toyStudy());
        const auto isDark = [&] { return qGray(user.view().grab().toImage().pixel(2, 2)) < 128; };
        const bool before = isDark();
        User::press(Qt::CTRL | Qt::Key_T);
        QTRY_COMPARE(isDark(), !before);
        User::press(Qt::CTRL | Qt::Key_T);
        QTRY_COMPARE(isDark(), before);
    }

    static void keysAndControlsChangeTheViewWithoutARun() {
        User user(toyStudy());
        QVERIFY(user.waitUntilIdle());
        const double fitted = user.view().viewport().scale;
        User::press(Qt::Key_P);
        QCOMPARE(user.view().viewport().centre, QPointF(13.5, -15.5));
        QCOMPARE(user.reads("readout"), "x 13.50 m   y −15.50 m   18.06 dB   phase 0.0°");
        QVERIFY(user.view().viewport().scale > fitted);
        User::press(Qt::Key_F);
        QCOMPARE(user.view().viewport().scale, fitted);

        QTest::keyClick(&user.find("palette"), Qt::Key_Down);
        user.enter("range", "25");
        QCOMPARE(user.view().look().palette, "Viridis");
        CW_COMPARE_NEAR(user.view().stretch().low, 18.06 - 25, 0.01);
        QCOMPARE(toy->runs, 1);
    }
};

CW_TEST_SUITE(EditingTest)
#include "editing_test.moc"
