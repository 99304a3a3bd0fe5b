#include "ui/edit/item_table.hpp"

#include "core/scenario/keys.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/field_editor.hpp"
#include "ui/edit/item_model.hpp"
#include "ui/edit/place.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QToolButton>

namespace cw::ui {
namespace {

/// Offers a list for a choice, and a line of text for the rest.
class CellDelegate : public QStyledItemDelegate {
public:
    explicit CellDelegate(ItemModel& model) : QStyledItemDelegate(&model), model_(model) {}

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                          const QModelIndex& cell) const override {
        const Field& field = model_.field(cell.column());
        if (field.type != FieldType::choice) {
            return QStyledItemDelegate::createEditor(parent, option, cell);
        }
        auto* box = new QComboBox(parent);
        box->addItems(choicesOf(field));
        connect(box, &QComboBox::textActivated, &model_,
                [&model = model_, place = QPersistentModelIndex(cell)](const QString& text) {
                    model.setData(place, text, Qt::EditRole);
                });
        return box;
    }

private:
    ItemModel& model_;
};

} // namespace

ItemTable::ItemTable(Document& document, std::string_view section,
                     std::vector<const Field*> columns)
    : document_(document), section_(*findSection(document.scenario().schema(), section)),
      model_(new ItemModel(document, section_, std::move(columns), this)), view_(new QTableView),
      add_(textButton("Add", toQt(section) + ".add")),
      remove_(textButton("Remove", toQt(section) + ".remove")), buttons_(new QHBoxLayout) {
    view_->setObjectName(toQt(section) + ".table");
    view_->setAccessibleName(Place{&section_}.label());
    view_->setModel(model_);
    view_->setItemDelegate(new CellDelegate(*model_));
    view_->setSelectionBehavior(QAbstractItemView::SelectRows);
    view_->setSelectionMode(QAbstractItemView::SingleSelection);
    view_->setEditTriggers(view_->editTriggers() | QAbstractItemView::SelectedClicked);
    view_->setCornerButtonEnabled(false);
    view_->setWordWrap(false);
    view_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() * 3 / 2);
    view_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    view_->horizontalHeader()->setMinimumSectionSize(fontMetrics().height() * 7 / 2);
    view_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    view_->horizontalHeader()->setTextElideMode(Qt::ElideRight);
    view_->horizontalHeader()->setHighlightSections(false);
    slimScrollBars(*view_);
    auto* note = new Note(Tone::problem);
    note->setObjectName(toQt(section) + ".problem");
    note->hide();
    buttons_->addWidget(add_);
    buttons_->addWidget(remove_);
    buttons_->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(view_, 1);
    layout->addWidget(note);
    layout->addLayout(buttons_);

    connect(add_, &QToolButton::clicked, this, &ItemTable::addItem);
    connect(remove_, &QToolButton::clicked, this, &ItemTable::removeCurrentItem);
    connect(model_, &ItemModel::refused, note, [note](const QString& problem) {
        note->setText(problem);
        note->setVisible(!problem.isEmpty());
    });
    connect(view_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& cell) {
                enableButtons();
                if (cell.isValid() && !following_) {
                    document_.select(section_, cell.row());
                }
            });
    for (const auto signal :
         {&Document::changed, &Document::faultChanged, &Document::gestureEnded}) {
        connect(&document, signal, this, [this] {
            if (isVisible()) {
                refresh();
            }
        });
    }
    connect(&document, &Document::replaced, view_, &QTableView::reset);
    connect(&document, &Document::selected, this, &ItemTable::follow);
    refresh();
}

void ItemTable::setHeadings(const QStringList& headings) {
    model_->setHeadings(headings);
}

void ItemTable::makeCompact() {
    compact_ = true;
    model_->moveUnitsToHeadings();
    QHeaderView& header = *view_->horizontalHeader();
    QFont small = header.font();
    small.setPixelSize(qRound(0.86 * QFontInfo(small).pixelSize()));
    header.setFont(small);
    header.setMinimumSectionSize(0);
    header.setSectionResizeMode(QHeaderView::Fixed);
    header.setDefaultAlignment(Qt::AlignRight | Qt::AlignTop);
    header.setResizeContentsPrecision(64);
    view_->viewport()->installEventFilter(this);
}

bool ItemTable::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        fitColumns();
    }
    return false;
}

/// They share what room is left over. During a drag they move only if they must, lest they flicker.
void ItemTable::fitColumns() {
    const QAbstractItemView& cells = *view_;
    std::vector<std::pair<int, int>> needs;
    int spare = view_->viewport()->width();
    for (int column = 0; column < model_->columnCount({}); ++column) {
        if (!view_->isColumnHidden(column)) {
            const int heading = view_->horizontalHeader()->sectionSizeHint(column);
            spare -= needs.emplace_back(column, std::max(heading, cells.sizeHintForColumn(column)))
                         .second;
        }
    }
    const auto fits = [this](auto need) { return need.second <= view_->columnWidth(need.first); };
    if (document_.inGesture() && std::ranges::all_of(needs, fits)) {
        return;
    }
    for (auto left = static_cast<int>(needs.size()); const auto& [column, need] : needs) {
        const int extra = std::max(spare, 0) / left--;
        spare -= extra;
        view_->setColumnWidth(column, need + extra);
    }
}

void ItemTable::showFigures(const Field& column, const QStringList& figures) {
    model_->showFigures(column, figures);
    refresh();
}

std::optional<std::size_t> ItemTable::currentItem() const {
    const QModelIndex cell = view_->currentIndex();
    if (!cell.isValid() ||
        std::cmp_greater_equal(cell.row(), document_.scenario().items(section_.key))) {
        return std::nullopt;
    }
    return cell.row();
}

void ItemTable::addItem() {
    if (document_.scenario().items(section_.key) < section_.maximumItems) {
        ui::addItem(document_, section_, prepare_);
    }
}

void ItemTable::duplicateCurrentItem() {
    const std::optional<std::size_t> item = currentItem();
    if (item && document_.scenario().items(section_.key) < section_.maximumItems) {
        ui::addItem(document_, section_, [&](Scenario& next, std::size_t copy) {
            for (const Field* field : section_.fields) {
                next.set(*field, next.value(*field, *item), copy);
            }
        });
    }
}

void ItemTable::removeCurrentItem() {
    const std::optional<std::size_t> item = currentItem();
    if (item && document_.scenario().items(section_.key) > section_.minimumItems) {
        removeItem(document_, section_, *item);
    }
}

void ItemTable::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void ItemTable::refresh() {
    const QScopedValueRollback guard(following_, true);
    model_->refresh();
    for (int column = 0; column < model_->columnCount({}); ++column) {
        view_->setColumnHidden(column, !model_->hasEffect(column));
    }
    if (compact_) {
        fitColumns();
    }
    enableButtons();
}

void ItemTable::follow(const Section* section, std::size_t item) {
    if (section == &section_ && item != currentItem()) {
        refresh();
        const QScopedValueRollback guard(following_, true);
        const QModelIndex cell =
            model_->index(static_cast<int>(item), std::max(0, view_->currentIndex().column()));
        view_->selectionModel()->setCurrentIndex(cell, QItemSelectionModel::ClearAndSelect |
                                                           QItemSelectionModel::Rows);
    }
}

void ItemTable::enableButtons() {
    const auto count = static_cast<std::size_t>(model_->rowCount({}));
    add_->setEnabled(count < section_.maximumItems);
    remove_->setEnabled(view_->currentIndex().isValid() && count > section_.minimumItems);
}

} // namespace cw::ui
