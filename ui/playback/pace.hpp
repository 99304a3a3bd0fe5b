#pragma once

#include <QElapsedTimer>
#include <QTimer>

namespace cw::ui {

/// The clock of something that plays. It ticks about 60 times a second, and keeps the time however
/// late the ticks come.
class Pace : public QObject {
    Q_OBJECT

public:
    Pace();

    void setRunning(bool running);
    /// Seconds of what plays to one of the clock.
    void setSpeed(double speed) { speed_ = speed; }
    /// Ticks now if painting held up the last tick, so that the next frame is made while this one
    /// is painted.
    void catchUp();

signals:
    void advanced(double seconds);

private:
    void tick();

    double speed_ = 1;
    QTimer ticker_;
    QElapsedTimer clock_;
    bool isLate_ = false;
};

} // namespace cw::ui
