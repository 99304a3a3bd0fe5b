#include "ui/edit/figures_panel.hpp"

#include "core/scenario/figure_text.hpp"
#include "core/scenario/units.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QScrollArea>
#include <QScrollBar>

namespace cw::ui {
namespace {

QString textOf(const Figure& figure) {
    QString text = toQt(formatFigure(figure));
    if (figure.predicted) {
        text += " (theory " + toQt(formatFigure(*figure.predicted, figure.unit)) + ')';
    }
    return withMinusSigns(text);
}

} // namespace

FiguresPanel::FiguresPanel()
    : page_(new QWidget), column_(new QVBoxLayout(page_)), scroller_(plainScroller()) {
    column_->setContentsMargins(0, 0, 6, 0);
    column_->setSpacing(0);
    column_->addStretch();
    scroller_->setParent(this);
    scroller_->setWidget(page_);
    scroller_->verticalScrollBar()->setSingleStep(rowHeight());
}

int FiguresPanel::rowHeight() const {
    return fontMetrics().height() + 3;
}

/// It shows whole rows only.
void FiguresPanel::resizeEvent(QResizeEvent* /*event*/) {
    scroller_->resize(width(), height() - height() % rowHeight());
}

void FiguresPanel::addRow() {
    const Row row{new QWidget, new ElidedLabel({}, 0), plainLabel()};
    row.line->setFixedHeight(rowHeight());
    row.label->setContentsMargins({});
    row.value->setWordWrap(false);
    row.value->setTextInteractionFlags(Qt::TextSelectableByMouse);
    row.value->setFocusPolicy(Qt::NoFocus);
    // No columns, so that one long value shortens no other row's label.
    auto* layout = new QHBoxLayout(row.line);
    layout->setContentsMargins({});
    layout->addWidget(row.label, 1);
    layout->addWidget(row.value);
    column_->insertWidget(static_cast<int>(rows_.size()), row.line);
    rows_.push_back(row);
}

void FiguresPanel::showFigures(const std::vector<Figure>& figures, bool old) {
    page_->setEnabled(!old);
    while (rows_.size() < figures.size()) {
        addRow();
    }
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        const Row& row = rows_[index];
        const bool used = index < figures.size();
        row.line->setVisible(used);
        row.value->setObjectName(used ? toQt(figures[index].key) : QString());
        if (used) {
            row.label->setLine(toQt(figures[index].label));
            row.value->setText(textOf(figures[index]));
        }
    }
}

} // namespace cw::ui
