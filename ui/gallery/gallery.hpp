#pragma once

#include <QString>

class QWidget;

namespace cw::ui {

/// Shows the examples as cards in a modal dialog, whose object name is "gallery". Returns the
/// chosen one's name, such as "dsar", or nothing if the dialog was closed.
QString chooseExample(QWidget* parent);

} // namespace cw::ui
