#include "ui/view/list_style.hpp"

#include "ui/widgets.hpp"

#include <QHeaderView>
#include <QTableView>

namespace cw::ui {

void styleAsList(QTableView& table) {
    const int line = table.fontMetrics().height();
    table.setFrameShape(QFrame::NoFrame);
    table.setShowGrid(false);
    table.setAlternatingRowColors(true);
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setTabKeyNavigation(false);
    table.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table.setMinimumHeight(4 * line);
    table.verticalHeader()->hide();
    table.verticalHeader()->setMinimumSectionSize(1);
    table.verticalHeader()->setDefaultSectionSize(line * 4 / 3);
    table.horizontalHeader()->setHighlightSections(false);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignTop);
    slimScrollBars(table);
}

} // namespace cw::ui
