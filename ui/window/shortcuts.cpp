#include "ui/window/shortcuts.hpp"

#include "ui/icons.hpp"

#include <QAbstractButton>
#include <QApplication>
#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>

namespace cw::ui {
namespace {

constexpr const char* listMark = "isList";

// NOLINTNEXTLINE(misc-no-recursion): menus nest
void collect(const QWidget& menu, const QString& path, std::vector<Command>& commands) {
    for (QAction* action : menu.actions()) {
        if (QMenu* inner = action->menu()) {
            if (!inner->property(listMark).toBool()) {
                emit inner->aboutToShow();
                collect(*inner, (path.isEmpty() ? "" : path + " › ") + plainText(*action),
                        commands);
            }
        } else if (!action->isSeparator() && action->isVisible()) {
            commands.push_back({path, action});
        }
    }
}

void fill(QTreeWidget& list, const QMenuBar& bar) {
    QFont bold;
    bold.setBold(true);
    QTreeWidgetItem* group = nullptr;
    for (const auto& [menu, action] : commandsOf(bar)) {
        if (group == nullptr || group->text(0) != menu) {
            group = new QTreeWidgetItem(&list, {menu});
            group->setFont(0, bold);
        }
        auto* line = new QTreeWidgetItem(
            group, {plainText(*action), action->shortcut().toString(QKeySequence::NativeText)});
        line->setSizeHint(0, {0, list.fontMetrics().height() * 4 / 3});
    }
    list.expandAll();
}

void filter(QTreeWidget& list, const QString& wanted) {
    for (int index = 0; index < list.topLevelItemCount(); ++index) {
        QTreeWidgetItem* group = list.topLevelItem(index);
        group->setHidden(true);
        for (int row = 0; row < group->childCount(); ++row) {
            QTreeWidgetItem* line = group->child(row);
            const QString words = group->text(0) + ' ' + line->text(0) + ' ' + line->text(1);
            const bool matches = words.contains(wanted, Qt::CaseInsensitive);
            line->setHidden(!matches);
            group->setHidden(group->isHidden() && !matches);
        }
    }
}

} // namespace

QAction* makeAction(QObject* owner, const QString& name, const QString& text,
                    const QStringList& keys, const std::function<void()>& effect) {
    auto* action = new QAction(themedIcon(name), text, owner);
    action->setObjectName(name);
    action->setIconVisibleInMenu(false);
    action->setShortcuts(QList<QKeySequence>(keys.begin(), keys.end()));
    QObject::connect(action, &QAction::triggered, owner, effect);
    return action;
}

QString plainText(const QAction& action) {
    return action.text().remove('&').remove(u'…');
}

void markAsList(QMenu& menu) {
    menu.setProperty(listMark, true);
}

std::vector<Command> commandsOf(const QMenuBar& bar) {
    std::vector<Command> commands;
    collect(bar, {}, commands);
    return commands;
}

void showShortcuts(const QMenuBar& bar) {
    auto* dialog = new QDialog(bar.window());
    dialog->setObjectName("shortcutList");
    dialog->setWindowTitle("Keys");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* search = new QLineEdit;
    search->setPlaceholderText("Search");
    search->setClearButtonEnabled(true);
    auto* list = new QTreeWidget;
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->header()->setStretchLastSection(false);
    list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    slimScrollBars(*list);
    fill(*list, bar);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(search);
    layout->addWidget(list);
    layout->addWidget(plainLabel("An editor's keys work while it has the focus."));
    QObject::connect(search, &QLineEdit::textChanged, list,
                     [list](const QString& wanted) { filter(*list, wanted); });
    dialog->resize(QSize(30, 38) * bar.fontMetrics().height());
    dialog->open();
}

bool isInput(const QKeyEvent& key) {
    const QWidget* focus = QApplication::focusWidget();
    if (key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier) ||
        key.text().isEmpty()) {
        return false;
    }
    const bool isSpace = key.key() == Qt::Key_Space;
    if (const auto* table = qobject_cast<const QAbstractItemView*>(focus)) {
        const Qt::ItemFlags cell = table->currentIndex().flags();
        return isSpace ? cell.testFlag(Qt::ItemIsUserCheckable)
                       : cell.testFlag(Qt::ItemIsEditable) &&
                             QString("0123456789+-.").contains(key.text());
    }
    return isSpace && qobject_cast<const QAbstractButton*>(focus) != nullptr;
}

} // namespace cw::ui
