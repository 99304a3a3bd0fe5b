#pragma once

#include "core/scenario/section_builder.hpp"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;

namespace cw::ui {

struct Tracks;

/// Scrubs and plays slow time, over the aperture or a whole orbit.
class TimeBar : public QWidget {
    Q_OBJECT

public:
    TimeBar();

    void showTracks(const Tracks& tracks);
    /// Seconds from the middle pulse.
    [[nodiscard]] double time() const;
    [[nodiscard]] QAction* playAction() const { return play_; }
    void switchSpan();
    void rewind();

signals:
    void moved();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void play(bool on);
    void advance();
    void showTime();

    Span aperture_{};
    Span whole_{};
    QAction* play_;
    QSlider* slider_;
    QLabel* readout_;
    QComboBox* span_;
    QTimer ticker_;
    QElapsedTimer clock_;
};

} // namespace cw::ui
