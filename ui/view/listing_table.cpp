#include "ui/view/listing_table.hpp"

#include "core/run/listing_files.hpp"
#include "ui/figure/table.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/view/list_style.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>

#include <numeric>

namespace cw::ui {
namespace {

constexpr int rowsMeasured = 30;

QString cellText(const Listing::Column& column, double value) {
    if (!column.words.empty()) {
        return toQt(wordOf(column, value));
    }
    return std::isfinite(value) ? numberText(value, std::pow(10.0, -column.decimals)) : QString();
}

bool areSame(const Listing::Column& a, const Listing::Column& b) {
    return a.key == b.key && a.label == b.label && a.unit == b.unit;
}

int alignmentOf(const Listing::Column& column) {
    return column.words.empty() ? Qt::AlignRight : Qt::AlignLeft;
}

} // namespace

/// It writes out only the lines in sight, and keeps the view's scrolling from listing to listing.
class ListingTable::Rows : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    [[nodiscard]] const Listing& listing() const { return listing_; }
    [[nodiscard]] std::size_t rowIn(int line) const { return order_.at(line); }
    [[nodiscard]] int lineOf(std::size_t row) const {
        const auto found = std::ranges::find(order_, row);
        return found == order_.end() ? -1 : static_cast<int>(found - order_.begin());
    }

    /// Whether the columns have changed.
    bool setListing(Listing next) {
        const bool isOther = !std::ranges::equal(next.columns, listing_.columns, areSame);
        const int before = rowCount({});
        const auto after = static_cast<int>(next.rows.size());
        if (isOther) {
            beginResetModel();
        } else if (after > before) {
            beginInsertRows({}, before, after - 1);
        } else if (after < before) {
            beginRemoveRows({}, after, before - 1);
        }
        listing_ = std::move(next);
        arrange();
        if (isOther) {
            endResetModel();
        } else if (after > before) {
            endInsertRows();
        } else if (after < before) {
            endRemoveRows();
        }
        announce();
        return isOther;
    }

    void sort(int column, Qt::SortOrder way) override {
        key_ = column;
        way_ = way;
        arrange();
        announce();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(order_.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(listing_.columns.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override {
        const Listing::Column& column = listing_.columns[cell.column()];
        if (role == Qt::TextAlignmentRole) {
            return alignmentOf(column) | Qt::AlignVCenter;
        }
        return role == Qt::DisplayRole
                   ? cellText(column, listing_.rows[rowIn(cell.row())][cell.column()])
                   : QVariant();
    }

    [[nodiscard]] QString headingOf(int section) const {
        const Listing::Column& column = listing_.columns[section];
        return toQt(column.label + '\n' + (column.unit.empty() ? "" : '(' + column.unit + ')'));
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation way, int role) const override {
        if (way != Qt::Horizontal || section >= columnCount({})) {
            return {};
        }
        if (role == Qt::TextAlignmentRole) {
            return alignmentOf(listing_.columns[section]) | Qt::AlignTop;
        }
        // The style's own arrow would widen every column.
        const char* arrow = way_ == Qt::AscendingOrder ? " ▴" : " ▾";
        return role == Qt::DisplayRole ? headingOf(section) + (section == key_ ? arrow : "")
                                       : QVariant();
    }

private:
    /// Empty cells come last either way.
    void arrange() {
        order_.resize(listing_.rows.size());
        std::iota(order_.begin(), order_.end(), 0);
        if (key_ < 0 || key_ >= columnCount({})) {
            return;
        }
        const Listing::Column& column = listing_.columns[key_];
        const auto valueOf = [this](std::size_t row) { return listing_.rows[row][key_]; };
        const auto empty = std::ranges::partition(
            order_, [](double value) { return !std::isnan(value); }, valueOf);
        const auto precedes = [&](double a, double b) {
            if (way_ == Qt::DescendingOrder) {
                std::swap(a, b);
            }
            return column.words.empty() ? a < b
                                        : column.words.at(static_cast<std::size_t>(a)) <
                                              column.words.at(static_cast<std::size_t>(b));
        };
        std::ranges::sort(empty);
        std::sort(order_.begin(), empty.begin(), [&](std::size_t a, std::size_t b) {
            return precedes(valueOf(a), valueOf(b)) || (a < b && !precedes(valueOf(b), valueOf(a)));
        });
    }

    void announce() {
        if (columnCount({}) > 0) {
            emit headerDataChanged(Qt::Horizontal, 0, columnCount({}) - 1);
        }
        if (!order_.empty()) {
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
        }
    }

    Listing listing_;
    /// The row of the listing in each line.
    std::vector<std::size_t> order_;
    int key_ = -1;
    Qt::SortOrder way_ = Qt::AscendingOrder;
};

ListingTable::ListingTable(const QString& name) : rows_(new Rows(this)) {
    setObjectName(name);
    QTableView::setModel(rows_);
    styleAsList(*this);
    setSelectionMode(SingleSelection);
    setAutoScroll(false);
    setWordWrap(false);
    offerSorting();
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("&Copy Table", this, &ListingTable::copy);
}

void ListingTable::offerSorting() {
    QHeaderView* header = horizontalHeader();
    header->setSectionsClickable(true);
    header->setSortIndicatorClearable(true);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    header->disconnect(SIGNAL(sectionPressed(int)), this); // which would select the column
    header->disconnect(SIGNAL(sectionEntered(int)), this);
    connect(header, &QHeaderView::sortIndicatorChanged, this, [this](int key, Qt::SortOrder way) {
        const std::optional<std::size_t> row = marked();
        rows_->sort(key, way);
        widenColumns(false);
        mark(row);
        scrollToMark();
    });
}

bool ListingTable::isSorted() const {
    return horizontalHeader()->sortIndicatorSection() >= 0;
}

const Listing& ListingTable::listing() const {
    return rows_->listing();
}

void ListingTable::setListing(Listing listing, std::optional<std::size_t> marked) {
    const int line = currentIndex().row();
    const int top = line < 0 ? -1 : rowViewportPosition(line);
    const int above = line - verticalScrollBar()->value();
    widenColumns(rows_->setListing(std::move(listing)));
    mark(marked);
    if (currentIndex().isValid() && top >= 0 && top < viewport()->height()) {
        updateGeometries();
        verticalScrollBar()->setValue(currentIndex().row() - above);
    }
}

/// They never narrow while the numbers change, so they hold still.
void ListingTable::widenColumns(bool afresh) {
    const int first = std::max(0, rowAt(0));
    for (int column = 0; column < rows_->columnCount({}); ++column) {
        int width =
            std::max(horizontalHeader()->sectionSizeHint(column), afresh ? 0 : columnWidth(column));
        for (int line = first; line < std::min(rows_->rowCount({}), first + rowsMeasured); ++line) {
            const QString text = rows_->index(line, column).data().toString();
            width = std::max(width, fontMetrics().horizontalAdvance("00" + text));
        }
        setColumnWidth(column, width);
    }
}

void ListingTable::mark(std::optional<std::size_t> row) {
    selectionModel()->setCurrentIndex(rows_->index(row ? rows_->lineOf(*row) : -1, 0),
                                      QItemSelectionModel::ClearAndSelect |
                                          QItemSelectionModel::Rows);
}

void ListingTable::scrollToMark() {
    const int left = horizontalScrollBar()->value();
    scrollTo(currentIndex());
    horizontalScrollBar()->setValue(left);
}

std::optional<std::size_t> ListingTable::marked() const {
    return currentIndex().isValid() ? std::optional(rows_->rowIn(currentIndex().row()))
                                    : std::nullopt;
}

void ListingTable::choose(int line) {
    if (line >= 0 && line < rows_->rowCount({})) {
        mark(rows_->rowIn(line));
        scrollToMark();
        emit chosen(rows_->rowIn(line));
    }
}

void ListingTable::step(int by) {
    choose(std::min(rows_->rowCount({}) - 1, std::max(0, currentIndex().row() + by)));
}

void ListingTable::copy() const {
    Table table;
    for (int column = 0; column < rows_->columnCount({}); ++column) {
        table.header << rows_->headingOf(column).simplified();
    }
    for (int line = 0; line < rows_->rowCount({}); ++line) {
        QStringList& cells = table.rows.emplace_back();
        for (int column = 0; column < rows_->columnCount({}); ++column) {
            cells << rows_->index(line, column).data().toString();
        }
    }
    QGuiApplication::clipboard()->setText(table.text());
}

/// On the press, since the rows may be others by the release.
void ListingTable::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        choose(rowAt(event->pos().y()));
    }
}

/// A table would make its first row current.
void ListingTable::focusInEvent(QFocusEvent* /*event*/) {
    viewport()->update();
}

bool ListingTable::event(QEvent* event) {
    if (event->type() != QEvent::KeyPress) {
        return QTableView::event(event);
    }
    const auto& key = dynamic_cast<QKeyEvent&>(*event);
    const int last = rows_->rowCount({}) - 1;
    const int page = verticalScrollBar()->pageStep();
    const std::map<int, int> steps{{Qt::Key_Up, -1},        {Qt::Key_Down, 1},
                                   {Qt::Key_PageUp, -page}, {Qt::Key_PageDown, page},
                                   {Qt::Key_Home, -last},   {Qt::Key_End, last + 1}};
    if (steps.contains(key.key())) {
        step(steps.at(key.key()));
    } else if (key.matches(QKeySequence::Copy)) {
        copy();
    } else {
        return QTableView::event(event);
    }
    return true;
}

} // namespace cw::ui
