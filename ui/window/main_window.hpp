#pragma once

#include "ui/run/findings.hpp"
#include "ui/run/runner.hpp"
#include "ui/window/profile.hpp"
#include "ui/window/recovery.hpp"

#include <QMainWindow>

namespace cw::ui {

class Arrangement;
class BottomTabs;
class EditorTabs;
class FileCommands;
class LiveCommands;
class ResultArea;
class ResultPane;
class StreamPanel;
class SweepPane;
class ViewCommands;

/// Joins the document, the runs and the panes. It starts the first run.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(Study study, const RunOptions& options, Profile profile = {});
    ~MainWindow() override;

    Document& document() { return document_; }
    RunController& runs() { return runner_.controller(); }
    Runner& runner() { return runner_; }
    History& history() { return runner_.history(); }
    [[nodiscard]] ResultPane& result() const;
    /// Whether the scenario is opened, checked and run, and its result and editor are shown.
    [[nodiscard]] bool isIdle() const;
    /// Offers the edits that an earlier window did not live to save.
    void offerRecovery() { recovery_.offer(*this); }
    /// See Recovery::keep.
    QString keepEdits() { return recovery_.keep(); }

signals:
    /// A leading editor cannot show the data.
    void editorFailed(const cw::ui::Failure& failure);

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void arrange();
    void serveStreams(StreamPanel& panel, BottomTabs& bottom);
    void makeViewCommands();
    void makeStatusBar();
    void watchFaults();
    /// False if one fails, which the user must see.
    bool finishExports();
    void serveEditors(const RunOptions& options);
    void updateTitle();

    // In menus.cpp
    void addMenus();
    void addFileMenu(QAction* gallery);
    void addNewMenu(QMenu& parent);
    void addRecentMenu(QMenu& parent);
    void addEditMenu();
    void addRunMenu();
    void addViewMenu();
    void addPlaybackMenu();
    void addEditorsMenu();
    void listEditors(QMenu& menu);
    void addExamplesMenu(QAction* gallery);
    void addHelpMenu();
    void makeToolBar();

    Profile profile_;
    Document document_;
    Runner runner_;
    Findings findings_;
    Recovery recovery_;
    EditorTabs* editors_;
    ResultArea* result_;
    SweepPane* sweeps_;
    FileCommands* files_;
    LiveCommands* live_;
    Arrangement* arrangement_ = nullptr;
    ViewCommands* views_ = nullptr;
    /// Whether the first check of the scenario is still to come.
    bool justOpened_ = true;
};

} // namespace cw::ui
