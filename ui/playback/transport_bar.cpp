#include "ui/playback/transport_bar.hpp"

#include "core/scenario/units.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/playback/controls.hpp"
#include "ui/playback/player.hpp"
#include "ui/text.hpp"
#include "ui/window/shortcuts.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace cw::ui {
namespace {

/// Such as "12 / 80   0.55 s". All frames of a reel get the same decimals.
QString positionText(const Axis& times, std::size_t frame, bool withTime) {
    const PrefixedUnit unit = prefixedUnit(std::min(std::abs(times.last()), 1.0), "s");
    const QString time = numberText(times.at(frame) / unit.factor, times.step / unit.factor / 4);
    return QString("%1 / %2").arg(frame + 1).arg(times.count) +
           (withTime ? "   " + time + ' ' + toQt(unit.symbol) : "");
}

int sliderValue(std::size_t frame) {
    return static_cast<int>(std::min<std::size_t>(frame, std::numeric_limits<int>::max()));
}

} // namespace

TransportBar::TransportBar(Player& player)
    : player_(player), slider_(new Scrubber), position_(new QLabel), speed_(new SpeedBox) {
    setObjectName("transport");
    slider_->setObjectName("frameSlider");
    slider_->setAccessibleName("Frame");
    position_->setObjectName("framePosition");
    position_->setToolTip("The frame on show, and when it begins");
    position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    makeActions();
    arrange();
    offer(false);

    connect(slider_, &QSlider::valueChanged, &player, &Player::seek);
    connect(slider_, &QSlider::sliderPressed, this, [this] { player_.setHeld(true); });
    connect(slider_, &QSlider::sliderReleased, this, [this] { player_.setHeld(false); });
    connect(speed_, &QComboBox::currentIndexChanged, this,
            [this] { player_.setSpeed(speed_->speed()); });
    connect(&player, &Player::wasReset, this, [this] { fresh_ = true; });
    connect(&player, &Player::moved, this, &TransportBar::showState);
    connect(&player, &Player::shown, this, &TransportBar::showTake);
}

void TransportBar::makeActions() {
    const auto add = [this](const char* name, const char* text, const char* key,
                            const std::function<void()>& effect) {
        QAction* action = makeAction(this, name, text, {key}, effect);
        action->setToolTip(toolTipOf(plainText(*action) + " (" + key + ')'));
        addAction(action);
        return action;
    };
    play_ = makeAction(this, "playFrames", {}, {}, [this] { togglePlaying(); });
    previous_ = add("previousFrame", "P&revious Frame", "<", [this] { step(-1); });
    next_ = add("nextFrame", "&Next Frame", ">", [this] { step(1); });
    add("firstFrame", "&First Frame", "Ctrl+Home", [this] { stopAt(0); });
    add("lastFrame", "&Last Frame", "Ctrl+End",
        [this] { stopAt(player_.take()->times.count - 1); });
    add("slower", "&Slower", "{", [this] { speed_->step(-1); });
    add("faster", "F&aster", "}", [this] { speed_->step(1); });
    loop_ = add("loop", "L&oop", "Shift+O", [this] { player_.setLooping(loop_->isChecked()); });
    loop_->setCheckable(true);
    loop_->setChecked(true);
}

void TransportBar::arrange() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(4, 2, 4, 2);
    row->setSpacing(0);
    for (QAction* action : {play_, previous_, next_}) {
        QToolButton* made = flatButton(action);
        made->setAutoRepeat(action != play_);
        row->addWidget(made);
    }
    for (QWidget* widget : std::array<QWidget*, 4>{slider_, position_, speed_, flatButton(loop_)}) {
        row->addSpacing(fontMetrics().height() / 2);
        row->addWidget(widget, widget == slider_ ? 1 : 0);
    }
}

void TransportBar::offer(bool offered) {
    setVisible(offered);
    play_->setEnabled(offered);
    for (QAction* action : actions()) {
        action->setEnabled(offered);
    }
}

void TransportBar::togglePlaying() {
    player_.setPlaying(!player_.isPlaying());
}

void TransportBar::step(int by) {
    player_.setPlaying(false);
    const auto count = static_cast<std::ptrdiff_t>(player_.take()->times.count);
    const std::ptrdiff_t frame = static_cast<std::ptrdiff_t>(player_.frame()) + by;
    player_.seek(loop_->isChecked() ? wrap(frame, count) : std::max<std::ptrdiff_t>(frame, 0));
}

void TransportBar::stopAt(std::size_t frame) {
    player_.setPlaying(false);
    player_.seek(frame);
}

void TransportBar::showState() {
    showPlaying(*play_, player_.isPlaying());
    const QSignalBlocker blocker(slider_);
    slider_->setValue(sliderValue(player_.frame()));
}

void TransportBar::showTake() {
    const std::shared_ptr<const Take>& take = player_.take();
    if (!take) {
        return;
    }
    const Axis& times = take->times;
    if (times.count > 1 && std::exchange(fresh_, false)) {
        speed_->suit(times.step * static_cast<double>(times.count));
    }
    {
        const QSignalBlocker blocker(slider_);
        slider_->setRange(0, sliderValue(times.count - 1));
        slider_->setPageStep(std::max(1, slider_->maximum() / 10));
    }
    showState();
    // A fixed size keeps the slider still, and spares the window a new layout for each frame.
    const bool withTime = width() > 24 * fontMetrics().height();
    const QSize size = fontMetrics().size(0, positionText(times, times.count - 1, withTime));
    position_->setFixedSize(size + QSize(2, 0));
    position_->setText(positionText(times, take->frame, withTime));
}

void TransportBar::resizeEvent(QResizeEvent* /*event*/) {
    showTake();
}

} // namespace cw::ui
