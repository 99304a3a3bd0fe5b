#pragma once

#include "ui/window/bottom_tabs.hpp"

#include <array>

class QDockWidget;
class QMainWindow;
class QSplitter;

namespace cw::ui {

class EditorTabs;
class Profile;
class ScenarioPane;

struct Panes {
    ScenarioPane* scenario;
    EditorTabs* editors;
    QWidget* result;
    QWidget* inspector;
    BottomTabs* bottom;
};

/// Places the panes in the window, and keeps their sizes and which are in sight.
class Arrangement : public QObject {
    Q_OBJECT

public:
    enum Mode { editorOnly, sideBySide, resultOnly };

    Arrangement(QMainWindow& window, Panes panes);

    /// In the order of Mode.
    [[nodiscard]] QList<QAction*> modeActions() const { return modeActions_; }
    /// Left, bottom and right.
    [[nodiscard]] QList<QAction*> panelActions() const;

    void revealEditor();
    void revealResult();
    void revealScenario();
    void revealInspector();
    void reveal(BottomTabs::Page page);

    void reset();
    void save(Profile& profile) const;
    void restore(const Profile& profile);
    /// Deletes the panes, which must go before the document that they refer to.
    void dismantle();

private:
    QDockWidget* addPanel(const QString& name, const QString& text, const QString& key,
                          Qt::DockWidgetArea area, QWidget* pane);
    void makeModeActions();
    [[nodiscard]] Mode modeInEffect() const;
    void setMode(Mode mode);
    /// Brings one of the two into sight, if `other` has hidden it.
    void leave(Mode other, Mode own);
    void apply();
    void fitBottom(int page);

    QMainWindow& window_;
    Panes panes_;
    QSplitter* centre_;
    QDockWidget* left_;
    QDockWidget* bottom_;
    QDockWidget* right_;
    QList<QAction*> modeActions_;
    Mode mode_ = sideBySide;
    /// The same for a kind with a leading editor.
    Mode ledMode_ = editorOnly;
    /// A small screen has no room for it beside an editor, so each mode has its own choice.
    std::array<bool, 3> inspectorIn_{};
    /// The bottom panel's height before sweeps or a stream made it taller; else 0.
    int lowHeight_ = 0;
};

} // namespace cw::ui
