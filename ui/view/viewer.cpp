#include "ui/view/viewer.hpp"

#include "ui/view/view_commands.hpp"

#include <QWidget>

namespace cw::ui {

void announceReadout(QWidget& source, const QString& text) {
    // Parents, not window(): a floating dock is a window of its own.
    for (const QWidget* widget = &source; widget != nullptr; widget = widget->parentWidget()) {
        if (auto* commands = widget->findChild<ViewCommands*>({}, Qt::FindDirectChildrenOnly)) {
            commands->setReadout(text);
            return;
        }
    }
}

} // namespace cw::ui
