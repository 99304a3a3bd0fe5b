#pragma once

#include "core/run/report.hpp"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace cw::ui {

class ElidedLabel;

/// Figures with their units, each beside what theory predicts where that is known.
class FiguresPanel : public QWidget {
public:
    FiguresPanel();

    /// Each value is a label named after its key. Old figures are greyed.
    void showFigures(const std::vector<Figure>& figures, bool old);

private:
    struct Row {
        ElidedLabel* label;
        QLabel* value;
    };

    QWidget* page_;
    QGridLayout* grid_;
    /// Kept and filled again, since they follow every step of a drag.
    std::vector<Row> rows_;
};

} // namespace cw::ui
