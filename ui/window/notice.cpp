#include "ui/window/notice.hpp"

#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QMainWindow>
#include <QToolBar>
#include <QToolButton>

namespace cw::ui {
namespace {

void addBar(QMainWindow& window, const QString& name) {
    auto* note = new Note(Tone::warning);
    QToolButton* dismiss = textButton("Dismiss", name + "Dismiss");
    dismiss->setFocusPolicy(Qt::NoFocus);
    QObject::connect(
        dismiss, &QToolButton::clicked, &window, [&window, name] { showNotice(window, name, {}); },
        Qt::QueuedConnection);
    auto* row = new QHBoxLayout(note);
    row->setContentsMargins({});
    row->addWidget(new ElidedLabel(name, 0), 1);
    row->addWidget(dismiss);
    note->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    note->setMinimumHeight(row->sizeHint().height() + 10);

    window.addToolBarBreak();
    QToolBar* bar = window.addToolBar(name);
    bar->setObjectName(name + "Bar");
    bar->setMovable(false);
    bar->addWidget(note);
}

} // namespace

void showNotice(QMainWindow& window, const QString& name, const QString& text) {
    auto* bar = window.findChild<QToolBar*>(name + "Bar");
    if (text.isEmpty()) {
        delete bar;
        return;
    }
    if (bar == nullptr) {
        addBar(window, name);
    }
    dynamic_cast<ElidedLabel&>(*window.findChild<QLabel*>(name)).setLine(text);
}

} // namespace cw::ui
