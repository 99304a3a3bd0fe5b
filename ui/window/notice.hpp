#pragma once

#include <QString>

class QMainWindow;

namespace cw::ui {

/// Says across the whole window what the user must not miss, until it is dismissed. It takes the
/// place of the last notice with that name, and empty text takes that away.
void showNotice(QMainWindow& window, const QString& name, const QString& text);

} // namespace cw::ui
