#include "ui/edit/scenario_pane.hpp"

#include "ui/edit/figures_panel.hpp"
#include "ui/edit/place_form.hpp"
#include "ui/edit/scenario_tree.hpp"
#include "ui/icons.hpp"
#include "ui/run/findings.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QToolButton>

namespace cw::ui {

ScenarioPane::ScenarioPane(Document& document, Findings& findings)
    : QSplitter(Qt::Vertical), document_(document), findings_(findings),
      tree_(new ScenarioTree(document)), form_(new PlaceForm(document)), figures_(new FiguresPanel),
      alert_(textButton({}, "alert")) {
    auto* top = new QWidget;
    auto* layout = new QHBoxLayout(top);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(tree_);
    layout->addWidget(form_, 1);
    addWidget(top);
    addWidget(makeLowerPart());
    setObjectName("scenarioPane");
    setContentsMargins(6, 4, 0, 2);
    setHandleWidth(8);
    setChildrenCollapsible(false);
    setMinimumWidth(22 * fontMetrics().height());
    setStretchFactor(1, 1);
    resetSizes();

    connect(tree_, &ScenarioTree::placeChanged, this, [this] { form_->showPlace(tree_->place()); });
    connect(&form_->fields(), &FieldForm::drafted, &findings, &Findings::check);
    connect(&findings, &Findings::changed, this, [this] {
        if (isVisible()) {
            showFindings();
        }
    });
    connect(alert_, &QToolButton::clicked, this, &ScenarioPane::problemsWanted);
    form_->showPlace(tree_->place());
}

QWidget* ScenarioPane::makeLowerPart() {
    alert_->setAutoRaise(true);
    alert_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    alert_->setToolTip("Show the problems");
    QLabel* heading = headingLabel("Derived figures");
    heading->setContentsMargins({});
    heading->setMinimumHeight(alert_->sizeHint().height() + 2);
    auto* header = new QHBoxLayout;
    header->addWidget(heading, 1);
    header->addWidget(alert_);
    auto* part = new QWidget;
    auto* layout = new QVBoxLayout(part);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(header);
    layout->addWidget(figures_, 1);
    part->setMinimumHeight(8 * fontMetrics().height());
    return part;
}

/// A usual form fits, and all further height goes to the figures.
void ScenarioPane::resetSizes() {
    const int top = 25 * fontMetrics().height();
    setSizes({top, isVisible() ? std::max(1, height() - top) : 1});
}

void ScenarioPane::goTo(const Field& field, std::size_t item) {
    if (const Place place = placeOf(document_.scenario(), field, item); place.item) {
        document_.select(*place.section, *place.item);
        form_->fields().focusOn(field);
    }
}

void ScenarioPane::showEvent(QShowEvent* event) {
    QSplitter::showEvent(event);
    showFindings();
}

void ScenarioPane::showFindings() {
    figures_->showFigures(findings_.figures(), findings_.figuresAreOld());
    const bool failed = !findings_.errors().empty();
    const qsizetype warnings = findings_.warnings().size();
    alert_->setVisible(failed || warnings > 0);
    alert_->setIcon(iconOf(failed ? Tone::problem : Tone::warning));
    const QString count = QString::number(warnings) + (warnings == 1 ? " warning" : " warnings");
    alert_->setText(failed ? "Cannot run" : count);
}

} // namespace cw::ui
