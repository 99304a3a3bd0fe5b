#pragma once

#include "core/run/report.hpp"

#include <QWidget>

class QLabel;
class QScrollArea;
class QVBoxLayout;

namespace cw::ui {

class ElidedLabel;

/// Figures with their units, each beside what theory predicts where that is known.
class FiguresPanel : public QWidget {
public:
    FiguresPanel();

    /// Each value is a label named after its key. Old figures are greyed.
    void showFigures(const std::vector<Figure>& figures, bool old);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Row {
        QWidget* line;
        ElidedLabel* label;
        QLabel* value;
    };

    [[nodiscard]] int rowHeight() const;
    void addRow();

    QWidget* page_;
    QVBoxLayout* column_;
    QScrollArea* scroller_;
    /// Kept and filled again, since they follow every step of a drag.
    std::vector<Row> rows_;
};

} // namespace cw::ui
