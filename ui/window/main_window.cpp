#include "ui/window/main_window.hpp"

#include "ui/edit/field_form.hpp"
#include "ui/edit/scenario_pane.hpp"
#include "ui/editors/leading_editor.hpp"
#include "ui/icons.hpp"
#include "ui/live/live_commands.hpp"
#include "ui/live/stream_panel.hpp"
#include "ui/sweep/sweep_pane.hpp"
#include "ui/text.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/view/view_commands.hpp"
#include "ui/window/arrangement.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/editor_tabs.hpp"
#include "ui/window/file_commands.hpp"
#include "ui/window/history_pane.hpp"
#include "ui/window/notice.hpp"
#include "ui/window/result_area.hpp"
#include "ui/window/shortcuts.hpp"
#include "ui/window/status_bar.hpp"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>

namespace cw::ui {
namespace {

QStringList localFiles(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            files << url.toLocalFile();
        }
    }
    return files;
}

} // namespace

MainWindow::MainWindow(Study study, const RunOptions& options, Profile profile)
    : profile_(std::move(profile)), document_(std::move(study)), runner_(document_, options),
      findings_(document_, runner_), recovery_(document_, profile_.recoveryFolder()),
      editors_(new EditorTabs(document_)), result_(new ResultArea(document_, runner_, options)),
      sweeps_(new SweepPane(document_, options)),
      files_(new FileCommands(*this, document_, runner_, *editors_, profile_)),
      live_(new LiveCommands(*this, document_, runner_, *result_, options)) {
    arrange();
    makeViewCommands();
    makeStatusBar();
    watchFaults();
    serveEditors(options);
    addMenus();
    makeToolBar();
    arrangement_->restore(profile_);

    connect(&document_, &Document::replaced, this, &MainWindow::updateTitle);
    connect(&document_, &Document::saved, this, &MainWindow::updateTitle);
    connect(&document_.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::updateTitle);
    updateTitle();
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);
    result().view().setFocus();
    emit live_->changed();
    runner_.runUnasked();
}

MainWindow::~MainWindow() {
    document_.undoStack().disconnect(this);
    for (FieldForm* form : findChildren<FieldForm*>()) {
        form->discard();
    }
    delete views_;
    delete files_;
    live_->disconnect();
    arrangement_->dismantle();
    delete live_;
}

ResultPane& MainWindow::result() const {
    return result_->pane();
}

bool MainWindow::isIdle() const {
    return !runner_.isBusy() && !findings_.isChecking() && !files_->isOpening() &&
           !editors_->isBusy() && !result().isBusy() && !views_->isExporting() &&
           !live_->isExporting();
}

void MainWindow::arrange() {
    auto* scenario = new ScenarioPane(document_, findings_);
    auto* stream = new StreamPanel(document_, runner_, *result_, *live_);
    auto* bottom =
        new BottomTabs(new HistoryPane(history(), *result_), sweeps_, stream, document_, findings_);
    arrangement_ =
        new Arrangement(*this, {scenario, editors_, result_, result().inspector(), bottom});
    serveStreams(*stream, *bottom);
    connect(scenario, &ScenarioPane::problemsWanted, this,
            [this] { arrangement_->reveal(BottomTabs::problems); });
    const auto goTo = [this, scenario](const Fault& fault) {
        arrangement_->revealScenario();
        scenario->goTo(*fault.field, fault.item);
    };
    connect(bottom, &BottomTabs::faultChosen, this, goTo);
    // A recording may be opened without values that only the user knows.
    connect(&document_, &Document::replaced, this, [this] { justOpened_ = true; });
    connect(&findings_, &Findings::changed, scenario, [this, goTo] {
        if (!findings_.isChecking() && std::exchange(justOpened_, false) &&
            document_.fault().field != nullptr) {
            goTo(document_.fault());
        }
    });
    connect(editors_, &EditorTabs::sweepProposed, sweeps_, &SweepPane::startWith);
    connect(sweeps_, &SweepPane::wanted, this,
            [this] { arrangement_->reveal(BottomTabs::sweeps); });
    connect(sweeps_, &SweepPane::pointOffered, this,
            [this](const Outcome& outcome, const QString& title) {
                result_->visit(std::make_shared<const Outcome>(outcome), title);
            });
    connect(result_, &ResultArea::visited, arrangement_, &Arrangement::revealResult);
    connect(&result(), &ResultPane::inspectorWanted, arrangement_, &Arrangement::revealInspector);
    connect(result_, &ResultArea::marked, arrangement_, &Arrangement::revealInspector);
}

void MainWindow::serveStreams(StreamPanel& panel, BottomTabs& bottom) {
    connect(&panel, &StreamPanel::appliesChanged, &bottom, &BottomTabs::offerStream);
    bottom.setCornerWidget(panel.buttons());
    panel.buttons()->hide();
    connect(&panel, &StreamPanel::appliesChanged, panel.buttons(), &QWidget::setVisible);
    connect(&panel, &StreamPanel::wanted, this,
            [this] { arrangement_->reveal(BottomTabs::stream); });
    const auto shareFinds = [this, &panel] { panel.setListsFinds(!editors_->hasLeader()); };
    connect(editors_, &EditorTabs::listChanged, &panel, shareFinds);
    shareFinds();
}

void MainWindow::makeViewCommands() {
    ViewCommands::Hooks hooks;
    hooks.defaultViewer = [this] {
        const LeadingEditor* leader = editors_->leader();
        return leader != nullptr ? &leader->viewer() : &result().viewer();
    };
    hooks.mayExport = [this](const Viewer& viewer) {
        return &viewer != &result().viewer() || result_->isUpToDate() ||
               confirm(*this, "Export",
                       QString("The %1 is out of date or unfinished. Export it?")
                           .arg(&viewer == &result().view() ? "image" : "plot"));
    };
    hooks.chooseFile = [this](const QString& title, const QStringList& extensions) {
        return files_->chooseTarget(title, extensions);
    };
    views_ = new ViewCommands(*this, std::move(hooks));
}

void MainWindow::makeStatusBar() {
    auto* status = new StatusBar(runner_, result().view());
    setStatusBar(status);
    connect(views_, &ViewCommands::readoutChanged, status, &StatusBar::showReadout);
    connect(views_, &ViewCommands::noted, status, &StatusBar::showState);
    connect(views_, &ViewCommands::wrote, status, &StatusBar::showWritten);
    connect(files_, &FileCommands::noted, status, &StatusBar::showState);
    connect(files_, &FileCommands::wrote, status, &StatusBar::showWritten);
    connect(live_, &LiveCommands::noted, status, &StatusBar::showState);
    connect(live_, &LiveCommands::wrote, status, &StatusBar::showWritten);
}

void MainWindow::watchFaults() {
    connect(&runner_, &Runner::deviceLost, this, [this](const QString& cause) {
        showNotice(*this, "deviceNotice",
                   "The GPU has failed, so this window goes on with the CPU. Your scenario is "
                   "unharmed. Start the program again to use the GPU. (" +
                       cause + ')');
    });
    connect(&recovery_, &Recovery::problemChanged, this, [this](const QString& problem) {
        showNotice(*this, "recoveryNotice",
                   problem.isEmpty()
                       ? problem
                       : "A crash would lose your edits, since no copy of them can be "
                         "written. Save them to a disk that has room. (" +
                             problem + ')');
    });
}

void MainWindow::serveEditors(const RunOptions& options) {
    connect(editors_, &EditorTabs::built, this, [this, options](Editor* editor) {
        editor->accompany(*result_, runner_, options);
        auto* leader = qobject_cast<LeadingEditor*>(editor);
        if (leader == nullptr) {
            return;
        }
        connect(leader, &LeadingEditor::uploaded, qobject_cast<StatusBar*>(statusBar()),
                &StatusBar::showDisplayPath, Qt::QueuedConnection);
        connect(leader, &LeadingEditor::failed, this, &MainWindow::editorFailed);
        connect(leader, &LeadingEditor::datasetWanted, findChild<QAction*>("exportDataset"),
                &QAction::trigger, Qt::QueuedConnection);
        leader->watch(runner_, options);
        if (document_.fault().field == nullptr) { // or else that field has the focus
            leader->setFocus();
        }
    });
}

void MainWindow::updateTitle() {
    setWindowTitle(document_.name() + "[*] – Chirpwright");
    setWindowModified(document_.isModified());
}

bool MainWindow::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && isInput(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    return QMainWindow::event(event);
}

bool MainWindow::finishExports() {
    while (views_->isExporting() || live_->isExporting()) {
        QApplication::processEvents(QEventLoop::ExcludeUserInputEvents |
                                    QEventLoop::WaitForMoreEvents);
    }
    return QApplication::activeModalWidget() == nullptr;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const bool mayEndSweep =
        !sweeps_->isRunning() || confirm(*this, "Sweep", "A sweep is still running. Stop it?");
    event->setAccepted(mayEndSweep && finishExports() && files_->mayLeave() && live_->mayClose());
    if (event->isAccepted()) {
        runs().cancel();
        recovery_.giveUp();
        arrangement_->save(profile_);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Later, so that the program that dropped them does not wait for our dialogs.
    QMetaObject::invokeMethod(
        this, [this, files = toStd(localFiles(*event->mimeData()))] { files_->take(files); },
        Qt::QueuedConnection);
}

} // namespace cw::ui
