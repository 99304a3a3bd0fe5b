#pragma once

#include "core/base/axis.hpp"
#include "core/geometry/surface.hpp"
#include "core/signal/taper.hpp"

#include <optional>

namespace cw::sar {

/// Pixel (i, j) lies at surface.at(x.at(i), y.at(j)).
struct ImageGrid {
    Surface surface;
    Axis x;
    Axis y;

    [[nodiscard]] std::size_t pixels() const { return x.count * y.count; }
};

struct FocusSettings {
    ImageGrid grid;
    /// Spans the band that the transmitters occupy together.
    Taper rangeWindow = Taper::none;
    Taper azimuthWindow = Taper::none;
    /// Also keep the image of each transmitter-receiver pair.
    bool keepPairs = false;
    /// Leaves out the pairs of the other transmitters. Not with `keepPairs`.
    std::optional<std::size_t> onlyTransmitter{};
};

} // namespace cw::sar
