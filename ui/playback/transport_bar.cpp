#include "ui/playback/transport_bar.hpp"

#include "core/scenario/units.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/icons.hpp"
#include "ui/playback/player.hpp"
#include "ui/text.hpp"
#include "ui/window/shortcuts.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QMouseEvent>
#include <QSlider>
#include <QStyle>
#include <QToolButton>

namespace cw::ui {
namespace {

constexpr std::array speeds{0.001, 0.01, 0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 100.0};
/// Seconds.
constexpr double shortestLoop = 2;

/// A press anywhere on the groove brings the handle there, as in any player.
class Scrubber : public QSlider {
public:
    Scrubber() : QSlider(Qt::Horizontal) {}

protected:
    void mousePressEvent(QMouseEvent* event) override {
        if (event->button() == Qt::LeftButton) {
            setSliderDown(true);
            mouseMoveEvent(event);
        }
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        if (isSliderDown()) {
            const int handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
            setValue(QStyle::sliderValueFromPosition(
                minimum(), maximum(), event->pos().x() - handle / 2, width() - handle));
        }
    }

    void mouseReleaseEvent(QMouseEvent* /*event*/) override { setSliderDown(false); }
    void hideEvent(QHideEvent* /*event*/) override { setSliderDown(false); }
};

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
    : player_(player), slider_(new Scrubber), position_(new QLabel), speed_(new QComboBox) {
    setObjectName("transport");
    slider_->setObjectName("frameSlider");
    slider_->setAccessibleName("Frame");
    position_->setObjectName("framePosition");
    position_->setToolTip("The frame on show, and when it begins");
    position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    speed_->setObjectName("speed");
    speed_->setAccessibleName("Speed");
    speed_->setToolTip("Speed; 1× is real time");
    speed_->setMaxVisibleItems(speeds.size());
    for (const double speed : speeds) {
        speed_->addItem(QString::number(speed) + "×", speed);
    }
    speed_->setCurrentIndex(speed_->findData(1.0));
    makeActions();
    arrange();
    offer(false);

    connect(slider_, &QSlider::valueChanged, &player, &Player::seek);
    connect(slider_, &QSlider::sliderPressed, this, [this] { player_.setHeld(true); });
    connect(slider_, &QSlider::sliderReleased, this, [this] { player_.setHeld(false); });
    connect(speed_, &QComboBox::currentIndexChanged, this,
            [this] { player_.setSpeed(speed_->currentData().toDouble()); });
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
    const auto changeSpeed = [this](int by) {
        speed_->setCurrentIndex(std::clamp(speed_->currentIndex() + by, 0, speed_->count() - 1));
    };
    play_ = makeAction(this, "playFrames", {}, {}, [this] { togglePlaying(); });
    previous_ = add("previousFrame", "P&revious Frame", "<", [this] { step(-1); });
    next_ = add("nextFrame", "&Next Frame", ">", [this] { step(1); });
    add("firstFrame", "&First Frame", "Ctrl+Home", [this] { stopAt(0); });
    add("lastFrame", "&Last Frame", "Ctrl+End",
        [this] { stopAt(player_.take()->times.count - 1); });
    add("slower", "&Slower", "{", [=] { changeSpeed(-1); });
    add("faster", "F&aster", "}", [=] { changeSpeed(1); });
    loop_ = add("loop", "L&oop", "Shift+O", [this] { player_.setLooping(loop_->isChecked()); });
    loop_->setCheckable(true);
    loop_->setChecked(true);
}

void TransportBar::arrange() {
    const auto button = [](QAction* action) {
        auto* made = new QToolButton;
        made->setDefaultAction(action);
        made->setObjectName(action->objectName() + "Button");
        made->setAutoRaise(true);
        made->setFocusPolicy(Qt::NoFocus); // or it would take Space for itself
        return made;
    };
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(4, 2, 4, 2);
    row->setSpacing(0);
    for (QAction* action : {play_, previous_, next_}) {
        QToolButton* made = button(action);
        made->setAutoRepeat(action != play_);
        row->addWidget(made);
    }
    for (QWidget* widget : std::array<QWidget*, 4>{slider_, position_, speed_, button(loop_)}) {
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
    if (const QString text = player_.isPlaying() ? "Pause" : "Play"; text != play_->text()) {
        play_->setText(text);
        play_->setToolTip(text + " (Space)");
        play_->setIcon(themedIcon(player_.isPlaying() ? "pauseFrames" : "run"));
    }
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
        chooseSpeed(times);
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

/// Real time, unless all frames would flash by.
void TransportBar::chooseSpeed(const Axis& times) {
    const double seconds = times.step * static_cast<double>(times.count);
    int index = speed_->findData(1.0);
    while (index > 0 && seconds / speeds.at(index) < shortestLoop) {
        --index;
    }
    speed_->setCurrentIndex(index);
}

void TransportBar::resizeEvent(QResizeEvent* /*event*/) {
    showTake();
}

} // namespace cw::ui
