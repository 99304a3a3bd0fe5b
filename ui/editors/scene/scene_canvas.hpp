#pragma once

#include "ui/editors/scene/scene_survey.hpp"
#include "ui/figure/depiction.hpp"
#include "ui/figure/viewport.hpp"
#include "ui/view/errand.hpp"
#include "ui/view/viewer.hpp"

#include <QWidget>

namespace cw::ui {
class Document;
}

namespace cw::ui::scene {

/// The true scene as a map without edges, to zoom and read out. It fits itself only to another
/// scenario or a pattern of another size, so that no drag moves it. SceneView adds the tools.
class SceneCanvas : public QWidget, public Viewer {
    Q_OBJECT

public:
    explicit SceneCanvas(Document& document);

    void fit() override;
    void zoomBy(double factor) override;
    /// One pixel of the image to a device pixel.
    void showActualSize() override;
    /// The strongest point or, without any, the brightest ground in view.
    void showPeak() override;
    void setTool(Tool tool) override { viewTool_ = tool; }
    [[nodiscard]] std::shared_ptr<const Drawing> drawing() const override;
    void fitFootprints();

    [[nodiscard]] Viewport viewport() const;
    [[nodiscard]] const Geometry& survey() const { return geometry_; }
    [[nodiscard]] const Ground& ground() const { return ground_; }
    [[nodiscard]] bool isBusy() const { return surveyor_.isBusy() || painter_.isBusy(); }
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    /// Empty once there is none.
    void problemChanged(const QString& problem);
    /// It shows a new scene, whose longer side is so many metres.
    void sceneFitted(double size);
    void readoutChanged(const QString& text);

protected:
    [[nodiscard]] Document& document() const { return document_; }
    [[nodiscard]] Tool viewTool() const { return viewTool_; }
    /// False while the document holds another kind, just before the editor goes.
    [[nodiscard]] bool holdsScene() const;
    /// Shows at least this region.
    void showRegion(const QRectF& region);
    void readOut(std::optional<QPointF> pixel);
    void setMarks(const Marks& marks);
    /// Clipped to the map.
    virtual void paintOverlays(QPainter& painter) const = 0;
    /// Into a line above the map.
    virtual void paintLegend(QPainter& painter, const QRectF& line) const = 0;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] RasterInfo cellsInView() const;
    void zoomAt(QPointF pixel, double factor);
    void refresh();
    void take(Geometry geometry);
    void requestGround();

    Document& document_;
    QRectF region_{-250, -250, 500, 500};
    bool needsFit_ = true;
    Tool viewTool_ = Tool::pan;
    Marks marks_;
    Geometry geometry_;
    Ground ground_;
    QImage colours_ = groundColours();
    Errand surveyor_;
    Errand painter_;
};

} // namespace cw::ui::scene
