#pragma once

#include "ui/editors/scope/scope_canvas.hpp"
#include "ui/view/viewer.hpp"

namespace cw::ui {

class Navigator;

/// What a drag on the raw spectrogram masks.
enum class MaskTool { none, channels, rectangle };

/// The scope's panels, worked with the mouse. They show where the navigator is.
class ScopeView : public ScopeCanvas, public Viewer {
    Q_OBJECT

public:
    explicit ScopeView(Navigator& navigator);

    [[nodiscard]] Navigator& navigator() const { return navigator_; }
    void setShot(std::shared_ptr<const Shot> shot);
    void setMaskTool(MaskTool tool);
    /// Of the raster that was clicked last.
    void showColours();
    /// Null if there is none.
    [[nodiscard]] const Mask* maskUnderPointer() const;

    void fit() override;
    void zoomBy(double factor) override;
    void showActualSize() override;
    void showPeak() override;
    void setTool(Tool tool) override { tool_ = tool; }
    /// Of the panel that was clicked last.
    [[nodiscard]] std::shared_ptr<const Drawing> drawing() const override;

signals:
    void maskDrawn(const cw::ui::MaskShape& shape);
    void maskPicked(const cw::ui::Mask& mask);
    /// By its place among the flags.
    void flagPicked(std::size_t flag);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    struct Drag {
        enum class Effect { pan, scrub, zoom, maskChannels, maskRectangle };

        Effect effect = Effect::pan;
        Panel panel = Panel::raw;
        QPointF start;
        /// As they were at the press.
        Viewport view;
        double time = 0;
        Interval frequencies;
        bool hasMoved = false;
    };

    void followNavigator();
    [[nodiscard]] Drag::Effect effectOn(Panel panel, const QMouseEvent& press) const;
    [[nodiscard]] static QRectF bandOf(const Drag& drag, QPointF pixel);
    void move(const Drag& drag, QPointF pixel);
    void finish(const Drag& drag, QPointF pixel);
    void click(const Drag& drag);
    [[nodiscard]] std::optional<std::size_t> flagAt(QPointF pixel) const;
    [[nodiscard]] QString readoutAt(QPointF pixel) const;
    void readOut();

    Navigator& navigator_;
    Tool tool_ = Tool::pan;
    MaskTool maskTool_ = MaskTool::none;
    Panel chosen_ = Panel::dedispersed;
    std::optional<Drag> drag_;
    std::optional<QPointF> pointer_;
};

} // namespace cw::ui
