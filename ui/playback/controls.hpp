#pragma once

#include <QComboBox>
#include <QSlider>

class QToolButton;

namespace cw::ui {

/// A press anywhere on the groove brings the handle there, as in any player.
class Scrubber : public QSlider {
public:
    Scrubber() : QSlider(Qt::Horizontal) {}

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* /*event*/) override { setSliderDown(false); }
    void hideEvent(QHideEvent* /*event*/) override { setSliderDown(false); }
};

/// The speed of playing, in multiples of real time.
class SpeedBox : public QComboBox {
public:
    SpeedBox();

    [[nodiscard]] double speed() const { return currentData().toDouble(); }
    void step(int by);
    /// Real time, unless so many seconds would flash by.
    void suit(double seconds);
};

/// It takes no focus, and so leaves Space to the window.
QToolButton* flatButton(QAction* action);

/// Makes the action offer the opposite.
void showPlaying(QAction& action, bool playing);

} // namespace cw::ui
