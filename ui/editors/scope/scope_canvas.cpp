#include "ui/editors/scope/scope_canvas.hpp"

#include "ui/editors/scope/scope_painter.hpp"
#include "ui/figure/marks.hpp"
#include "ui/view/placement.hpp"
#include "ui/view/raster_canvas.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QPainterPath>

namespace cw::ui {

ScopeCanvas::ScopeCanvas() : overlay_(new QWidget) {
    setFormat(RasterCanvas::requiredFormat());
    overlay_->setAttribute(Qt::WA_TransparentForMouseEvents);
    overlay_->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(overlay_);
    setPaletteName("Viridis");
}

ScopeCanvas::~ScopeCanvas() {
    if (context() != nullptr) {
        context()->disconnect(this);
    }
    overlay_->removeEventFilter(this);
    releaseGL();
}

QSize ScopeCanvas::minimumSizeHint() const {
    return QSize(24, 17) * fontMetrics().height();
}

void ScopeCanvas::change(const std::function<void(ScopeScene&)>& edit) {
    edit(scene_);
    unusable_ = false;
    update();
    overlay_->update();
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

void ScopeCanvas::setBand(const QRectF& band) {
    band_ = band;
    overlay_->update();
}

PlotStyle ScopeCanvas::plotStyle() const {
    return {palette().color(QPalette::Base), palette().color(QPalette::Text), font(),
            devicePixelRatioF(), true};
}

bool ScopeCanvas::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Paint) {
        paintOverlay();
    }
    return false;
}

void ScopeCanvas::paintOverlay() {
    QPainter painter(overlay_);
    if (!scene_.setup) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, scene_.status);
        return;
    }
    paintScope(painter, frame(), plotStyle(), colours_);
    if (!band_.isNull()) {
        QPainterPath box;
        box.addRect(band_);
        paintOutline(painter, box);
    }
}

void ScopeCanvas::initializeGL() {
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &ScopeCanvas::releaseGL);
}

void ScopeCanvas::releaseGL() {
    makeCurrent();
    for (std::optional<RasterTexture>& texture : textures_) {
        texture.reset();
    }
    renderer_.reset();
    doneCurrent();
}

void ScopeCanvas::paintGL() {
    const QColor paper = palette().color(QPalette::Base);
    context()->functions()->glClearColor(paper.redF(), paper.greenF(), paper.blueF(), 1);
    context()->functions()->glClear(GL_COLOR_BUFFER_BIT);
    if (!scene_.setup || unusable_) {
        return;
    }
    try {
        if (!renderer_) {
            renderer_ = std::make_unique<RasterRenderer>();
        }
        const ScopeFrame laidOut = frame();
        for (std::size_t i = 0; std::optional<RasterTexture> & slot : textures_) {
            draw(laidOut, rasterPanels.at(i++), slot ? *slot : slot.emplace());
        }
    } catch (const std::exception& error) {
        unusable_ = true;
        emit failed(error.what());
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
        renderer_->draw(texture, place.pixels, place.part, tile->stretch, colours_);
    }
}

} // namespace cw::ui
