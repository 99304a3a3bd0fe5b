#pragma once

#include <QString>

#include <vector>

class QWidget;

namespace cw {
struct Example;
struct Kind;
} // namespace cw

namespace cw::ui {

/// The examples of one kind.
struct Shelf {
    const Kind* kind;
    QString title;
    std::vector<const Example*> examples;
};

/// In the order of the kinds. It parses no example, since the menus need it at start-up.
std::vector<Shelf> shelves();

/// The comment lines that follow the summary. A bare "#" starts a new line.
QString lessonOf(const Example& example);

/// Shows the examples as cards in a modal dialog, whose object name is "gallery", with the tab of
/// `first` in front. Returns the chosen one's name, such as "dsar", or nothing if it was closed.
QString chooseExample(QWidget* parent, const Kind& first);

} // namespace cw::ui
