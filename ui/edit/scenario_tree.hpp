#pragma once

#include "ui/edit/place.hpp"

#include <QWidget>

class QToolButton;
class QTreeWidget;

namespace cw::ui {

/// The sections that apply, with buttons that add and remove the items of lists. Its current row
/// is the document's selection.
class ScenarioTree : public QWidget {
    Q_OBJECT

public:
    explicit ScenarioTree(Document& document);

    [[nodiscard]] Place place() const { return place_; }

signals:
    void placeChanged();

private:
    void refresh();
    void select(Place place);
    void follow();

    Document& document_;
    QTreeWidget* tree_;
    QToolButton* add_;
    QToolButton* remove_;
    /// The top-level rows.
    std::vector<const Section*> sections_;
    Place place_;
};

} // namespace cw::ui
