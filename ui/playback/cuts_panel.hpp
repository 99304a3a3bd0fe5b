#pragma once

#include "ui/figure/look.hpp"

#include <QWidget>

#include <chrono>

#include <array>

namespace cw::ui {

class ImageView;
class PlotView;
struct Take;

/// A frame's cuts along x and along y, over the part of each axis that the image shows.
class CutsPanel : public QWidget {
    Q_OBJECT

public:
    explicit CutsPanel(const ImageView& view);

    /// With the reference's curves, if the take has them. It does its work only while it is shown.
    void setTake(std::shared_ptr<const Take> take);
    /// Lines are thin while frames play, since those are faster to draw.
    void setPlaying(bool playing);

signals:
    /// The user has clicked a cut or dragged its handle.
    void cursorWanted(QPointF position);

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    using Clock = std::chrono::steady_clock;

    void refresh();
    void followView();

    const ImageView& view_;
    std::array<PlotView*, 2> plots_{};
    std::shared_ptr<const Take> take_;
    /// The values in view. They only widen while the subject stays, so the axes hold still.
    std::optional<Interval> levels_;
    int subject_ = 0;
    bool playing_ = false;
    Clock::time_point refreshed_;
    std::array<QRectF, 2> ranges_;
};

} // namespace cw::ui
