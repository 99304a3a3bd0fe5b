#pragma once

#include "core/base/axis.hpp"

#include <QAction>
#include <QWidget>

class QLabel;
class QSlider;

namespace cw::ui {

class Player;
class SpeedBox;

/// Plays, pauses, steps and scrubs. Its actions, which leave out playing, are for a menu.
class TransportBar : public QWidget {
public:
    explicit TransportBar(Player& player);

    /// Shows it and enables its actions, or does the opposite.
    void offer(bool offered);
    [[nodiscard]] bool isOffered() const { return play_->isEnabled(); }
    void togglePlaying();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void makeActions();
    void arrange();
    void step(int by);
    void stopAt(std::size_t frame);
    void showState();
    void showTake();

    Player& player_;
    QSlider* slider_;
    QLabel* position_;
    SpeedBox* speed_;
    QAction* play_ = nullptr;
    QAction* previous_ = nullptr;
    QAction* next_ = nullptr;
    QAction* loop_ = nullptr;
    /// Whether the study's first frame is still to come.
    bool fresh_ = true;
};

} // namespace cw::ui
