#pragma once

#include "ui/figure/comparison.hpp"

#include <QLineF>
#include <QRectF>

#include <array>
#include <functional>

class QPainter;

namespace cw::ui {

struct Viewport;

/// What the user has drawn on a raster, in its own units.
struct Marks {
    /// The cell that was clicked.
    std::optional<QPointF> point{};
    std::optional<QLineF> ruler{};
    std::optional<QLineF> profile{};
    /// With top() the lowest y.
    std::optional<QRectF> region{};
    /// Where the target that is being measured was found.
    std::optional<QPointF> target{};
};

/// What can be shown or hidden of a raster's markers.
enum class MarkerLayer { found = 1, trails = 2, known = 4 };
using MarkerLayers = QFlags<MarkerLayer>;
inline constexpr std::array markerLayers{MarkerLayer::found, MarkerLayer::trails,
                                         MarkerLayer::known};

/// All that decides a picture of a raster, on the screen or in a figure.
struct Depiction {
    std::shared_ptr<const Raster> raster{};
    Look look{};
    /// Its mode has a meaning for the raster, and is `present` if there is no reference.
    Comparison comparison{};
    Marks marks{};
    /// Painted over the cells of a figure, on any thread.
    std::function<void(QPainter&, const Viewport&)> overlay{};
    MarkerLayers layers{MarkerLayer::found, MarkerLayer::trails, MarkerLayer::known};

    /// The raster that fills the frame, or the right of a wipe.
    [[nodiscard]] std::shared_ptr<const Raster> shown() const;
    /// Those that go with it.
    [[nodiscard]] std::span<const Marker> markers() const;
    [[nodiscard]] Quantity quantity() const;
    /// Whether the reference's values count towards the stretch, so that both runs share one.
    [[nodiscard]] bool sharesStretch() const;

    /// Names the runs, if there are two.
    [[nodiscard]] QString title() const;
    /// Such as "Level difference".
    [[nodiscard]] QString quantityName() const;
    [[nodiscard]] std::string unit() const;
    /// Such as "0 dB = 1 m²". It may be empty.
    [[nodiscard]] QString meaning() const;
    /// Position and values of the cell there, from the data; empty if there is none.
    [[nodiscard]] QString readout(QPointF position) const;
    /// The same with the latitude, longitude and height, where the raster knows them.
    [[nodiscard]] QString placedReadout(QPointF position) const;
};

} // namespace cw::ui
