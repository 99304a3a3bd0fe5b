#pragma once

#include "core/scenario/differences.hpp"
#include "tests/ui/window/live_storm.hpp"
#include "tests/ui/window/model_storm.hpp"
#include "tests/ui/window/playback_storm.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/scope_storm.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/editors/constellation/flight_view.hpp"
#include "ui/editors/editor.hpp"
#include "ui/sweep/sweep_pane.hpp"
#include "ui/window/file_commands.hpp"

#include <QComboBox>
#include <QListWidget>
#include <QTabWidget>

#include <random>

namespace cw::test {

/// Does things to a window at random, mostly without waiting for its work. The seed fixes the
/// order of the moves; what they meet depends on the threads.
class Storm {
public:
    explicit Storm(unsigned seed) : random_(seed) {
        QObject::connect(&poll_, &QTimer::timeout, [] { agreeToDialog(); });
        poll_.start(5);
        openWindow();
    }

    [[nodiscard]] User& user() { return *user_; }
    /// Small, since a sanitizer makes the engine slow.
    [[nodiscard]] ui::Study study() const {
        ui::Study small = folder_.study();
        for (const char* assignment : {"radar.pulses=32", "radar.pulse_length=2 us",
                                       "radar.bandwidth=30 MHz", "scene.size=100"}) {
            applyAssignment(small.scenario, assignment);
        }
        writeFile(small.file, toToml(small.scenario));
        return small;
    }
    /// How often each aim was seen to be met.
    [[nodiscard]] const QMap<QString, int>& tally() const { return tally_; }
    [[nodiscard]] QStringList unmet() const { return tally_.keys(0); }

    /// Moves are dealt like cards, so that each comes up in every round.
    void step() {
        if (deck_.empty()) {
            deck_ = {&Storm::type,         &Storm::assignSome,    &Storm::assignSome,
                     &Storm::command,      &Storm::command,       &Storm::command,
                     &Storm::dragAnywhere, &Storm::dragSatellite, &Storm::dragTiming,
                     &Storm::dragScene,    &Storm::dragScene,     &Storm::changeWaveform,
                     &Storm::viewCube,     &Storm::measure,       &Storm::compare,
                     &Storm::sweep,        &Storm::exportFigure,  &Storm::exportDataset,
                     &Storm::visit,        &Storm::reopen,        &Storm::closeDuringWork,
                     &Storm::playFrames,   &Storm::searchBursts,  &Storm::workOnModel,
                     &Storm::recordStream, &Storm::watchTraffic};
            std::ranges::shuffle(deck_, random_);
        }
        focus();
        (this->*deck_.back())();
        deck_.pop_back();
        QTest::qWait(below(4) == 0 ? below(40) : 0);
    }

    /// Waits until no thread of the window has work.
    void settle() {
        // Twice, since the last reply may start more.
        QVERIFY(QTest::qWaitFor([this] { return isStill(); }, 120'000));
        QApplication::processEvents();
        QVERIFY(QTest::qWaitFor([this] { return isStill(); }, 120'000));
        focus();
    }

private:
    [[nodiscard]] bool isStill() const {
        return user_->window.isIdle() && !ui::Worker::anyBusy() &&
               !user_->find<ui::SweepPane>().isRunning();
    }

    void openWindow() {
        user_.reset();
        user_ = std::make_unique<User>(study(), ui::Profile({}, folder_.filePath("recovery")));
    }

    void focus() {
        QVERIFY(QTest::qWaitFor(
            [this] {
                user_->window.activateWindow();
                return user_->window.isActiveWindow();
            },
            60'000));
    }

    /// 0 for a limit of 0, which is the width of a pane that has been squeezed away.
    int below(std::size_t limit) { return limit == 0 ? 0 : static_cast<int>(random_() % limit); }
    const char* oneOf(std::initializer_list<const char*> words) {
        return words.begin()[below(words.size())];
    }
    QPoint pointIn(const QWidget& widget) {
        return {below(widget.width()), below(widget.height())};
    }

    void trigger(const QString& action) { user_->find<QAction>(action).trigger(); }
    void press(const QString& keys) { QTest::keySequence(&user_->window, QKeySequence(keys)); }
    void note(const QString& aim, bool met) { tally_[aim] += met ? 1 : 0; }

    /// Patient until the aim has been met once, and after that now and then. Random edits can add
    /// up to a long job, which must then give way to the small study.
    void waitFor(const QString& aim) {
        if (below(6) > 0 && tally_.value(aim) > 0) {
            return;
        }
        if (!QTest::qWaitFor([this] { return isStill(); }, 10'000)) {
            for (const Difference& change : differences(study().scenario, user_->scenario())) {
                qInfo("a long job has %s = %.40s", change.key.c_str(), change.after.c_str());
            }
            if (user_->find<ui::SweepPane>().isRunning()) {
                trigger("sweepStart"); // which now stops it
            }
            trigger("cancel");
            user_->window.document().change(study().scenario, "Change");
        }
        settle();
    }

    void type() {
        user_->select("Radar");
        QWidget* field = &user_->find("radar.carrier");
        field->setFocus();
        QTest::keySequence(field, QKeySequence::SelectAll);
        QTest::keyClicks(field, oneOf({"9 GHz", "9.6 GHz", "10 GHz", "5 m", "1e"}));
        QTest::keyClick(field, below(3) == 0 ? Qt::Key_Escape : Qt::Key_Return);
    }

    void assignSome() {
        assign(user_->window.document(),
               oneOf({"satellite=1", "satellite=2", "satellite=3", "radar.pulses=32",
                      "radar.pulses=128", "scene.point=1", "scene.point=12", "scene.pattern=rings",
                      "image.keep_pairs=true", "image.width=40", "radar.pulse_length=1 ms",
                      "radar.pulse_length=2 us", "seed=2"}));
    }

    void command() {
        user_->view().setFocus();
        press(oneOf({"Ctrl+Z",
                     "Ctrl+Z",
                     "Ctrl+Shift+Z",
                     "Esc",
                     "F5",
                     "Ctrl+P",
                     "Ctrl+R",
                     "Ctrl+Shift+R",
                     "Ctrl+Shift+H",
                     "Alt+Left",
                     "Alt+2",
                     "Alt+3",
                     "Ctrl+L",
                     "Ctrl+E",
                     "Ctrl+B",
                     "F9",
                     "Space",
                     "P",
                     "M",
                     "F",
                     "]",
                     "["}));
    }

    /// Brings an editor up, counting from 1, and uses one of its commands that opens no dialog.
    ui::Editor& editor(int number) {
        press(QString("Ctrl+%1").arg(number));
        auto& tabs = user_->find<QTabWidget>("editors");
        auto* shown = tabs.currentWidget()->findChild<ui::Editor*>();
        QList<QAction*> commands = shown->actions();
        commands.removeIf([](const QAction* action) { return action->text().endsWith(u'…'); });
        commands.at(below(commands.size()))->trigger();
        trigger("pan");
        QApplication::processEvents();
        return *shown;
    }

    /// Whether it changed the scenario. Some drags are interrupted by keys.
    bool drag(const QPointer<QWidget>& canvas, QPoint at) {
        Scenario before = user_->scenario();
        bool edited = false;
        QTest::mousePress(canvas, Qt::LeftButton, {}, at);
        for (int move = 2 + below(8); move >= 0 && !canvas.isNull(); --move) {
            const bool running = user_->window.runs().isRunning();
            at += QPoint(below(25) - 8, below(25) - 16);
            movePointer(*canvas, at, Qt::LeftButton);
            edited = edited || user_->scenario() != before;
            note("edit during a run", running && user_->scenario() != before);
            QTest::qWait(below(3));
            if (below(12) == 0) {
                press(oneOf({"Ctrl+Z", "Esc", "F5", "Ctrl+2"}));
            }
            before = user_->scenario();
        }
        if (!canvas.isNull()) {
            QTest::mouseRelease(canvas, Qt::LeftButton, {}, at);
        }
        return edited;
    }

    /// On any surface that an editor draws itself: a large widget without a layout.
    void dragAnywhere() {
        QList<QWidget*> canvases = editor(1 + below(3)).findChildren<QWidget*>();
        canvases.removeIf([](const QWidget* widget) {
            return !widget->isVisible() || widget->layout() != nullptr ||
                   widget->inherits("QFrame") || std::min(widget->width(), widget->height()) < 100;
        });
        QWidget* canvas = canvases.isEmpty() ? &user_->view() : canvases.at(below(canvases.size()));
        drag(canvas, pointIn(*canvas));
    }

    void dragSatellite() {
        editor(1);
        trigger("constellation.closeUp");
        assign(user_->window.document(), oneOf({"satellite=2", "satellite=3"}));
        waitFor("satellite dragged");
        auto& view = user_->find<ui::FlightView>("formation");
        const std::size_t count = view.moment().satellites.size();
        const auto satellite = count > 0 ? view.pixelOf(count - 1) : std::nullopt;
        note("satellite dragged", satellite && drag(&view, satellite->toPoint()));
    }

    void dragTiming() {
        editor(1);
        trigger("constellation.timing");
        waitFor("timing dragged");
        QWidget& plot = user_->find("timingPlot");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.rect().center()); // brings the dot here
        note("timing dragged", drag(&plot, plot.rect().center()));
    }

    void dragScene() {
        editor(3);
        trigger(oneOf({"scene.paintTool", "scene.pointTool", "scene.stampTool"}));
        waitFor("scene dragged");
        QWidget& view = user_->find("scene.view");
        note("scene dragged", drag(&view, (3 * view.rect().center() + pointIn(view)) / 4));
    }

    void changeWaveform() {
        auto* kinds = editor(2).findChild<QComboBox*>("satellite.waveform");
        const Scenario before = user_->scenario();
        QTest::keyClick(kinds, Qt::Key_Home);
        for (int further = below(kinds->count() - 1); further > 0; --further) { // all but a file
            QTest::keyClick(kinds, Qt::Key_Down);
            QTest::qWait(below(3));
        }
        note("waveform changed", user_->scenario() != before);
    }

    QComboBox& showMainImage() {
        trigger(oneOf({"sideBySide", "resultOnly"}));
        user_->find<QAction>("live").setChecked(true);
        auto& rasters = user_->find<QComboBox>("raster");
        QTest::keyClick(&rasters, Qt::Key_Home);
        return rasters;
    }

    void viewCube() {
        QComboBox& rasters = showMainImage();
        waitFor("cube viewed");
        QTest::keyClick(&rasters, Qt::Key_End);
        for (int back = below(std::max(rasters.count() - 4, 1)); back > 0; --back) {
            QTest::keyClick(&rasters, Qt::Key_Up);
        }
        waitFor("cube viewed");
        const auto shown = user_->view().raster();
        note("cube viewed", shown && rasters.currentIndex() > 0 &&
                                shown->info().title == rasters.currentText().toStdString());
    }

    void measure() {
        showMainImage();
        waitFor("target measured");
        ui::ImageView& view = user_->view();
        trigger(oneOf({"ruler", "profile", "region", "boxZoom"}));
        drag(&view, pointIn(view));
        trigger("pan");
        view.fit();
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.viewport().toPixel({12, -8}).toPoint());
        waitFor("target measured");
        note("target measured", user_->find("measurement").isVisible());
    }

    void compare() {
        showMainImage();
        waitFor("runs compared");
        trigger("unpin");
        trigger("pin");
        assign(user_->window.document(), "seed=" + std::to_string(below(1000)));
        waitFor("runs compared");
        user_->view().setFocus();
        press(oneOf({"Shift+W", "Shift+D", "Shift+H", "Shift+E"}));
        note("runs compared", user_->view().depiction().comparison.mode != ui::Compare::present);
    }

    void sweep() {
        trigger("sweepStart");
        waitFor("sweep point shown");
        const QObject listener;
        QObject::connect(&user_->find<ui::SweepPane>(), &ui::SweepPane::pointOffered, &listener,
                         [this] { note("sweep point shown", true); });
        auto& strip = user_->find<QListWidget>("sweepPoints");
        if (strip.count() > 0) {
            QTest::mouseClick(strip.viewport(), Qt::LeftButton, {},
                              strip.visualItemRect(strip.item(below(strip.count()))).center());
        }
        if (below(2) == 0) {
            trigger(oneOf(
                {"sweepApply", "sweepExportTable", "sweepExportFigure", "sweepExportDataset"}));
        }
    }

    void exportFigure() {
        trigger(oneOf({"exportFigure", "exportPixels"}));
        waitFor("figure exported");
        note("figure exported", QFile::remove(folder_.filePath("point.png")));
        if (below(2) == 0) {
            trigger(oneOf({"exportNumbers", "copyFigure"}));
        }
    }

    void exportDataset() {
        trigger("exportDataset");
        waitFor("dataset exported");
        note("dataset exported", QFile::remove(folder_.filePath("point.h5")));
    }

    void visit() {
        press("Alt+1");
        QWidget* cards = user_->find<QListWidget>("history").viewport();
        QTest::mouseClick(cards, Qt::LeftButton, {}, pointIn(*cards));
    }

    /// It also ends any stretch of impossible scenarios.
    void reopen() { user_->drop(folder_.filePath("point.toml")); }

    /// The history and the pin then hold runs of both kinds.
    template <class Moves>
    void tour(const QString& aim, bool (Moves::*make)()) {
        // A file that is still being read would take the other kind's place.
        QVERIFY(QTest::qWaitFor([this] { return !user_->find<ui::FileCommands>().isOpening(); },
                                60'000));
        note(aim, (Moves(*user_, random_).*make)());
        user_->window.document().replace(study());
    }

    void playFrames() { tour("frames played", &PlaybackMoves::play); }
    void searchBursts() { tour("burst judged", &ScopeMoves::observe); }
    void workOnModel() { tour("dipole dragged", &ModelMoves::work); }
    void recordStream() { tour("stream recorded", &LiveMoves::record); }
    void watchTraffic() { tour("aircraft chosen", &LiveMoves::watchTraffic); }

    void closeDuringWork() {
        if (below(3) > 0 && tally_.value("closed during work") > 0) {
            return;
        }
        trigger(oneOf({"sweepStart", "exportDataset", "copyFigure"}));
        QTest::keyClick(&user_->find("raster"), Qt::Key_End);
        assignSome();
        trigger("run");
        note("closed during work", ui::Worker::anyBusy());
        QVERIFY(user_->window.close());
        openWindow();
    }

    Folder folder_;
    std::mt19937 random_;
    std::vector<void (Storm::*)()> deck_;
    QMap<QString, int> tally_{
        {"satellite dragged", 0}, {"timing dragged", 0},    {"scene dragged", 0},
        {"waveform changed", 0},  {"edit during a run", 0}, {"cube viewed", 0},
        {"target measured", 0},   {"runs compared", 0},     {"sweep point shown", 0},
        {"figure exported", 0},   {"dataset exported", 0},  {"closed during work", 0},
        {"frames played", 0},     {"burst judged", 0},      {"dipole dragged", 0},
        {"stream recorded", 0},   {"aircraft chosen", 0}};
    QTimer poll_;
    std::unique_ptr<User> user_;
};

} // namespace cw::test
