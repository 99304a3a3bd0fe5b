#pragma once

#include "ui/figure/viewport.hpp"

namespace cw::ui {

/// Which part of a raster a view shows, within the limits of zooming and panning.
class Zoom {
public:
    /// The whole raster, whatever the area.
    Zoom() = default;
    /// The centre and scales of `wanted`.
    explicit Zoom(const Viewport& wanted) : wanted_(wanted) {}

    /// Keeps the position under `pixel` where it is. Zooming out ends at the whole raster.
    static Zoom scaled(const RasterInfo& info, const Viewport& from, QPointF pixel, double factor);
    static Zoom centred(Viewport from, QPointF position);
    static Zoom onto(const RasterInfo& info, const Viewport& from, const QRectF& region);

    /// A map keeps some of itself at the centre. Any other raster always fills the area.
    [[nodiscard]] Viewport viewport(const RasterInfo& info, const QRectF& area) const;
    /// Whether it still makes sense for another raster with the same axes.
    [[nodiscard]] bool suits(const RasterInfo& info) const;

private:
    std::optional<Viewport> wanted_;
};

/// Where the small picture of the whole raster goes. Nothing while all is in view, or room is
/// short.
std::optional<Viewport> insetFor(const RasterInfo& info, const Viewport& viewport);

} // namespace cw::ui
