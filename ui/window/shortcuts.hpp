#pragma once

#include <QAction>

#include <functional>

class QKeyEvent;
class QMenu;
class QMenuBar;

namespace cw::ui {

/// `name` is its objectName and picks its icon. `keys` are spelt as in "Ctrl+S".
QAction* makeAction(QObject* owner, const QString& name, const QString& text,
                    const QStringList& keys, const std::function<void()>& effect);

/// Without the marks that a menu needs.
QString plainText(const QAction& action);

/// A menu of files or examples, whose entries are data and need no keys.
void markAsList(QMenu& menu);

struct Command {
    /// Such as "File" or "Editors › Scene".
    QString menu;
    QAction* action;
};

/// Every action in the menus, in their order. It has each menu fill itself first.
std::vector<Command> commandsOf(const QMenuBar& bar);

/// Opens a list of the commands and their keys, which can be searched.
void showShortcuts(const QMenuBar& bar);

/// Whether the key is input for the widget that has the focus, and so no shortcut. Lines of text
/// see to that themselves.
bool isInput(const QKeyEvent& key);

} // namespace cw::ui
