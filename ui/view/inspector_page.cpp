#include "ui/view/inspector_page.hpp"

#include "ui/plot/plot_view.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>

namespace cw::ui {

InspectorPage::InspectorPage() : column_(new QVBoxLayout(this)), problem_(new Note(Tone::problem)) {
    column_->setContentsMargins(0, 6, 0, 0);
    column_->addStretch(1);
    append(problem_);
    problem_->setObjectName("measuringProblem");
    problem_->hide();
    connect(&errand_, &Errand::failed, this, [this](const QString& message) {
        problem_->setText(sentence(message));
        problem_->show();
    });
}

void InspectorPage::invalidate() {
    isStale_ = !isVisible();
    if (isStale_) {
        cancel();
    } else {
        refresh();
    }
}

void InspectorPage::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(isStale_, false)) {
        refresh();
    }
}

void InspectorPage::append(QWidget* widget) {
    column_->insertWidget(column_->count() - 1, widget);
}

QLabel* InspectorPage::appendHint(const QString& text) {
    QLabel* hint = plainLabel(text);
    hint->setForegroundRole(QPalette::PlaceholderText);
    append(hint);
    return hint;
}

PlotView* InspectorPage::appendPlot(const QString& name) {
    auto* plot = new PlotView;
    plot->setObjectName(name);
    plot->setFixedHeight(13 * fontMetrics().height());
    plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    append(plot);
    return plot;
}

void InspectorPage::submit(Errand::Job job) {
    problem_->hide();
    errand_.submit(std::move(job));
}

void InspectorPage::cancel() {
    problem_->hide();
    errand_.cancel();
}

} // namespace cw::ui
