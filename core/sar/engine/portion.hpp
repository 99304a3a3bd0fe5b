#pragma once

// An image is a sum over pulses, so any stretch of them can be focused onto any band of its rows.

#include "core/sar/focus_settings.hpp"

namespace cw::sar {

struct RowBand {
    std::size_t first = 0;
    std::size_t count = 0;

    [[nodiscard]] Axis of(const Axis& y) const { return {y.at(first), y.step, count}; }
};

struct Portion {
    PulseBlock pulses;
    /// Without any, no image is formed.
    RowBand rows;
};

inline Portion wholeOf(const Collection& collection, const FocusSettings& settings) {
    return {settings.pulsesOf(collection), {0, settings.grid.y.count}};
}

/// One stage of forming an image, in seconds of a nominal core.
struct StageCost {
    /// The stage works on strips of so many rows. A band pays for each strip that it touches.
    std::size_t rows = 0;
    /// For all pulses and rows.
    double seconds = 0;
    /// What each further stretch of pulses takes again.
    double secondsPerStretch = 0;
};

} // namespace cw::sar
