#include "ui/playback/playback.hpp"

#include "ui/playback/cuts_panel.hpp"
#include "ui/playback/selector_bar.hpp"
#include "ui/playback/transport_bar.hpp"
#include "ui/view/image_view.hpp"
#include "ui/window/shortcuts.hpp"

#include <QCheckBox>

namespace cw::ui {

Playback::Playback(ImageView& view, const RunOptions& options)
    : view_(view), player_(options), selectors_(new SelectorBar(player_)),
      transport_(new TransportBar(player_)), cuts_(new CutsPanel(view)),
      follow_(makeAction(this, "follow", "Follow the Stron&gest", {"Shift+F"},
                         [this] {
                             const Marker::Place now = player_.take()->still.cursor;
                             setPoint(follow_->isChecked() ? std::optional<QPointF>()
                                                           : QPointF(now.x, now.y));
                         })),
      wantCuts_(
          makeAction(this, "showCuts", "Show the &Cuts", {"Shift+U"}, [this] { showCuts(); })),
      followSwitch_(new QCheckBox("Follow the strongest")) {
    for (QAction* action : {follow_, wantCuts_}) {
        action->setCheckable(true);
        action->setChecked(true);
    }
    followSwitch_->setObjectName("followSwitch");
    followSwitch_->setToolTip("Keeps the cuts on the strongest detection (Shift+F). A click in the "
                              "image fixes them there.");
    followSwitch_->setChecked(true);
    followSwitch_->setFocusPolicy(Qt::NoFocus);
    followSwitch_->setMinimumWidth(4 * followSwitch_->fontMetrics().height());
    connect(followSwitch_, &QCheckBox::clicked, follow_, &QAction::trigger);
    connect(follow_, &QAction::toggled, followSwitch_, &QCheckBox::setChecked);
    connect(&view, &ImageView::marksChanged, this, &Playback::followMarks);
    connect(&player_, &Player::moved, this, &Playback::followPlaying);
    connect(cuts_, &CutsPanel::cursorWanted, this, &Playback::goTo);
    setOnShow(false);
}

/// They refer to the player.
Playback::~Playback() {
    delete selectors_;
    delete transport_;
}

QWidget* Playback::selectors() const {
    return selectors_;
}

QWidget* Playback::transport() const {
    return transport_;
}

QWidget* Playback::cuts() const {
    return cuts_;
}

QWidget* Playback::followSwitch() const {
    return followSwitch_;
}

QList<QList<QAction*>> Playback::actions() const {
    return {transport_->actions(), selectors_->actions(), {wantCuts_, follow_}};
}

void Playback::setOnShow(bool onShow) {
    onShow_ = onShow;
    selectors_->offer(onShow);
    transport_->offer(onShow && player_.take()->times.count > 1);
    cuts_->setTake(onShow ? player_.take() : nullptr);
    followPlaying();
    showCuts();
    followMarks();
}

void Playback::showCuts() {
    const bool exist = onShow_ && !player_.take()->still.cuts.empty();
    const bool shown = exist && wantCuts_->isChecked() && hasRoomForCuts_;
    wantCuts_->setEnabled(exist);
    follow_->setEnabled(exist);
    followSwitch_->setVisible(shown);
    cuts_->setVisible(shown);
    std::optional<QPointF> crossing;
    if (shown) {
        crossing = {player_.take()->still.cursor.x, player_.take()->still.cursor.y};
    }
    view_.setCrossing(crossing);
}

void Playback::fitInto(int height) {
    hasRoomForCuts_ = height > 22 * cuts_->fontMetrics().height();
    showCuts();
}

bool Playback::togglePlaying() {
    if (transport_->isOffered()) {
        transport_->togglePlaying();
    }
    return transport_->isOffered();
}

void Playback::goTo(QPointF position) {
    if (onShow_) {
        setPoint(position);
        view_.reveal(position);
    }
}

void Playback::setPoint(std::optional<QPointF> position) {
    Marks marks = view_.marks();
    marks.point = position ? nearestCentre(view_.raster()->info(), *position) : position;
    view_.setMarks(marks);
}

void Playback::followPlaying() {
    cuts_->setPlaying(transport_->isOffered() && player_.isPlaying());
}

void Playback::followMarks() {
    if (onShow_) {
        follow_->setChecked(!view_.marks().point);
        player_.setCursor(view_.marks().point);
    }
}

} // namespace cw::ui
