#include "ui/view/viewer.hpp"

#include "ui/view/view_commands.hpp"

#include <QWidget>

namespace cw::ui {

ViewCommands* ViewCommands::serving(const QWidget& widget) {
    // Parents, not window(): a floating dock is a window of its own.
    for (const QWidget* above = &widget; above != nullptr; above = above->parentWidget()) {
        if (auto* commands = above->findChild<ViewCommands*>({}, Qt::FindDirectChildrenOnly)) {
            return commands;
        }
    }
    return nullptr;
}

void announceReadout(QWidget& source, const QString& text) {
    if (ViewCommands* commands = ViewCommands::serving(source)) {
        commands->setReadout(text);
    }
}

} // namespace cw::ui
