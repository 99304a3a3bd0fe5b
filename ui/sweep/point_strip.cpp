#include "ui/sweep/point_strip.hpp"

#include "core/base/stop.hpp"
#include "core/sweep/metric_plot.hpp"
#include "ui/figure/figure.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QKeyEvent>
#include <QPainter>

namespace cw::ui {

PointStrip::PointStrip() {
    setObjectName("sweepPoints");
    setViewMode(IconMode);
    setMovement(Static);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setFrameShape(NoFrame);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTextElideMode(Qt::ElideMiddle);
    slimScrollBars(*this);
    const int line = fontMetrics().height();
    setIconSize({6 * line, 6 * line});
    setGridSize(iconSize() + QSize(line / 2, 7 * line / 4));
    connect(this, &QListWidget::clicked, this,
            [this](const QModelIndex& index) { pick(index.row()); });
}

void PointStrip::pick(int point) {
    setCurrentRow(point, QItemSelectionModel::ClearAndSelect);
    emit picked(point);
}

void PointStrip::keyPressEvent(QKeyEvent* event) {
    const int before = currentRow();
    QListWidget::keyPressEvent(event);
    if (currentRow() >= 0 && (currentRow() != before || event->key() == Qt::Key_Return)) {
        pick(currentRow());
    }
}

QSize PointStrip::minimumSizeHint() const {
    return {gridSize().width() + fontMetrics().height(), gridSize().height() / 2};
}

QIcon PointStrip::framed(const QImage& picture) const {
    QPixmap square(iconSize() * devicePixelRatio());
    QColor ground = palette().color(QPalette::Mid);
    ground.setAlphaF(picture.isNull() ? 0.3F : 0);
    square.fill(ground);
    QPainter(&square).drawImage((square.width() - picture.width()) / 2,
                                (square.height() - picture.height()) / 2, picture);
    square.setDevicePixelRatio(devicePixelRatio());
    QIcon icon(square);
    // A tint would falsify the levels.
    icon.addPixmap(square, QIcon::Selected);
    return icon;
}

void PointStrip::lay(const sweep::Plan& plan) {
    worker_.cancel();
    clear();
    thumbnails_.clear();
    drawn_.assign(plan.size(), false);
    lookBasis_ = 0;
    drawing_ = false;
    const int line = fontMetrics().height();
    const auto lines = static_cast<int>(plan.levels().size());
    setGridSize(iconSize() + QSize(line / 2, lines * line + 3 * line / 4));
    const QIcon empty = framed({});
    for (std::size_t point = 0; point < plan.size(); ++point) {
        auto* entry =
            new QListWidgetItem(empty, toQt(sweep::caption(plan, point)).replace(", ", "\n"), this);
        entry->setSizeHint(gridSize() - QSize(2, 2));
        entry->setToolTip(toolTipOf(toQt(sweep::longCaption(plan, point))));
    }
}

void PointStrip::fill(const sweep::Results& results) {
    for (const auto& [point, problem] : results.problems()) {
        if (!drawn_[point]) {
            drawn_[point] = true;
            QImage tint(iconSize() * devicePixelRatio(), QImage::Format_ARGB32);
            tint.fill(tintOf(Tone::problem));
            QFont letters = font();
            letters.setPixelSize(qRound(fontInfo().pixelSize() * devicePixelRatio()));
            QPainter painter(&tint);
            painter.setFont(letters);
            painter.setPen(colourOf(Tone::problem));
            painter.drawText(tint.rect(), Qt::AlignCenter, "impossible");
            painter.end();
            QListWidgetItem& entry = *item(static_cast<int>(point));
            entry.setIcon(framed(tint));
            entry.setToolTip(entry.toolTip() + toolTipOf("Impossible. " + toQt(problem)));
        }
    }
    thumbnails_ = results.thumbnails();
    complete_ = results.endedCount() == drawn_.size();
    draw();
}

void PointStrip::addSketches(const std::map<std::size_t, QImage>& sketches) {
    for (const auto& [point, sketch] : sketches) {
        item(static_cast<int>(point))
            ->setIcon(framed(sketch.scaled(iconSize() * devicePixelRatio(), Qt::KeepAspectRatio,
                                           Qt::SmoothTransformation)));
    }
}

void PointStrip::draw() {
    if (drawing_) {
        return;
    }
    // A new stretch means drawing them all again, so a long sweep gets only a few.
    const std::size_t count = thumbnails_.size();
    const bool restretch = count > lookBasis_ && (complete_ || 4 * count > 5 * lookBasis_);
    Thumbnails wanted = thumbnails_;
    std::erase_if(wanted, [&](const auto& entry) { return !restretch && drawn_[entry.first]; });
    if (wanted.empty()) {
        return;
    }
    lookBasis_ = restretch ? count : lookBasis_;
    drawing_ = true;
    worker_.submit([this, wanted, restretch, earlier = look_,
                    size = iconSize() * devicePixelRatio()](const std::stop_token& stop) {
        Look look = earlier;
        std::map<std::size_t, QImage> pictures;
        try {
            look = restretch ? commonLook(wanted) : earlier;
            for (const auto& [point, raster] : wanted) {
                throwIfStopped(stop);
                pictures[point] = thumbnail(*raster, look, size);
            }
        } catch (const std::exception&) { // out of memory, they stay blank
            for (const auto& entry : wanted) {
                pictures.try_emplace(entry.first);
            }
        }
        handOver(this, [this, stop, look, pictures] {
            if (!stop.stop_requested()) {
                look_ = look;
                take(pictures);
            }
        });
    });
}

void PointStrip::take(const std::map<std::size_t, QImage>& pictures) {
    for (const auto& [point, picture] : pictures) {
        item(static_cast<int>(point))->setIcon(framed(picture));
        drawn_[point] = true;
    }
    drawing_ = false;
    draw();
}

} // namespace cw::ui
