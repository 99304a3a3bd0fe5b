#include "ui/editors/scope/candidate_table.hpp"

#include "ui/editors/scope/scope_painter.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/view/list_style.hpp"

#include <QApplication>
#include <QHeaderView>
#include <QMouseEvent>

#include <numeric>

namespace cw::ui {
namespace {

enum Column { verdictColumn, snrColumn, dmColumn, timeColumn, widthColumn, columns };

} // namespace

class CandidateTable::Rows : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setFound(std::shared_ptr<const burst::Findings> found) {
        beginResetModel();
        found_ = std::move(found);
        order_.resize(found_ ? found_->candidates.size() : 0);
        verdicts_.assign(order_.size(), burst::Verdict::none);
        arrange();
        endResetModel();
    }

    /// The rows stay where they are, even if sorted by verdict, so that the next is still the next.
    void setVerdicts(std::vector<burst::Verdict> verdicts) {
        verdicts_ = std::move(verdicts);
        if (!order_.empty()) {
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columns - 1));
        }
    }
    [[nodiscard]] const std::vector<burst::Verdict>& verdicts() const { return verdicts_; }

    [[nodiscard]] std::size_t candidateIn(int row) const { return order_.at(row); }
    [[nodiscard]] int rowOf(std::size_t candidate) const { return rowOf_.at(candidate); }

    void sort(int column, Qt::SortOrder way) override {
        emit layoutAboutToBeChanged();
        const std::vector<std::size_t> before = order_;
        key_ = column;
        way_ = way;
        arrange();
        for (const QModelIndex& cell : persistentIndexList()) {
            changePersistentIndex(cell, index(rowOf(before[cell.row()]), cell.column()));
        }
        emit layoutChanged();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(order_.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : columns;
    }

    [[nodiscard]] QVariant data(const QModelIndex& cell, int role) const override {
        const std::size_t candidate = candidateIn(cell.row());
        const burst::Verdict verdict = verdicts_[candidate];
        const bool isVerdict = cell.column() == verdictColumn;
        if (role == Qt::TextAlignmentRole) {
            return ((isVerdict ? Qt::AlignHCenter : Qt::AlignRight) | Qt::AlignVCenter).toInt();
        }
        if (role == Qt::ForegroundRole && verdict == burst::Verdict::reject) {
            return QApplication::palette().color(QPalette::PlaceholderText);
        }
        if (role == Qt::BackgroundRole && verdict == burst::Verdict::keep) {
            QColor tint = colourOf(verdict);
            tint.setAlphaF(0.22F);
            return tint;
        }
        if (role == Qt::ToolTipRole) {
            return QString("Candidate %1").arg(candidate + 1);
        }
        return role == Qt::DisplayRole ? textOf(candidate, cell.column()) : QVariant();
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation way, int role) const override {
        constexpr std::array names{"✓", "S/N", "DM", "Time\n(s)", "Width\n(ms)"};
        return way == Qt::Horizontal && role == Qt::DisplayRole ? names.at(section) : QVariant();
    }

    /// Of the highest value, which has the most digits.
    [[nodiscard]] QString longestIn(int column) const {
        return order_.empty() ? QString()
                              : textOf(std::ranges::max(order_, {},
                                                        [&](std::size_t candidate) {
                                                            return valueOf(candidate, column);
                                                        }),
                                       column);
    }

private:
    [[nodiscard]] double valueOf(std::size_t candidate, int column) const {
        const burst::Candidate& burst = found_->candidates[candidate];
        return std::array{static_cast<double>(verdicts_[candidate]), burst.snr, burst.dm,
                          burst.time, 1e3 * burst.width}
            .at(column);
    }

    [[nodiscard]] QString textOf(std::size_t candidate, int column) const {
        if (column == verdictColumn) {
            return std::array{"✗", "", "✓"}.at(static_cast<int>(verdicts_[candidate]) + 1);
        }
        const burst::Band& band = found_->setup->band();
        const double dmStep = band.channels() > 1 ? std::min(0.1, 1 / band.sweep(1)) : 0.1;
        return numberText(
            valueOf(candidate, column),
            std::array{1.0, 0.1, dmStep, band.sampleTime / 2, 500 * band.sampleTime}.at(column));
    }

    void arrange() {
        std::iota(order_.begin(), order_.end(), 0);
        const double sign = way_ == Qt::AscendingOrder ? 1 : -1;
        std::ranges::sort(order_, {}, [&](std::size_t candidate) {
            return std::pair(sign * valueOf(candidate, key_), candidate);
        });
        rowOf_.resize(order_.size());
        for (int row = 0; const std::size_t candidate : order_) {
            rowOf_[candidate] = row++;
        }
    }

    std::shared_ptr<const burst::Findings> found_;
    std::vector<burst::Verdict> verdicts_;
    std::vector<std::size_t> order_;
    std::vector<int> rowOf_;
    int key_ = snrColumn;
    Qt::SortOrder way_ = Qt::DescendingOrder;
};

CandidateTable::CandidateTable() : rows_(new Rows(this)) {
    setObjectName("scope.candidates");
    setAccessibleName("Candidates");
    QTableView::setModel(rows_);
    styleAsList(*this);
    horizontalHeader()->setMinimumSectionSize(1);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setSortIndicator(snrColumn, Qt::DescendingOrder);
    setSortingEnabled(true);
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this,
            [this] { scrollTo(currentIndex()); });
    fitColumns();
}

QSize CandidateTable::sizeHint() const {
    return QSize(18, 10) * fontMetrics().height();
}

void CandidateTable::setFound(std::shared_ptr<const burst::Findings> found) {
    rows_->setFound(std::move(found));
    fitColumns();
}

void CandidateTable::fitColumns() {
    for (int column = 0; column < columns; ++column) {
        // With room for the arrow of sorting. The last column takes what is left.
        const int least = fontMetrics().height() * std::array{6, 15, 15, 15, 10}.at(column) / 4;
        setColumnWidth(column, std::max(least, fontMetrics().horizontalAdvance(
                                                   rows_->longestIn(column) + "0 ")));
    }
}

void CandidateTable::setVerdicts(std::vector<burst::Verdict> verdicts) {
    rows_->setVerdicts(std::move(verdicts));
}

const std::vector<burst::Verdict>& CandidateTable::verdicts() const {
    return rows_->verdicts();
}

std::optional<std::size_t> CandidateTable::current() const {
    return currentIndex().isValid() ? std::optional(rows_->candidateIn(currentIndex().row()))
                                    : std::nullopt;
}

std::vector<std::size_t> CandidateTable::selected() const {
    std::vector<std::size_t> candidates;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); range.left() == 0 && row <= range.bottom(); ++row) {
            candidates.push_back(rows_->candidateIn(row));
        }
    }
    return candidates;
}

void CandidateTable::setCurrent(std::size_t candidate) {
    const QSignalBlocker blocker(this);
    const QModelIndex cell = rows_->index(rows_->rowOf(candidate), 0);
    selectionModel()->setCurrentIndex(cell, QItemSelectionModel::ClearAndSelect |
                                                QItemSelectionModel::Rows);
    scrollTo(cell);
}

void CandidateTable::step(int by) {
    int from = currentIndex().row();
    for (const std::size_t candidate : selected()) {
        const int row = rows_->rowOf(candidate);
        from = by > 0 ? std::max(from, row) : std::min(from, row);
    }
    if (const int row = from + by; row >= 0 && row < rows_->rowCount({})) {
        setCurrent(rows_->candidateIn(row));
        emit chosen(rows_->candidateIn(row));
    }
}

void CandidateTable::currentChanged(const QModelIndex& now, const QModelIndex& before) {
    QTableView::currentChanged(now, before);
    if (now.isValid() && now.row() != before.row()) {
        emit chosen(rows_->candidateIn(now.row()));
    }
}

/// A table would make its first row current, and the view would jump there.
void CandidateTable::focusInEvent(QFocusEvent* /*event*/) {
    viewport()->update();
}

void CandidateTable::mousePressEvent(QMouseEvent* event) {
    const int before = currentIndex().row();
    QTableView::mousePressEvent(event);
    if (before >= 0 && rowAt(event->pos().y()) == before) {
        emit chosen(rows_->candidateIn(before));
    }
}

} // namespace cw::ui
