#include "ui/window/main_window.hpp"

#include "core/run/catalog.hpp"
#include "ui/edit/scenario_pane.hpp"
#include "ui/text.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/widgets.hpp"
#include "ui/window/status_bar.hpp"

#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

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

void addButton(QToolBar& toolBar, QAction* action, const QString& shortText = {}) {
    if (!action->shortcut().isEmpty()) {
        action->setToolTip(action->toolTip() + " (" + action->shortcut().toString() + ')');
    }
    action->setIconText(shortText);
    toolBar.addAction(action);
}

} // namespace

MainWindow::MainWindow(Study study, const RunOptions& options)
    : document_(std::move(study)), runner_(document_, options),
      editor_(new ScenarioPane(document_)), result_(new ResultPane(options)),
      files_(*this, document_, runner_, *editor_, *result_) {
    auto* panes = new QSplitter;
    panes->addWidget(editor_);
    panes->addWidget(result_);
    panes->addWidget(result_->inspector());
    panes->setChildrenCollapsible(false);
    panes->setStretchFactor(1, 1);
    panes->setSizes({30 * fontMetrics().height(), 1});
    setCentralWidget(panes);
    auto* status = new StatusBar(runner_, result_->view());
    setStatusBar(status);
    connect(&files_, &FileCommands::wrote, status, [status](const std::filesystem::path& file) {
        status->showState("Wrote " + toQt(file.filename().string()));
    });

    addFileMenu();
    addEditMenu();
    addRunMenu();
    addViewMenu();
    addExamplesMenu();
    showResults();

    connect(&document_, &Document::replaced, this, &MainWindow::updateTitle);
    connect(&document_, &Document::saved, this, &MainWindow::updateTitle);
    connect(&document_.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::updateTitle);
    updateTitle();
    setAcceptDrops(true);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    result_->view().setFocus();
    runner_.run();
}

MainWindow::~MainWindow() {
    // The panes refer to the document, so they go first.
    document_.undoStack().disconnect(this);
    editor_->discard();
    delete takeCentralWidget();
}

bool MainWindow::isIdle() {
    return !runs().isRunning() && !editor_->isChecking();
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    menu->addAction("&Open…", QKeySequence::Open, &files_, &FileCommands::chooseAndOpen);
    menu->addAction("&Save", QKeySequence::Save, &files_, &FileCommands::save);
    menu->addAction("Save &As…", QKeySequence("Ctrl+Shift+S"), &files_, &FileCommands::saveAs);
    menu->addSeparator();
    QAction* figure = menu->addAction("Export &Figure…", QKeySequence("Ctrl+Shift+F"), &files_,
                                      &FileCommands::exportFigure);
    menu->addAction("Export S&creenshot…", QKeySequence("Ctrl+Shift+E"), &files_,
                    &FileCommands::exportScreenshot);
    QAction* dataset = menu->addAction("Export &Dataset…", QKeySequence("Ctrl+Shift+D"), &files_,
                                       &FileCommands::exportDataset);
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    figure->setEnabled(false);
    connect(&result_->view(), &ImageView::rasterChanged, figure, &QAction::setEnabled);
    connect(&runs(), &RunController::runningChanged, dataset, [this, dataset](bool running) {
        dataset->setEnabled(!(running && runner_.isExporting()));
    });
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu("&Edit");
    QAction* undo = document_.undoStack().createUndoAction(this, "&Undo");
    QAction* redo = document_.undoStack().createRedoAction(this, "&Redo");
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    menu->addActions({undo, redo});
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu("&Run");
    QAction* run = menu->addAction("&Run", Qt::Key_F5, this, [this] {
        if (editor_->commit()) {
            runner_.run();
        }
    });
    QAction* cancel = menu->addAction("&Cancel", Qt::Key_Escape, &runs(), &RunController::cancel);
    connect(&runs(), &RunController::runningChanged, cancel, &QAction::setEnabled);
    menu->addSeparator();
    QAction* automatic = menu->addAction("Run After &Each Edit", QKeySequence("Ctrl+R"), &runner_,
                                         &Runner::setAutomatic);
    automatic->setCheckable(true);
    automatic->setChecked(true);
    addButton(result_->toolBar(), run);
    addButton(result_->toolBar(), cancel);
    addButton(result_->toolBar(), automatic, "Live");
    result_->toolBar().addSeparator();
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    ImageView* view = &result_->view();
    QToolBar& toolBar = result_->toolBar();
    addButton(toolBar, menu->addAction("&Fit", Qt::Key_F, view, &ImageView::fit));
    addButton(toolBar, menu->addAction("&Actual Size", Qt::Key_1, view, &ImageView::showActualSize),
              "1:1");
    addButton(toolBar, menu->addAction("Go to &Peak", Qt::Key_P, view, &ImageView::showPeak),
              "Peak");
    menu->addAction("Zoom &In", view, [view] { view->zoomBy(2); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    menu->addAction("Zoom &Out", Qt::Key_Minus, view, [view] { view->zoomBy(0.5); });
    menu->addSeparator();
    QAction* dark = menu->addAction("&Dark Theme", QKeySequence("Ctrl+T"), this,
                                    [](bool on) { QSettings().setValue("darkTheme", on); });
    dark->setCheckable(true);
    connect(dark, &QAction::toggled, this, setDarkTheme);
    dark->setChecked(QSettings().value("darkTheme").toBool());
}

void MainWindow::addExamplesMenu() {
    QMenu* menu = menuBar()->addMenu("E&xamples");
    menu->setObjectName("examples");
    for (const Example& example : examples()) {
        menu->addAction(toQt(example.name) + " – " + toQt(example.summary), this, [this, &example] {
            files_.open({"example:" + std::string(example.name)});
        });
    }
}

void MainWindow::showResults() {
    connect(&runs(), &RunController::started, result_, [this] {
        result_->showProblem({});
        result_->setStale(false);
    });
    connect(&runner_, &Runner::outdated, result_, [this] { result_->setStale(true); });
    connect(&runs(), &RunController::frameArrived, result_,
            [this](const std::shared_ptr<const Raster>& frame) { result_->showFrame(frame); });
    connect(&runs(), &RunController::finished, result_, [this](const RunResult& result) {
        result_->showOutcome(std::make_shared<Outcome>(Outcome{1, document_.scenario(), result}));
        if (runner_.isCurrent()) {
            editor_->addReport(result.report);
        }
    });
    connect(&runs(), &RunController::failed, result_,
            [this](const Failure& failure) { result_->showProblem(failure.message); });
    connect(&document_, &Document::replaced, result_, [this] {
        result_->clear();
        result_->showProblem({});
    });
}

void MainWindow::updateTitle() {
    setWindowTitle(document_.name() + "[*] – Chirpwright");
    setWindowModified(document_.isModified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_.mayLeave());
    if (event->isAccepted()) {
        runs().cancel();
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
        this, [this, files = toStd(localFiles(*event->mimeData()))] { files_.open(files); },
        Qt::QueuedConnection);
}

} // namespace cw::ui
