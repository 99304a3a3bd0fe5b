#include "ui/window/result_area.hpp"

#include "ui/edit/notes.hpp"
#include "ui/playback/playback.hpp"
#include "ui/run/findings.hpp"
#include "ui/run/liveness.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/widgets.hpp"
#include "ui/window/shortcuts.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QTimer>
#include <QToolButton>

namespace cw::ui {

ResultArea::ResultArea(Document& document, Runner& runner, const RunOptions& options)
    : document_(document), runner_(runner), pane_(new ResultPane(options)),
      title_(new ElidedLabel("visit", 0)) {
    makeActions();
    setFocusProxy(pane_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeBar());
    layout->addWidget(pane_, 1);
    watchRuns();
    watchStreams();
    watchMarks();
    watchPlayer();
    connect(&document, &Document::replaced, this, [this] {
        endVisit();
        setPresent(nullptr, nullptr);
    });
    connect(&runner, &Runner::deviceLost, this, [this] {
        visited_ = nullptr;
        setPresent(nullptr, nullptr);
    });
    followStudy(document, *this, [this] {
        endVisit();
        if (runner_.isAutomatic()) { // in a drag or an export, the run may have to wait
            draft();
        }
    });
    connect(&runner.history(), &History::changed, this, &ResultArea::refresh);
    connect(&runner.history(), &History::pinChanged, this,
            [this] { pane_->setReference(runner_.history().pinned()); });
    refresh();
}

void ResultArea::makeActions() {
    pin_ = makeAction(this, "pin", "&Pin as Reference", {"Ctrl+P"}, [this] { togglePin(); });
    pin_->setIconText("Pin");
    pin_->setCheckable(true);
    unpin_ = makeAction(this, "unpin", "&Unpin the Reference", {"Ctrl+Shift+P"},
                        [this] { runner_.history().pin(nullptr); });
    restore_ =
        makeAction(this, "restore", "Restore This Run's &Scenario", {"Ctrl+Shift+R"}, [this] {
            const SharedOutcome outcome = shown();
            document_.change(withNotesOf(outcome->scenario, document_.scenario()),
                             "Restore " + nameOf(*outcome));
        });
    restore_->setIconText("Restore");
    earlier_ = makeAction(this, "earlier", "Show E&arlier Run", {"Alt+Left"}, [this] { step(-1); });
    later_ = makeAction(this, "later", "Show &Later Run", {"Alt+Right"}, [this] { step(1); });
    present_ = makeAction(this, "present", "&Back to the Present Run", {"Alt+Home"},
                          [this] { endVisit(); });
    present_->setIconText("Back");
}

QList<QAction*> ResultArea::commands() const {
    return {pin_, unpin_, earlier_, later_, present_, restore_};
}

QWidget* ResultArea::makeBar() {
    bar_ = new Note(Tone::notice);
    auto* layout = new QHBoxLayout(bar_);
    layout->setContentsMargins({});
    layout->addWidget(title_, 1);
    for (QAction* action : {restore_, present_}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setObjectName(action->objectName() + "Visit");
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        layout->addWidget(button);
    }
    bar_->setMinimumHeight(layout->sizeHint().height());
    return bar_;
}

void ResultArea::watchRuns() {
    const RunController* runs = &runner_.controller();
    const auto begin = [this] {
        stale_ = false;
        sendsPlots_ = false;
        endVisit();
        pane_->setStale(false);
        if (!document_.inGesture()) { // in a drag the banner would come and go with every run
            pane_->showProblem({});
        }
    };
    connect(runs, &RunController::started, this, begin);
    connect(runs, &RunController::started, this, &ResultArea::draft);
    connect(&runner_, &Runner::recalled, this, begin);
    connect(&runner_, &Runner::recalled, this,
            [this](const SharedOutcome& outcome) { setPresent(outcome, nullptr); });
    connect(&runner_, &Runner::produced, this, [this](const SharedOutcome& outcome) {
        if (!draft_ || outcome->scenario == *draft_) {
            setPresent(outcome, nullptr);
        }
    });
    connect(runs, &RunController::frameArrived, this,
            [this](const std::shared_ptr<const Raster>& frame) {
                if ((document_.kind().reel == nullptr || isOfStream()) && !sendsPlots_) {
                    setPresent(nullptr, frame);
                }
            });
    connect(runs, &RunController::plotsArrived, this, [this](const SharedPlots& plots) {
        sendsPlots_ = true;
        setPresent(nullptr, nullptr, plots);
    });
    connect(&runner_, &Runner::outdated, this, [this] {
        stale_ = true;
        showStale();
    });
    connect(runs, &RunController::failed, this, [this](const Failure& failure) {
        pane_->showProblem(describe(faultOf(failure), document_.scenario()));
    });
}

/// The picture of an earlier run must not pass for what comes now.
void ResultArea::watchStreams() {
    connect(&runner_.controller(), &RunController::runningChanged, this, [this] {
        pane_->setPlaceholder(runner_.isLive() ? "Waiting for the stream…" : "");
        if (runner_.isLive()) {
            setPresent(nullptr, nullptr);
        }
    });
}

bool ResultArea::isOfStream() const {
    return runner_.isLive() || takesPackets(document_.scenario()) ||
           isLive(document_.kind(), document_.scenario());
}

void ResultArea::watchPlayer() {
    const Player* player = &pane_->playback().player();
    connect(player, &Player::failed, this, [this](const Failure& failure) {
        playerFailed_ = true;
        pane_->showProblem(
            describe(faultOf(failure), (visited_ ? visited_->scenario : document_.scenario())));
    });
    connect(player, &Player::shown, this, [this] {
        if (std::exchange(playerFailed_, false)) {
            pane_->showProblem({});
        }
        showStale();
    });
}

void ResultArea::draft() {
    const Scenario scenario = withoutNotes(document_.scenario());
    if (isOfStream()) {
        if (std::exchange(draft_, std::nullopt)) {
            showPresent();
        }
    } else if (document_.kind().reel != nullptr &&
               !(finished_ && finished_->scenario == scenario)) {
        finished_ = nullptr;
        draft_ = scenario;
        showPresent();
    }
}

bool ResultArea::isUpToDate() const {
    return visited_ || runner_.outcome() || runner_.isLive() ||
           pane_->playback().player().shows(withoutNotes(document_.scenario()));
}

void ResultArea::showStale() {
    pane_->setStale(stale_ && !isUpToDate());
}

/// The news waits for the end of a drag or a double click, since it may move the image.
void ResultArea::watchMarks() {
    auto* pause = new QTimer(this);
    pause->setInterval(QApplication::doubleClickInterval());
    const ImageView& view = pane_->view();
    connect(&view, &ImageView::marksChanged, pause, [pause, &view, known = Marks()]() mutable {
        const Marks old = std::exchange(known, view.marks());
        if (view.showsFrames()) { // the point is their cursor, whose cuts are in the pane
            known.point.reset();
        }
        if (!known.point && !known.profile && !known.region) {
            pause->stop();
        } else if (known.point != old.point || known.profile != old.profile ||
                   known.region != old.region) {
            pause->start();
        }
    });
    connect(pause, &QTimer::timeout, this, [this, pause] {
        if (QApplication::mouseButtons() == Qt::NoButton) {
            pause->stop();
            emit marked();
        }
    });
}

void ResultArea::setPresent(SharedOutcome finished, std::shared_ptr<const Raster> frame,
                            SharedPlots plots) {
    plots_ = std::move(plots);
    finished_ = std::move(finished);
    frame_ = std::move(frame);
    draft_.reset();
    pane_->showProblem({});
    if (!visited_) {
        showPresent();
    }
}

void ResultArea::showPresent() {
    if (finished_) {
        pane_->showOutcome(finished_);
    } else if (plots_) {
        pane_->showPlots(plots_);
    } else if (frame_) {
        pane_->showFrame(frame_, isOfStream());
    } else if (draft_) {
        pane_->showDraft(document_.kind(), *draft_, document_.inGesture());
    } else {
        pane_->clear();
    }
    showStale();
    refresh();
}

void ResultArea::visit(const SharedOutcome& outcome, const QString& title) {
    emit visited();
    if (outcome == runner_.outcome()) {
        endVisit();
        return;
    }
    visited_ = outcome;
    title_->setLine(title);
    pane_->showOutcome(outcome);
    pane_->setStale(false);
    refresh();
}

void ResultArea::visit(const History::Entry& entry) {
    visit(entry.outcome, nameOf(*entry.outcome) + ": " + entry.changes.join(", "));
}

void ResultArea::endVisit() {
    if (std::exchange(visited_, nullptr)) {
        showPresent();
    } else {
        refresh();
    }
}

void ResultArea::step(int by) {
    const auto& entries = runner_.history().entries();
    const auto at = std::ranges::find(entries, shown(), &History::Entry::outcome) - entries.begin();
    if (at + by >= 0 && at + by < std::ssize(entries)) {
        visit(entries[at + by]);
    }
}

void ResultArea::togglePin() {
    History& history = runner_.history();
    const SharedOutcome outcome = shown();
    const bool pinning = outcome != history.pinned();
    if (pinning && std::ranges::count(history.entries(), outcome, &History::Entry::outcome) == 0) {
        history.add({outcome, {visited_ ? title_->text() : document_.name()}});
    }
    history.pin(pinning ? outcome : nullptr);
}

void ResultArea::refresh() {
    const History& history = runner_.history();
    const Scenario scenario = withoutNotes(document_.scenario());
    bar_->setVisible(visited_ != nullptr);
    pin_->setEnabled(shown() != nullptr);
    pin_->setChecked(shown() && shown() == history.pinned());
    unpin_->setEnabled(history.pinned() != nullptr);
    restore_->setEnabled(visited_ && &visited_->scenario.schema() == &scenario.schema() &&
                         withoutNotes(visited_->scenario) != scenario);
    earlier_->setEnabled(!history.entries().empty());
    later_->setEnabled(!history.entries().empty());
    present_->setEnabled(visited_ != nullptr);
    emit shownChanged();
}

} // namespace cw::ui
