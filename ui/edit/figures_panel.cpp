#include "ui/edit/figures_panel.hpp"

#include "core/scenario/units.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QGridLayout>
#include <QScrollArea>

namespace cw::ui {
namespace {

QString textOf(const Figure& figure) {
    QString text = toQt(formatFigure(figure.value, figure.unit));
    if (figure.predicted) {
        text += " (theory " + toQt(formatFigure(*figure.predicted, figure.unit)) + ')';
    }
    return text;
}

} // namespace

FiguresPanel::FiguresPanel() : page_(new QWidget), grid_(new QGridLayout) {
    grid_->setVerticalSpacing(3);
    grid_->setColumnStretch(0, 1);
    auto* column = new QVBoxLayout(page_);
    column->setContentsMargins(0, 0, 6, 0);
    column->addLayout(grid_);
    column->addStretch();
    QScrollArea* scroller = plainScroller();
    scroller->setWidget(page_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(scroller);
}

void FiguresPanel::showFigures(const std::vector<Figure>& figures, bool old) {
    page_->setEnabled(!old);
    while (rows_.size() < figures.size()) {
        const Row row{new ElidedLabel({}, 0), plainLabel()};
        row.label->setContentsMargins({});
        row.value->setWordWrap(false);
        row.value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        row.value->setTextInteractionFlags(Qt::TextSelectableByMouse);
        row.value->setFocusPolicy(Qt::NoFocus);
        grid_->addWidget(row.label, static_cast<int>(rows_.size()), 0);
        grid_->addWidget(row.value, static_cast<int>(rows_.size()), 1);
        rows_.push_back(row);
    }
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        const Row& row = rows_[index];
        const bool used = index < figures.size();
        row.label->setVisible(used);
        row.value->setVisible(used);
        row.value->setObjectName(used ? toQt(figures[index].key) : QString());
        if (used) {
            row.label->setLine(toQt(figures[index].label));
            row.value->setText(textOf(figures[index]));
        }
    }
}

} // namespace cw::ui
