#pragma once

#include "core/run/reel.hpp"

#include <QWidget>

class QLabel;
class QTableView;

namespace cw::ui {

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
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Rows;

    void refresh();
    void widenColumns(bool afresh);
    void markCursor();
    void choose(int row);
    void copy() const;

    std::shared_ptr<const Still> still_;
    Rows* rows_;
    QLabel* count_;
    QTableView* table_;
};

} // namespace cw::ui
