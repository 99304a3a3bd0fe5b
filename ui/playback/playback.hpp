#pragma once

#include "ui/playback/player.hpp"

class QAction;
class QCheckBox;

namespace cw::ui {

class CutsPanel;
class ImageView;
class SelectorBar;
class TransportBar;

/// Joins a player to its controls and to an image, whose marked cell is the cursor. The owner
/// places the widgets and shows the takes in the image.
class Playback : public QObject {
    Q_OBJECT

public:
    Playback(ImageView& view, const RunOptions& options);
    ~Playback() override;

    Player& player() { return player_; }
    [[nodiscard]] const Player& player() const { return player_; }
    [[nodiscard]] QWidget* selectors() const;
    [[nodiscard]] QWidget* transport() const;
    [[nodiscard]] QWidget* cuts() const;
    [[nodiscard]] QWidget* followSwitch() const;
    /// The groups of a menu.
    [[nodiscard]] QList<QList<QAction*>> actions() const;

    /// Says whether the image shows the player's take. Only then are the controls offered.
    void setOnShow(bool onShow);
    /// A low pane has no room for the cuts.
    void fitInto(int height);
    /// False if there is nothing to play.
    bool togglePlaying();
    /// Moves the cursor, and brings it into view.
    void goTo(QPointF position);

private:
    void setPoint(std::optional<QPointF> position);
    void followPlaying();
    void followMarks();
    void showCuts();

    ImageView& view_;
    Player player_;
    SelectorBar* selectors_;
    TransportBar* transport_;
    CutsPanel* cuts_;
    QAction* follow_;
    QAction* wantCuts_;
    QCheckBox* followSwitch_;
    bool onShow_ = false;
    bool hasRoomForCuts_ = true;
};

} // namespace cw::ui
