#include "ui/editors/targets/target_editor.hpp"

#include "core/radar/fields.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/item_table.hpp"
#include "ui/editors/parts.hpp"
#include "ui/editors/targets/predictions.hpp"
#include "ui/editors/targets/target_chart.hpp"
#include "ui/widgets.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/file_commands.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QSplitter>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

namespace cw::ui {
namespace {

using radar::fields;
using targets::Survey;

const Field predictedSnr{
    .key = "predicted_snr",
    .label = "Predicted",
    .unit = Unit::decibel,
    .help = "The signal-to-noise ratio that its reports should give, on average over the run. It "
            "counts the beam, the jammer and the filters' losses, but not the clutter."};

ItemTable* makeTable(Document& document) {
    const radar::TargetFields& f = fields().target;
    auto* table = new ItemTable(document, radar::targetSection,
                                {&f.range, &f.velocity, &f.acceleration, &f.azimuth, &f.rcs,
                                 &f.swerling, &f.snr, &predictedSnr});
    table->setHeadings(
        {"Range", "Velocity", "Accel.", "Azim.", "RCS", "Swerling", "SNR", "Theory"});
    table->makeCompact();
    table->showFigures(predictedSnr, {});
    return table;
}

} // namespace

TargetEditor::TargetEditor(Document& document)
    : Editor(document, "targets"), document_(document), tabs_(compactTabs("targets.tabs")),
      hint_(new ElidedLabel("targets.hint", 0)), chart_(new targets::TargetChart(document)),
      table_(makeTable(document)) {
    setFocusProxy(chart_);
    tabs_->setDocumentMode(true);
    tabs_->setExpanding(false);
    tabs_->addTab("Velocity");
    tabs_->addTab("Azimuth");
    table_->prepareNewItems([this](Scenario& next, std::size_t item) { placeNew(next, item); });
    makeCommands();
    layOut();

    connect(tabs_, &QTabBar::currentChanged, chart_,
            [this](int index) { chart_->setOrdinate(static_cast<targets::Ordinate>(index)); });
    connect(&document, &Document::replaced, this, [this] {
        surveying_.cancel();
        predicting_.cancel();
        showSurvey(nullptr);
        table_->showFigures(predictedSnr, {});
    });
    connect(&predicting_, &Errand::failed, this, [this] { table_->showFigures(predictedSnr, {}); });
    connect(&document, &Document::changed, this, &TargetEditor::refresh);
    connect(&document, &Document::changed, &proposing_, &Errand::cancel);
    connect(&document, &Document::selected, this, &TargetEditor::followSelection);
    connect(&proposing_, &Errand::failed, this, [this](const QString& message) {
        ask(*window(), "Detection Curve", message, QMessageBox::Ok);
    });
    followSelection();
}

void TargetEditor::makeCommands() {
    command("&Add a Target", "add", Qt::Key_A, [this] { table_->addItem(); });
    duplicate_ = command("&Duplicate the Target", "duplicate", Qt::Key_D,
                         [this] { table_->duplicateCurrentItem(); });
    remove_ = command("&Remove the Target", "remove", Qt::Key_Delete,
                      [this] { table_->removeCurrentItem(); });
    addSeparator();
    command("&Velocity or Azimuth", "ordinate", Qt::Key_V,
            [this] { tabs_->setCurrentIndex(1 - tabs_->currentIndex()); });
    addSeparator();
    curve_ = command("Detection &Curve", "detectionCurve", Qt::Key_C, [this] { proposeCurve(); });
}

void TargetEditor::layOut() {
    hint_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    hint_->setForegroundRole(QPalette::PlaceholderText);
    table_->buttons().insertWidget(1, buttonFor(duplicate_, "Duplicate"));
    table_->buttons().addWidget(buttonFor(curve_, "Detection Curve"));
    auto* top = new QHBoxLayout;
    top->addWidget(tabs_);
    top->addWidget(hint_, 1);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(chart_);
    splitter->addWidget(table_);
    splitter->setCollapsible(1, false);
    splitter->setSizes({60'000, 40'000}); // as shares
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(2);
    layout->addLayout(top);
    layout->addWidget(splitter, 1);
}

void TargetEditor::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void TargetEditor::refresh() {
    followSelection();
    if (!isVisible()) {
        return;
    }
    const Scenario& scenario = document_.scenario();
    predicting_.submit([this, scenario](const std::stop_token& stop) -> Errand::Reply {
        return [this, snrs = targets::predictedSnrs(scenario, stop)] {
            table_->showFigures(predictedSnr, snrs);
        };
    });
    surveying_.submit([this, scenario](const std::stop_token& /*stop*/) -> Errand::Reply {
        try {
            return
                [this, survey = std::make_shared<const Survey>(scenario)] { showSurvey(survey); };
        } catch (const std::exception& error) {
            return [this, problem = problemOf(error, scenario)] { showProblem(problem); };
        }
    });
}

void TargetEditor::followSelection() {
    const std::optional<std::size_t> target = table_->currentItem();
    chart_->mark(target);
    duplicate_->setEnabled(target.has_value());
    remove_->setEnabled(target.has_value());
    curve_->setEnabled(document_.scenario().items(radar::targetSection) > 0);
}

void TargetEditor::showSurvey(std::shared_ptr<const Survey> survey) {
    survey_ = std::move(survey);
    chart_->setPlaceholder({});
    chart_->setSurvey(survey_);
    const bool any = survey_ && survey_->study.targets() > 0;
    hint_->setLine(any ? "Drag a target to move it" : "Add a target below");
}

/// The last picture stays, so that a target can be dragged back.
void TargetEditor::showProblem(const QString& problem) {
    chart_->setPlaceholder(problem);
    hint_->setLine(survey_ ? problem : QString());
}

/// On the first map, clear of the clutter and of the targets that were added before it.
void TargetEditor::placeNew(Scenario& scenario, std::size_t target) const {
    if (!survey_) {
        return;
    }
    const radar::TargetFields& f = fields().target;
    const double near = survey_->study.sensor().firstRange;
    const double depth = survey_->study.lastRange() - near;
    const double share = 0.15 + 0.7 * std::fmod(0.5 + 0.382 * static_cast<double>(target), 1);
    const double velocity = survey_->fold(0) * (target % 2 == 0 ? 0.2 : -0.2);
    scenario.set(f.range, pointedValue(near + share * depth, 10 * depth, f.range), target);
    scenario.set(f.velocity, pointedValue(velocity, 10 * survey_->fold(0), f.velocity), target);
}

void TargetEditor::proposeCurve() {
    if (!commitTyping(*window())) {
        return;
    }
    proposing_.cancel();
    proposing_.submit([this, scenario = document_.scenario(),
                       target = table_->currentItem().value_or(0)](
                          const std::stop_token& stop) -> Errand::Reply {
        return [this, target, varied = targets::detectionSweep(scenario, target, stop)] {
            emit sweepProposed(varied, QString("target.%1.detection_probability").arg(target + 1));
        };
    });
}

} // namespace cw::ui
