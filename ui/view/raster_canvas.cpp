#include "ui/view/raster_canvas.hpp"

#include "ui/figure/annotations.hpp"
#include "ui/figure/markers.hpp"
#include "ui/figure/marks.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/view/placement.hpp"

#include <QEvent>
#include <QPainterPath>

namespace cw::ui {
namespace {

/// For a frame whose times have moved on: the view at the same distance from the latest one.
std::optional<Zoom> rolled(const Viewport& view, const RasterInfo& from, const RasterInfo& to) {
    const double passed = extentOf(to).right() - extentOf(from).right();
    const bool isZoomed = !view.area.adjusted(-1, -1, 1, 1).contains(view.toPixels(extentOf(from)));
    return to.x.unit == "s" && passed != 0 && isZoomed
               ? std::optional(Zoom::centred(view, view.centre + QPointF(passed, 0)))
               : std::nullopt;
}

} // namespace

RasterCanvas::RasterCanvas(QWidget* parent)
    : GlCanvas(parent), colours_(paletteColours(look().palette)) {
    for (const Layer* layer : {&present_, &reference_, &difference_}) {
        connect(&layer->feed, &RasterFeed::prepared, this, &RasterCanvas::resample);
        connect(&layer->feed, &RasterFeed::failed, this, &RasterCanvas::failed);
    }
}

RasterCanvas::~RasterCanvas() {
    shutDown();
}

QSize RasterCanvas::minimumSizeHint() const {
    return QSize(19, 10) * fontMetrics().height();
}

void RasterCanvas::setRaster(std::shared_ptr<const Raster> raster, Comparison comparison) {
    take(std::move(raster), std::move(comparison), false);
}

void RasterCanvas::setFrame(std::shared_ptr<const Raster> raster, Comparison comparison) {
    take(std::move(raster), std::move(comparison), true);
}

void RasterCanvas::take(std::shared_ptr<const Raster> raster, Comparison comparison, bool isFrame) {
    if (!raster || !comparison.reference) {
        comparison = {};
    }
    comparison.wipe = depiction_.comparison.wipe;
    const bool sameMode = comparison.mode == depiction_.comparison.mode;
    const bool sameValues = sameMode && raster == depiction_.raster &&
                            comparison.reference == depiction_.comparison.reference;
    const bool follows = std::exchange(showsFrames_, isFrame) && isFrame &&
                         axesKey(raster->info()) == axesKey(depiction_.raster->info());
    mayHold_ =
        mayHold_ && follows &&
        (sameMode || !(isDifference(comparison.mode) || isDifference(depiction_.comparison.mode)));
    if (follows) {
        zoom_ = rolled(viewport(), depiction_.raster->info(), raster->info()).value_or(zoom_);
    }
    changePlace(raster.get());
    if (raster) {
        changePalette(raster->info());
    }
    if (comparison.mode == Compare::coherence) {
        comparison.coherence = sameValues
                                   ? depiction_.comparison.coherence
                                   : differenceOf(raster, comparison.reference, comparison.mode);
    }
    depiction_.raster = std::move(raster);
    depiction_.comparison = std::move(comparison);
    retry();
    try {
        present_.feed.setRaster(depiction_.raster, false, follows);
        reference_.feed.setRaster(depiction_.comparison.reference, false, follows);
        if (!sameMode) {
            difference_.feed.setRaster(nullptr);
        }
        if (!sameValues && isDifference(depiction_.comparison.mode)) {
            difference_.feed.setRaster(depiction_.shown(), true, follows);
        }
    } catch (const std::exception& error) {
        emit failed(Failure::of(error).message);
    }
    resample();
    emit rasterChanged(depiction_.raster != nullptr);
}

void RasterCanvas::changePlace(const Raster* next) {
    if (raster()) {
        places_[axesKey(raster()->info())] = {zoom_, marks()};
    }
    if (next == nullptr) {
        places_.clear();
    }
    const Place place = next == nullptr ? Place{} : places_[axesKey(next->info())];
    zoom_ = next != nullptr && place.zoom.suits(next->info()) ? place.zoom : Zoom();
    depiction_.marks = place.marks;
}

void RasterCanvas::changePalette(const RasterInfo& next) {
    if (const QString usual = usualLook(next).palette; usual != usualPalette_) {
        sparePalettes_[std::exchange(usualPalette_, usual)] = depiction_.look.palette;
        depiction_.look.palette = sparePalettes_.try_emplace(usual, usual).first->second;
    }
    if (std::exchange(ofPhase_, next.isOfPhase) != next.isOfPhase) {
        std::swap(depiction_.look.quantity, spareQuantity_);
    }
}

void RasterCanvas::setLook(const Look& look) {
    mayHold_ = false;
    depiction_.look = look;
    if (depiction_.quantity() == distribution_.quantity) {
        restretch();
    } else {
        resample();
    }
}

void RasterCanvas::setMarks(const Marks& marks) {
    depiction_.marks = marks;
    updateOverlay();
    emit marksChanged();
}

void RasterCanvas::setLayers(MarkerLayers layers) {
    depiction_.layers = layers;
    updateOverlay();
}

void RasterCanvas::setCrossing(std::optional<QPointF> position) {
    if (std::exchange(crossing_, position) != position) {
        updateOverlay();
    }
}

void RasterCanvas::setWipe(double place) {
    depiction_.comparison.wipe = std::clamp(place, 0.0, 1.0);
    redraw();
}

void RasterCanvas::setPlaceholder(const QString& text) {
    placeholder_ = text;
    updateOverlay();
}

void RasterCanvas::setZoom(const Zoom& zoom) {
    zoom_ = zoom;
    redraw();
}

Viewport RasterCanvas::viewport() const {
    const RasterInfo& info = raster()->info();
    const QFontMetricsF metrics(font());
    QRect area = rect() - annotationMargins(metrics, info, keyPlaceFor(metrics, info, size()));
    area.setSize(area.size().expandedTo({1, 1}));
    return zoom_.viewport(info, area);
}

std::optional<Viewport> RasterCanvas::inset() const {
    return insetFor(raster()->info(), viewport());
}

bool RasterCanvas::isBusy() const {
    return present_.feed.isBusy() || reference_.feed.isBusy() || difference_.feed.isBusy();
}

RasterCanvas::Layer& RasterCanvas::shownLayer() {
    const Compare mode = depiction_.comparison.mode;
    if (isDifference(mode)) {
        return difference_;
    }
    return mode == Compare::reference ? reference_ : present_;
}

void RasterCanvas::resample() {
    Sample sample = (depiction_.sharesStretch() ? present_ : shownLayer()).feed.sample();
    if (depiction_.sharesStretch()) {
        sample.add(reference_.feed.sample());
    }
    distribution_ = Distribution(sample, depiction_.quantity());
    restretch();
}

void RasterCanvas::restretch() {
    const Stretch fresh = stretchFor(distribution_, look());
    stretch_ = mayHold_ && !look().limits ? steadied(stretch_, fresh) : fresh;
    mayHold_ = showsFrames_ && !distribution_.values.empty();
    const QString name = stretch_.palette(look().palette);
    if (colours_.text("name") != name) {
        colours_ = paletteColours(name);
        colours_.setText("name", name);
    }
    emit stretchChanged();
    redraw();
}

void RasterCanvas::redraw() {
    if (raster() && isVisible()) {
        const bool differs = isDifference(depiction_.comparison.mode);
        for (Layer* layer : {&present_, &reference_, &difference_}) {
            if (differs == (layer == &difference_)) {
                layer->feed.prepare(viewport(), devicePixelRatioF());
            }
        }
    }
    update();
    updateOverlay(); // Qt does not repaint the children of an OpenGL widget along with it
    emit viewChanged();
}

bool RasterCanvas::event(QEvent* event) {
    const bool handled = GlCanvas::event(event);
    if (event->type() == QEvent::Show || event->type() == QEvent::Resize) {
        redraw();
    }
    return handled;
}

void RasterCanvas::paintOverlay(QPainter& painter) {
    painter.setPen(palette().color(QPalette::PlaceholderText));
    if (!raster()) {
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    const Viewport view = viewport();
    const QRectF frame = view.frame(raster()->info());
    if (!shownLayer().feed.whole()) {
        painter.drawText(frame, Qt::AlignCenter, "Reading the image…");
    }
    painter.setPen(palette().color(QPalette::Text));
    paintAnnotations(painter, depiction_, view, stretch_, colours_,
                     keyPlaceFor(QFontMetricsF(font()), raster()->info(), size()));
    const std::optional<Viewport> small = inset();
    if (small) {
        painter.setClipRegion(QRegion(rect()) - small->area.toRect());
    }
    if (crossing_) {
        paintCrossing(painter, view.toPixel(*crossing_), frame);
    }
    paintMarkers(painter, depiction_, view);
    paintMarks(painter, depiction_, view);
    painter.setClipping(false);
    QPainterPath boxes;
    if (small) {
        const QRectF seen = small->toPixels(view.toRegion(frame));
        boxes.addRect(small->area);
        boxes.addRect(seen.adjusted(-1, -1, 1, 1) & small->area);
    }
    paintOutline(painter, boxes);
}

void RasterCanvas::dropTextures() {
    for (Layer* layer : {&present_, &reference_, &difference_}) {
        for (std::optional<RasterTexture>& texture : layer->textures) {
            texture.reset();
        }
    }
}

void RasterCanvas::drawRasters() {
    if (raster()) {
        drawLayers();
    }
    for (Layer* layer : {&present_, &reference_, &difference_}) {
        for (std::optional<RasterTexture>& texture : layer->textures) {
            if (!layer->feed.source()) {
                texture.reset();
            }
        }
    }
}

void RasterCanvas::drawLayers() {
    const Viewport view = viewport();
    QRectF frame = view.frame(raster()->info());
    if (depiction_.comparison.mode == Compare::wipe) {
        const double width = depiction_.comparison.wipe * frame.width();
        drawLayer(reference_, view, {frame.topLeft(), QSizeF(width, frame.height())}, true);
        frame.setLeft(frame.left() + width);
    }
    drawLayer(shownLayer(), view, frame, true);
    if (const std::optional<Viewport> small = inset()) {
        drawLayer(shownLayer(), *small, small->area, false);
    }
}

void RasterCanvas::drawLayer(Layer& layer, const Viewport& view, const QRectF& clip,
                             bool withDetail) {
    const std::array rasters{layer.feed.whole(), withDetail ? layer.feed.detail() : nullptr};
    for (std::size_t i = 0; i < rasters.size() && rasters[i]; ++i) {
        const QRectF extent = extentOf(rasters[i]->info());
        const QRectF target = view.toPixels(extent) & clip;
        std::optional<RasterTexture>& slot = layer.textures[i];
        RasterTexture& texture = slot ? *slot : slot.emplace();
        if (target.isEmpty() || !upload(layer, texture, rasters[i])) {
            return;
        }
        const Placement place(*this, view, extent, target);
        renderer().draw(texture, place.pixels, place.part, stretch_, colours_);
    }
}

bool RasterCanvas::upload(Layer& layer, RasterTexture& texture,
                          const std::shared_ptr<const Raster>& raster) {
    if (texture.holds(*raster)) {
        return true;
    }
    const bool isReduced = raster != layer.feed.source();
    const DisplayPath path = texture.upload(raster, isReduced || isSmall(*raster));
    if (&layer == &present_) {
        emit uploaded(isReduced ? DisplayPath{false, "reduced to the pixels in view"} : path);
    }
    if (!texture.holds(*raster)) {
        layer.feed.giveUpOnDevice();
        layer.feed.prepare(viewport(), devicePixelRatioF());
    }
    return texture.holds(*raster);
}

} // namespace cw::ui
