#pragma once

#include "ui/view/raster_renderer.hpp"

#include <QOpenGLWidget>

namespace cw::ui {

/// Draws rasters with OpenGL, and all else on a plain widget above, where text is as sharp as in
/// the rest of the window.
class GlCanvas : public QOpenGLWidget {
    Q_OBJECT

public:
    explicit GlCanvas(QWidget* parent);
    ~GlCanvas() override;

    static QSurfaceFormat requiredFormat();

signals:
    void uploaded(const cw::ui::DisplayPath& path);
    void failed(const QString& message);

protected:
    /// With the context current. Once it has thrown, it is not called again until retry().
    virtual void drawRasters() = 0;
    virtual void dropTextures() = 0;
    virtual void paintOverlay(QPainter& painter) = 0;

    /// For drawRasters().
    RasterRenderer& renderer();
    void retry() { unusable_ = false; }
    void updateOverlay() { overlay_->update(); }
    /// A rubber band in pixels; a null one hides it.
    void setBand(const QRectF& band);
    /// The destructor of the class that holds the textures calls it.
    void shutDown();

    void initializeGL() override;
    void paintGL() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void releaseGL();

    QWidget* overlay_;
    QRectF band_;
    std::unique_ptr<RasterRenderer> renderer_;
    bool unusable_ = false;
};

} // namespace cw::ui
