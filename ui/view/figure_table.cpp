#include "ui/view/figure_table.hpp"

#include "ui/text.hpp"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

namespace cw::ui {

FigureTable::FigureTable(const QString& name) {
    setObjectName(name);
    QFont smaller;
    smaller.setPointSizeF(0.93 * QFontInfo(font()).pointSizeF());
    setFont(smaller);
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setAutoScroll(false);
    setAlternatingRowColors(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    // The header is a row like the others, which is narrower and wraps.
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->hide();
        header->setMinimumSectionSize(1);
    }
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("&Copy Table", this, &FigureTable::copy);
    hide();
}

void FigureTable::setTable(Table table) {
    table_ = std::move(table);
    const auto rows = static_cast<int>(table_.rows.size());
    setRowCount(rows + 1);
    setColumnCount(static_cast<int>(table_.header.size()));
    QFont bold = font();
    bold.setBold(true);
    for (int row = 0; row <= rows; ++row) {
        const QStringList& cells = row == 0 ? table_.header : table_.rows[row - 1];
        for (int column = 0; column < columnCount(); ++column) {
            auto* cell = new QTableWidgetItem(cells[column]);
            cell->setTextAlignment(Qt::AlignVCenter |
                                   (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
            cell->setToolTip(toolTipOf(table_.remarks.value(row - 1)));
            if (row == 0) {
                cell->setFont(bold);
            }
            setItem(row, column, cell);
        }
    }
    setVisible(rows > 0);
    arrange();
}

void FigureTable::arrange() {
    int left = viewport()->width();
    for (int column = 1; column < columnCount(); ++column) {
        int needed = 0;
        for (int row = 0; row < rowCount(); ++row) {
            needed = std::max(needed, sizeHintForIndex(model()->index(row, column)).width());
        }
        setColumnWidth(column, std::min(needed + 3, viewport()->width() / 3));
        left -= columnWidth(column);
    }
    setColumnWidth(0, left);
    int total = 0;
    for (int row = 0; row < rowCount(); ++row) {
        setRowHeight(row, sizeHintForRow(row) + 3);
        total += rowHeight(row);
    }
    setFixedHeight(total);
}

void FigureTable::copy() const {
    QGuiApplication::clipboard()->setText(table_.text());
}

bool FigureTable::event(QEvent* event) {
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (key == nullptr || !key->matches(QKeySequence::Copy)) {
        return QTableWidget::event(event);
    }
    // Accepting the override keeps the window's own Ctrl+C away.
    if (event->type() == QEvent::KeyPress) {
        copy();
    }
    event->accept();
    return true;
}

void FigureTable::resizeEvent(QResizeEvent* event) {
    QTableWidget::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        arrange();
    }
}

void FigureTable::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

} // namespace cw::ui
