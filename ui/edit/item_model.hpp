#pragma once

#include "core/scenario/scenario.hpp"

#include <QAbstractTableModel>

namespace cw::ui {

class Document;

/// A list of the scenario as a table. It shows the scenario as it was at the last refresh().
class ItemModel : public QAbstractTableModel {
    Q_OBJECT

public:
    ItemModel(Document& document, const Section& section, std::vector<const Field*> columns,
              QObject* parent);

    [[nodiscard]] const Field& field(int column) const { return *columns_.at(column); }
    [[nodiscard]] bool hasEffect(int column) const;
    void setHeadings(const QStringList& headings);
    void moveUnitsToHeadings();
    void showFigures(const Field& column, QStringList figures);
    void refresh();

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant headerData(int index, Qt::Orientation orientation,
                                      int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& cell) const override;
    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override;
    bool setData(const QModelIndex& cell, const QVariant& value, int role) override;

signals:
    /// Why typed text was refused; empty once that no longer matters.
    void refused(const QString& problem);

private:
    /// The unit that a column's heading gives in place of its cells; usually empty.
    [[nodiscard]] QString sharedUnit(const Field& column) const;
    [[nodiscard]] QVariant textAt(const QModelIndex& cell, int role) const;
    [[nodiscard]] QString problemAt(const QModelIndex& cell) const;

    Document& document_;
    const Section& section_;
    std::vector<const Field*> columns_;
    QStringList headings_;
    bool unitsInHeadings_ = false;
    /// The column that belongs to no section, and its text for each item.
    const Field* derived_ = nullptr;
    QStringList figures_;
    Scenario shown_;
    /// Text that was refused stays in its cell, to be mended, until the next edit.
    QPersistentModelIndex badCell_;
    QString badText_;
    QString problem_;
};

} // namespace cw::ui
