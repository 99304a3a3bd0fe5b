#include "ui/view/target_page.hpp"

#include "ui/figure/sheet.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/text.hpp"
#include "ui/view/figure_table.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/view_commands.hpp"
#include "ui/widgets.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QToolButton>

namespace cw::ui {
namespace {

/// A report's targets have no plots, so each is measured again where it was found.
std::optional<Measurement> measure(const RunResult& run, std::optional<QPointF> position,
                                   std::size_t target) {
    if (position) {
        return run.measure ? std::optional(run.measure(position->x(), position->y()))
                           : std::nullopt;
    }
    if (target >= run.report.targets.size()) {
        return std::nullopt;
    }
    Measurement listed = run.report.targets[target];
    if (run.measure) {
        listed.plots = run.measure(listed.x, listed.y).plots;
    }
    return listed;
}

/// The same target if both runs list as many, even if it has moved; otherwise the same place.
std::optional<Measurement> measureReference(const ComparedRuns& runs,
                                            std::optional<QPointF> clicked, std::size_t target,
                                            const Measurement& now) {
    const RunResult& present = runs.present->result;
    const RunResult& reference = runs.reference->result;
    if (present.rasters.empty() || reference.rasters.empty()) {
        return std::nullopt;
    }
    const RasterInfo& info = reference.rasters.front()->info();
    if (!whyIncomparable(present.rasters.front()->info(), info, Compare::level).isEmpty()) {
        return std::nullopt;
    }
    if (!clicked && present.report.targets.size() == reference.report.targets.size()) {
        return measure(reference, {}, target);
    }
    const QPointF place = clicked.value_or(QPointF(now.x, now.y));
    return extentOf(info).contains(place) ? measure(reference, place, 0) : std::nullopt;
}

/// The measured curves, named after their run. Theory would crowd two runs out.
std::vector<Curve> curvesOf(const Plot& plot, const Outcome& run) {
    std::vector<Curve> curves;
    std::ranges::copy_if(plot.curves, std::back_inserter(curves),
                         [](const Curve& curve) { return curve.style != Curve::Style::dashed; });
    const std::string name = nameOf(run).toStdString();
    for (Curve& curve : curves) {
        curve.label = curves.size() > 1 ? name + ": " + curve.label : name;
    }
    return curves;
}

std::vector<Plot> overlaid(std::vector<Plot> plots, const std::vector<Plot>& before,
                           const ComparedRuns& runs) {
    for (Plot& plot : plots) {
        plot.curves = curvesOf(plot, *runs.present);
        if (const auto other = std::ranges::find(before, plot.title, &Plot::title);
            other != before.end()) {
            std::ranges::copy(curvesOf(*other, *runs.reference), std::back_inserter(plot.curves));
        }
    }
    return plots;
}

QStringList notesOf(const Measurement& now, const std::optional<Measurement>& before,
                    const ComparedRuns& runs) {
    QStringList notes;
    for (const std::string& note : now.notes) {
        const bool isOwn = before && std::ranges::count(before->notes, note) == 0;
        notes << (isOwn ? nameOf(*runs.present) + ": " + toQt(note) : sentence(toQt(note)));
    }
    for (const std::string& note : before ? before->notes : std::vector<std::string>()) {
        if (std::ranges::count(now.notes, note) == 0) {
            notes << nameOf(*runs.reference) + ": " + toQt(note);
        }
    }
    if (runs.areTwo() && !before) {
        notes << "The reference has nothing to compare at this place.";
    }
    return notes;
}

QToolButton* buttonFor(QAction* action, const QString& text, const QString& name) {
    auto* button = new QToolButton;
    action->setToolTip(action->toolTip() + " (" + action->shortcut().toString() + ')');
    action->setIconText(text);
    button->setObjectName(name);
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    return button;
}

} // namespace

TargetPage::TargetPage(ImageView& view)
    : view_(view), previous_(addAction("Pre&vious Target", Qt::Key_BracketLeft)),
      next_(addAction("&Next Target", Qt::Key_BracketRight)),
      copy_(addAction("&Copy the Measurement", QKeySequence("Shift+C"))),
      export_(addAction("E&xport the Measurement…", QKeySequence("Shift+X"))), header_(new QWidget),
      heading_(headingLabel()), table_(new FigureTable("measurement")),
      notes_(new Note(Tone::warning)) {
    heading_->setObjectName("target");
    heading_->setContentsMargins({});
    notes_->setObjectName("notes");
    auto* row = new QHBoxLayout(header_);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(heading_, 1);
    row->addWidget(buttonFor(previous_, "‹", "previousTarget"));
    row->addWidget(buttonFor(next_, "›", "nextTarget"));
    row->addWidget(buttonFor(copy_, "Copy", "copyMeasurement"));
    row->addWidget(buttonFor(export_, "Export", "exportMeasurement"));
    append(header_);
    hint_ = appendHint({});
    append(table_);
    append(notes_);
    connect(previous_, &QAction::triggered, this, [this] { step(-1); });
    connect(next_, &QAction::triggered, this, [this] { step(1); });
    connect(copy_, &QAction::triggered, table_, &FigureTable::copy);
    connect(export_, &QAction::triggered, this, [this] {
        ViewCommands* commands = ViewCommands::serving(view_);
        if (const auto drawing = sheet(); drawing && commands != nullptr) {
            commands->offerFigure(view_, drawing);
        }
    });
    connect(&view, &ImageView::marksChanged, this, &TargetPage::followView);
    connect(&view, &ImageView::rasterChanged, this, &TargetPage::followView);
    setRuns({});
}

std::size_t TargetPage::targetCount() const {
    return runs_.present ? runs_.present->result.report.targets.size() : 0;
}

void TargetPage::setRuns(ComparedRuns runs) {
    runs_ = std::move(runs);
    target_ = target_ < targetCount() ? target_ : 0;
    previous_->setEnabled(targetCount() > 0);
    next_->setEnabled(targetCount() > 0);
    if (!runs_.present || !isVisible()) {
        cancel();
        present({}, {}, {});
    }
    invalidate();
}

void TargetPage::setOnMainRaster(bool onMain) {
    if (std::exchange(onMain_, onMain) != onMain) {
        invalidate();
    }
}

void TargetPage::setOnFrames(bool onFrames, bool findTargets) {
    framesFindTargets_ = findTargets;
    if (std::exchange(onFrames_, onFrames) != onFrames) {
        clicked_.reset();
        if (onFrames && view_.marks().target) {
            Marks marks = view_.marks();
            marks.target.reset();
            view_.setMarks(marks);
        }
        invalidate();
    }
}

void TargetPage::setOutdated(bool outdated) {
    table_->setEnabled(!outdated);
    enableActions();
}

void TargetPage::enableActions() {
    const bool hasFigures = table_->isEnabled() && !table_->table().rows.empty();
    copy_->setEnabled(hasFigures);
    export_->setEnabled(hasFigures && onMain_);
}

void TargetPage::followView() {
    if (isOverRun() && view_.marks().point != clicked_) {
        clicked_ = view_.marks().point;
        if (clicked_) {
            emit chosen();
        }
        invalidate();
    }
    ringTarget();
}

void TargetPage::ringTarget() {
    if (isOverRun() && view_.raster() && view_.marks().target != found_) {
        Marks marks = view_.marks();
        marks.target = found_;
        view_.setMarks(marks);
    }
}

void TargetPage::step(int by) {
    const auto count = static_cast<std::ptrdiff_t>(targetCount());
    target_ = wrap(static_cast<std::ptrdiff_t>(target_) + (clicked_ ? 0 : by), count);
    clicked_.reset();
    if (isOverRun()) {
        Marks marks = view_.marks();
        marks.point.reset();
        view_.setMarks(marks);
        const Measurement& target = runs_.present->result.report.targets[target_];
        view_.reveal({target.x, target.y});
    }
    emit chosen();
    invalidate();
}

void TargetPage::refresh() {
    if (!runs_.present) {
        return;
    }
    const RunResult& result = runs_.present->result;
    const bool isClicked = clicked_ && result.measure && !result.rasters.empty() &&
                           extentOf(result.rasters.front()->info()).contains(*clicked_);
    submit([this, runs = runs_, clicked = isClicked ? clicked_ : std::nullopt,
            target = target_](const std::stop_token& /*stop*/) -> Errand::Reply {
        try {
            const std::optional<Measurement> now = measure(runs.present->result, clicked, target);
            const std::optional<Measurement> before =
                now && runs.areTwo() ? measureReference(runs, clicked, target, *now) : std::nullopt;
            return [this, now, before, runs] { present(now, before, runs); };
        } catch (const std::exception& error) {
            // The last point's figures must not stay, as if they were this one's.
            return [this, message = Failure::of(error).message] {
                present({}, {}, {});
                notes_->setText(sentence(message));
                notes_->show();
            };
        }
    });
}

void TargetPage::present(const std::optional<Measurement>& now,
                         const std::optional<Measurement>& before, const ComparedRuns& runs) {
    const Measurement shown = now.value_or(Measurement{});
    found_ = now ? std::optional(QPointF(shown.x, shown.y)) : std::nullopt;
    header_->setVisible(now.has_value());
    heading_->setText(toQt(shown.title));
    table_->setTable(before ? tableOf(nameOf(*runs.reference), before->figures,
                                      nameOf(*runs.present), shown.figures)
                            : tableOf(shown.figures));
    notes_->setText(now ? notesOf(shown, before, runs).join('\n') : QString());
    notes_->setVisible(!notes_->text().isEmpty());
    showPlots(before ? overlaid(shown.plots, before->plots, runs) : shown.plots);

    QString hint = "A finished run's targets are measured here.";
    if (runs.present && !onMain_ && runs.present->result.measure &&
        !runs.present->result.rasters.empty()) {
        hint = "Points are measured on “" +
               toQt(runs.present->result.rasters.front()->info().title) + "”.";
    } else if (runs.present && !onFrames_) {
        hint = runs.present->result.measure ? "Click a bright point in the image to measure it."
                                            : "This run has no points to measure.";
    } else if (runs.present && runs.present->result.measure && !framesFindTargets_) {
        hint = "To measure a point, choose the whole image from the list above the frames.";
    }
    hint_->setText(hint);
    hint_->setVisible(!now || !onMain_);
    enableActions();
    ringTarget();
}

void TargetPage::showPlots(const std::vector<Plot>& plots) {
    while (plots_.size() < plots.size()) {
        plots_.push_back(appendPlot(QString("cut%1").arg(plots_.size() + 1)));
    }
    for (std::size_t i = 0; i < plots_.size(); ++i) {
        plots_[i]->setPlot(i < plots.size() ? plots[i] : Plot{});
        plots_[i]->setVisible(i < plots.size());
    }
}

std::shared_ptr<const Drawing> TargetPage::sheet() const {
    if (!view_.raster() || table_->table().rows.empty()) {
        return nullptr;
    }
    SheetContents contents{heading_->text(), table_->table(),
                           notes_->text().split('\n', Qt::SkipEmptyParts)};
    for (const PlotView* plot : plots_) {
        if (auto drawing = plot->drawing()) {
            contents.plots.push_back(std::move(drawing));
        }
    }
    return sheetOf(view_.drawing(), std::move(contents));
}

} // namespace cw::ui
