#include "ui/figure/sheet.hpp"

#include "ui/figure/axes_painter.hpp"

namespace cw::ui {
namespace {

// At the natural size.
constexpr int sheetWidth = 2400;
constexpr int imageWidth = 1320;
constexpr int imageHeight = 1160;
constexpr int plotHeight = 680;
constexpr int gap = 40;

class Sheet final : public Drawing {
public:
    Sheet(std::shared_ptr<const Drawing> image, SheetContents contents)
        : image_(std::move(image)), contents_(std::move(contents)) {}

    [[nodiscard]] QString title() const override { return image_->title(); }

    [[nodiscard]] QSize naturalSize() const override {
        return {sheetWidth, imageHeight + (contents_.plots.empty() ? 0 : plotHeight)};
    }

    void paint(QPainter& painter, QSize size) const override {
        painter.fillRect(QRect({}, size), Qt::white);
        const QSizeF used = QSizeF(naturalSize()).scaled(size, Qt::KeepAspectRatio);
        const double scale = used.width() / sheetWidth;
        const QPointF corner((size.width() - used.width()) / 2,
                             (size.height() - used.height()) / 2);
        const auto place = [&](const QRectF& natural) {
            return QRectF(corner + natural.topLeft() * scale, natural.size() * scale).toRect();
        };
        const QSize image =
            image_->naturalSize().scaled(imageWidth, imageHeight, Qt::KeepAspectRatio);
        paintPart(painter, *image_, place(QRect({(imageWidth - image.width()) / 2, 0}, image)));
        const double width =
            sheetWidth / std::max(2.0, static_cast<double>(contents_.plots.size()));
        double left = 0;
        for (const auto& plot : contents_.plots) {
            paintPart(painter, *plot, place({left, imageHeight, width, plotHeight}));
            left += width;
        }
        paintTable(painter, place(QRect(imageWidth + gap, gap / 2,
                                        sheetWidth - imageWidth - 2 * gap, imageHeight - gap)));
    }

    [[nodiscard]] QImage barePixels() const override { return image_->barePixels(); }
    [[nodiscard]] QStringList numberExtensions() const override {
        return image_->numberExtensions();
    }
    void writeNumbers(const std::filesystem::path& file) const override {
        image_->writeNumbers(file);
    }

private:
    static void paintPart(QPainter& painter, const Drawing& part, const QRect& rect) {
        painter.save();
        painter.translate(rect.topLeft());
        part.paint(painter, rect.size());
        painter.restore();
    }

    void paintTable(QPainter& painter, const QRectF& rect) const {
        const Table& table = contents_.table;
        const double lines = static_cast<double>(table.rows.size()) + 3 +
                             2 * static_cast<double>(contents_.notes.size());
        const double pitch = std::min(rect.height() / lines, rect.width() / 21);
        const QFont font = figureFont(qRound(0.54 * pitch));
        QFont bold = font;
        bold.setBold(true);
        painter.save();
        painter.setPen(Qt::black);
        painter.setFont(bold);
        QRectF row(rect.topLeft(), QSizeF(rect.width(), pitch));
        paintRow(painter, row, {contents_.heading});
        row.translate(0, pitch);
        paintRow(painter, row, table.header);
        painter.fillRect(QRectF(row.bottomLeft(), QSizeF(row.width(), pitch / 24)), Qt::black);
        painter.setFont(font);
        for (std::size_t i = 0; i < table.rows.size(); ++i) {
            row.translate(0, pitch);
            if (i % 2 == 1) {
                painter.fillRect(row, QColor(240, 240, 240));
            }
            paintRow(painter, row, table.rows[i]);
        }
        painter.drawText(QRectF(row.bottomLeft() + QPointF(0, pitch / 2), rect.bottomRight()),
                         Qt::TextWordWrap, contents_.notes.join('\n'));
        painter.restore();
    }

    static void paintRow(QPainter& painter, QRectF row, const QStringList& cells) {
        const double column = 3.2 * row.height();
        row.adjust(row.height() / 5, 0, -row.height() / 5, 0);
        for (qsizetype i = cells.size() - 1; i > 0; --i) {
            painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, cells[i]);
            row.setRight(row.right() - column);
        }
        painter.drawText(
            row, Qt::AlignVCenter,
            QFontMetricsF(painter.font()).elidedText(cells.value(0), Qt::ElideMiddle, row.width()));
    }

    std::shared_ptr<const Drawing> image_;
    SheetContents contents_;
};

} // namespace

std::shared_ptr<const Drawing> sheetOf(std::shared_ptr<const Drawing> image,
                                       SheetContents contents) {
    return std::make_shared<Sheet>(std::move(image), std::move(contents));
}

} // namespace cw::ui
