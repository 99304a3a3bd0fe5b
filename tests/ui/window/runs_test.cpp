#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/toy.hpp"

#include <QListWidget>

using namespace cw;
using namespace cw::test;

namespace {

void clickCard(const User& user, int row) {
    const auto& cards = user.find<QListWidget>("history");
    QTest::mouseClick(cards.viewport(), Qt::LeftButton, {},
                      cards.visualItemRect(cards.item(row)).center());
}

void runWithSize(User& user, const QString& size) {
    QVERIFY(user.waitUntilIdle());
    user.enter("source.size", size);
    QVERIFY(user.waitUntilIdle());
}

} // namespace

/// Drags, and the history as the window shows it.
class RunsTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }
    static void init() { toy = std::make_unique<Toy>(); }

    static void duringADragEachRunGetsToShowAFrame() {
        User user(toyStudy());
        QVERIFY(user.waitUntilIdle());
        ui::Document& document = user.window.document();
        toy->framesAllowed = 0;
        document.beginGesture();
        for (int size = 10; size <= 20; ++size) {
            assign(document, "source.size=" + std::to_string(size));
            QTest::qWait(2);
        }
        QTRY_COMPARE(toy->runs, 2);
        std::vector<float> shown;
        connect(
            &user.window.runs(), &ui::RunController::frameArrived,
            [&](const std::shared_ptr<const Raster>& frame) { shown.push_back(frame->peak()); });
        toy->framesAllowed = 1;
        QTRY_COMPARE(shown, (std::vector{10.0F, 20.0F}));
        QVERIFY(!user.find("stale").isVisible());
        document.endGesture();
        toy->framesAllowed = 4;
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(toy->runs, 3);
    }

    static void aDragLeavesOneEntryThoughItsRunsFinish() {
        User user(toyStudy());
        QVERIFY(user.waitUntilIdle());
        ui::Document& document = user.window.document();
        document.beginGesture();
        for (const char* step : {"source.size=3", "source.size=4", "source.size=5"}) {
            assign(document, step);
            QVERIFY(user.waitUntilIdle());
        }
        document.endGesture();
        QCOMPARE(toy->runs, 4);
        QCOMPARE(user.window.history().entries().size(), 2U);
        QCOMPARE(user.window.history().entries().back().changes, QStringList{"Size 5 m"});
    }

    static void undoShowsAKnownResultWithoutARun() {
        User user(toyStudy());
        runWithSize(user, "3");
        User::press(QKeySequence::Undo);
        QCOMPARE(peakShown(user), 8.0F);
        QTRY_COMPARE(user.reads("measured"), "8 m");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(toy->runs, 2);
        User::press(Qt::Key_F5);
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(toy->runs, 3);
        QCOMPARE(user.window.history().entries().size(), 2U);
    }

    static void aCardShowsItsRunAndRestoringItCanBeUndone() {
        User user(toyStudy());
        runWithSize(user, "3");
        runWithSize(user, "4");
        QTRY_VERIFY(!user.find<QListWidget>("history")
                         .item(2)
                         ->data(Qt::DecorationRole)
                         .value<QPixmap>()
                         .isNull());
        clickCard(user, 1);
        QCOMPARE(peakShown(user), 12.0F);
        QCOMPARE(user.reads("visit"), "Run 2: Size 3 m");
        QCOMPARE(user.scenario().quantity(toy->size), 4.0);
        user.click("presentVisit");
        QCOMPARE(peakShown(user), 16.0F);

        clickCard(user, 2);
        user.click("restoreVisit");
        QCOMPARE(user.scenario().quantity(toy->size), 2.0);
        QCOMPARE(user.reads("visit"), "");
        User::press(QKeySequence::Undo);
        QCOMPARE(peakShown(user), 16.0F);
        QCOMPARE(toy->runs, 3);
    }

    static void thePinOutlastsAnotherScenario() {
        const Folder folder;
        User user(toyStudy());
        QVERIFY(user.waitUntilIdle());
        User::press(QKeySequence("Ctrl+P"));
        user.drop(QString::fromStdString(folder.study().file));
        QTRY_VERIFY(user.scenario().schema().kind == "sar");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.window.history().pinned()->number, 1);
        clickCard(user, 1);
        QCOMPARE(peakShown(user), 8.0F);
        QVERIFY(!user.find("restoreVisit").isEnabled());
    }
};

CW_TEST_SUITE(RunsTest)
#include "runs_test.moc"
