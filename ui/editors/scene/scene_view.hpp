#pragma once

#include "ui/editors/scene/scene_canvas.hpp"
#include "ui/editors/scene/scene_edits.hpp"

namespace cw::ui::scene {

/// What the left button does. The middle one always pans.
enum class Mode { select, paint, erase, stamp, point };

struct Toolbox {
    Mode mode = Mode::select;
    /// Its shape is the stamp's.
    Brush brush{"disc"};
    double crossSection = 1000; ///< of a new point, in m²
};

/// Edits the scene with the mouse. One drag is one step of undo.
class SceneView : public SceneCanvas {
    Q_OBJECT

public:
    explicit SceneView(Document& document);

    void setToolbox(const Toolbox& toolbox);
    [[nodiscard]] std::optional<Item> selection() const;
    void removeSelection();

signals:
    void selectionChanged();

protected:
    void paintOverlays(QPainter& painter) const override;
    void paintLegend(QPainter& painter, const QRectF& line) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    enum class Grip { map, box, ruler, item, velocity, grid, corner, line, stamp };

    struct Hit {
        Grip grip = Grip::map;
        Item item{};
        /// Of the corner opposite the one that is held.
        QPointF fixed{};
    };

    /// Each move edits `before` afresh, so that no rounding adds up.
    struct Drag {
        Hit hit;
        Qt::MouseButton button;
        Scenario before;
        std::optional<RasterInfo> image;
        QPointF pressed;
        QPointF anchor;
        QPolygonF path{};
        /// The image's outline, ahead of the survey.
        std::optional<QRectF> grid{};
        bool hasMoved = false;
    };

    [[nodiscard]] Hit hitAt(QPointF pixel) const;
    [[nodiscard]] std::optional<Hit> pointAt(QPointF pixel) const;
    [[nodiscard]] std::optional<Hit> gridAt(QPointF pixel) const;
    [[nodiscard]] std::optional<Hit> strokeAt(QPointF pixel) const;
    [[nodiscard]] QPointF placeAt(QPointF pixel) const;
    [[nodiscard]] double precision() const;
    [[nodiscard]] Brush brush() const;
    [[nodiscard]] bool lays() const;
    void select(std::optional<Item> item);
    void edit(Scenario scenario, const QString& description,
              const std::function<void(Scenario&)>& change);
    void dragTo(Drag& drag, QPointF pixel, bool straight);
    void dragGrid(Drag& drag, QPointF pixel);
    void dragBrush(Drag& drag, QPointF pixel, bool straight);
    void endDrag();
    void hover(std::optional<QPointF> pixel);

    Toolbox toolbox_;
    std::optional<Item> selection_;
    std::optional<Drag> drag_;
    std::optional<QPointF> pointer_;
};

} // namespace cw::ui::scene
