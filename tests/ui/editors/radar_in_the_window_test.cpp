#include "core/radar/fields.hpp"
#include "core/run/catalog.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/editors/radar_study.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/editors/targets/target_editor.hpp"
#include "ui/playback/playback.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/sweep/sweep_pane.hpp"
#include "ui/view/figure_table.hpp"
#include "ui/window/file_commands.hpp"

#include <QTabBar>

using namespace cw;
using namespace cw::test;
using radar::fields;

namespace {

constexpr int patience = 120'000;

QStringList editorsOf(const User& user) {
    const auto& tabs = user.find<QTabWidget>("editors");
    QStringList titles;
    for (int index = 0; index < tabs.count(); ++index) {
        titles << tabs.tabText(index);
    }
    return titles;
}

ui::PlotView& chartOf(User& user) {
    const bool ready =
        user.waitUntilIdle() &&
        QTest::qWaitFor([&] { return !user.find<ui::TargetEditor>().isBusy(); }, patience);
    return user.find<ui::PlotView>(ready ? "targets.chart" : "chart in time");
}

/// Where the frame on show is strongest.
QPointF peakOf(const User& user) {
    const Raster& map = *user.view().raster();
    const std::vector<Complex> values = map.values();
    const auto cell =
        static_cast<std::size_t>(std::ranges::max_element(values, {}, powerOf) - values.begin());
    return {map.info().x.values.at(cell % map.width()), map.info().y.values.at(cell / map.width())};
}

/// Of the compressed pulse in the waveform editor, in decibels.
double sidelobesOf(const User& user) {
    for (QTableWidget* widget : user.window.findChildren<QTableWidget*>("waveformFigures")) {
        for (const QStringList& row : dynamic_cast<ui::FigureTable&>(*widget).table().rows) {
            if (row.front().startsWith("Peak sidelobe")) {
                return QString(row.at(1)).replace(u'−', '-').toDouble();
            }
        }
    }
    return NAN;
}

void showCompressedPulse(const char* shortcut) {
    User::press(QKeySequence(shortcut));
    User::press(Qt::Key_C);
}

} // namespace

class RadarInTheWindowTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void aTargetIsDraggedWhileTheMapsPlay() {
        const Folder folder;
        User user(radarStudy(folder));
        ui::PlotView& chart = chartOf(user);
        const ui::Player& player = user.window.result().playback().player();
        if (!player.isPlaying()) {
            User::press(Qt::Key_Space);
        }
        CW_COMPARE_NEAR(peakOf(user).x(), 10e3, 150);
        dragAcross(chart, chart.toPixel({10e3, -62.5}), chart.toPixel({4e3, -180}));
        QTRY_VERIFY_WITH_TIMEOUT(std::abs(peakOf(user).x() - 4e3) < 200, patience);
        CW_COMPARE_NEAR(peakOf(user).y(), -180, 16);
        QVERIFY(player.isPlaying());
        User::press(QKeySequence::Undo);
        QTRY_VERIFY_WITH_TIMEOUT(std::abs(peakOf(user).x() - 10e3) < 150, patience);
    }

    static void aReferenceIsComparedInTheSameBeam() {
        const Folder folder;
        User user(
            radarStudy(folder, {"antenna.beams=3", "antenna.spacing=3", "target.2.azimuth=-3"}));
        QVERIFY(user.waitUntilIdle());
        QVERIFY(user.view().raster()->info().title.ends_with("beam 1 at -3°"));
        User::press(QKeySequence("Ctrl+P"));
        assign(user.window.document(), "target.2.azimuth=3");
        QVERIFY(user.waitUntilIdle());
        const ui::Depiction& shown = user.view().depiction();
        QVERIFY(shown.raster->info().title.ends_with("beam 3 at 3°"));
        QCOMPARE(shown.comparison.reference->info().title, shown.raster->info().title);
    }

    static void theDetectionCurveFollowsTheory() {
        const Folder folder;
        User user(radarStudy(folder, {"target.1.snr=-50", "target.2.swerling=1"}));
        ui::PlotView& chart = chartOf(user);
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.toPixel({10e3, -62.5}).toPoint());
        User::press(Qt::Key_C);
        const auto& plot = user.find<ui::PlotView>("sweepPlot");
        QTRY_VERIFY_WITH_TIMEOUT(
            plot.plot().curves.size() >= 2 && !user.find<ui::SweepPane>().isRunning(), patience);
        QCOMPARE(plot.plot().x.label, "Target 2: SNR");
        const std::vector<Curve>& curves = plot.plot().curves;
        const Curve& theory = *std::ranges::find(curves, Curve::Style::dashed, &Curve::style);
        const Curve& measured = *std::ranges::find(curves, Curve::Style::markers, &Curve::style);
        CW_VERIFY_BELOW(measured.y.front(), 0.1);
        CW_VERIFY_BELOW(0.9, measured.y.back());
        QCOMPARE(theory.x, measured.x);
        for (std::size_t point = 0; point < measured.y.size(); ++point) {
            CW_COMPARE_NEAR(measured.y[point], theory.y[point], 0.16); // three standard errors
        }
        QCOMPARE(user.window.document().undoStack().count(), 0);
    }

    static void aTargetOffTheMapsHasNoCurve() {
        const Folder folder;
        User user(radarStudy(folder, {"target.1.range=15 km"}));
        chartOf(user).setFocus();
        CW_VERIFY_CONTAINS(user.pressAnswering(Qt::Key_C, {QMessageBox::Ok}), "Target 1");
        QVERIFY(!user.find<ui::SweepPane>().isRunning());
    }

    static void theWaveformEditorShowsTheRadarsPulseUnderItsWindow() {
        const Folder folder;
        User user(radarStudy(folder, {"radar.bandwidth=20 MHz", "radar.far_range=2 km"}));
        QVERIFY(user.waitUntilIdle());
        showCompressedPulse("Ctrl+2");
        QTRY_VERIFY(sidelobesOf(user) < -35); // auto is Hamming
        QCOMPARE(user.find<QTabBar>("waveformTabs").count(), 5);
        assign(user.window.document(), "processing.range_window=none");
        QTRY_VERIFY(std::abs(sidelobesOf(user) + 13.3) < 0.3);
    }

    static void aDroppedPulseIsSentEvenByAnFmcwRadar() {
        const Folder folder;
        User user(radarStudy(folder, {"radar.mode=fmcw"}));
        const auto file = writeSigmf(folder.pathOf("pulse"),
                                     R"("core:datatype": "cf32_le", "core:sample_rate": 2e6)",
                                     bytesOf(chirpSamples(-0.8e6, 12e-6, 2e6)));
        user.drop(file.c_str());
        QTRY_COMPARE(user.scenario().word(fields().radar.waveformFile), file.string());
        QVERIFY(user.scenario().applies(fields().radar.waveformFile));
        QVERIFY(user.waitUntilIdle());
        QTRY_VERIFY(std::abs(peakOf(user).x() - 10e3) < 150);
        QCOMPARE(user.window.document().undoStack().count(), 1);
    }

    static void aDroppedRecordingOpensAndIsNotTakenForAPulse() {
        const Folder folder;
        User user(radarStudy(folder));
        user.pressAnswering(QKeySequence("Ctrl+Shift+D"), {folder.filePath("echoes.sigmf-meta")});
        QVERIFY(user.waitUntilIdle());
        writeFile(folder.pathOf("echoes.npy"),
                  npyOf(npyHeader("<c8", "(8, 400)"), bytesOf(chirpSamples(1e6, 32e-4, 1e6))));
        for (const char* name : {"echoes.sigmf-meta", "echoes.npy"}) {
            user.find<ui::FileCommands>().open({folder.study().file.string()});
            QVERIFY(user.waitUntilIdle());
            user.drop(folder.filePath(name));
            QTRY_COMPARE(&user.scenario().schema(), &fields().schema);
            QCOMPARE(user.scenario().paths(fields().inputFiles).at(0), folder.pathOf(name));
            QCOMPARE(editorsOf(user), QStringList());
        }

        writeVector(folder.pathOf("pulse.npy"), chirpSamples(0.5e6, 200e-6, 1e6));
        for (const std::string setting : {"rate=1 MHz", "prf=2 kHz", "carrier=1 GHz"}) {
            assign(user.window.document(), "input." + setting);
        }
        assign(user.window.document(), "processing.range_window=none");
        assign(user.window.document(), "input.waveform=" + folder.pathOf("pulse.npy"));
        QCOMPARE(editorsOf(user), QStringList{"Waveform"});
        showCompressedPulse("Ctrl+1");
        QTRY_VERIFY(std::abs(sidelobesOf(user) + 13.3) < 0.4);
    }

    static void oneWindowGoesFromKindToKind() {
        const Folder folder;
        const ui::Study radar = radarStudy(folder);
        User user(folder.study());
        auto& files = user.find<ui::FileCommands>();
        for (int round = 0; round < 2; ++round) {
            files.open({radar.file.string()});
            ui::PlotView& chart = chartOf(user);
            QCOMPARE(editorsOf(user), QStringList({"Targets", "Waveform"}));
            QCOMPARE(user.window.document().undoStack().count(), 0);
            user.select("Radar");
            user.enter("radar.prf", round == 0 ? "9 kHz, 11 kHz" : "8kHz,9kHz,1e4");
            QVERIFY(user.find<QLineEdit>("radar.prf").text().contains("9 kHz, 1"));
            User::press(QKeySequence::Save);
            QCOMPARE(openInputs({radar.file.string()}).numbers(fields().radar.prf).size(),
                     2U + round);
            if (round == 1) {
                User::press(QKeySequence("Ctrl+2"));
            } else { // the other kind arrives in the middle of a drag
                QTest::mousePress(&chart, Qt::LeftButton, {}, chart.toPixel({6e3, 125}).toPoint());
                QVERIFY(user.window.document().inGesture());
            }
            files.open({folder.pathOf("point.toml")});
            QVERIFY(user.waitUntilIdle());
            QTest::mouseRelease(&user.window, Qt::LeftButton);
            QCOMPARE(editorsOf(user).size(), 3);
            QVERIFY(!user.window.document().inGesture());
            user.enter("radar.carrier", "5 GHz");
            User::press(QKeySequence::Undo);
            QVERIFY(user.scenario() == folder.study().scenario);
        }
    }

    static void aRadarsEditsAreRecoveredInAWindowOfAnotherKind() {
        const Folder folder;
        const ui::Profile profile{{}, folder.filePath("recovery")};
        {
            User user(radarStudy(folder), profile);
            chartOf(user).setFocus();
            User::press(Qt::Key_A);
        }
        User user(folder.study(), profile);
        user.answering({QMessageBox::Yes}, [&] { user.window.offerRecovery(); });
        QCOMPARE(chartOf(user).plot().curves.front().x.size(), 3U);
        QVERIFY(user.window.isWindowModified());
    }
};

CW_TEST_SUITE(RadarInTheWindowTest)
#include "radar_in_the_window_test.moc"
