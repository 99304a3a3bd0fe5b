#pragma once

#include "ui/figure/drawing.hpp"

#include <memory>

class QWidget;

namespace cw::ui {

/// What a drag with the left button does.
enum class Tool { pan, boxZoom, ruler, profile, region };

/// A widget that shows an image or a plot. The View menu and the exports act on the one that last
/// had the focus.
class Viewer {
public:
    virtual ~Viewer() = default;

    virtual void fit() = 0;
    virtual void zoomBy(double factor) = 0;
    /// One cell or sample to a device pixel.
    virtual void showActualSize() = 0;
    /// Zooms in on the highest value and reads it out.
    virtual void showPeak() = 0;
    /// A viewer that lacks the tool pans.
    virtual void setTool(Tool tool) = 0;
    /// Null while it is empty.
    [[nodiscard]] virtual std::shared_ptr<const Drawing> drawing() const = 0;
};

/// Tells the window what lies under the pointer, from the data. Empty when nothing does.
void announceReadout(QWidget& source, const QString& text);

} // namespace cw::ui
