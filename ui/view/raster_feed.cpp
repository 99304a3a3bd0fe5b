#include "ui/view/raster_feed.hpp"

#include "ui/figure/peaks.hpp"

#include <QtMath>

namespace cw::ui {
namespace {

/// Every card that has OpenGL 3.3 takes a texture of this side.
constexpr int longestSide = 8192;
/// And every card that has CUDA takes this.
constexpr int longestSideOnDevice = 16384;

bool fitsWithin(const Raster& raster, std::size_t cells, std::size_t side) {
    return raster.width() * raster.height() <= cells &&
           std::max(raster.width(), raster.height()) <= side;
}

bool areAlike(const RasterInfo& a, const RasterInfo& b) {
    return a.title == b.title && a.x.values == b.x.values && a.y.values == b.y.values;
}

QSize devicePixels(QSizeF size, double ratio) {
    return QSize(qCeil(size.width() * ratio), qCeil(size.height() * ratio))
        .boundedTo({longestSide, longestSide});
}

PixelRect cellsOf(const QRect& rect) {
    return {static_cast<std::size_t>(rect.x()), static_cast<std::size_t>(rect.y()),
            static_cast<std::size_t>(rect.width()), static_cast<std::size_t>(rect.height())};
}

} // namespace

bool isSmall(const Raster& raster) {
    return fitsWithin(raster, std::size_t{1024} * 1024, longestSide);
}

RasterFeed::RasterFeed() {
    connect(&errand_, &Errand::failed, this, &RasterFeed::failed);
}

bool RasterFeed::goesDirect() const {
    const bool onDevice =
        deviceServes_ && dynamic_cast<const HostRaster*>(source_.get()) == nullptr;
    return !isComputed_ &&
           (isSmall(*source_) ||
            (onDevice && fitsWithin(*source_, std::size_t{4096} * 4096, longestSideOnDevice)));
}

void RasterFeed::setRaster(std::shared_ptr<const Raster> raster, bool isComputed, bool isFrame) {
    if (raster == source_) {
        return;
    }
    const bool alike = raster && source_ && (isFrame || areAlike(raster->info(), source_->info()));
    source_ = std::move(raster);
    isComputed_ = isComputed;
    isCurrent_ = !source_ || goesDirect();
    if (isCurrent_ || !alike) {
        errand_.cancel();
        whole_ = detail_ = nullptr;
        detailPart_ = {};
        sample_ = {};
    }
    if (source_ && isCurrent_) {
        whole_ = source_;
        sample_ = sampleOf(*source_);
    }
}

void RasterFeed::giveUpOnDevice() {
    deviceServes_ = false;
    isCurrent_ = false;
    whole_ = nullptr;
}

RasterFeed::Part RasterFeed::detailFor(const Viewport& viewport, double ratio,
                                       QSize wholeSize) const {
    const RasterInfo& info = source_->info();
    const QSizeF onScreen = viewport.toPixels(extentOf(info)).size() * ratio;
    const QSizeF useful = onScreen.boundedTo(sizeOf(allCells(info)));
    if (useful.width() < wholeSize.width() + 1 && useful.height() < wholeSize.height() + 1) {
        return {};
    }
    const PixelRect cells = cellsTouching(info, viewport.toRegion(viewport.area));
    return {{{static_cast<int>(cells.x), static_cast<int>(cells.y)}, sizeOf(cells)},
            devicePixels(viewport.frame(info).size(), ratio).boundedTo(sizeOf(cells))};
}

void RasterFeed::prepare(const Viewport& viewport, double ratio) {
    if (!source_ || goesDirect() || isBusy() || (isCurrent_ && !whole_)) {
        return;
    }
    QSize wholeSize = sizeOf(allCells((isCurrent_ ? whole_ : source_)->info()));
    if (!isCurrent_ && !isSmall(*source_)) {
        wholeSize = wholeSize.boundedTo(devicePixels(viewport.area.size(), ratio));
    }
    const Part part = detailFor(viewport, ratio, wholeSize);
    if (isCurrent_ && part == detailPart_) {
        return;
    }
    detailPart_ = part;
    errand_.submit([this, source = source_, wholeSize, part,
                    needsWhole = !std::exchange(isCurrent_, true)](const std::stop_token& stop) {
        const auto whole =
            needsWhole ? reduced(*source, allCells(source->info()), wholeSize, stop) : nullptr;
        const Sample sample = whole ? sampleOf(*source, whole->peak()) : Sample{};
        const auto detail =
            part.size.isEmpty() ? nullptr : reduced(*source, cellsOf(part.cells), part.size, stop);
        return [this, whole, sample, detail] {
            if (whole) {
                whole_ = whole;
                sample_ = sample;
            }
            detail_ = detail;
            emit prepared();
        };
    });
}

} // namespace cw::ui
