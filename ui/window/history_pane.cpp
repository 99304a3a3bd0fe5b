#include "ui/window/history_pane.hpp"

#include "core/scenario/units.hpp"
#include "ui/figure/figure.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/icons.hpp"
#include "ui/plot/plot_drawing.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/text.hpp"
#include "ui/window/result_area.hpp"

#include <QPainter>
#include <QStyledItemDelegate>

#include <ranges>

namespace cw::ui {
namespace {

enum Role { changesRole = Qt::UserRole, pinnedRole, secondsRole };

constexpr int margin = 4;

int thumbnailSide(const QFontMetrics& metrics) {
    return 4 * metrics.lineSpacing();
}

class CardDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& /*card*/) const override {
        const int side = thumbnailSide(option.fontMetrics);
        return {side * 7 / 2, side + 2 * margin};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& card) const override {
        painter->save();
        painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        QColor ground =
            option.palette.color(QPalette::Active, selected ? QPalette::Highlight : QPalette::Text);
        painter->setPen(selected ? QPen(ground) : QPen(Qt::NoPen));
        ground.setAlphaF(selected ? 0.18F : 0.06F);
        painter->setBrush(ground);
        painter->drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);

        const QRect inside = option.rect.adjusted(margin, margin, -margin, -margin);
        const QRect square(inside.topLeft(), QSize(inside.height(), inside.height()));
        const auto picture = card.data(Qt::DecorationRole).value<QPixmap>();
        if (!picture.isNull()) {
            const QSize size = picture.size().scaled(square.size(), Qt::KeepAspectRatio);
            painter->drawPixmap(
                QStyle::alignedRect(option.direction, Qt::AlignCenter, size, square), picture);
        }
        paintText(*painter, option, card, inside.adjusted(square.width() + 2 * margin, 0, 0, 0));
        painter->restore();
    }

private:
    static void paintText(QPainter& painter, const QStyleOptionViewItem& option,
                          const QModelIndex& card, QRect rect) {
        const int line = option.fontMetrics.lineSpacing();
        QRect head(rect.topLeft(), QSize(rect.width(), line));
        painter.setPen(option.palette.color(QPalette::Text));
        QTextOption wrapping;
        wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        painter.drawText(rect.adjusted(0, line, 0, 0), card.data(changesRole).toString(), wrapping);
        if (card.data(pinnedRole).toBool()) {
            themedIcon("pin").paint(&painter, {head.topLeft(), QSize(line, line)});
            head.adjust(line + 2, 0, 0, 0);
        }
        painter.setPen(option.palette.color(QPalette::PlaceholderText));
        painter.drawText(head, Qt::AlignRight, card.data(secondsRole).toString());
        QFont bold = option.font;
        bold.setBold(true);
        painter.setFont(bold);
        painter.setPen(option.palette.color(QPalette::Text));
        painter.drawText(head, Qt::AlignLeft, card.data().toString());
    }
};

} // namespace

HistoryPane::HistoryPane(History& history, ResultArea& result)
    : history_(history), result_(result) {
    setObjectName("history");
    setAccessibleName("Earlier runs");
    setItemDelegate(new CardDelegate(this));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setSpacing(margin);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    slimScrollBars(*this);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addActions({result.pinAction(), result.restoreAction()});
    connect(this, &QListWidget::itemPressed, this, &HistoryPane::visit);
    connect(&history, &History::changed, this, &HistoryPane::rebuild);
    connect(&result, &ResultArea::shownChanged, this, &HistoryPane::markShown);
}

QSize HistoryPane::minimumSizeHint() const {
    return {0, thumbnailSide(fontMetrics()) + 4 * margin};
}

void HistoryPane::showEvent(QShowEvent* event) {
    QListWidget::showEvent(event);
    drawThumbnails();
}

void HistoryPane::rebuild() {
    std::erase_if(thumbnails_, [](const auto& known) { return known.first.expired(); });
    const auto& entries = history_.entries();
    while (count() > std::ssize(entries)) {
        delete takeItem(count() - 1);
    }
    for (int row = 0; row < std::ssize(entries); ++row) {
        const History::Entry& entry = entries[entries.size() - 1 - row];
        QListWidgetItem* card = row < count() ? item(row) : new QListWidgetItem(this);
        card->setText(nameOf(*entry.outcome));
        card->setData(changesRole, entry.changes.isEmpty()
                                       ? "No change"
                                       : withMinusSigns(entry.changes.join('\n')));
        card->setData(pinnedRole, entry.outcome == history_.pinned());
        card->setData(secondsRole, toQt(formatFigure(entry.outcome->seconds, "s")));
        card->setToolTip(toolTipOf(entry.changes.join('\n')).replace('\n', "<br>"));
        const auto known = thumbnails_.find(entry.outcome);
        card->setData(Qt::DecorationRole, known == thumbnails_.end() ? QPixmap() : known->second);
    }
    markShown();
    drawThumbnails();
}

void HistoryPane::markShown() {
    const auto newestFirst = std::views::reverse(history_.entries());
    const auto found = std::ranges::find(newestFirst, result_.shown(), &History::Entry::outcome);
    setCurrentRow(found == newestFirst.end() ? -1 : static_cast<int>(found - newestFirst.begin()));
}

/// One at a time, the newest first; each one that arrives asks for the next.
void HistoryPane::drawThumbnails() {
    const auto newestFirst = std::views::reverse(history_.entries());
    const auto bare = std::ranges::find_if(newestFirst, [this](const History::Entry& entry) {
        return !thumbnails_.contains(entry.outcome);
    });
    if (!isVisible() || bare == newestFirst.end()) {
        return;
    }
    const int side = qRound(thumbnailSide(fontMetrics()) * devicePixelRatio());
    worker_.submit([this, outcome = bare->outcome, side](const std::stop_token& /*stop*/) {
        QImage picture;
        try {
            const RunResult& result = outcome->result;
            if (!result.plots.empty()) {
                picture = thumbnail(result.plots.front(), {side, side});
            } else if (!result.rasters.empty()) {
                const Raster& raster = *result.rasters.front();
                picture = thumbnail(raster, usualLook(raster.info()), {side, side});
            }
        } catch (const std::exception& error) {
            qWarning("no thumbnail: %s", qUtf8Printable(Failure::of(error).message));
        }
        handOver(this, [this, key = std::weak_ptr(outcome), picture] {
            thumbnails_[key] = QPixmap::fromImage(picture);
            rebuild();
        });
    });
}

void HistoryPane::visit(const QListWidgetItem* card) {
    result_.visit(history_.entries().rbegin()[row(card)]);
}

} // namespace cw::ui
