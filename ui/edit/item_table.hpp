#pragma once

#include "core/scenario/scenario.hpp"

#include <QWidget>

#include <functional>

class QBoxLayout;
class QTableView;
class QToolButton;

namespace cw::ui {

class Document;
class ItemModel;

/// The items of a list as the rows of a table, with buttons that add and remove them. Cells take
/// units, and flags are check boxes. The current row is the document's selection. The table is
/// named KEY.table, and its buttons KEY.add and KEY.remove.
class ItemTable : public QWidget {
    Q_OBJECT

public:
    using Prepare = std::function<void(Scenario&, std::size_t item)>;

    /// A column is hidden while it has an effect on no item.
    ItemTable(Document& document, std::string_view section, std::vector<const Field*> columns);

    /// In place of the fields' labels, one for each column.
    void setHeadings(const QStringList& headings);
    /// For many columns: each is as wide as it needs, and units move to the headings.
    void makeCompact();
    /// Fills a column that cannot be edited, since its field belongs to no section.
    void showFigures(const Field& column, const QStringList& figures);
    /// Sets the values of an item that Add has appended, within the same edit.
    void prepareNewItems(Prepare prepare) { prepare_ = std::move(prepare); }
    /// The row under the table, for more buttons.
    [[nodiscard]] QBoxLayout& buttons() const { return *buttons_; }
    [[nodiscard]] QTableView& view() const { return *view_; }
    [[nodiscard]] std::optional<std::size_t> currentItem() const;

    /// These do nothing at the list's limits.
    void addItem();
    void duplicateCurrentItem();
    void removeCurrentItem();

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void fitColumns();
    void follow(const Section* section, std::size_t item);
    void enableButtons();

    Document& document_;
    const Section& section_;
    Prepare prepare_;
    /// Whether the current row moves because of the document, and not by the user's hand.
    bool following_ = false;
    bool compact_ = false;
    ItemModel* model_;
    QTableView* view_;
    QToolButton* add_;
    QToolButton* remove_;
    QBoxLayout* buttons_;
};

} // namespace cw::ui
