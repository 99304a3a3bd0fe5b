#include "tests/support/suite.hpp"
#include "tests/ui/editors/scope/observer.hpp"
#include "ui/editors/editor.hpp"
#include "ui/window/shortcuts.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QMenuBar>
#include <QSlider>

using namespace cw;
using namespace cw::test;
using ui::Panel;

namespace {

const burst::CleanFields& clean() {
    return burst::fields().clean;
}

/// The largest magnitude in a column of the raw spectrogram, between two frequencies.
float loudest(const ui::Shot& shot, double time, double low, double high) {
    float most = 0;
    for (int step = 0; step <= 20; ++step) {
        const QPointF place(time, std::lerp(low, high, step / 20.0));
        most = std::max(most, std::abs(ui::valueAt(*shot.raw.raster, place).value_or(NAN)));
    }
    return most;
}

} // namespace

class ScopeTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void itOpensOnTheStrongestBurstAndFitsASmallScreen() {
        Observer user;
        QVERIFY(user.scope().hasFocus() && !user.view().isVisible());
        const burst::Candidate peak = user.shot().peak;
        QVERIFY(std::abs(peak.time - 5) < 0.004 && std::abs(peak.dm - 300) < 3 && peak.snr > 32);
        QCOMPARE(user.window.size(), QSize(1366, 700));

        // On the screen, the burst's column is brighter than one beside it.
        const QImage screen = user.scope().grabFramebuffer();
        const auto light = [&](double time) {
            int sum = 0;
            for (int megahertz = 1220; megahertz < 1600; megahertz += 20) {
                const QPointF pixel = user.pixelOf(Panel::dedispersed, {time, 1e6 * megahertz});
                sum += qGreen(screen.pixel((pixel * screen.devicePixelRatio()).toPoint()));
            }
            return sum;
        };
        QVERIFY(light(peak.time) > 1.5 * light(peak.time + user.aim().span / 4));

        for (const char* keys : {"Ctrl+B", "Ctrl+L", "Ctrl+E"}) {
            User::press(QKeySequence(keys));
            QApplication::processEvents();
            QVERIFY(user.waitUntilIdle());
            QCOMPARE(user.window.size(), QSize(1366, 700));
        }
    }

    static void itShowsDataWithoutASearch() {
        User user(Folder().study());
        user.find<QAction>("live").setChecked(false);
        user.window.document().replace(burstStudy());
        QVERIFY(user.waitUntilIdle());
        QVERIFY(user.find<ui::ScopeView>().scene().shot);
        QCOMPARE(user.reads("scope.count"), "Not searched");
        User::press(Qt::Key_F5);
        QTRY_COMPARE_WITH_TIMEOUT(user.reads("scope.count"), "3 candidates", 60'000);
    }

    static void theDmFollowsSliderKeysAndTypingWithoutASearch() {
        Observer user;
        const double best = user.shot().peak.snr;
        auto& slider = user.find<QSlider>("scope.dmSlider");
        dragAcross(slider, {5, 5}, slider.rect().center());
        QVERIFY(std::abs(user.shot().aim.dm - 200) < 3);
        QVERIFY(user.shot().peak.snr < best / 2);

        User::press(Qt::Key_D);
        QTest::keyClicks(QApplication::focusWidget(), "300.25\r");
        QCOMPARE(user.shot().aim.dm, 300.25);
        QVERIFY(user.shot().peak.snr > 0.9 * best);
        User::press(Qt::Key_Greater);
        QVERIFY(user.shot().aim.dm > 300.25);
        QCOMPARE(user.runs, 0);
        QVERIFY(!user.window.document().isModified());
    }

    static void theMouseMovesInTime() {
        Observer user;
        ui::ScopeView& scope = user.scope();
        const burst::Aim before = user.aim();
        const double time = before.time + before.span / 4;
        const QPointF pixel = user.pixelOf(Panel::dedispersed, {time, 1.4e9}).toPoint();
        turnWheel(scope, pixel, -3);
        QVERIFY(user.aim().span > 1.9 * before.span);
        QVERIFY(std::abs(user.pixelOf(Panel::series, {time, 0}).x() - pixel.x()) < 1);
        dragAcross(scope, pixel, pixel - QPointF(100, 0));
        QVERIFY(std::abs(user.pixelOf(Panel::plane, {time, 0}).x() - pixel.x() + 100) < 1);

        dragAcross(scope, user.pixelOf(Panel::overview, {3, 1.4e9}),
                   user.pixelOf(Panel::overview, {7, 1.4e9}));
        QVERIFY(std::abs(user.shot().aim.time - 7) < 0.03);
        QTest::mouseClick(&scope, Qt::LeftButton, {},
                          user.pixelOf(Panel::overview, {9.03, 1.4e9}).toPoint());
        QVERIFY(std::abs(user.shot().peak.time - 9) < 0.004 && user.shot().peak.snr > 20);

        User::press(Qt::Key_F);
        QCOMPARE(ui::timesOf(user.shot().aim), (ui::Interval{0, 12}));
    }

    static void theReadoutComesFromTheData() {
        Observer user;
        const burst::Candidate peak = user.shot().peak;
        movePointer(user.scope(), user.pixelOf(Panel::series, {peak.time, 10}));
        const QString text = user.reads("readout");
        QVERIFY2(std::abs(text.section(' ', -1).toDouble() - peak.snr) < 0.5, qPrintable(text));
    }

    static void spacePlaysToTheEnd() {
        Observer user;
        user.scope().navigator().showTimes({9, 11});
        auto& speed = user.find<QComboBox>("scope.speed");
        QCOMPARE(speed.currentText(), "1×");
        User::press(Qt::Key_BraceRight);
        QCOMPARE(speed.currentText(), "2×");
        User::press(Qt::Key_Space);
        QVERIFY(user.scope().navigator().isPlaying());
        QTRY_VERIFY_WITH_TIMEOUT(!user.scope().navigator().isPlaying(), 60'000);
        QCOMPARE(user.shot().aim.time, 12.0);
    }

    static void aDragMasksChannelsInOneStep() {
        Observer user;
        ui::ScopeView& scope = user.scope();
        const auto beside = [&](double frequency) {
            return QPointF(scope.frame()[Panel::spectrum].area.center().x(),
                           user.pixelOf(Panel::spectrum, {0, frequency}).y());
        };
        QVERIFY(loudest(user.shot(), 5.1, 1.33e9, 1.37e9) > 0);
        dragAcross(scope, beside(1.397e9), beside(1.303e9));
        const std::vector<double> edges = user.scenario().numbers(clean().maskedBands);
        QVERIFY(edges.size() == 2 && std::abs(edges[0] - 1.3e9) < 7e6 &&
                std::abs(edges[1] - 1.4e9) < 7e6);
        QCOMPARE(loudest(user.shot(), 5.1, 1.33e9, 1.37e9), 0);
        QCOMPARE(user.runs, 1);
        QCOMPARE(user.window.document().undoStack().count(), 1);
        const QString card = user.window.history().entries().back().changes.join('\n');
        QVERIFY2(card.startsWith("Masked bands 0 → 1 (1.") && card.endsWith(" GHz)"),
                 qPrintable(card));
        QVERIFY(user.scenario().text(clean().maskedBands).ends_with(" GHz]"));
        const Folder folder;
        user.window.document().save(folder.pathOf("masked.toml"));
        QCOMPARE(
            ui::openStudy({folder.pathOf("masked.toml")}).scenario.numbers(clean().maskedBands),
            edges);

        movePointer(scope, beside(1.35e9));
        User::press(Qt::Key_Delete);
        QVERIFY(user.scenario().numbers(clean().maskedBands).empty());
        User::press(QKeySequence::Undo);
        QCOMPARE(scope.scene().masks.size(), 1);
    }

    static void aRectangleMasksWhatIsUnderIt() {
        Observer user;
        user.scope().navigator().showTimes({6, 8});
        User::press(Qt::Key_X);
        dragAcross(user.scope(), user.pixelOf(Panel::raw, {6.5, 1.5e9}),
                   user.pixelOf(Panel::raw, {7, 1.4e9}));
        QCOMPARE(loudest(user.shot(), 6.75, 1.42e9, 1.48e9), 0);
        QVERIFY(loudest(user.shot(), 7.1, 1.42e9, 1.48e9) > 0);
        QVERIFY(loudest(user.shot(), 6.75, 1.25e9, 1.35e9) > 0);
        QCOMPARE(user.aim().time, 7.0);

        QTest::mouseClick(&user.scope(), Qt::LeftButton, {},
                          user.pixelOf(Panel::raw, {6.75, 1.45e9}).toPoint());
        QVERIFY(user.scenario().numbers(clean().maskedPatches).empty());
    }

    static void aBadEditIsNamedAndKeepsThePicture() {
        Observer user;
        assign(user.window.document(), "clean.masked_bands=[1 GHz, 2 GHz]");
        QVERIFY(user.shot().peak.snr > 32);
        QVERIFY(user.reads("scope.banner").contains("every channel is masked"));
        User::press(QKeySequence::Undo);
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("scope.banner"), "");
    }

    static void aRunThatFailedBeforeTheScopeOpenedIsExplained() {
        ui::Study study = burstStudy();
        study.scenario.set(burst::fields().telescope.duration, 0.01);
        Observer user(std::move(study));
        QVERIFY(user.shot().raw.raster);
        QVERIFY2(user.reads("scope.banner").contains("short"),
                 qPrintable(user.reads("scope.banner")));
    }

    static void aColourBarOpensItsPanelsStretch() {
        Observer user;
        const ui::ScopeView& scope = user.scope();
        const auto light = [&] {
            const QImage screen = user.scope().grabFramebuffer();
            const QPointF pixel = user.pixelOf(Panel::plane, {user.aim().time, user.aim().dm});
            return qGreen(screen.pixel((pixel * screen.devicePixelRatio()).toPoint()));
        };
        const int before = light();
        for (const double expected : {scope.frame().stretch(Panel::plane).high, 500.0}) {
            QTest::mouseClick(&user.scope(), Qt::LeftButton, {},
                              scope.frame().colourBar(Panel::plane).center().toPoint());
            QWidget* popup = QApplication::activePopupWidget();
            QVERIFY(popup != nullptr);
            auto* high = popup->findChild<QDoubleSpinBox*>("high");
            QCOMPARE(high->value(), expected);
            high->setValue(500);
            popup->close();
        }
        QVERIFY(light() < before / 2);
        scope.navigator().goToTime(7);
        QVERIFY(user.shot().dedispersed.stretch.high < 10);
        QCOMPARE(scope.frame().stretch(Panel::plane).high, 500);
        QVERIFY(scope.frame().stretch(Panel::dedispersed).high < 10);
        QCOMPARE(user.runs, 0);
    }

    static void thePeakIsACandidateOnlyAtItsTimeAndDm() {
        Observer user;
        const auto fitted = [&] {
            user.shot();
            const ui::Flag* flag = user.scope().frame().flagAtPeak();
            return flag != nullptr ? QString::number(flag->snr, 'f', 1) : QString();
        };
        QCOMPARE(fitted(), user.column(1).front());
        user.scope().navigator().goToTime(7);
        QCOMPARE(fitted(), "");
        user.scope().navigator().goToTime(9);
        QCOMPARE(fitted(), "");
        user.scope().navigator().setDm(200);
        QCOMPARE(fitted(), user.column(1).at(1));
    }

    static void theResultIsTheStrongestBurstAndTakesTheKeys() {
        Observer user;
        User::press(QKeySequence("Ctrl+L"));
        QVERIFY(user.waitUntilIdle());
        QVERIFY(user.view().hasFocus());
        QVERIFY(std::abs(user.view().raster()->info().x.values.middle() - 5) < 0.004);
        User::press(QKeySequence("Ctrl+E"));
        QVERIFY(user.scope().hasFocus());
    }

    static void undoingDuringASearchBringsTheOverviewBack() {
        Observer user;
        const auto overview = user.scope().scene().overview.raster;
        assign(user.window.document(), "search.snr=10");
        emit user.window.runs().frameArrived(user.scope().scene().shot->raw.raster);
        QVERIFY(user.scope().scene().overview.raster != overview);
        user.window.document().undoStack().undo();
        QCOMPARE(user.scope().scene().overview.raster, overview);
    }

    static void otherDataTakeAwayTheOldOverviewAndCandidates() {
        Observer user;
        user.find<QAction>("live").setChecked(false);
        assign(user.window.document(), "telescope.duration=11 s");
        QVERIFY(user.shot().raw.raster);
        QVERIFY(!user.scope().scene().overview.raster && user.scope().scene().flags.empty());
        QCOMPARE(user.reads("scope.count"), "Not searched");
    }

    static void everyActionIsInAMenu() {
        const Observer user;
        const std::vector<ui::Command> commands = ui::commandsOf(*user.window.menuBar());
        QSet<QKeySequence> keys;
        for (const QAction* action : user.find<ui::Editor>("scope").actions()) {
            if (!action->isSeparator() && action->objectName() != "play") {
                QCOMPARE(std::ranges::count(commands, action, &ui::Command::action), 1);
                QVERIFY(!action->shortcut().isEmpty() && !keys.contains(action->shortcut()));
                keys << action->shortcut();
            }
        }
        QVERIFY(keys.size() > 10);
    }

    static void aFilterbankCanBeDroppedOnAnyStudy() {
        const Folder folder;
        const QString file = folder.filePath("sky.fil");
        RunContext context;
        context.backend = openBackend(BackendChoice::cpu).backend;
        context.datasets = {file.toStdString()};
        const ui::Study study = burstStudy();
        study.kind->run(study.scenario, context);

        Observer user(folder.study());
        user.drop(file);
        QVERIFY(std::abs(user.shot().peak.time - 5) < 0.004);
        QCOMPARE(user.window.windowTitle(), "sky[*] – Chirpwright");

        // Times count from the file's start, whatever part of it is searched.
        assign(user.window.document(), "input.start=7 s");
        QVERIFY(std::abs(user.shot().peak.time - 9) < 0.004);
        assign(user.window.document(), "clean.masked_patches=[9.1, 9.2, 1.4e9, 1.6e9]");
        QCOMPARE(loudest(user.shot(), 9.15, 1.45e9, 1.55e9), 0);
    }

    static void everyKindHasANewScenario() {
        User user(burstStudy());
        for (int index = 0; const Kind* kind : kinds()) {
            user.find<QMenu>("new").actions().at(index++)->trigger();
            QCOMPARE(&user.window.document().kind(), kind);
            QVERIFY(user.scenario() == Scenario(*kind->schema));
        }
    }
};

CW_TEST_SUITE(ScopeTest)
#include "scope_test.moc"
