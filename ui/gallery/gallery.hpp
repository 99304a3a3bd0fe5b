#pragma once

#include <QString>

class QWidget;

namespace cw {
struct Example;
}

namespace cw::ui {

/// The comment lines that follow the summary. A bare "#" starts a new line.
QString lessonOf(const Example& example);

/// Shows the examples as cards in a modal dialog, whose object name is "gallery". Returns the
/// chosen one's name, such as "dsar", or nothing if the dialog was closed.
QString chooseExample(QWidget* parent);

} // namespace cw::ui
