#include "ui/editors/editor.hpp"

#include "ui/edit/document.hpp"
#include "ui/window/dialogs.hpp"

#include <QAction>
#include <QFileDialog>

namespace cw::ui {

QAction* addCommand(QWidget& owner, const QString& text, const QString& name, Qt::Key key,
                    std::function<void()> slot) {
    QAction* action = owner.addAction(text, key, &owner, std::move(slot));
    action->setObjectName(name);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    return action;
}

Editor::Editor(Document& document, const QString& name) {
    setObjectName(name);
    connect(&document, &Document::replaced, this, [this] {
        importing_.cancel();
        unsetCursor();
    });
    connect(&importing_, &Errand::failed, this, [this](const QString& message) {
        unsetCursor();
        ask(*window(), "Cannot Import", message, QMessageBox::Ok);
    });
}

QAction* Editor::command(const QString& text, const QString& name, Qt::Key key,
                         std::function<void()> slot) {
    return addCommand(*this, text, objectName() + '.' + name, key, std::move(slot));
}

void Editor::addSeparator() {
    addAction(QString())->setSeparator(true);
}

void Editor::browse(const QString& title, const QString& filter, ImportReader read) {
    const QString chosen =
        QFileDialog::getOpenFileName(this, title, {}, filter + ";;All files (*)");
    if (chosen.isEmpty()) {
        return;
    }
    setCursor(Qt::BusyCursor);
    importing_.cancel();
    importing_.submit(
        [this, read, file = QFile::encodeName(chosen).toStdString()](const std::stop_token& stop) {
            return [this, apply = read(file, stop)] {
                unsetCursor();
                attempt(*window(), "Cannot Import", [&] { apply(*this); });
            };
        });
}

} // namespace cw::ui
