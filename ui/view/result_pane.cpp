#include "ui/view/result_pane.hpp"

#include "ui/view/compare_bar.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/inspector.hpp"
#include "ui/view/raster_chooser.hpp"
#include "ui/view/target_page.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>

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
      controls_(new QVBoxLayout) {
    view_->setObjectName("result");
    view_->setPlaceholder("The image appears here when a run starts.");
    controls_->setContentsMargins(6, 2, 6, 2);
    controls_->setSpacing(2);
    controls_->addWidget(chooser_, 0, Qt::AlignRight);
    controls_->addWidget(compare_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(controls_);
    layout->addWidget(banner_);
    layout->addWidget(stale_);
    layout->addWidget(refusal_);
    layout->addWidget(view_, 1);
    gatherActions();

    connect(chooser_, &RasterChooser::changed, this, &ResultPane::showChoice);
    connect(chooser_, &RasterChooser::failed, this, &ResultPane::showProblem);
    connect(compare_, &CompareBar::modeChanged, this, &ResultPane::showChoice);
    // Queued, because the view fails while painting, when the layout must not change.
    connect(view_, &ImageView::failed, this, &ResultPane::showProblem, Qt::QueuedConnection);
}

ResultPane::~ResultPane() {
    delete inspector_;
}

QWidget* ResultPane::inspector() const {
    return inspector_;
}

/// A wide pane is short of height, so its controls share a row.
void ResultPane::resizeEvent(QResizeEvent* /*event*/) {
    controls_->setDirection(width() > 46 * fontMetrics().height() ? QBoxLayout::RightToLeft
                                                                  : QBoxLayout::TopToBottom);
}

void ResultPane::gatherActions() {
    const auto addGroup = [this](const QList<QAction*>& group) {
        addAction("")->setSeparator(true);
        addActions(group);
    };
    addAction("Choose an &Image…", QKeySequence("Shift+I"), chooser_, &RasterChooser::showList);
    addActions(inspector_->lookActions());
    addGroup(inspector_->targets().actions());
    addAction("Clear &Marks", QKeySequence("Shift+M"), view_, &ImageView::clearMarks);
    addGroup(compare_->actions());
}

void ResultPane::showFrame(std::shared_ptr<const Raster> frame) {
    frame_ = std::move(frame);
    if (chooser_->isOnMain()) {
        showChoice();
    }
}

void ResultPane::showOutcome(std::shared_ptr<const Outcome> outcome) {
    runs_.present = std::move(outcome);
    frame_ = nullptr;
    shareRuns();
}

void ResultPane::setReference(std::shared_ptr<const Outcome> reference) {
    runs_.reference = std::move(reference);
    shareRuns();
}

void ResultPane::clear() {
    showOutcome(nullptr);
    showProblem({});
    setStale(false);
}

void ResultPane::shareRuns() {
    chooser_->setRuns(runs_);
    compare_->setRuns(runs_);
    if (inspector_ != nullptr) {
        inspector_->setRuns(runs_);
    }
    showChoice();
}

void ResultPane::showChoice() {
    const bool isFrame = frame_ && chooser_->isOnMain();
    const std::shared_ptr<const Raster> raster =
        isFrame ? frame_ : chooser_->rasterOf(runs_.present);
    if (!raster && runs_.present) {
        return; // the last picture stays while the view is made
    }
    Comparison comparison;
    QString refusal;
    if (raster && runs_.reference && (isFrame || runs_.areTwo())) {
        comparison = {chooser_->rasterOf(runs_.reference), compare_->mode(),
                      isFrame ? "This run" : nameOf(*runs_.present), nameOf(*runs_.reference),
                      isFrame ? QString() : runs_.summary()};
        const auto why = [&](Compare mode) {
            return whyIncomparable(raster->info(), comparison.reference->info(), mode);
        };
        if (!comparison.reference) {
            refusal = chooser_->isBusy() ? "" : "The reference has no such image.";
        } else if (refusal = why(comparison.mode); !refusal.isEmpty()) {
            comparison.mode = Compare::present;
            comparison.reference = why(Compare::present).isEmpty() ? comparison.reference : nullptr;
        }
    }
    say(*refusal_, compare_->mode() == Compare::present ? QString() : refusal);
    if (inspector_ != nullptr) {
        inspector_->targets().setOnMainRaster(chooser_->isOnMain());
        inspector_->targets().setOutdated(isFrame);
    }
    view_->setRaster(raster, std::move(comparison));
}

void ResultPane::showProblem(const QString& text) {
    say(*banner_, text);
}

void ResultPane::setStale(bool stale) {
    stale_->setVisible(stale && view_->raster());
}

bool ResultPane::isBusy() const {
    return view_->isBusy() || chooser_->isBusy() || (inspector_ != nullptr && inspector_->isBusy());
}

} // namespace cw::ui
