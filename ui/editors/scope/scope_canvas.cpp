#include "ui/editors/scope/scope_canvas.hpp"

#include "ui/editors/scope/scope_painter.hpp"
#include "ui/view/placement.hpp"

#include <QPainter>

namespace cw::ui {

ScopeCanvas::ScopeCanvas() : GlCanvas(nullptr) {
    setPaletteName("Viridis");
}

ScopeCanvas::~ScopeCanvas() {
    shutDown();
}

QSize ScopeCanvas::minimumSizeHint() const {
    return QSize(24, 17) * fontMetrics().height();
}

void ScopeCanvas::change(const std::function<void(ScopeScene&)>& edit) {
    edit(scene_);
    retry();
    update();
    updateOverlay();
    emit changed();
}

ScopeFrame ScopeCanvas::frame() const {
    return {scene_, size(), QFontMetricsF(font()).height()};
}

void ScopeCanvas::setPaletteName(const QString& name) {
    change([&](const ScopeScene& /*scene*/) {
        paletteName_ = name;
        colours_ = paletteColours(name);
    });
}

PlotStyle ScopeCanvas::plotStyle() const {
    return {palette().color(QPalette::Base), palette().color(QPalette::Text), font(),
            devicePixelRatioF(), true};
}

void ScopeCanvas::paintOverlay(QPainter& painter) {
    if (!scene_.setup) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, scene_.status);
        return;
    }
    paintScope(painter, frame(), plotStyle(), colours_);
}

void ScopeCanvas::dropTextures() {
    for (std::optional<RasterTexture>& texture : textures_) {
        texture.reset();
    }
}

void ScopeCanvas::drawRasters() {
    if (scene_.setup) {
        const ScopeFrame laidOut = frame();
        for (std::size_t i = 0; std::optional<RasterTexture> & slot : textures_) {
            draw(laidOut, rasterPanels.at(i++), slot ? *slot : slot.emplace());
        }
    }
}

void ScopeCanvas::draw(const ScopeFrame& frame, Panel panel, RasterTexture& texture) {
    const Tile* tile = frame.tile(panel);
    if (tile == nullptr || !frame.has(panel)) {
        return;
    }
    if (!texture.holds(*tile->raster)) {
        const DisplayPath path = texture.upload(tile->raster, true);
        if (panel == Panel::dedispersed) {
            emit uploaded(path);
        }
    }
    const RasterInfo& info = tile->raster->info();
    if (const QRectF target = frame[panel].frame(info); !target.isEmpty()) {
        const Placement place(*this, frame[panel], extentOf(info), target);
        renderer().draw(texture, place.pixels, place.part, frame.stretch(panel), colours_);
    }
}

} // namespace cw::ui
