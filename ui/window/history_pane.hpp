#pragma once

#include "ui/run/history.hpp"
#include "ui/run/worker.hpp"

#include <QListWidget>

#include <map>

namespace cw::ui {

class ResultArea;

/// The history as cards with thumbnails, the newest first. A click shows a run.
class HistoryPane : public QListWidget {
    Q_OBJECT

public:
    HistoryPane(History& history, ResultArea& result);

    /// The height at which one row of cards fits.
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void rebuild();
    void markShown();
    void drawThumbnails();
    void visit(const QListWidgetItem* card);

    History& history_;
    ResultArea& result_;
    /// Weak, so that a dropped run's memory is freed at once.
    std::map<std::weak_ptr<const Outcome>, QPixmap, std::owner_less<>> thumbnails_;
    Worker worker_;
};

} // namespace cw::ui
