#include "ui/window/dialogs.hpp"

#include "ui/run/run_controller.hpp"

namespace cw::ui {

int ask(QWidget& window, const QString& title, const QString& text,
        QMessageBox::StandardButton safe, QMessageBox::StandardButtons others) {
    QMessageBox box(QMessageBox::Warning, title, text, safe | others, &window);
    box.setDefaultButton(safe);
    box.setTextFormat(Qt::PlainText);
    return box.exec();
}

bool confirm(QWidget& window, const QString& title, const QString& text) {
    return ask(window, title, text, QMessageBox::No, QMessageBox::Yes) == QMessageBox::Yes;
}

bool attempt(QWidget& window, const QString& title, const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        ask(window, title, Failure::of(error).message, QMessageBox::Ok);
        return false;
    }
}

} // namespace cw::ui
