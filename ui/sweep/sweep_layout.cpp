// The pane's actions and widgets. What they do is in sweep_pane.cpp.
#include "ui/sweep/sweep_pane.hpp"

#include "ui/plot/plot_view.hpp"
#include "ui/sweep/point_strip.hpp"
#include "ui/sweep/sweep_exports.hpp"
#include "ui/sweep/variable_row.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QGridLayout>
#include <QMenu>
#include <QProgressBar>
#include <QScrollArea>
#include <QSplitter>
#include <QToolButton>

namespace cw::ui {

SweepPane::SweepPane(Document& document, const RunOptions& options)
    : document_(document), sweeper_(options), plot_(new PlotView), strip_(new PointStrip),
      exports_(new SweepExports(*this, document)) {
    setObjectName("sweepPane");
    setWindowTitle("Sweep");
    plot_->setObjectName("sweepPlot");
    plot_->setPlaceholder("Choose a field and its values, then press Start.");
    makeActions();
    auto* parts = new QSplitter;
    parts->setChildrenCollapsible(false);
    parts->addWidget(makeForm());
    parts->addWidget(plot_);
    parts->addWidget(strip_);
    parts->setStretchFactor(1, 1);
    parts->setStretchFactor(2, 1);
    const int line = fontMetrics().height();
    parts->setSizes({27 * line, 30 * line, 24 * line});
    plot_->setMinimumWidth(20 * line);
    strip_->setMinimumWidth(7 * line);
    strip_->hide();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(parts);
    connectParts();
    showState();
}

void SweepPane::makeActions() {
    const auto add = [this](const char* name, const char* text, const char* shortText,
                            const QKeySequence& keys) {
        auto* action = new QAction(text, this);
        action->setObjectName(name);
        action->setIconText(shortText);
        action->setShortcut(keys);
        addAction(action);
        return action;
    };
    start_ = add("sweepStart", "Start Sweep", "Start", Qt::Key_F6);
    apply_ = add("sweepApply", "Apply Point to Scenario", "Apply", Qt::SHIFT | Qt::Key_F6);
    apply_->setToolTip("Give the scenario the values of the selected point");
    exportTable_ =
        add("sweepExportTable", "Export Sweep Table…", "", Qt::CTRL | Qt::SHIFT | Qt::Key_T);
    exportFigure_ =
        add("sweepExportFigure", "Export Sweep Figure…", "", Qt::CTRL | Qt::SHIFT | Qt::Key_G);
    exportDataset_ =
        add("sweepExportDataset", "Export Sweep Dataset…", "", Qt::CTRL | Qt::SHIFT | Qt::Key_M);
}

QWidget* SweepPane::makeForm() {
    auto* grid = new QGridLayout;
    rows_ = {new VariableRow(document_, *grid, 0), new VariableRow(document_, *grid, 1)};
    metric_ = new QComboBox;
    metric_->setObjectName("sweepMetric");
    metric_->setPlaceholderText("A figure of the runs");
    metric_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    metric_->setMaxVisibleItems(20);
    grid->addWidget(new QLabel("Plot"), 2, 0);
    grid->addWidget(metric_, 2, 1, 1, 2);
    grid->setColumnStretch(1, 6);
    grid->setColumnStretch(2, 5);

    const auto button = [](QAction* action) {
        QToolButton* made = textButton({}, action->objectName() + "Button");
        made->setDefaultAction(action);
        return made;
    };
    QToolButton* exports = textButton("Export", "sweepExportButton");
    exports->setPopupMode(QToolButton::InstantPopup);
    exports->setMenu(new QMenu(exports));
    exports->menu()->addActions({exportTable_, exportFigure_, exportDataset_});
    progress_ = new QProgressBar;
    progress_->setObjectName("sweepProgress");
    progress_->setRange(0, 1000);
    state_ = new ElidedLabel("sweepState", 3);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(button(start_));
    buttons->addWidget(progress_, 1);
    buttons->addWidget(state_, 1);
    buttons->addWidget(button(apply_));
    buttons->addWidget(exports);

    problemNote_ = new Note(Tone::problem);
    problemNote_->setObjectName("sweepProblem");
    warningNote_ = new Note(Tone::warning);
    warningNote_->setObjectName("sweepWarning");
    auto* form = new QWidget;
    auto* column = new QVBoxLayout(form);
    column->setSpacing(fontMetrics().height() / 4);
    column->addLayout(grid);
    column->addLayout(buttons);
    column->addWidget(problemNote_);
    column->addWidget(warningNote_);
    column->addStretch();
    QScrollArea* scroller = plainScroller();
    scroller->setWidget(form);
    scroller->setMinimumWidth(21 * fontMetrics().height());
    return scroller;
}

} // namespace cw::ui
