#pragma once

#include "core/run/reel.hpp"

#include <QWidget>

class QLabel;

namespace cw::ui {

class ListingTable;

/// Lists what was found in the frame on show, and marks the row at the cursor. It does its work
/// only while it is shown.
class FoundPage : public QWidget {
    Q_OBJECT

public:
    FoundPage();

    /// Null empties it.
    void setStill(std::shared_ptr<const Still> still);

signals:
    /// The user has clicked a row, or moved to it with the keys.
    void chosen(QPointF position);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void markCursor();
    void choose(std::size_t row);

    std::shared_ptr<const Still> still_;
    QLabel* count_;
    ListingTable* table_;
};

} // namespace cw::ui
