#pragma once

class QTableView;

namespace cw::ui {

/// For rows of numbers that are picked whole: close, striped, and with no grid.
void styleAsList(QTableView& table);

} // namespace cw::ui
