#include "ui/edit/item_model.hpp"

#include "core/scenario/units.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/field_editor.hpp"
#include "ui/edit/place.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QPalette>

namespace cw::ui {
namespace {

/// A value that was typed in decibels, say, has more digits than a cell can hold.
QString shortValue(const Scenario& scenario, const Field& field, std::size_t item) {
    constexpr int longest = 12;
    const QString whole = shownValue(scenario, field, item);
    const auto* number = std::get_if<double>(&scenario.value(field, item));
    return number != nullptr && whole.size() > longest
               ? withMinusSigns(toQt(formatFigure(*number, unitSymbol(field.unit))))
               : whole;
}

} // namespace

ItemModel::ItemModel(Document& document, const Section& section, std::vector<const Field*> columns,
                     QObject* parent)
    : QAbstractTableModel(parent), document_(document), section_(section),
      columns_(std::move(columns)), shown_(document.scenario()) {
    for (const Field* column : columns_) {
        headings_ << toQt(column->label);
    }
}

bool ItemModel::hasEffect(int column) const {
    const std::size_t items = shown_.items(section_.key);
    for (std::size_t item = 0; item < items; ++item) {
        if (isEditable(shown_, field(column), item)) {
            return true;
        }
    }
    return items == 0 || &field(column) == derived_;
}

void ItemModel::setHeadings(const QStringList& headings) {
    headings_ = headings;
    emit headerDataChanged(Qt::Horizontal, 0, columnCount({}) - 1);
}

void ItemModel::moveUnitsToHeadings() {
    unitsInHeadings_ = true;
    QStringList headings = headings_;
    for (int column = 0; column < headings.size(); ++column) {
        if (const QString unit = sharedUnit(field(column)); !unit.isEmpty()) {
            headings[column] += "\n(" + unit + ')';
        }
    }
    setHeadings(headings);
}

/// A bare number is typed in this unit too, which would not do for kilometres.
QString ItemModel::sharedUnit(const Field& column) const {
    return unitsInHeadings_ && column.unit != Unit::metre ? toQt(unitSymbol(column.unit))
                                                          : QString();
}

void ItemModel::showFigures(const Field& column, QStringList figures) {
    derived_ = &column;
    figures_ = std::move(figures);
}

void ItemModel::refresh() {
    const Scenario& next = document_.scenario();
    if (&next.schema() != &shown_.schema()) {
        return;
    }
    if (badCell_.isValid() && next != shown_) {
        badCell_ = QModelIndex();
        emit refused({});
    }
    const int had = rowCount({});
    const auto has = static_cast<int>(next.items(section_.key));
    if (has > had) {
        beginInsertRows({}, had, has - 1);
        shown_ = next;
        endInsertRows();
    } else if (has < had) {
        beginRemoveRows({}, has, had - 1);
        shown_ = next;
        endRemoveRows();
    } else {
        shown_ = next;
    }
    if (has > 0) {
        emit dataChanged(index(0, 0), index(has - 1, columnCount({}) - 1));
    }
}

int ItemModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_.items(section_.key));
}

int ItemModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant ItemModel::headerData(int index, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        return headings_.value(index);
    }
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole) {
        return toolTipOf(toQt(field(index).help));
    }
    return QAbstractTableModel::headerData(index, orientation, role);
}

Qt::ItemFlags ItemModel::flags(const QModelIndex& cell) const {
    const Qt::ItemFlags plain = QAbstractTableModel::flags(cell);
    if (!cell.isValid() || !isEditable(shown_, field(cell.column()), cell.row())) {
        return plain;
    }
    return plain |
           (isCheckBox(field(cell.column())) ? Qt::ItemIsUserCheckable : Qt::ItemIsEditable);
}

QString ItemModel::problemAt(const QModelIndex& cell) const {
    return sentence(cell == badCell_ ? problem_
                                     : blame(document_, field(cell.column()), cell.row()));
}

QVariant ItemModel::textAt(const QModelIndex& cell, int role) const {
    const Field& column = field(cell.column());
    const auto item = static_cast<std::size_t>(cell.row());
    if (&column == derived_) {
        return figures_.value(cell.row());
    }
    if (isCheckBox(column) || !isEditable(shown_, column, item)) {
        return {};
    }
    if (cell == badCell_) {
        return badText_;
    }
    if (role == Qt::EditRole) {
        return shownValue(shown_, column, item);
    }
    const auto* number = std::get_if<double>(&shown_.value(column, item));
    if (number == nullptr || sharedUnit(column).isEmpty()) {
        return shortValue(shown_, column, item);
    }
    const QString whole = QString::number(*number);
    return withMinusSigns(whole.toDouble() == *number ? whole : QString::number(*number, 'g', 4));
}

QVariant ItemModel::data(const QModelIndex& cell, int role) const {
    const Field& column = field(cell.column());
    const auto item = static_cast<std::size_t>(cell.row());
    switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
        return textAt(cell, role);
    case Qt::CheckStateRole:
        if (!isCheckBox(column) || !isEditable(shown_, column, item)) {
            return {};
        }
        return shown_.flag(column, item) ? Qt::Checked : Qt::Unchecked;
    case Qt::TextAlignmentRole: {
        const bool isNumber =
            column.type == FieldType::quantity || column.type == FieldType::integer;
        return (Qt::AlignVCenter | (isNumber ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    }
    case Qt::ForegroundRole:
        return &column == derived_ ? QPalette().placeholderText() : QVariant();
    case Qt::ToolTipRole:
        return toolTipOf(problemAt(cell));
    case Qt::BackgroundRole:
        return problemAt(cell).isEmpty() ? QVariant() : tintOf(Tone::problem);
    default:
        return {};
    }
}

bool ItemModel::setData(const QModelIndex& cell, const QVariant& value, int role) {
    const Field& column = field(cell.column());
    Scenario next = document_.scenario();
    if (!isEditable(next, column, cell.row())) {
        return false;
    }
    try {
        if (role == Qt::CheckStateRole) {
            next.set(column, value.toInt() == Qt::Checked, cell.row());
        } else {
            next.setText(column, value.toString().toStdString(), cell.row());
        }
    } catch (const FieldError& error) {
        badCell_ = cell;
        badText_ = value.toString();
        problem_ = toQt(error.problem());
        emit dataChanged(cell, cell);
        emit refused(toQt(column.label) + ": " + problem_);
        return false;
    }
    badCell_ = QModelIndex();
    emit refused({});
    document_.change(std::move(next), "Change " + toQt(column.label));
    refresh();
    return true;
}

} // namespace cw::ui
