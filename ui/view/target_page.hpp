#pragma once

#include "ui/figure/drawing.hpp"
#include "ui/view/compared_runs.hpp"
#include "ui/view/inspector_page.hpp"

namespace cw::ui {

class FigureTable;
class ImageView;

/// Measures the point that was clicked on the main raster or, without one, a target of the report:
/// beside theory, or beside the reference. Its actions step through the targets and export.
class TargetPage : public InspectorPage {
    Q_OBJECT

public:
    explicit TargetPage(ImageView& view);

    void setRuns(ComparedRuns runs);
    /// Whether the view shows the main raster, or is about to.
    void setOnMainRaster(bool onMain);
    /// Whether it shows the frames of a reel. What the run measured has no place on those.
    /// Frames that find targets have measurements of their own.
    void setOnFrames(bool onFrames, bool findTargets);
    /// Greys the figures out while the view shows a newer run that is not finished.
    void setOutdated(bool outdated);
    /// The view's picture with the table and the plots. Null while there is no measurement.
    [[nodiscard]] std::shared_ptr<const Drawing> sheet() const;

signals:
    /// The user has clicked a point or stepped to a target.
    void chosen();

private:
    void refresh() override;
    [[nodiscard]] bool isOverRun() const { return onMain_ && !onFrames_; }
    void followView();
    void step(int by);
    [[nodiscard]] std::size_t targetCount() const;
    void present(const std::optional<Measurement>& now, const std::optional<Measurement>& before,
                 const ComparedRuns& runs);
    void showPlots(const std::vector<Plot>& plots);
    void ringTarget();
    void enableActions();

    ImageView& view_;
    ComparedRuns runs_;
    bool onMain_ = true;
    bool onFrames_ = false;
    bool framesFindTargets_ = false;
    std::optional<QPointF> clicked_;
    std::size_t target_ = 0;
    std::optional<QPointF> found_;
    QAction* previous_;
    QAction* next_;
    QAction* copy_;
    QAction* export_;
    QWidget* header_;
    QLabel* heading_;
    QLabel* hint_ = nullptr;
    FigureTable* table_;
    QLabel* notes_;
    std::vector<PlotView*> plots_;
};

} // namespace cw::ui
