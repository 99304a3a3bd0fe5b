#pragma once

#include "ui/editors/scope/scope_frame.hpp"
#include "ui/plot/traces.hpp"
#include "ui/view/gl_canvas.hpp"

namespace cw::ui {

/// Draws a scene. ScopeView adds the mouse and the keys.
class ScopeCanvas : public GlCanvas {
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
    [[nodiscard]] const QImage& colours() const { return colours_; }

    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void changed();

protected:
    [[nodiscard]] PlotStyle plotStyle() const;

    /// It reports the upload of each dedispersed spectrogram.
    void drawRasters() override;
    void dropTextures() override;
    void paintOverlay(QPainter& painter) override;

private:
    void draw(const ScopeFrame& frame, Panel panel, RasterTexture& texture);

    ScopeScene scene_;
    QString paletteName_;
    QImage colours_;
    std::array<std::optional<RasterTexture>, rasterPanels.size()> textures_;
};

} // namespace cw::ui
