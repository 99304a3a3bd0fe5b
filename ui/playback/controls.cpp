#include "ui/playback/controls.hpp"

#include "ui/icons.hpp"

#include <QAction>
#include <QMouseEvent>
#include <QStyle>
#include <QToolButton>

#include <array>

namespace cw::ui {
namespace {

constexpr std::array speeds{0.001, 0.01, 0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 100.0};
/// Seconds.
constexpr double shortestPassage = 2;

} // namespace

void Scrubber::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        setSliderDown(true);
        mouseMoveEvent(event);
    }
}

void Scrubber::mouseMoveEvent(QMouseEvent* event) {
    if (isSliderDown()) {
        const int handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
        setValue(QStyle::sliderValueFromPosition(minimum(), maximum(),
                                                 event->pos().x() - handle / 2, width() - handle));
    }
}

SpeedBox::SpeedBox() {
    setObjectName("speed");
    setAccessibleName("Speed");
    setToolTip("Speed; 1× is real time");
    setMaxVisibleItems(speeds.size());
    for (const double speed : speeds) {
        addItem(QString::number(speed) + "×", speed);
    }
    setCurrentIndex(findData(1.0));
}

void SpeedBox::step(int by) {
    setCurrentIndex(std::clamp(currentIndex() + by, 0, count() - 1));
}

void SpeedBox::suit(double seconds) {
    int index = findData(1.0);
    while (index > 0 && seconds / speeds.at(index) < shortestPassage) {
        --index;
    }
    setCurrentIndex(index);
}

QToolButton* flatButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->objectName() + "Button");
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    return button;
}

void showPlaying(QAction& action, bool playing) {
    if (const QString text = playing ? "Pause" : "Play"; text != action.text()) {
        action.setText(text);
        action.setToolTip(text + " (Space)");
        action.setIcon(themedIcon(playing ? "pauseFrames" : "run"));
    }
}

} // namespace cw::ui
