#pragma once

#include "ui/view/raster_canvas.hpp"
#include "ui/view/viewer.hpp"

namespace cw::ui {

/// Shows a raster to zoom, read out, measure and export.
class ImageView : public RasterCanvas, public Viewer {
    Q_OBJECT

public:
    explicit ImageView(QWidget* parent = nullptr);

    void fit() override;
    void showActualSize() override;
    void showPeak() override;
    void zoomBy(double factor) override;
    void setTool(Tool tool) override { tool_ = tool; }
    [[nodiscard]] std::shared_ptr<const Drawing> drawing() const override;

    /// Lets the user draw profiles and regions, for an owner that shows what they measure.
    void offerDataTools() { hasDataTools_ = true; }
    /// Pans to the position, unless it is in view.
    void reveal(QPointF position);
    /// Removes what the user has drawn.
    void clearMarks();
    [[nodiscard]] bool isBusy() const override;

signals:
    /// The cell under the pointer or, without one, the marked cell. Empty when there is neither.
    void readoutChanged(const QString& text);

protected:
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    enum class Grip { image, box, ruler, profile, region, wipe, inset };

    struct Drag {
        Grip grip = Grip::image;
        QPointF pressed;
        /// The position that stays under the pointer, or the fixed end of a line or a box.
        QPointF anchor;
        /// Until then it may be a click.
        bool hasMoved = false;
    };

    [[nodiscard]] QRectF frame() const;
    [[nodiscard]] double wipePixel() const;
    [[nodiscard]] Grip gripAt(QPointF pixel) const;
    /// The position at the nearest pixel of the frame.
    [[nodiscard]] QPointF positionAt(QPointF pixel) const;
    void dragTo(const Drag& drag, QPointF pixel, bool alongAxis);
    void markPoint(std::optional<QPointF> position);
    void markClick(QPointF pixel);
    void goToPeak(QPointF position);
    void pointAt(std::optional<QPointF> pixel);
    void readOut();
    [[nodiscard]] QString readoutAt(std::optional<QPointF> position);
    void copyReadout();

    Tool tool_ = Tool::pan;
    bool hasDataTools_ = false;
    std::optional<Drag> drag_;
    std::optional<QPointF> pointer_;
    /// A double click takes back what its first click marked.
    std::optional<QPointF> pointBeforeClick_;
    QString readout_;
    Errand peakSearch_;
};

} // namespace cw::ui
