#pragma once

#include "core/run/reel.hpp"

#include <QWidget>

class QComboBox;

namespace cw::ui {

class Player;

/// A list for each of a reel's selectors. Its actions step through the first few.
class SelectorBar : public QWidget {
public:
    explicit SelectorBar(Player& player);

    /// Follows the player's take. It is hidden unless it is offered and has a list.
    void offer(bool offered);

private:
    void rebuild();
    void step(std::size_t selector);

    Player& player_;
    std::vector<Selector> selectors_;
    std::vector<QComboBox*> lists_;
};

} // namespace cw::ui
