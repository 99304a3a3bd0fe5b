#include "ui/view/result_pane.hpp"

#include "ui/playback/playback.hpp"
#include "ui/plot/compared_plots.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/view/compare_bar.hpp"
#include "ui/view/found_page.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/inspector.hpp"
#include "ui/view/marker_switches.hpp"
#include "ui/view/result_chooser.hpp"
#include "ui/view/target_page.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QToolButton>

namespace cw::ui {
namespace {

QLabel* hiddenNote(const QString& name, Tone tone, const QString& text = {}) {
    auto* note = new Note(tone, text);
    note->setObjectName(name);
    note->hide();
    return note;
}

void say(QLabel& note, const QString& text) {
    note.setText(text);
    note.setVisible(!text.isEmpty());
}

/// A live run that failed has only its finds.
bool hasPictures(const RunResult& result) {
    return !result.rasters.empty() || !result.views.empty() || result.reel;
}

std::shared_ptr<const Raster> mainRasterOf(const Outcome& run) {
    return run.result.rasters.empty() ? nullptr : run.result.rasters.front();
}

} // namespace

ResultPane::ResultPane(const RunOptions& options, QWidget* parent)
    : QWidget(parent), view_(new ImageView), plot_(new PlotView),
      chooser_(new ResultChooser(options)), compare_(new CompareBar),
      banner_(hiddenNote("banner", Tone::problem)), stale_(hiddenNote("stale", Tone::warning)),
      refusal_(hiddenNote("refusal", Tone::warning)), inspector_(new Inspector(*view_, *plot_)),
      controls_(new QVBoxLayout), legend_(new MarkerSwitches(*view_)),
      playback_(new Playback(*view_, options)), polarButton_(new QToolButton) {
    playback_->setParent(this);
    view_->setObjectName("result");
    plot_->setObjectName("resultPlot");
    plot_->setPlaceholder("There are no values to draw.");
    plot_->hide();
    setFocusProxy(view_);
    explainEmptiness();
    arrange();
    gatherActions();

    connect(chooser_, &ResultChooser::changed, this, &ResultPane::showChoice);
    connect(chooser_, &ResultChooser::failed, this, &ResultPane::showProblem);
    connect(compare_, &CompareBar::modeChanged, this, &ResultPane::showChoice);
    connect(&playback_->player(), &Player::shown, this, &ResultPane::showChoice);
    connect(&inspector_->found(), &FoundPage::chosen, playback_, &Playback::goTo);
    // Queued, because the view fails while painting, when the layout must not change.
    connect(view_, &ImageView::failed, this, &ResultPane::showProblem, Qt::QueuedConnection);
}

ResultPane::~ResultPane() {
    delete inspector_;
    delete playback_;
}

QWidget* ResultPane::inspector() const {
    return inspector_;
}

Viewer& ResultPane::viewer() const {
    return plot_->isHidden() ? static_cast<Viewer&>(*view_) : *plot_;
}

void ResultPane::arrange() {
    auto* choices = new QHBoxLayout;
    choices->addWidget(playback_->selectors());
    choices->addStretch();
    choices->addWidget(polarButton_);
    choices->addWidget(chooser_);
    controls_->setContentsMargins(6, 2, 6, 2);
    controls_->setSpacing(2);
    controls_->addLayout(choices);
    controls_->addWidget(compare_, 1);
    auto* key = new QHBoxLayout;
    key->setContentsMargins(6, 0, 6, 0);
    key->addWidget(legend_);
    key->addStretch();
    key->addWidget(playback_->followSwitch());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(controls_);
    layout->addWidget(banner_);
    layout->addWidget(stale_);
    layout->addWidget(refusal_);
    layout->addWidget(view_, 2);
    layout->addWidget(plot_, 2);
    layout->addLayout(key);
    layout->addWidget(playback_->cuts(), 1);
    layout->addWidget(playback_->transport());
}

/// A wide pane is short of height, so its controls share a row.
void ResultPane::fit() {
    controls_->setDirection(width() > 46 * fontMetrics().height() ? QBoxLayout::RightToLeft
                                                                  : QBoxLayout::TopToBottom);
    playback_->fitInto(height());
}

bool ResultPane::event(QEvent* event) {
    if (event->type() == QEvent::Resize) {
        fit();
    } else if (event->type() == QEvent::Show || event->type() == QEvent::Hide) {
        playback_->player().setInSight(event->type() == QEvent::Show && chooser_->isOnMain());
    }
    return QWidget::event(event);
}

void ResultPane::gatherActions() {
    const auto addGroup = [this](const QList<QAction*>& group) {
        addAction("")->setSeparator(true);
        addActions(group);
    };
    addAction("Choose a Plot or an &Image…", QKeySequence("Shift+I"), chooser_,
              &ResultChooser::showList);
    polar_ = addAction("Pol&ar Plot", QKeySequence("Shift+Q"));
    polar_->setObjectName("polar");
    polar_->setIconText("Polar");
    polar_->setToolTip("Draw the angles round a circle (Shift+Q)");
    polar_->setCheckable(true);
    connect(polar_, &QAction::toggled, plot_, &PlotView::setPolar);
    polarButton_->setObjectName("polarButton");
    polarButton_->setDefaultAction(polar_);
    polarButton_->setFocusPolicy(Qt::NoFocus);
    polarButton_->hide();
    addActions(inspector_->lookActions());
    addGroup(legend_->actions());
    listFound_ = addAction("List the Detections", QKeySequence("Shift+L"), this, [this] {
        emit inspectorWanted();
        inspector_->turnToFound();
    });
    listFound_->setEnabled(false);
    addGroup(inspector_->targets().actions());
    addAction("Clear &Marks", QKeySequence("Shift+M"), this, [this] {
        view_->clearMarks();
        plot_->clearMarks();
    });
    addGroup(compare_->actions());
}

void ResultPane::showFrame(std::shared_ptr<const Raster> frame, bool isOfStream) {
    frame_ = std::move(frame);
    isOfStream_ = isOfStream;
    partial_ = nullptr;
    playback_->player().load(nullptr); // the last run's reel would hide it
    if (chooser_->isOnMain()) {
        showChoice();
    }
}

void ResultPane::showPlots(SharedPlots plots) {
    partial_ = std::move(plots);
    frame_ = nullptr;
    playback_->player().load(nullptr);
    chooser_->setPartialPlots(partial_);
    if (chooser_->plotAmong(*partial_) != nullptr) {
        showChoice();
    }
}

void ResultPane::showDraft(const Kind& kind, const Scenario& scenario, bool patiently) {
    playback_->player().load(kind, scenario, patiently);
    explainEmptiness();
}

void ResultPane::showOutcome(std::shared_ptr<const Outcome> outcome) {
    runs_.present = std::move(outcome);
    playback_->player().load(runs_.present);
    frame_ = nullptr;
    partial_ = nullptr;
    chooser_->setPartialPlots(nullptr);
    shareRuns();
}

void ResultPane::setReference(std::shared_ptr<const Outcome> reference) {
    runs_.reference = std::move(reference);
    playback_->player().setReference(runs_.reference);
    shareRuns();
}

void ResultPane::clear() {
    showOutcome(nullptr);
    playback_->player().reset();
    showProblem({});
    setStale(false);
}

void ResultPane::shareRuns() {
    summary_ = runs_.areTwo() ? runs_.summary() : QString();
    chooser_->setRuns(runs_);
    compare_->setRuns(runs_);
    if (inspector_ != nullptr) {
        inspector_->setRuns(runs_);
    }
    showChoice();
}

void ResultPane::showChoice() {
    Player& player = playback_->player();
    player.setInSight(isVisible() && chooser_->isOnMain());
    if (player.take() && chooser_->isOnMain()) {
        showTake(player.take());
        return;
    }
    const bool isFrame = frame_ && chooser_->isOnMain();
    playback_->setOnShow(false);
    listFound_->setEnabled(false);
    const bool isPartial = partial_ && chooser_->plotAmong(*partial_) != nullptr;
    if (isPartial || (runs_.present && !isFrame &&
                      chooser_->plotAmong(runs_.present->result.plots) != nullptr)) {
        showPlot(isPartial ? *partial_ : runs_.present->result.plots, isPartial);
    } else {
        showRaster(isFrame);
    }
}

void ResultPane::showRaster(bool isFrame) {
    const std::shared_ptr<const Raster> raster =
        isFrame ? frame_ : chooser_->rasterOf(runs_.present);
    if (!raster && runs_.present && hasPictures(runs_.present->result)) {
        return; // the last picture stays while the view is made
    }
    turnTo(view_);
    Comparison comparison;
    if (raster && runs_.reference && (isFrame || runs_.areTwo())) {
        comparison = checked(*raster,
                             {chooser_->rasterOf(runs_.reference), compare_->mode(),
                              isFrame ? "This run" : nameOf(*runs_.present),
                              nameOf(*runs_.reference), isFrame ? QString() : summary_},
                             chooser_->isBusy() ? "" : "The reference has no such image.");
    } else {
        say(*refusal_, {});
    }
    if (inspector_ != nullptr) {
        inspector_->setStill(nullptr);
        // Where frames take the main raster's place, a view offers it.
        const bool isMain = runs_.present && raster == mainRasterOf(*runs_.present);
        inspector_->targets().setOnMainRaster(chooser_->isOnMain() || isMain);
        inspector_->targets().setOutdated(isFrame);
    }
    if (isFrame && isOfStream_) {
        view_->setFrame(raster, std::move(comparison));
    } else {
        view_->setRaster(raster, std::move(comparison));
    }
    setStale(isStale_);
}

void ResultPane::showPlot(const std::vector<Plot>& plots, bool isPartial) {
    const Plot& plot = *chooser_->plotAmong(plots);
    turnTo(plot_);
    polarButton_->setVisible(plot.isAngular);
    view_->setRaster(nullptr);
    const bool isCompared =
        runs_.reference && (isPartial || runs_.areTwo()) && compare_->mode() != Compare::present;
    const Plot* earlier =
        isCompared ? findPlot(runs_.reference->result.plots, keyOf(plot, plots)) : nullptr;
    say(*refusal_, isCompared && earlier == nullptr ? "The reference has no such plot." : "");
    Plot shown = plot;
    PlotLayers layers;
    if (earlier != nullptr) {
        const std::string name = nameOf(*runs_.reference).toStdString();
        const std::string own = isPartial ? "This run" : nameOf(*runs_.present).toStdString();
        if (compare_->mode() == Compare::reference) {
            shown = *earlier;
            shown.title = name + ": " + shown.title;
        } else if (compare_->mode() == Compare::level) {
            shown = differenceOf(plot, *earlier);
            shown.title = own + " less " + name + ": " + shown.title;
        } else {
            layers = overlay(shown, *earlier, name);
        }
    }
    layers.isPartial = isPartial;
    plot_->setPlot(std::move(shown), std::move(layers), isPartial);
    setStale(isStale_);
}

void ResultPane::turnTo(QWidget* shown) {
    if (focusProxy() == shown) {
        return;
    }
    QWidget* other = focusProxy();
    const bool hadFocus = window()->focusWidget() == other;
    const bool onPlot = shown == plot_;
    setFocusProxy(shown);
    shown->show();
    if (hadFocus) { // before the other is hidden, or it would pass the focus to a field
        shown->setFocus();
    }
    other->hide();
    polarButton_->hide();
    compare_->setOnPlots(onPlot);
    if (inspector_ != nullptr) {
        inspector_->setStill(nullptr);
        inspector_->setOnPlot(onPlot);
    }
}

void ResultPane::showTake(const std::shared_ptr<const Take>& take) {
    turnTo(view_);
    const Raster& raster = *take->still.raster;
    const SharedOutcome& pinned = runs_.reference;
    Comparison comparison;
    if (pinned && pinned != take->run && (!pinned->result.reel || pinned == take->reference)) {
        comparison =
            checked(raster,
                    {pinned->result.reel ? take->referenceStill.raster : mainRasterOf(*pinned),
                     compare_->mode(), take->run ? nameOf(*take->run) : "This run", nameOf(*pinned),
                     take->run == runs_.present ? summary_ : QString()},
                    "The reference has no frame at this time.");
    } else {
        say(*refusal_, {});
    }
    if (inspector_ != nullptr) {
        inspector_->setStill({take, &take->still});
        inspector_->targets().setOnMainRaster(true);
        inspector_->targets().setOutdated(!take->run);
    }
    listFound_->setEnabled(!take->still.found.columns.empty());
    view_->setFrame(take->still.raster, std::move(comparison));
    playback_->setOnShow(true);
}

Comparison ResultPane::checked(const Raster& raster, Comparison comparison,
                               const QString& ifMissing) {
    const auto why = [&](Compare mode) {
        return whyIncomparable(raster.info(), comparison.reference->info(), mode);
    };
    const QString refusal = comparison.reference ? why(comparison.mode) : ifMissing;
    say(*refusal_, comparison.mode == Compare::present ? QString() : refusal);
    if (comparison.reference && !refusal.isEmpty()) {
        comparison.mode = Compare::present;
        comparison.reference = why(Compare::present).isEmpty() ? comparison.reference : nullptr;
    }
    return comparison;
}

void ResultPane::showProblem(const QString& text) {
    say(*banner_, text);
    explainEmptiness();
}

void ResultPane::setPlaceholder(const QString& text) {
    placeholder_ = text;
    explainEmptiness();
}

void ResultPane::explainEmptiness() {
    const bool awaitsFrame = banner_->isHidden() && playback_->player().isLoaded();
    const char* usual =
        awaitsFrame ? "Making the first frame…" : "The result appears here when a run starts.";
    view_->setPlaceholder(placeholder_.isEmpty() ? usual : placeholder_);
}

void ResultPane::setStale(bool stale) {
    isStale_ = stale;
    const bool onPlot = !plot_->isHidden();
    stale_->setText(
        QString("This %1 is out of date or unfinished.").arg(onPlot ? "plot" : "image"));
    stale_->setVisible(stale && (onPlot || view_->raster()));
}

bool ResultPane::isBusy() const {
    return view_->isBusy() || chooser_->isBusy() || playback_->player().isBusy() ||
           (inspector_ != nullptr && inspector_->isBusy());
}

} // namespace cw::ui
