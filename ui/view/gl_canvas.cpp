#include "ui/view/gl_canvas.hpp"

#include "ui/figure/marks.hpp"
#include "ui/run/run_controller.hpp"

#include <QBoxLayout>
#include <QEvent>
#include <QPainter>
#include <QPainterPath>

namespace cw::ui {

GlCanvas::GlCanvas(QWidget* parent) : QOpenGLWidget(parent), overlay_(new QWidget) {
    setFormat(requiredFormat());
    overlay_->setAttribute(Qt::WA_TransparentForMouseEvents);
    overlay_->installEventFilter(this);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(overlay_);
}

GlCanvas::~GlCanvas() = default;

QSurfaceFormat GlCanvas::requiredFormat() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    return format;
}

RasterRenderer& GlCanvas::renderer() {
    if (!renderer_) {
        renderer_ = std::make_unique<RasterRenderer>();
    }
    return *renderer_;
}

void GlCanvas::setBand(const QRectF& band) {
    band_ = band;
    updateOverlay();
}

void GlCanvas::shutDown() {
    if (context() != nullptr) {
        context()->disconnect(this);
    }
    overlay_->removeEventFilter(this);
    releaseGL();
}

void GlCanvas::initializeGL() {
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &GlCanvas::releaseGL);
}

void GlCanvas::releaseGL() {
    makeCurrent();
    dropTextures();
    renderer_.reset();
    doneCurrent();
}

void GlCanvas::paintGL() {
    const QColor paper = palette().color(QPalette::Base);
    context()->functions()->glClearColor(paper.redF(), paper.greenF(), paper.blueF(), 1);
    context()->functions()->glClear(GL_COLOR_BUFFER_BIT);
    try {
        if (!unusable_) {
            drawRasters();
        }
    } catch (const std::exception& error) {
        unusable_ = true;
        emit failed(Failure::of(error).message);
    }
}

bool GlCanvas::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::Paint) {
        return false;
    }
    try {
        QPainter painter(overlay_);
        paintOverlay(painter);
        if (!band_.isNull()) {
            QPainterPath box;
            box.addRect(band_);
            paintOutline(painter, box);
        }
    } catch (const std::exception& error) {
        emit failed(Failure::of(error).message);
    }
    return false;
}

} // namespace cw::ui
