#pragma once

#include <QMessageBox>

#include <functional>

namespace cw::ui {

/// Enter gives the `safe` answer, which loses nothing.
int ask(QWidget& window, const QString& title, const QString& text,
        QMessageBox::StandardButton safe, QMessageBox::StandardButtons others = {});

/// Enter says no.
bool confirm(QWidget& window, const QString& title, const QString& text);

/// Shows what the action throws, and then returns false.
bool attempt(QWidget& window, const QString& title, const std::function<void()>& action);

} // namespace cw::ui
