#include "tests/support/suite.hpp"
#include "tests/ui/playback/film.hpp"
#include "tests/ui/playback/watching.hpp"
#include "tests/ui/window/point_study.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/window/shortcuts.hpp"

#include <QComboBox>
#include <QMenuBar>
#include <QSlider>

using namespace cw;
using namespace cw::test;

/// The transport, and what edits and the history do to it.
class PlayerTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }
    static void init() { film = std::make_unique<Film>(); }

    static void itPlaysBeforeTheRunEndsAndSpacePauses() {
        film->holdsRuns = true;
        User user(filmStudy());
        QStringList titles;
        connect(&user.view(), &ui::ImageView::rasterChanged, &user.window, [&](bool present) {
            titles << (present ? user.view().raster()->info().title.c_str() : "Map");
        });
        QTRY_VERIFY(frameShown(user) > 1);
        QCOMPARE(titles.count("Map"), titles.size());
        const int seen = frameShown(user);
        User::press(Qt::Key_Space);
        QTest::qWait(200);
        QCOMPARE(frameShown(user), seen);
        QCOMPARE(peakPlace(user), 1000 + 20.0 * seen);
        QVERIFY(user.view().raster()->info().markers[0].trail.empty());

        film->holdsRuns = false;
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(std::ssize(user.view().raster()->info().markers[0].trail), seen);
        user.click("playFramesButton");
        QTRY_VERIFY(frameShown(user) != seen);
        QCOMPARE(film->callsOnTheGuiThread, 0);
    }

    static void aPauseKeepsAJumpThatIsStillOnItsWay() {
        User user(filmStudy());
        stepTo(user, 0);
        ui::Player& player = user.window.result().playback().player();
        player.setPlaying(true);
        player.seek(30);
        player.setPlaying(false);
        QTRY_COMPARE(frameShown(user), 30);
    }

    static void stepsWrapOnlyWhileItLoops() {
        User user(filmStudy());
        stepTo(user, 3);
        QCOMPARE(user.reads("framePosition"), "4 / 40   0.15 s");
        stepTo(user, 0);
        user.click("previousFrameButton");
        QTRY_COMPARE(frameShown(user), 39);
        user.click("loopButton");
        user.click("nextFrameButton");
        user.click("previousFrameButton");
        QTRY_COMPARE(frameShown(user), 38);
        User::press(Qt::Key_Space);
        QTRY_VERIFY(!playerOf(user).isPlaying());
        QTRY_COMPARE(frameShown(user), 39);
        User::press(Qt::Key_Space);
        QCOMPARE(playerOf(user).frame(), 0U);
    }

    static void slowFramesAreLeftOutToKeepTheTime() {
        User user(filmStudy());
        assign(user.window.document(), "mover.frames=100000");
        stepTo(user, 0);
        User::press(Qt::Key_BraceRight);
        QCOMPARE(user.find<QComboBox>("speed").currentText(), "2×");
        film->millisecondsAFrame = 100;
        film->framesMade = 0;
        QElapsedTimer clock;
        clock.start();
        User::press(Qt::Key_Space);
        QTRY_VERIFY(frameShown(user) >= 24);
        QVERIFY(film->framesMade < frameShown(user) / 2);
        QVERIFY(static_cast<qint64>(playerOf(user).frame()) * 25 <= clock.elapsed());
    }

    static void theNewestRequestWinsWhileScrubbing() {
        User user(filmStudy());
        stepTo(user, 0);
        auto& slider = user.find<QSlider>("frameSlider");
        film->holdsFrames = true;
        film->framesMade = 0;
        QTest::mousePress(&slider, Qt::LeftButton, {}, slider.rect().center());
        QVERIFY(std::abs(slider.value() - 20) <= 1);
        for (int x = slider.width() / 2; x < slider.width(); x += 4) {
            movePointer(slider, QPointF(x, 4), Qt::LeftButton);
        }
        QTest::mouseRelease(&slider, Qt::LeftButton);
        film->holdsFrames = false;
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(frameShown(user), 39);
        QCOMPARE(film->framesMade, 2);
    }

    static void zoomStretchAndTextureStayFromFrameToFrame() {
        User user(filmStudy());
        stepTo(user, 0);
        ui::ImageView& view = user.view();
        turnWheel(view, view.viewport().toPixel({1000, 5}), 2);
        const QRectF seen = view.viewport().toRegion(view.viewport().area);
        QCOMPARE(seen.height(), 32.0);
        QVERIFY(seen.width() < 3000);
        for (int frame = 1; frame < 5; ++frame) {
            const int filled = film->texturesFilled;
            User::press(Qt::Key_Greater);
            QTRY_VERIFY(frameShown(user) == frame && film->texturesFilled > filled);
            QCOMPARE(view.viewport().toRegion(view.viewport().area), seen);
            QCOMPARE(std::pair(view.stretch().low, view.stretch().high), std::pair(0.0, 50.0));
        }
        QCOMPARE(film->texturesLinked, 1);
    }

    static void anEditShowsInTheSameFrameAndABadOneKeepsThePicture() {
        User user(filmStudy());
        stepTo(user, 6);
        QTest::keyClick(&user.find("selector.Beam"), Qt::Key_Down);
        film->holdsRuns = true;
        user.enter("mover.pace", "50");
        QTRY_COMPARE(peakPlace(user), 1300.0);
        QCOMPARE(user.view().raster()->info().markers[1].place.y, 12.0);
        QVERIFY(!user.find<QAction>("pin").isEnabled());

        user.click("playFramesButton");
        assign(user.window.document(), "mover.pace=-1");
        QTRY_COMPARE(user.reads("banner"), "Mover › Pace: must not be negative");
        QVERIFY(user.waitUntilIdle());
        const int held = frameShown(user);
        QTest::qWait(150);
        QCOMPARE(peakPlace(user), 1000 + 50.0 * held);

        assign(user.window.document(), "mover.pace=10");
        QCOMPARE(static_cast<int>(playerOf(user).frame()), held);
        QTRY_VERIFY(frameShown(user) != held);
        QCOMPARE(peakPlace(user), 1000 + 10.0 * frameShown(user));
        QCOMPARE(user.reads("banner") + user.reads("stale"), "");
    }

    static void withoutLiveRunsAnEditWaitsForF5() {
        User user(filmStudy());
        stepTo(user, 2);
        User::press(QKeySequence("Ctrl+R"));
        assign(user.window.document(), "mover.pace=100");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(peakPlace(user), 1040.0);
        QVERIFY(user.find("stale").isVisible());
        film->holdsRuns = true;
        User::press(Qt::Key_F5);
        QTRY_COMPARE(peakPlace(user), 1200.0);
        User::press(Qt::Key_Escape);
        QVERIFY(user.waitUntilIdle());
        QApplication::processEvents();
        QVERIFY(!user.find("stale").isVisible());
    }

    static void visitsAndComparisonsShowTheSameFrame() {
        User user(filmStudy());
        stepTo(user, 0);
        User::press(QKeySequence("Ctrl+P"));
        assign(user.window.document(), "mover.pace=50");
        assign(user.window.document(), "mover.frames=60");
        stepTo(user, 4);
        const ui::Comparison& comparison = user.view().depiction().comparison;
        QCOMPARE(peakPlace(user), 1200.0);
        QCOMPARE(comparison.reference->info().markers[0].place.x, 1080.0);
        const std::vector<Curve>& curves = user.find<ui::PlotView>("cutAlongX").plot().curves;
        const auto before = std::ranges::find(curves, "Run 1", &Curve::label);
        QVERIFY(before != curves.end() && before->y.at(108) > 44);

        User::press(QKeySequence("Alt+Left"));
        QTRY_COMPARE(peakPlace(user), 1080.0);
        QVERIFY(!comparison.reference);
        user.click("presentVisit");
        QTRY_COMPARE(peakPlace(user), 1200.0);
        User::press(QKeySequence("Shift+W"));
        QCOMPARE(comparison.mode, ui::Compare::wipe);
        User::press(QKeySequence("Ctrl+End"));
        QTRY_COMPARE(user.reads("refusal"), "The reference has no frame at this time.");
    }

    static void anotherStudyStartsAfreshAndOneFrameHasNoTransport() {
        const Folder folder;
        User user(filmStudy());
        stepTo(user, 3);
        user.window.document().replace(folder.study());
        QVERIFY(user.waitUntilIdle());
        for (const char* part : {"transport", "cuts", "selectors", "legend"}) {
            QVERIFY2(!user.find(part).isVisible(), part);
        }
        QCOMPARE(user.view().look().palette, "Grey");
        user.window.document().replace(filmStudy());
        QCOMPARE(playerOf(user).frame(), 0U);
        QTRY_VERIFY(frameShown(user) > 0);
        QCOMPARE(user.view().look().palette, "Viridis");
        ui::Study brief = filmStudy();
        applyAssignment(brief.scenario, "mover.frames=12");
        user.window.document().replace(brief);
        QTRY_COMPARE(user.find<QComboBox>("speed").currentText(), "0.25×");
        assign(user.window.document(), "mover.frames=1");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(frameShown(user), 0);
        QVERIFY(!user.find("transport").isVisible() && user.find("cuts").isVisible());
    }

    static void aHiddenPaneMakesNoFrames() {
        User user(filmStudy());
        QVERIFY(user.waitUntilIdle());
        user.window.result().hide();
        QTRY_VERIFY(!ui::Worker::anyBusy());
        film->framesMade = 0;
        QTest::qWait(200);
        QCOMPARE(film->framesMade, 0);
        user.window.result().show();
        QTRY_VERIFY(film->framesMade > 1);
    }

    static void itsKeysAreItsOwnAndItFitsASmallScreen() {
        User user(filmStudy());
        QVERIFY(user.waitUntilIdle());
        QMap<QKeySequence, const QAction*> owners;
        for (const auto& [menu, action] : ui::commandsOf(*user.window.menuBar())) {
            QVERIFY2(owners.value(action->shortcut(), action) == action, qPrintable(menu));
            owners[action->shortcut()] = action;
        }
        QCOMPARE(owners.value(QKeySequence("Alt+7"))->text(), "Next Beam");
        User::press(QKeySequence("Alt+2"));
        QTest::qWait(50);
        QVERIFY(user.window.minimumSizeHint().height() <= 700);
    }
};

CW_TEST_SUITE(PlayerTest)
#include "player_test.moc"
