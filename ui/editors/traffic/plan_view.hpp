#pragma once

#include "ui/editors/traffic/plan_painter.hpp"
#include "ui/view/viewer.hpp"

#include <QWidget>

namespace cw::ui {

/// The traffic from above, with north up, to zoom, pan, pick and measure.
class PlanView : public QWidget, public Viewer {
    Q_OBJECT

public:
    PlanView();

    /// Null empties it. The rings only grow, until `afresh`.
    void setTraffic(SharedTraffic traffic, bool afresh);
    /// Of the outermost ring, in metres. Without one, the rings take in every aircraft.
    void setRange(std::optional<double> range);
    void setLayers(PlanLayers layers);
    /// Brings it into view, if its place is known.
    void setChosen(std::optional<std::uint64_t> key);
    /// What it says while it is empty.
    void setPlaceholder(const QString& text);
    [[nodiscard]] const PlanScene& scene() const { return scene_; }
    [[nodiscard]] Viewport viewport() const { return scene_.viewport(rect()); }
    /// As last drawn.
    [[nodiscard]] const PlanLabels& labels() const { return labels_; }

    void fit() override;
    void zoomBy(double factor) override;
    /// 100 m to a pixel.
    void showActualSize() override;
    /// Zooms in on the chosen aircraft, or else the nearest.
    void showPeak() override;
    void setTool(Tool tool) override { tool_ = tool; }
    [[nodiscard]] std::shared_ptr<const Drawing> drawing() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    /// A click, on an aircraft or beside all.
    void picked(std::optional<std::uint64_t> key);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Drag {
        /// Places, which a new picture does not move.
        QLineF line;
        QPointF pressedPixel;
        bool hasMoved = false;
    };

    [[nodiscard]] const Plan::Blip* blipAt(QPointF pixel) const;
    [[nodiscard]] const Plan::Blip* chosenBlip() const;
    void fitRim(bool afresh);
    void look(QPointF centre, double radius);
    void zoomAt(QPointF pixel, double factor);
    void readOut(QPointF pixel);

    PlanScene scene_;
    PlanLabels labels_;
    std::optional<double> range_;
    bool isFitted_ = true;
    Tool tool_ = Tool::pan;
    std::optional<Drag> drag_;
    std::optional<QLineF> ruler_;
    QString placeholder_;
};

} // namespace cw::ui
