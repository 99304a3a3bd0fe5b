#include "ui/view/result_pane.hpp"

#include "ui/playback/playback.hpp"
#include "ui/view/compare_bar.hpp"
#include "ui/view/found_page.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/inspector.hpp"
#include "ui/view/marker_switches.hpp"
#include "ui/view/raster_chooser.hpp"
#include "ui/view/target_page.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QEvent>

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

} // namespace

ResultPane::ResultPane(const RunOptions& options, QWidget* parent)
    : QWidget(parent), view_(new ImageView), chooser_(new RasterChooser(options)),
      compare_(new CompareBar), banner_(hiddenNote("banner", Tone::problem)),
      stale_(hiddenNote("stale", Tone::warning, "This image is out of date or unfinished.")),
      refusal_(hiddenNote("refusal", Tone::warning)), inspector_(new Inspector(*view_)),
      controls_(new QVBoxLayout), legend_(new MarkerSwitches(*view_)),
      playback_(new Playback(*view_, options)) {
    playback_->setParent(this);
    view_->setObjectName("result");
    setFocusProxy(view_);
    explainEmptiness();
    arrange();
    gatherActions();

    connect(chooser_, &RasterChooser::changed, this, &ResultPane::showChoice);
    connect(chooser_, &RasterChooser::failed, this, &ResultPane::showProblem);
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

void ResultPane::arrange() {
    auto* choices = new QHBoxLayout;
    choices->addWidget(playback_->selectors());
    choices->addStretch();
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
    addAction("Choose an &Image…", QKeySequence("Shift+I"), chooser_, &RasterChooser::showList);
    addActions(inspector_->lookActions());
    addGroup(legend_->actions());
    listFound_ = addAction("List the Detections", QKeySequence("Shift+L"), this, [this] {
        emit inspectorWanted();
        inspector_->turnToFound();
    });
    listFound_->setEnabled(false);
    addGroup(inspector_->targets().actions());
    addAction("Clear &Marks", QKeySequence("Shift+M"), view_, &ImageView::clearMarks);
    addGroup(compare_->actions());
}

void ResultPane::showFrame(std::shared_ptr<const Raster> frame) {
    frame_ = std::move(frame);
    playback_->player().load(nullptr); // the last run's reel would hide it
    if (chooser_->isOnMain()) {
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
    const std::shared_ptr<const Raster> raster =
        isFrame ? frame_ : chooser_->rasterOf(runs_.present);
    playback_->setOnShow(false);
    listFound_->setEnabled(false);
    if (!raster && runs_.present) {
        return; // the last picture stays while the view is made
    }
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
        const bool isMain = runs_.present && raster == runs_.present->result.rasters.front();
        inspector_->targets().setOnMainRaster(chooser_->isOnMain() || isMain);
        inspector_->targets().setOutdated(isFrame);
    }
    view_->setRaster(raster, std::move(comparison));
}

void ResultPane::showTake(const std::shared_ptr<const Take>& take) {
    const Raster& raster = *take->still.raster;
    const SharedOutcome& pinned = runs_.reference;
    Comparison comparison;
    if (pinned && pinned != take->run && (!pinned->result.reel || pinned == take->reference)) {
        comparison = checked(
            raster,
            {pinned->result.reel ? take->referenceStill.raster : pinned->result.rasters.front(),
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

void ResultPane::explainEmptiness() {
    const bool awaitsFrame = banner_->isHidden() && playback_->player().isLoaded();
    view_->setPlaceholder(awaitsFrame ? "Making the first frame…"
                                      : "The image appears here when a run starts.");
}

void ResultPane::setStale(bool stale) {
    stale_->setVisible(stale && view_->raster());
}

bool ResultPane::isBusy() const {
    return view_->isBusy() || chooser_->isBusy() || playback_->player().isBusy() ||
           (inspector_ != nullptr && inspector_->isBusy());
}

} // namespace cw::ui
