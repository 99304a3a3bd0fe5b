#include "core/run/catalog.hpp"
#include "ui/gallery/gallery.hpp"
#include "ui/icons.hpp"
#include "ui/live/live_commands.hpp"
#include "ui/playback/playback.hpp"
#include "ui/sweep/sweep_pane.hpp"
#include "ui/text.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/view/view_commands.hpp"
#include "ui/window/arrangement.hpp"
#include "ui/window/editor_tabs.hpp"
#include "ui/window/file_commands.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/result_area.hpp"
#include "ui/window/shortcuts.hpp"

#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

namespace cw::ui {
namespace {

/// A menu takes "&" for the mark of a key.
QString literal(QString text) {
    return text.replace('&', "&&");
}

void addGroups(QMenu& menu, const QList<QList<QAction*>>& groups) {
    for (const QList<QAction*>& group : groups) {
        if (!menu.isEmpty()) {
            menu.addSeparator();
        }
        menu.addActions(group);
    }
}

void addButton(QToolBar& bar, QAction& action, bool withText) {
    action.setIcon(themedIcon(action.objectName()));
    action.setIconVisibleInMenu(false);
    action.setToolTip(plainText(action) + " (" +
                      action.shortcut().toString(QKeySequence::NativeText) + ')');
    bar.addAction(&action);
    auto* button = qobject_cast<QToolButton*>(bar.widgetForAction(&action));
    button->setObjectName(action.objectName() + "Button");
    button->setToolButtonStyle(withText ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
}

} // namespace

void MainWindow::addMenus() {
    QAction* gallery = makeAction(this, "gallery", "&Gallery of Examples…", {"Ctrl+G"}, [this] {
        if (const QString name = chooseExample(this, document_.kind()); !name.isEmpty()) {
            files_->open({std::string(examplePrefix) + name.toStdString()});
        }
    });
    gallery->setIconText("Examples");
    addFileMenu(gallery);
    addEditMenu();
    addRunMenu();
    addViewMenu();
    menuBar()->addMenu("&Image")->addActions(result().actions());
    result().polarAction()->setChecked(profile_.value("polarPlots").toBool());
    connect(result().polarAction(), &QAction::toggled, this,
            [this](bool on) { profile_.setValue("polarPlots", on); });
    addPlaybackMenu();
    addEditorsMenu();
    menuBar()->addMenu("&Sweep")->addActions(sweeps_->actions());
    addExamplesMenu(gallery);
    addHelpMenu();
}

void MainWindow::addFileMenu(QAction* gallery) {
    const auto command = [this](const char* name, const char* text, const char* key, auto member) {
        return makeAction(this, name, text, {key}, std::bind_front(member, files_));
    };
    QMenu* menu = menuBar()->addMenu("&File");
    addNewMenu(*menu);
    menu->addAction(command("open", "&Open or Import…", "Ctrl+O", &FileCommands::chooseAndTake));
    menu->addAction(
        command("openRecording", "Open R&ecording…", "Ctrl+Shift+O", &FileCommands::chooseAndOpen));
    menu->addAction(command("openFolder", "Open &Folder of a Scan…", "Ctrl+Alt+O",
                            &FileCommands::chooseFolder));
    menu->addAction(
        command("openImages", "Open &Images…", "Ctrl+Alt+I", &FileCommands::chooseImages));
    addRecentMenu(*menu);
    menu->addAction(gallery);
    QAction* dataset = makeAction(this, "exportDataset", {}, {"Ctrl+Shift+D"}, [this] {
        if (live_->exportable()) {
            live_->exportFinds();
        } else if (live_->isLive()) {
            live_->recordAction()->trigger();
        } else {
            files_->exportDataset();
        }
    });
    addGroups(*menu, {{command("save", "&Save", "Ctrl+S", &FileCommands::save),
                       command("saveAs", "Save &As…", "Ctrl+Shift+S", &FileCommands::saveAs)},
                      views_->exportActions(),
                      {command("exportScreenshot", "Export Sc&reenshot…", "Ctrl+Shift+E",
                               &FileCommands::exportScreenshot),
                       dataset},
                      {makeAction(this, "quit", "&Quit", {"Ctrl+Q"}, [this] { close(); })}});
    connect(live_, &LiveCommands::changed, dataset, [this, dataset] {
        const bool records = live_->isLive() && !live_->exportable();
        dataset->setText(records ? "Record a &Dataset…" : "Export &Dataset…");
        if (live_->exportable()) {
            dataset->setEnabled(!live_->isExporting());
        } else {
            dataset->setEnabled(records ? live_->recordAction()->isEnabled()
                                        : !(runs().isRunning() && runner_.isExporting()));
        }
    });
}

void MainWindow::addNewMenu(QMenu& parent) {
    QMenu* menu = parent.addMenu("Ne&w");
    menu->setObjectName("new");
    markAsList(*menu);
    for (const Kind* kind : kinds()) {
        menu->addAction(titleOf(*kind->schema), this, [this, kind] { files_->create(*kind); });
    }
}

void MainWindow::addRecentMenu(QMenu& parent) {
    QMenu* menu = parent.addMenu("Open Recen&t");
    menu->setObjectName("recent");
    markAsList(*menu);
    connect(&parent, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (int number = 1; const QString& file : profile_.recentFiles()) {
            menu->addAction(QString("&%1  ").arg(number++) + literal(file), this,
                            [this, file] { files_->open({file.toStdString()}); });
        }
        menu->setEnabled(!menu->isEmpty());
    });
}

void MainWindow::addEditMenu() {
    QAction* undo = document_.undoStack().createUndoAction(this, "&Undo");
    QAction* redo = document_.undoStack().createRedoAction(this, "&Redo");
    undo->setObjectName("undo");
    redo->setObjectName("redo");
    undo->setShortcuts({QKeySequence("Ctrl+Z")});
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    addGroups(*menuBar()->addMenu("&Edit"), {{undo, redo}, {views_->copyReadoutAction()}});
}

void MainWindow::addRunMenu() {
    QAction* run = makeAction(this, "run", "&Run", {"F5"}, [this] {
        if (commitTyping(*this)) {
            runner_.run();
        }
    });
    QAction* cancel = makeAction(this, "cancel", "&Cancel", {"Esc"}, [this] {
        files_->isOpening() ? files_->cancel() : runner_.stop();
    });
    QAction* live = makeAction(this, "live", "Run After &Each Edit", {"Ctrl+R"}, [] {});
    live->setIconText("Live");
    live->setCheckable(true);
    live->setChecked(true);
    connect(live, &QAction::toggled, &runner_, &Runner::setAutomatic);
    const auto follow = [this, run, cancel, live] {
        run->setEnabled(!(runner_.isLive() && runner_.isExporting()));
        cancel->setEnabled(runs().isRunning() || files_->isOpening());
        cancel->setText(live_->isLive() ? "S&top" : "&Cancel");
        cancel->setToolTip(plainText(*cancel) + " (Esc)");
        live->setEnabled(!live_->isLive());
    };
    connect(live_, &LiveCommands::changed, this, follow);
    connect(files_, &FileCommands::noted, this, follow);
    addGroups(*menuBar()->addMenu("&Run"),
              {{run, cancel, live, live_->recordAction()},
               result_->commands(),
               {makeAction(this, "clearHistory", "Clear the &History", {"Ctrl+Shift+H"},
                           [this] { history().clear(); })}});
}

void MainWindow::addViewMenu() {
    const auto page = [this](const char* name, const char* text, const char* key,
                             BottomTabs::Page which) {
        return makeAction(this, name, text, {key}, [this, which] { arrangement_->reveal(which); });
    };
    QAction* dark = makeAction(this, "darkTheme", "&Dark Theme", {"Ctrl+T"}, [] {});
    dark->setCheckable(true);
    connect(dark, &QAction::toggled, this, setDarkTheme);
    dark->setChecked(profile_.value("darkTheme").toBool());
    connect(dark, &QAction::toggled, this, [this](bool on) { profile_.setValue("darkTheme", on); });
    addGroups(*menuBar()->addMenu("&View"),
              {views_->zoomActions(),
               views_->toolActions(),
               arrangement_->modeActions(),
               arrangement_->panelActions(),
               {page("showHistory", "&History", "Alt+1", BottomTabs::history),
                page("showSweeps", "S&weeps", "Alt+2", BottomTabs::sweeps),
                page("showProblems", "Proble&ms", "Alt+3", BottomTabs::problems),
                page("showLesson", "Less&on", "Alt+4", BottomTabs::lesson),
                page("showStream", "Stream", "Alt+5", BottomTabs::stream)},
               {makeAction(this, "resetLayout", "Reset La&yout", {"Ctrl+0"},
                           [this] { arrangement_->reset(); }),
                dark}});
}

void MainWindow::addPlaybackMenu() {
    QMenu* menu = menuBar()->addMenu("&Playback");
    menu->addAction(makeAction(this, "playTimeLine", "&Play or Pause", {"Space"}, [this] {
        if (editors_->leader() != nullptr || !result().playback().togglePlaying()) {
            editors_->play();
        }
    }));
    addGroups(*menu, result().playback().actions());
}

void MainWindow::addEditorsMenu() {
    QMenu* menu = menuBar()->addMenu("E&ditors");
    connect(editors_, &EditorTabs::listChanged, this, [this, menu] { listEditors(*menu); });
    listEditors(*menu);
}

/// An editor's menu holds only Show until it is opened, since filling it builds the editor.
void MainWindow::listEditors(QMenu& menu) {
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu.menuAction()->setEnabled(editors_->count() > 0);
    for (int index = 0; index < editors_->count(); ++index) {
        const QString title = editors_->tabText(index);
        QMenu* own = menu.addMenu(title);
        own->addAction(makeAction(own, "show" + title, "Show " + title,
                                  {QString("Ctrl+%1").arg(index + 1)}, [this, index] {
                                      editors_->bringUp(index);
                                      editors_->focusEditor();
                                  }));
        own->addSeparator();
        connect(
            own, &QMenu::aboutToShow, own,
            [this, own, index] { own->addActions(editors_->commands(index)); },
            Qt::SingleShotConnection);
        connect(own, &QMenu::triggered, this, [this, index] { editors_->bringUp(index); });
    }
}

void MainWindow::addExamplesMenu(QAction* gallery) {
    QMenu* menu = menuBar()->addMenu("E&xamples");
    menu->setObjectName("examples");
    markAsList(*menu);
    menu->addAction(gallery);
    for (const Shelf& shelf : shelves()) {
        menu->addSection(shelf.title);
        for (const Example* example : shelf.examples) {
            menu->addAction(toQt(example->name) + " – " + literal(toQt(example->summary)), this,
                            [this, name = std::string(examplePrefix).append(example->name)] {
                                files_->open({name});
                            });
        }
    }
}

void MainWindow::addHelpMenu() {
    menuBar()->addMenu("&Help")->addAction(
        makeAction(this, "keys", "&Keys", {"?", "F1"}, [this] { showShortcuts(*menuBar()); }));
}

void MainWindow::makeToolBar() {
    QToolBar* bar = addToolBar("Tools");
    bar->setObjectName("tools");
    bar->setMovable(false);
    bar->setIconSize(QSize(16, 16) * std::max(1.0, std::round(fontMetrics().height() / 8.0) / 2));
    const auto add = [&](const QStringList& names, bool withText) {
        for (const QString& name : names) {
            addButton(*bar, *findChild<QAction*>(name), withText);
        }
    };
    add({"gallery"}, true);
    add({"open", "save", "exportFigure", "undo", "redo"}, false);
    bar->addSeparator();
    add({"run", "cancel", "live", "pin"}, true);
    bar->addSeparator();
    add({"pan", "boxZoom", "ruler", "profile", "region"}, false);
    bar->addSeparator();
    add({"fit", "actualSize", "peak"}, false);
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    add({"editorOnly", "sideBySide", "resultOnly"}, true);
    bar->addSeparator();
    add({"scenarioPanel", "bottomPanel", "inspectorPanel"}, false);
}

} // namespace cw::ui
