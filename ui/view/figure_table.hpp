#pragma once

#include "ui/figure/table.hpp"

#include <QTableWidget>

namespace cw::ui {

/// Shows a table at the height that it needs, and nothing while it has no rows. Ctrl+C and its
/// context menu copy all of it.
class FigureTable : public QTableWidget {
public:
    explicit FigureTable(const QString& name);

    void setTable(Table table);
    [[nodiscard]] const Table& table() const { return table_; }
    void copy() const;

protected:
    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void arrange();

    Table table_;
};

} // namespace cw::ui
