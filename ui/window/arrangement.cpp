#include "ui/window/arrangement.hpp"

#include "ui/edit/scenario_pane.hpp"

#include "ui/window/editor_tabs.hpp"
#include "ui/window/profile.hpp"
#include "ui/window/shortcuts.hpp"

#include <QActionGroup>
#include <QBoxLayout>
#include <QDockWidget>
#include <QMainWindow>
#include <QScreen>

namespace cw::ui {
namespace {

/// The width in which an editor and an image are both of use, in lines of text.
constexpr int leastCentre = 64;

} // namespace

Arrangement::Arrangement(QMainWindow& window, Panes panes)
    : QObject(&window), window_(window), panes_(panes), centre_(new QSplitter),
      left_(addPanel("scenarioPanel", "&Scenario Panel", "F7", Qt::LeftDockWidgetArea,
                     panes.scenario)),
      bottom_(
          addPanel("bottomPanel", "&Bottom Panel", "F8", Qt::BottomDockWidgetArea, panes.bottom)),
      right_(addPanel("inspectorPanel", "I&nspector", "F9", Qt::RightDockWidgetArea,
                      panes.inspector)) {
    centre_->addWidget(panes.editors);
    centre_->addWidget(panes.result);
    centre_->setChildrenCollapsible(false);
    window.setCentralWidget(centre_);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window.setContextMenuPolicy(Qt::NoContextMenu);
    window.setAnimated(false);
    makeModeActions();
    connect(right_->toggleViewAction(), &QAction::triggered, this,
            [this](bool shown) { inspectorIn_.at(modeInEffect()) = shown; });
    connect(panes.editors, &EditorTabs::listChanged, this, &Arrangement::apply);
    connect(panes.editors, &EditorTabs::wanted, this, &Arrangement::revealEditor);
    connect(panes.bottom, &QTabWidget::currentChanged, this, &Arrangement::fitBottom);
    const int line = window.fontMetrics().height();
    const QSize titleBar(0, 5 * line / 2); // its true height is known only once it is shown
    window.resize((QSize(124, 68) * line).boundedTo(window.screen()->availableSize() - titleBar));
    reset();
}

QDockWidget* Arrangement::addPanel(const QString& name, const QString& text, const QString& key,
                                   Qt::DockWidgetArea area, QWidget* pane) {
    auto* dock = new QDockWidget(&window_);
    dock->setObjectName(name + "Dock");
    dock->setFeatures(QDockWidget::DockWidgetClosable);
    // Each pane has its own headings, and height is scarce. A bare widget has no valid size.
    auto* noTitle = new QWidget;
    (new QHBoxLayout(noTitle))->setContentsMargins({});
    dock->setTitleBarWidget(noTitle);
    dock->setWidget(pane);
    window_.addDockWidget(area, dock);
    QAction* toggle = dock->toggleViewAction();
    toggle->setObjectName(name);
    toggle->setText(text);
    toggle->setShortcut(key);
    return dock;
}

void Arrangement::makeModeActions() {
    modeActions_ = {
        makeAction(this, "editorOnly", "&Editor Only", {"Ctrl+E"}, [this] { setMode(editorOnly); }),
        makeAction(this, "sideBySide", "Editor and Res&ult", {"Ctrl+B"},
                   [this] { setMode(sideBySide); }),
        makeAction(this, "resultOnly", "Resul&t Only", {"Ctrl+L"},
                   [this] { setMode(resultOnly); })};
    auto* group = new QActionGroup(this);
    for (int mode = 0; const char* word : {"Editor", "Both", "Result"}) {
        QAction* action = group->addAction(modeActions_.at(mode++));
        action->setCheckable(true);
        action->setIconText(word);
    }
}

QList<QAction*> Arrangement::panelActions() const {
    return {left_->toggleViewAction(), bottom_->toggleViewAction(), right_->toggleViewAction()};
}

Arrangement::Mode Arrangement::modeInEffect() const {
    if (panes_.editors->hasLeader()) {
        return ledMode_;
    }
    return panes_.editors->count() > 0 ? mode_ : resultOnly;
}

void Arrangement::setMode(Mode mode) {
    (panes_.editors->hasLeader() ? ledMode_ : mode_) = mode;
    const QWidget* focus = window_.focusWidget();
    apply();
    // By itself the focus would go on to a field, where the next shortcut would be typed.
    if (mode == resultOnly && panes_.editors->isAncestorOf(focus)) {
        panes_.result->setFocus();
    } else if (mode == editorOnly && focus != nullptr && !focus->isVisible()) {
        panes_.editors->focusEditor();
    }
}

/// What goes is hidden before what comes is shown, or the window would grow to hold both.
void Arrangement::apply() {
    const Mode mode = modeInEffect();
    const std::array<std::pair<QWidget*, bool>, 3> parts{{{panes_.editors, mode != resultOnly},
                                                          {panes_.result, mode != editorOnly},
                                                          {right_, inspectorIn_.at(mode)}}};
    for (const bool showing : {false, true}) {
        for (const auto& [part, shown] : parts) {
            if (shown == showing) {
                part->setVisible(shown);
            }
        }
        centre_->refresh(); // by itself it would ask for less room only later
    }
    for (QAction* action : modeActions_) {
        action->setEnabled(panes_.editors->count() > 0);
    }
    modeActions_.at(mode)->setChecked(true);
}

void Arrangement::leave(Mode other, Mode own) {
    const bool isLed = panes_.editors->hasLeader();
    if ((isLed ? ledMode_ : mode_) == other) {
        setMode(isLed ? own : sideBySide);
    }
}

void Arrangement::revealEditor() {
    leave(resultOnly, editorOnly);
}

void Arrangement::revealResult() {
    leave(editorOnly, resultOnly);
}

void Arrangement::revealScenario() {
    left_->show();
}

/// Where it would leave editor and image too little room, the editor makes way.
void Arrangement::revealInspector() {
    if (right_->isVisible()) {
        return;
    }
    const int least =
        std::max(leastCentre * window_.fontMetrics().height(), centre_->minimumSizeHint().width());
    if (centre_->width() - panes_.inspector->sizeHint().width() < least) {
        setMode(resultOnly);
    }
    inspectorIn_.at(modeInEffect()) = true;
    apply();
}

void Arrangement::reveal(BottomTabs::Page page) {
    if (panes_.bottom->isTabVisible(page)) {
        bottom_->show();
        panes_.bottom->setCurrentIndex(page);
    }
}

void Arrangement::fitBottom(int page) {
    const bool isTall = page == BottomTabs::sweeps || page == BottomTabs::stream;
    const int tall = page == BottomTabs::sweeps ? 17 * window_.fontMetrics().height()
                                                : panes_.bottom->minimumSizeHint().height();
    if (isTall && (bottom_->height() < tall || !window_.isVisible())) {
        if (lowHeight_ == 0) {
            lowHeight_ = window_.isVisible() ? bottom_->height() : 1;
        }
        window_.resizeDocks({bottom_}, {tall}, Qt::Vertical);
    } else if (!isTall && lowHeight_ > 0) {
        panes_.bottom->updateGeometry();
        window_.resizeDocks({bottom_}, {std::exchange(lowHeight_, 0)}, Qt::Vertical);
    }
}

void Arrangement::reset() {
    const int line = window_.fontMetrics().height();
    const bool wide = window_.width() >= (leastCentre + 50) * line;
    inspectorIn_ = {false, wide, true};
    left_->show();
    reveal(BottomTabs::history);
    right_->show();
    window_.resizeDocks({left_, right_},
                        {(wide ? 25 : 24) * line, panes_.inspector->sizeHint().width()},
                        Qt::Horizontal);
    window_.resizeDocks({bottom_}, {1}, Qt::Vertical);
    reveal(BottomTabs::stream);
    mode_ = sideBySide;
    ledMode_ = editorOnly;
    apply();
    centre_->setSizes({43'000, 57'000}); // as shares
    panes_.scenario->resetSizes();
}

void Arrangement::save(Profile& profile) const {
    profile.setValue(
        "layout", QVariantMap{{"geometry", window_.saveGeometry()},
                              {"docks", window_.saveState()},
                              {"centre", centre_->saveState()},
                              {"scenario", panes_.scenario->saveState()},
                              {"mode", static_cast<int>(mode_)},
                              {"inspector", QVariantList(inspectorIn_.begin(), inspectorIn_.end())},
                              {"editor", panes_.editors->currentIndex()},
                              {"bottom", panes_.bottom->currentIndex()},
                              {"lowHeight", lowHeight_}});
}

void Arrangement::restore(const Profile& profile) {
    const QVariantMap kept = profile.value("layout").toMap();
    if (kept.isEmpty()) {
        return;
    }
    panes_.editors->setCurrentIndex(kept["editor"].toInt());
    const int page = kept["bottom"].toInt();
    panes_.bottom->setCurrentIndex(page == BottomTabs::stream ? BottomTabs::history : page);
    lowHeight_ = kept["lowHeight"].toInt();
    window_.restoreGeometry(kept["geometry"].toByteArray());
    window_.restoreState(kept["docks"].toByteArray());
    if (page == BottomTabs::stream) {
        fitBottom(BottomTabs::history);
    }
    centre_->restoreState(kept["centre"].toByteArray());
    panes_.scenario->restoreState(kept["scenario"].toByteArray());
    for (int mode = 0; bool& shown : inspectorIn_) {
        shown = kept["inspector"].toList().value(mode++).toBool();
    }
    mode_ = static_cast<Mode>(std::clamp<int>(kept["mode"].toInt(), editorOnly, resultOnly));
    apply();
}

/// The history refers to the result pane, and that to its inspector.
void Arrangement::dismantle() {
    panes_.bottom->disconnect(this);
    delete bottom_;
    delete window_.takeCentralWidget();
    delete right_;
    delete left_;
}

} // namespace cw::ui
