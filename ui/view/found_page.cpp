#include "ui/view/found_page.hpp"

#include "ui/figure/table.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/view/list_style.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QTableView>

namespace cw::ui {
namespace {

constexpr int rowsMeasured = 30;

QString cellText(const Listing& listing, std::size_t row, std::size_t column) {
    const double value = listing.rows[row][column];
    return std::isfinite(value)
               ? numberText(value, std::pow(10.0, -listing.columns[column].decimals))
               : QString();
}

bool areSame(const Listing::Column& a, const Listing::Column& b) {
    return a.key == b.key && a.label == b.label && a.unit == b.unit;
}

} // namespace

/// It writes out only the rows in sight, and keeps the view's scrolling from frame to frame.
class FoundPage::Rows : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Whether the columns have changed.
    bool setListing(const Listing& next) {
        if (!std::ranges::equal(next.columns, listing_.columns, areSame)) {
            beginResetModel();
            listing_ = next;
            endResetModel();
            return true;
        }
        const int before = rowCount({});
        const auto after = static_cast<int>(next.rows.size());
        if (after > before) {
            beginInsertRows({}, before, after - 1);
        } else if (after < before) {
            beginRemoveRows({}, after, before - 1);
        }
        listing_ = next;
        if (after > before) {
            endInsertRows();
        } else if (after < before) {
            endRemoveRows();
        }
        if (after > 0) {
            emit dataChanged(index(0, 0), index(after - 1, columnCount({}) - 1));
        }
        return false;
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(listing_.rows.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(listing_.columns.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override {
        if (role == Qt::TextAlignmentRole) {
            return (Qt::AlignRight | Qt::AlignVCenter).toInt();
        }
        return role == Qt::DisplayRole ? cellText(listing_, cell.row(), cell.column()) : QVariant();
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation way, int role) const override {
        if (way != Qt::Horizontal || role != Qt::DisplayRole) {
            return {};
        }
        const Listing::Column& column = listing_.columns[section];
        return toQt(column.label + '\n' + (column.unit.empty() ? "" : '(' + column.unit + ')'));
    }

private:
    Listing listing_;
};

FoundPage::FoundPage() : rows_(new Rows(this)), count_(plainLabel()), table_(new QTableView) {
    count_->setObjectName("foundCount");
    count_->setWordWrap(false);
    count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    count_->setForegroundRole(QPalette::PlaceholderText);
    table_->setObjectName("found");
    table_->setModel(rows_);
    styleAsList(*table_);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setAutoScroll(false);
    table_->horizontalHeader()->setSectionsClickable(false);
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    table_->addAction("&Copy Table", this, &FoundPage::copy);
    table_->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(count_);
    layout->addWidget(table_, 1);
    // On the press, since the rows may be another frame's by the release.
    connect(table_, &QTableView::pressed, this, [this](const QModelIndex& cell) {
        if (QGuiApplication::mouseButtons() != Qt::RightButton) {
            choose(cell.row());
        }
    });
}

void FoundPage::setStill(std::shared_ptr<const Still> still) {
    still_ = std::move(still);
    refresh();
}

void FoundPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void FoundPage::refresh() {
    if (!isVisible()) {
        return;
    }
    widenColumns(rows_->setListing(still_ ? still_->found : Listing{}));
    const int count = rows_->rowCount({});
    count_->setText(count == 0 ? "None in this frame."
                               : QString("%1 in this frame. Click a row to go to it.").arg(count));
    markCursor();
}

/// They never narrow while the numbers change, so they hold still.
void FoundPage::widenColumns(bool afresh) {
    for (int column = 0; column < rows_->columnCount({}); ++column) {
        int width = afresh ? table_->horizontalHeader()->sectionSizeHint(column)
                           : table_->columnWidth(column);
        const int first = std::max(0, table_->rowAt(0));
        for (int row = first; row < std::min(rows_->rowCount({}), first + rowsMeasured); ++row) {
            const QString text = rows_->index(row, column).data().toString();
            width = std::max(width, fontMetrics().horizontalAdvance("00" + text));
        }
        table_->setColumnWidth(column, width);
    }
}

void FoundPage::markCursor() {
    int nearest = -1;
    double least = 1.5; // cells
    for (int row = 0; still_ && row < std::ssize(still_->places); ++row) {
        const RasterInfo& info = still_->raster->info();
        const Marker::Place place = still_->places[row];
        const double cells = std::hypot((place.x - still_->cursor.x) / info.x.values.step,
                                        (place.y - still_->cursor.y) / info.y.values.step);
        if (cells < least) {
            least = cells;
            nearest = row;
        }
    }
    table_->selectionModel()->setCurrentIndex(
        rows_->index(nearest, 0), QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void FoundPage::choose(int row) {
    if (still_ && row >= 0 && row < std::ssize(still_->places)) {
        const Marker::Place place = still_->places[row];
        table_->selectRow(row);
        table_->scrollTo(rows_->index(row, table_->columnAt(0)));
        if (std::isfinite(place.x + place.y)) {
            emit chosen({place.x, place.y});
        }
    }
}

void FoundPage::copy() const {
    Table table;
    for (int column = 0; column < rows_->columnCount({}); ++column) {
        table.header
            << rows_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().simplified();
    }
    for (int row = 0; row < rows_->rowCount({}); ++row) {
        QStringList& cells = table.rows.emplace_back();
        for (int column = 0; column < rows_->columnCount({}); ++column) {
            cells << rows_->index(row, column).data().toString();
        }
    }
    QGuiApplication::clipboard()->setText(table.text());
}

bool FoundPage::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress) {
        return false;
    }
    const auto& key = dynamic_cast<QKeyEvent&>(*event);
    const int step =
        static_cast<int>(key.key() == Qt::Key_Down) - static_cast<int>(key.key() == Qt::Key_Up);
    if (step != 0) {
        choose(std::max(0, table_->currentIndex().row() + step));
    } else if (key.matches(QKeySequence::Copy)) {
        copy();
    }
    return step != 0 || key.matches(QKeySequence::Copy);
}

} // namespace cw::ui
