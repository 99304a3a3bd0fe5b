#include "ui/edit/scenario_pane.hpp"

#include "ui/edit/document.hpp"
#include "ui/edit/figures_panel.hpp"
#include "ui/edit/place_form.hpp"
#include "ui/edit/scenario_tree.hpp"
#include "ui/text.hpp"

#include <QBoxLayout>

namespace cw::ui {
namespace {

Report merged(Report report, const Report& more) {
    for (const Figure& figure : more.figures) {
        if (std::ranges::count(report.figures, figure.key, &Figure::key) == 0) {
            report.figures.push_back(figure);
        }
    }
    for (const std::string& warning : more.warnings) {
        if (std::ranges::count(report.warnings, warning) == 0) {
            report.warnings.push_back(warning);
        }
    }
    return report;
}

} // namespace

// The tree comes first, so that it has moved off a removed item before the form reads that item.
ScenarioPane::ScenarioPane(Document& document)
    : QSplitter(Qt::Vertical), tree_(new ScenarioTree(document)), form_(new PlaceForm(document)),
      figures_(new FiguresPanel) {
    auto* top = new QWidget;
    auto* layout = new QHBoxLayout(top);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(tree_);
    layout->addWidget(form_, 1);
    addWidget(top);
    addWidget(figures_);
    setContentsMargins(8, 4, 4, 4);
    setHandleWidth(12);
    setChildrenCollapsible(false);
    // The longest form fits, and all further height goes to the figures.
    figures_->setMinimumHeight(8 * fontMetrics().height());
    setStretchFactor(1, 1);
    setSizes({61 * fontMetrics().height() / 2, 1});
    setMinimumWidth(26 * fontMetrics().height());

    const auto check = [this, &document](const Scenario& scenario) {
        checker_.check(document.kind(), scenario);
    };
    const auto showPlace = [this] {
        form_->showPlace(tree_->place());
        showFindings();
    };
    connect(tree_, &ScenarioTree::placeChanged, this, showPlace);
    connect(&form_->fields(), &FieldForm::drafted, this, check);
    connect(&document, &Document::changed, this, [this, check, &document] {
        measured_ = {};
        check(document.scenario());
    });
    connect(&checker_, &Checker::checked, this, [this, &document](const Verdict& verdict) {
        document.setFault({verdict.problem, verdict.field, verdict.item});
        verdict_ = verdict;
        showFindings();
    });
    showPlace();
    check(document.scenario());
}

bool ScenarioPane::commit() {
    return form_->fields().commit();
}

void ScenarioPane::discard() {
    form_->fields().discard();
}

void ScenarioPane::addReport(const Report& report) {
    measured_ = report;
    showFindings();
}

void ScenarioPane::showFindings() {
    QString problem = verdict_.problem;
    if (verdict_.field != nullptr) {
        problem = toQt(verdict_.field->key) + ": " + problem;
    }
    figures_->showReport(merged(verdict_.report, measured_), problem);
}

} // namespace cw::ui
