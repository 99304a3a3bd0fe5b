#pragma once

#include "ui/editors/scope/scope_frame.hpp"
#include "ui/plot/traces.hpp"
#include "ui/view/raster_renderer.hpp"

#include <QOpenGLWidget>

namespace cw::ui {

/// Draws a scene: the rasters with OpenGL, and the rest on a plain widget above. ScopeView adds the
/// mouse and the keys.
class ScopeCanvas : public QOpenGLWidget {
    Q_OBJECT

public:
    ScopeCanvas();
    ~ScopeCanvas() override;

    [[nodiscard]] const ScopeScene& scene() const { return scene_; }
    void change(const std::function<void(ScopeScene&)>& edit);
    /// Needs a setup, and lasts until the next change.
    [[nodiscard]] ScopeFrame frame() const;
    [[nodiscard]] const QString& paletteName() const { return paletteName_; }
    void setPaletteName(const QString& name);

    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void changed();
    /// The dedispersed spectrogram of a new shot has been drawn.
    void uploaded(const cw::ui::DisplayPath& path);
    void failed(const QString& message);

protected:
    /// A rubber band in pixels; a null one hides it.
    void setBand(const QRectF& band);
    [[nodiscard]] PlotStyle plotStyle() const;

    void initializeGL() override;
    void paintGL() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void paintOverlay();
    void draw(const ScopeFrame& frame, Panel panel, RasterTexture& texture);
    void releaseGL();

    ScopeScene scene_;
    QString paletteName_;
    QImage colours_;
    QRectF band_;
    QWidget* overlay_;
    std::unique_ptr<RasterRenderer> renderer_;
    std::array<std::optional<RasterTexture>, rasterPanels.size()> textures_;
    /// Drawing failed, and is not tried again for this scene.
    bool unusable_ = false;
};

} // namespace cw::ui
