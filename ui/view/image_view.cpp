#include "ui/view/image_view.hpp"

#include "ui/figure/figure.hpp"
#include "ui/figure/peaks.hpp"
#include "ui/run/run_controller.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QMouseEvent>

namespace cw::ui {
namespace {

constexpr double zoomPerNotch = 1.25;
constexpr double pixelsPerCellAtPeak = 8;
// Pixels.
constexpr double clickSlack = 3;
constexpr double gripReach = 7;
constexpr double aimReach = 4;

QPointF peakOf(const Raster& raster) {
    if (raster.info().isLinear) {
        return nearestCentre(raster.info(), strongestIn(raster, extentOf(raster.info())));
    }
    const Survey cell = raster.survey();
    return {raster.info().x.values.at(cell.x), raster.info().y.values.at(cell.y)};
}

/// The other end of the line, if `pixel` is at one end.
std::optional<QPointF> farEnd(const std::optional<QLineF>& line, const Viewport& view,
                              QPointF pixel) {
    const auto isAt = [&](QPointF end) {
        return QLineF(view.toPixel(end), pixel).length() <= gripReach;
    };
    if (line && isAt(line->p2())) {
        return line->p1();
    }
    return line && isAt(line->p1()) ? std::optional(line->p2()) : std::nullopt;
}

QPoint arrowStep(int key) {
    return {static_cast<int>(key == Qt::Key_Right) - static_cast<int>(key == Qt::Key_Left),
            static_cast<int>(key == Qt::Key_Up) - static_cast<int>(key == Qt::Key_Down)};
}

bool isErase(int key) {
    return key == Qt::Key_Delete || key == Qt::Key_Backspace;
}

} // namespace

ImageView::ImageView(QWidget* parent) : RasterCanvas(parent) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setAccessibleName("Image");
    connect(this, &ImageView::marksChanged, this, &ImageView::readOut);
    connect(this, &ImageView::rasterChanged, this, [this](bool present) {
        if (!present) {
            drag_.reset();
            peakSearch_.cancel();
        }
        readOut();
    });
    connect(&peakSearch_, &Errand::failed, this, &ImageView::failed);
}

bool ImageView::isBusy() const {
    return RasterCanvas::isBusy() || peakSearch_.isBusy();
}

QRectF ImageView::frame() const {
    return viewport().frame(raster()->info());
}

double ImageView::wipePixel() const {
    return frame().left() + depiction().comparison.wipe * frame().width();
}

std::shared_ptr<const Drawing> ImageView::drawing() const {
    Depiction shown = depiction();
    if (showsFrames()) { // the stretch may be an earlier frame's
        shown.look.limits = {stretch().low, stretch().high};
    }
    return raster() ? drawingOf(shown, viewport().toRegion(frame())) : nullptr;
}

void ImageView::fit() {
    setZoom({});
}

void ImageView::showActualSize() {
    if (raster()) {
        Viewport view = viewport();
        view.scale = 1 / (raster()->info().x.values.step * devicePixelRatioF());
        view.yScale = 1 / (raster()->info().y.values.step * devicePixelRatioF());
        setZoom(Zoom(view));
    }
}

void ImageView::showPeak() {
    if (!raster()) {
        return;
    }
    const std::shared_ptr<const Raster> shown = depiction().shown();
    if (isSmall(*shown) && !isDifference(depiction().comparison.mode)) {
        try {
            goToPeak(peakOf(*shown));
        } catch (const std::exception& error) {
            emit failed(Failure::of(error).message);
        }
        return;
    }
    peakSearch_.submit([this, shown](const std::stop_token& /*stop*/) {
        return [this, peak = peakOf(*shown), axes = axesKey(shown->info())] {
            if (axesKey(raster()->info()) == axes) {
                goToPeak(peak);
            }
        };
    });
}

void ImageView::goToPeak(QPointF position) {
    Viewport view = viewport();
    view.scale = std::max(view.scale, pixelsPerCellAtPeak / raster()->info().x.values.step);
    view.yScale = std::max(view.yScale, pixelsPerCellAtPeak / raster()->info().y.values.step);
    setZoom(Zoom::centred(view, position));
    pointer_.reset();
    markPoint(position);
}

void ImageView::zoomBy(double factor) {
    if (raster()) {
        setZoom(Zoom::scaled(raster()->info(), viewport(), viewport().area.center(), factor));
    }
}

void ImageView::reveal(QPointF position) {
    if (raster() && extentOf(raster()->info()).contains(position) &&
        !viewport().area.contains(viewport().toPixel(position))) {
        setZoom(Zoom::centred(viewport(), position));
    }
}

void ImageView::clearMarks() {
    setMarks({.target = marks().target});
}

void ImageView::markPoint(std::optional<QPointF> position) {
    Marks changed = marks();
    changed.point = position ? nearestCentre(raster()->info(), *position) : position;
    setMarks(changed);
}

/// Nobody can aim at a cell of a pixel or two, so the strongest one close by is meant.
void ImageView::markClick(QPointF pixel) {
    const Viewport view = viewport();
    const RasterInfo& info = raster()->info();
    const auto reach = [](const Axis& axis, double scale) {
        return axis.step * scale < aimReach ? aimReach / scale : 0;
    };
    const QPointF position = view.toPosition(pixel);
    const QPointF half(reach(info.x.values, view.scale), reach(info.y.values, view.yScale));
    peakSearch_.cancel();
    if (!hasDataTools_ || half.isNull()) {
        markPoint(position);
        return;
    }
    const Comparison& comparison = depiction().comparison;
    const bool isOnReference = comparison.mode == Compare::wipe && pixel.x() < wipePixel();
    peakSearch_.submit(
        [this, seen = isOnReference ? comparison.reference : depiction().shown(),
         region = QRectF(position - half, position + half)](const std::stop_token& stop) {
            return [this, peak = strongestIn(*seen, region, stop), axes = axesKey(seen->info())] {
                if (axesKey(raster()->info()) == axes) {
                    markPoint(peak);
                }
            };
        });
}

QString ImageView::readoutAt(std::optional<QPointF> position) {
    try {
        return raster() && position ? depiction().placedReadout(*position) : QString();
    } catch (const std::exception& error) {
        emit failed(Failure::of(error).message);
        return {};
    }
}

void ImageView::readOut() {
    const bool isOver = raster() && pointer_ && frame().contains(*pointer_);
    const QString text = readoutAt(isOver ? viewport().toPosition(*pointer_) : marks().point);
    if (text != readout_) {
        readout_ = text;
        emit readoutChanged(text);
        announceReadout(*this, text);
    }
}

void ImageView::pointAt(std::optional<QPointF> pixel) {
    pointer_ = pixel;
    readOut();
}

void ImageView::copyReadout() {
    QGuiApplication::clipboard()->setText(readoutAt(marks().point));
}

ImageView::Grip ImageView::gripAt(QPointF pixel) const {
    if (const std::optional<Viewport> small = inset(); small && small->area.contains(pixel)) {
        return Grip::inset;
    }
    if (depiction().comparison.mode == Compare::wipe &&
        std::abs(wipePixel() - pixel.x()) <= gripReach) {
        return Grip::wipe;
    }
    if (farEnd(marks().ruler, viewport(), pixel)) {
        return Grip::ruler;
    }
    if (farEnd(marks().profile, viewport(), pixel)) {
        return Grip::profile;
    }
    switch (tool_) {
    case Tool::boxZoom:
        return Grip::box;
    case Tool::ruler:
        return Grip::ruler;
    case Tool::profile:
        return hasDataTools_ ? Grip::profile : Grip::image;
    case Tool::region:
        return hasDataTools_ ? Grip::region : Grip::image;
    default:
        return Grip::image;
    }
}

QPointF ImageView::positionAt(QPointF pixel) const {
    const QRectF inside = frame().adjusted(1e-3, 1e-3, -1e-3, -1e-3).normalized();
    return viewport().toPosition({std::clamp(pixel.x(), inside.left(), inside.right()),
                                  std::clamp(pixel.y(), inside.top(), inside.bottom())});
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    if (!raster() || (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)) {
        return;
    }
    const QPointF pixel = event->position();
    const bool isMiddle = event->button() == Qt::MiddleButton;
    Drag drag{isMiddle ? Grip::image : gripAt(pixel), pixel, positionAt(pixel), isMiddle};
    if (drag.grip == Grip::image) {
        drag.anchor = viewport().toPosition(pixel);
    } else if (drag.grip == Grip::ruler || drag.grip == Grip::profile) {
        const auto& line = drag.grip == Grip::ruler ? marks().ruler : marks().profile;
        drag.anchor = farEnd(line, viewport(), pixel).value_or(drag.anchor);
    } else if (drag.grip == Grip::inset) {
        drag.hasMoved = true;
        dragTo(drag, pixel, false);
    }
    drag_ = drag;
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF pixel = event->position();
    if (drag_ && event->buttons() != Qt::NoButton) {
        drag_->hasMoved = drag_->hasMoved || QLineF(drag_->pressed, pixel).length() > clickSlack;
        if (drag_->hasMoved) {
            dragTo(*drag_, pixel, event->modifiers().testFlag(Qt::ShiftModifier));
        }
    } else if (raster()) {
        const Grip grip = gripAt(pixel);
        const auto overImage = grip == Grip::inset ? Qt::PointingHandCursor : Qt::CrossCursor;
        setCursor(grip == Grip::wipe ? Qt::SplitHCursor : overImage);
    }
    pointAt(pixel);
}

void ImageView::dragTo(const Drag& drag, QPointF pixel, bool alongAxis) {
    const Viewport view = viewport();
    QPointF end = positionAt(pixel);
    Marks changed = marks();
    switch (drag.grip) {
    case Grip::image: {
        const Zoom moved = Zoom::centred(view, view.centre + drag.anchor - view.toPosition(pixel));
        setZoom(Zoom(moved.viewport(raster()->info(), view.area)));
        return;
    }
    case Grip::inset:
        if (const std::optional<Viewport> small = inset()) {
            setZoom(Zoom::centred(view, small->toPosition(pixel)));
        }
        return;
    case Grip::wipe:
        setWipe((pixel.x() - frame().left()) / frame().width());
        return;
    case Grip::box:
        setBand(QRectF(view.toPixel(drag.anchor), view.toPixel(end)).normalized());
        return;
    case Grip::region:
        changed.region = QRectF(drag.anchor, end).normalized();
        break;
    default:
        if (const QPointF span = pixel - view.toPixel(drag.anchor); alongAxis) {
            end = std::abs(span.x()) > std::abs(span.y()) ? QPointF(end.x(), drag.anchor.y())
                                                          : QPointF(drag.anchor.x(), end.y());
        }
        (drag.grip == Grip::ruler ? changed.ruler : changed.profile) = QLineF(drag.anchor, end);
    }
    setMarks(changed);
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
    if (!drag) {
        return;
    }
    setBand({});
    pointBeforeClick_ = marks().point;
    if (!drag->hasMoved && frame().contains(drag->pressed)) {
        markClick(drag->pressed);
    } else if (drag->hasMoved && drag->grip == Grip::box) {
        const QRectF region = QRectF(drag->anchor, positionAt(event->position())).normalized();
        const QSizeF size = viewport().toPixels(region).size();
        if (std::min(size.width(), size.height()) > clickSlack) {
            setZoom(Zoom::onto(raster()->info(), viewport(), region));
        }
    }
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (raster() && event->button() == Qt::LeftButton && gripAt(event->position()) != Grip::inset) {
        peakSearch_.cancel();
        markPoint(pointBeforeClick_);
        fit();
    }
}

void ImageView::wheelEvent(QWheelEvent* event) {
    if (raster()) {
        const double factor = std::pow(zoomPerNotch, event->angleDelta().y() / 120.0);
        setZoom(Zoom::scaled(raster()->info(), viewport(), event->position(), factor));
        pointAt(event->position());
    }
}

void ImageView::leaveEvent(QEvent* /*event*/) {
    pointAt(std::nullopt);
}

bool ImageView::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = dynamic_cast<QKeyEvent*>(event);
        if (isErase(key->key()) || (marks().point && key->matches(QKeySequence::Copy))) {
            event->accept();
            return true;
        }
    }
    return RasterCanvas::event(event);
}

void ImageView::keyPressEvent(QKeyEvent* event) {
    const std::optional<QPointF> point = marks().point;
    const QPoint step =
        arrowStep(event->key()) * (event->modifiers() == Qt::ShiftModifier ? 10 : 1);
    if (raster() && !step.isNull()) {
        const RasterInfo& info = raster()->info();
        const QPointF offset(step.x() * info.x.values.step, step.y() * info.y.values.step);
        const QPointF next = nearestCentre(info, point ? *point + offset : viewport().centre);
        pointer_.reset();
        markPoint(next);
        reveal(next);
    } else if (isErase(event->key())) {
        clearMarks();
    } else if (point && event->matches(QKeySequence::Copy)) {
        copyReadout();
    } else {
        RasterCanvas::keyPressEvent(event);
    }
}

void ImageView::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("&Copy the Marked Cell's Readout", QKeySequence::Copy, this,
                    &ImageView::copyReadout)
        ->setEnabled(marks().point.has_value());
    menu->addAction("Clear &Marks", QKeySequence::Delete, this, &ImageView::clearMarks);
    menu->addAction("&Fit", this, &ImageView::fit);
    menu->popup(event->globalPos());
}

} // namespace cw::ui
