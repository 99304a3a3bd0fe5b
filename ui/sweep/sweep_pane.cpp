#include "ui/sweep/sweep_pane.hpp"
#include "ui/edit/notes.hpp"

#include "core/sweep/metric_plot.hpp"
#include "ui/edit/document.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/run/liveness.hpp"
#include "ui/sweep/point_strip.hpp"
#include "ui/sweep/sweep_exports.hpp"
#include "ui/sweep/sweepable.hpp"
#include "ui/sweep/variable_row.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"
#include "ui/window/dialogs.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QGuiApplication>
#include <QProgressBar>

namespace cw::ui {
namespace {

/// A scene of many targets has thousands. The exported table holds them all.
constexpr std::size_t mostListedMetrics = 300;

QString points(std::size_t count) {
    return count == 1 ? "1 point" : QString("%1 points").arg(count);
}

void refuseLive(const Kind& kind, const Scenario& scenario) {
    if (isLive(kind, scenario)) {
        throw InputError("live input comes only once, so it cannot be swept; record it, and sweep "
                         "the recording");
    }
}

/// A sweep may vary the source itself.
void refuseLivePoints(const Kind& kind, const sweep::Plan& plan) {
    for (std::size_t point = 0; kind.isLive != nullptr && point < plan.size(); ++point) {
        refuseLive(kind, plan.scenario(point));
    }
}

} // namespace

void SweepPane::connectParts() {
    // A drag changes the document at every frame.
    following_.setSingleShot(true);
    following_.setInterval(150);
    connect(&following_, &QTimer::timeout, this, [this] {
        if (isVisible()) {
            followDocument();
        }
    });
    connect(&document_, &Document::changed, &following_, qOverload<>(&QTimer::start));
    // Input files are edited in other programs.
    connect(qApp, &QGuiApplication::applicationStateChanged, &following_,
            qOverload<>(&QTimer::start));
    for (const VariableRow* row : rows_) {
        connect(row, &VariableRow::edited, this, &SweepPane::readForm);
        connect(row, &VariableRow::submitted, this, [this] {
            sweeper_.stop();
            startOrStop();
        });
    }
    connect(start_, &QAction::triggered, this, &SweepPane::startOrStop);
    connect(apply_, &QAction::triggered, this, &SweepPane::applyPoint);
    connect(exportTable_, &QAction::triggered, this,
            [this] { exports_->exportTable(*sweeper_.results()); });
    connect(exportFigure_, &QAction::triggered, this, [this] {
        exports_->exportFigure(*sweeper_.results(),
                               metric_->currentData().toString().toStdString());
    });
    connect(exportDataset_, &QAction::triggered, this, &SweepPane::exportDataset);
    connect(metric_, &QComboBox::activated, this, [this] {
        chosenMetric_ = metric_->currentData().toString().toStdString();
        showMetric();
    });
    connect(plot_, &PlotView::clicked, this, &SweepPane::pickNear);
    connect(strip_, &PointStrip::picked, this, &SweepPane::pick);

    connect(&sweeper_, &Sweeper::restarted, this, [this] {
        strip_->lay(sweeper_.results()->plan());
        strip_->show();
        plot_->setPlaceholder("The first point is running.");
        showResults();
        plot_->fit();
    });
    connect(&sweeper_, &Sweeper::pointsEnded, this, &SweepPane::showResults);
    connect(&sweeper_, &Sweeper::stateChanged, this, &SweepPane::showState);
    connect(&sweeper_, &Sweeper::outcomeReady, this,
            [this](const Outcome& outcome, std::size_t point) {
                emit pointOffered(outcome, toQt(longCaption(sweeper_.results()->plan(), point)));
            });
    const auto tellFailure = [this](const QString& message) {
        failure_ = sentence(message);
        showState();
        emit wanted();
    };
    const auto tellWritten = [this](const std::filesystem::path& file) {
        news_ = "Wrote " + toQt(file.filename().string());
        showState();
    };
    connect(&sweeper_, &Sweeper::failed, this, tellFailure);
    connect(exports_, &SweepExports::failed, this, tellFailure);
    connect(&sweeper_, &Sweeper::exported, this, tellWritten);
    connect(exports_, &SweepExports::wrote, this, tellWritten);
}

void SweepPane::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    followDocument();
    showResults();
}

void SweepPane::followDocument() {
    following_.stop();
    const std::vector<sweep::Variable> variables = sweep::variablesOf(document_.scenario());
    for (VariableRow* row : rows_) {
        const QSignalBlocker blocker(row);
        row->offer(variables);
    }
    readForm();
}

void SweepPane::readForm() {
    planned_.reset();
    formProblem_.clear();
    news_.clear();
    try {
        requireSweepable(document_.kind());
        refuseLive(document_.kind(), document_.scenario());
        sweep::Request request{.varied = {}, .fromOptions = false, .limit = Sweeper::mostPoints};
        for (const VariableRow* row : rows_) {
            if (const auto entry = row->entry()) {
                request.varied.push_back(*entry);
            }
        }
        const auto plan = std::make_shared<const sweep::Plan>(document_.scenario(), request);
        refuseLivePoints(document_.kind(), *plan);
        planned_ = plan;
    } catch (const InputError& error) {
        formProblem_ = sentence(error.what());
    }
    showState();
}

bool SweepPane::canResume() const {
    const sweep::Results* results = sweeper_.results();
    return results != nullptr && planned_ && results->endedCount() < results->plan().size() &&
           results->plan().text() == planned_->text() && !isStale() &&
           !sweeper_.inputsHaveChanged();
}

/// Edits to the swept fields alone, such as applying a point, leave the sweep true.
bool SweepPane::isStale() const {
    if (sweeper_.results() == nullptr) {
        return false;
    }
    const sweep::Plan& plan = sweeper_.results()->plan();
    const auto differsAt = [&](std::size_t point) {
        return withoutNotes(plan.applied(document_.scenario(), point)) !=
               withoutNotes(plan.scenario(point));
    };
    try {
        return sweeper_.kind() != &document_.kind() || differsAt(0) || differsAt(plan.size() - 1);
    } catch (const InputError&) {
        return true;
    }
}

void SweepPane::startOrStop() {
    emit wanted();
    if (sweeper_.isRunning()) {
        sweeper_.stop();
        return;
    }
    failure_.clear();
    followDocument();
    if (canResume()) {
        sweeper_.resume();
    } else if (planned_) {
        sweeper_.start(document_.kind(), planned_);
    }
}

void SweepPane::startWith(const QStringList& varied, const QString& metric) {
    if (sweeper_.isRunning() &&
        !confirm(*window(), "Sweep", "A sweep is still running. Stop it?")) {
        return;
    }
    sweeper_.stop();
    followDocument();
    for (int index = 0; VariableRow * row : rows_) {
        const QString entry = varied.value(index++);
        row->choose(entry.section('=', 0, 0), entry.section('=', 1));
    }
    chosenMetric_ = metric.toStdString();
    startOrStop();
}

void SweepPane::exportDataset() {
    emit wanted();
    failure_.clear();
    followDocument();
    // The document may change while the dialog is open.
    const std::shared_ptr<const sweep::Plan> plan = planned_;
    const Kind& kind = document_.kind();
    if (const auto file = plan ? exports_->chooseDataset(*plan) : ""; !file.empty()) {
        sweeper_.exportDataset(kind, plan, file);
    }
}

void SweepPane::showResults() {
    const sweep::Results* results = sweeper_.results();
    if (results == nullptr || !isVisible()) {
        return;
    }
    std::vector<const sweep::Metric*> ranked = results->ranked(*sweeper_.kind());
    ranked.resize(std::min(ranked.size(), mostListedMetrics));
    if (!metric_->view()->isVisible()) {
        metric_->clear();
        for (const sweep::Metric* metric : ranked) {
            metric_->addItem(toQt(metric->label), toQt(metric->key));
        }
        metric_->setCurrentIndex(std::max(metric_->findData(toQt(chosenMetric_)), 0));
    }
    QStringList warnings;
    for (const std::string& warning : results->warnings()) {
        warnings << toQt(warning);
    }
    warnings_ = warnings.join('\n');
    strip_->fill(*results);
    strip_->addSketches(sweeper_.takeSketches());
    showMetric();
    showState();
}

void SweepPane::showMetric() {
    const sweep::Results& results = *sweeper_.results();
    const sweep::Metric* metric = results.find(metric_->currentData().toString().toStdString());
    const sweep::MetricPlot layout(results.plan());
    Plot plot = metric != nullptr ? layout.plot(*metric) : Plot{};
    if (plot.title == plot.y.label) {
        plot.title.clear();
    }
    plot_->setPlot(std::move(plot));
    const int point = picked();
    const double y = metric != nullptr && point >= 0 ? metric->values[point] : NAN;
    plot_->setMarker(std::isnan(y) ? std::nullopt : std::optional(QPointF(layout.x(point), y)));
}

int SweepPane::picked() const {
    const int point = strip_->selectedItems().empty() ? -1 : strip_->currentRow();
    const sweep::Results* results = sweeper_.results();
    return point >= 0 && results->ended()[point] && !results->problems().contains(point) ? point
                                                                                         : -1;
}

void SweepPane::showState() {
    const sweep::Results* results = sweeper_.results();
    const bool running = sweeper_.isRunning();
    const QString idle = canResume() ? "Resume" : "Start";
    start_->setIconText(running ? "Stop" : idle);
    start_->setText(start_->iconText() + " Sweep");
    apply_->setEnabled(picked() >= 0 && sweeper_.kind() == &document_.kind());
    const bool hasRows = results != nullptr && !results->metrics().empty();
    metric_->setEnabled(hasRows);
    exportTable_->setEnabled(hasRows);
    exportFigure_->setEnabled(hasRows);
    exportDataset_->setEnabled(!running);

    progress_->setVisible(running);
    state_->setVisible(!running);
    const QString done =
        results == nullptr
            ? QString()
            : QString("%1 of %2").arg(results->endedCount()).arg(points(results->plan().size()));
    progress_->setFormat(sweeper_.isExporting() ? "Dataset, %p %" : done);
    progress_->setValue(qRound(1000 * sweeper_.progress()));
    if (sweeper_.isFetching()) {
        state_->setLine("Running the point…");
    } else if (!news_.isEmpty()) {
        state_->setLine(news_);
    } else if (canResume()) {
        state_->setLine(done);
    } else {
        state_->setLine(planned_ ? points(planned_->size()) : QString());
    }
    showNote();
}

void SweepPane::showNote() {
    problemNote_->setText(formProblem_.isEmpty() ? failure_ : formProblem_);
    if (isStale()) {
        warningNote_->setText("The scenario has changed since this sweep.");
    } else if (sweeper_.inputsHaveChanged()) {
        warningNote_->setText("A file that this sweep read has changed since.");
    } else {
        warningNote_->setText(warnings_);
    }
    for (QLabel* note : {problemNote_, warningNote_}) {
        note->setHidden(note->text().isEmpty());
    }
    if (!sweeper_.isRunning() && sweeper_.results() != nullptr) {
        plot_->setPlaceholder("No point has run.");
    }
}

void SweepPane::pickNear(QPointF position) {
    const sweep::Results* results = sweeper_.results();
    const sweep::Metric* metric =
        results != nullptr ? results->find(metric_->currentData().toString().toStdString())
                           : nullptr;
    if (metric == nullptr) {
        return;
    }
    const sweep::MetricPlot layout(results->plan());
    double nearest = INFINITY;
    int found = -1;
    for (const std::size_t point : results->finished()) {
        const QPointF place(layout.x(point), metric->values[point]);
        if (const double away = QLineF(plot_->toPixel(place), plot_->toPixel(position)).length();
            away < nearest) {
            nearest = away;
            found = static_cast<int>(point);
        }
    }
    if (found >= 0) {
        strip_->pick(found);
    }
}

void SweepPane::pick(int point) {
    if (point == picked()) {
        sweeper_.fetch(point);
    }
    showMetric();
    showState();
}

void SweepPane::applyPoint() {
    try {
        document_.change(sweeper_.results()->plan().applied(document_.scenario(), picked()),
                         "Apply Sweep Point");
    } catch (const InputError& error) {
        failure_ = sentence(error.what());
        showState();
    }
}

} // namespace cw::ui
