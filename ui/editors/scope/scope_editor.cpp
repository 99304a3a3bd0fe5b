#include "ui/editors/scope/scope_editor.hpp"

#include "ui/edit/document.hpp"
#include "ui/editors/parts.hpp"
#include "ui/editors/scope/candidate_pane.hpp"
#include "ui/editors/scope/candidate_table.hpp"
#include "ui/editors/scope/navigator.hpp"
#include "ui/editors/scope/scope_bars.hpp"
#include "ui/editors/scope/scope_session.hpp"
#include "ui/editors/scope/scope_view.hpp"
#include "ui/widgets.hpp"
#include "ui/window/dialogs.hpp"

#include <QActionGroup>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QSplitter>
#include <QToolButton>

namespace cw::ui {
namespace {

bool isKeyOf(const QAction& action, const QKeyEvent& key) {
    // Shift only helps to type a sign such as "{".
    const bool isSign = key.key() < Qt::Key_Escape && !QChar(key.key()).isLetter();
    const Qt::KeyboardModifiers held =
        key.modifiers() & ~Qt::KeyboardModifiers(isSign ? Qt::ShiftModifier : Qt::NoModifier);
    return action.shortcut() == QKeyCombination(held, static_cast<Qt::Key>(key.key()));
}

} // namespace

struct ScopeEditor::Parts {
    explicit Parts(Document& document) : candidates(new CandidatePane(document, navigator)) {}

    Navigator navigator;
    ScopeView* view = new ScopeView(navigator);
    DmBar* dm = new DmBar(navigator);
    PlayBar* play = new PlayBar(navigator);
    CandidatePane* candidates;
    Note* banner = new Note(Tone::problem);
    QActionGroup* maskTools = new QActionGroup(view);
    std::optional<ScopeSession> session;
};

ScopeEditor::ScopeEditor(Document& document)
    : LeadingEditor(document, "scope"), document_(document),
      parts_(std::make_unique<Parts>(document)) {
    gatherActions();
    makeMaskActions();
    arrange();
    ScopeView* view = parts_->view;
    setFocusProxy(view);
    view->installEventFilter(this);
    parts_->candidates->table().installEventFilter(this);
    connect(view, &ScopeView::uploaded, this, &LeadingEditor::uploaded);
    connect(view, &ScopeView::flagPicked, parts_->candidates, &CandidatePane::goTo);
    connect(parts_->dm, &DmBar::entered, view, qOverload<>(&QWidget::setFocus));
    connect(parts_->candidates, &CandidatePane::tableWanted, this, &LeadingEditor::datasetWanted);
}

/// The widgets refer to the navigator.
ScopeEditor::~ScopeEditor() {
    parts_->session.reset();
    parts_->navigator.disconnect();
    parts_->view->removeEventFilter(this);
    parts_->candidates->table().removeEventFilter(this);
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void ScopeEditor::arrange() {
    Parts& p = *parts_;
    auto* top = new QHBoxLayout;
    top->setContentsMargins(6, 0, 0, 0);
    top->setSpacing(2);
    top->addWidget(p.dm, 1);
    top->addSpacing(fontMetrics().height());
    top->addWidget(new QLabel("Mask "));
    for (QAction* tool : p.maskTools->actions()) {
        QToolButton* button = buttonFor(tool, tool->iconText());
        button->setFocusPolicy(Qt::NoFocus);
        top->addWidget(button);
    }
    p.banner->setObjectName("scope.banner");
    p.banner->hide();
    auto* panels = new QWidget;
    auto* column = new QVBoxLayout(panels);
    column->setContentsMargins(0, 2, 0, 2);
    column->setSpacing(2);
    column->addLayout(top);
    column->addWidget(p.banner);
    column->addWidget(p.view, 1);
    column->addWidget(p.play);
    auto* halves = new QSplitter;
    halves->setChildrenCollapsible(false);
    halves->addWidget(panels);
    halves->addWidget(p.candidates);
    halves->setStretchFactor(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(halves);
}

void ScopeEditor::gatherActions() {
    for (QWidget* part : std::array<QWidget*, 3>{parts_->candidates, parts_->dm, parts_->play}) {
        for (QAction* action : part->actions()) {
            part->removeAction(action);
            action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
            addAction(action);
        }
        addSeparator();
    }
    command("Next Pale&tte", "palette", Qt::Key_T, [view = parts_->view] {
        const QStringList& names = paletteNames();
        view->setPaletteName(names.at((names.indexOf(view->paletteName()) + 1) % names.size()));
    });
    command("Stretch and Palette…", "colours", Qt::Key_T, [view = parts_->view] {
        view->showColours();
    })->setShortcut(Qt::SHIFT | Qt::Key_T);
    addSeparator();
}

void ScopeEditor::makeMaskActions() {
    ScopeView* view = parts_->view;
    parts_->maskTools->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    const auto addTool = [&](const char* text, const QString& name, Qt::Key key, MaskTool tool) {
        QAction* action = command(text, "mask" + name, key, [this, view, tool] {
            view->setMaskTool(parts_->maskTools->checkedAction() != nullptr ? tool
                                                                            : MaskTool::none);
            view->setFocus();
        });
        action->setIconText(name);
        action->setCheckable(true);
        parts_->maskTools->addAction(action);
    };
    addTool("&Mask Channels", "Channels", Qt::Key_H, MaskTool::channels);
    addTool("Mask a Rectan&gle", "Rectangle", Qt::Key_X, MaskTool::rectangle);
    connect(&parts_->navigator, &Navigator::moved, this, [this] {
        const auto& setup = parts_->navigator.setup();
        parts_->maskTools->setEnabled(setup && setup->band().channels() > 1);
    });
    const auto remove = [this](const Mask& mask) {
        changeMasks("Remove a Mask", [&] { return withoutMask(document_.scenario(), mask); });
    };
    command("Remove the Mask &Under the Pointer", "unmask", Qt::Key_Delete, [view, remove] {
        if (const Mask* mask = view->maskUnderPointer()) {
            remove(Mask(*mask));
        }
    });
    command("Rem&ove All Masks", "unmaskAll", Qt::Key_Delete, [this] {
        changeMasks("Remove All Masks", [this] { return withoutMasks(document_.scenario()); });
    })->setShortcut(Qt::SHIFT | Qt::Key_Delete);
    connect(view, &ScopeView::maskPicked, this, remove);
    connect(view, &ScopeView::maskDrawn, this, [this](const MaskShape& shape) {
        changeMasks(shape.times ? "Mask a Rectangle" : "Mask Channels", [&] {
            return withMask(document_.scenario(), parts_->navigator.setup()->band(), shape);
        });
    });
}

void ScopeEditor::changeMasks(const QString& description, const std::function<Scenario()>& next) {
    attempt(*window(), "Cannot Mask", [&] { document_.change(next(), description); });
}

void ScopeEditor::watch(Runner& runner, const RunOptions& options) {
    Parts& p = *parts_;
    ScopeSession* session =
        &p.session.emplace(document_, runner, options, p.navigator, *p.view, *p.candidates);
    connect(session, &ScopeSession::failed, this, &LeadingEditor::failed);
    connect(session, &ScopeSession::problemChanged, p.banner,
            [banner = p.banner](const QString& problem) {
                banner->setText(problem);
                banner->setVisible(!problem.isEmpty());
            });
    session->setInSight(isVisible());
}

Viewer& ScopeEditor::viewer() const {
    return *parts_->view;
}

bool ScopeEditor::isBusy() const {
    return parts_->session && parts_->session->isBusy();
}

bool ScopeEditor::event(QEvent* event) {
    if ((event->type() == QEvent::Show || event->type() == QEvent::Hide) && parts_->session) {
        parts_->session->setInSight(event->type() == QEvent::Show);
    }
    return LeadingEditor::event(event);
}

/// Some of its keys are also the window's, for tools and frames that the scope does not have.
bool ScopeEditor::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) {
        return false;
    }
    const auto& key = dynamic_cast<QKeyEvent&>(*event);
    for (QAction* action : actions()) {
        if (isKeyOf(*action, key)) {
            event->accept();
            if (event->type() == QEvent::KeyPress) {
                action->trigger();
            }
            return true;
        }
    }
    const bool isSideways = key.key() == Qt::Key_Left || key.key() == Qt::Key_Right;
    return event->type() == QEvent::KeyPress && (watched == parts_->view || isSideways) &&
           steer(key.key());
}

bool ScopeEditor::steer(int key) {
    Navigator& navigator = parts_->navigator;
    const burst::Aim aim = navigator.aim();
    switch (key) {
    case Qt::Key_Up:
    case Qt::Key_Down:
        parts_->candidates->table().step(key == Qt::Key_Up ? -1 : 1);
        return true;
    case Qt::Key_Left:
    case Qt::Key_Right:
        navigator.goToTime(aim.time + aim.span / (key == Qt::Key_Left ? -4 : 4));
        return true;
    case Qt::Key_Home:
    case Qt::Key_End:
        navigator.goToTime(key == Qt::Key_Home ? navigator.allTimes().low + aim.span / 2
                                               : navigator.allTimes().high - aim.span / 2);
        return true;
    default:
        return false;
    }
}

} // namespace cw::ui
