#pragma once

#include "core/burst/source.hpp"
#include "core/scenario/scenario.hpp"
#include "ui/figure/look.hpp"

namespace cw::ui {

/// A part of the raw spectrogram.
struct MaskShape {
    Interval frequencies;
    /// Nothing for the whole recording.
    std::optional<Interval> times{};
};

/// A row of one of the scenario's lists of masks.
struct Mask {
    MaskShape shape;
    const Field* field = nullptr;
    std::size_t row = 0;
};

std::vector<Mask> masksOf(const Scenario& scenario, const burst::SourceInfo& source);

/// The shape grows or shrinks to the edges of channels, and holds at least one.
Scenario withMask(Scenario scenario, const burst::Band& band, const MaskShape& shape);
Scenario withoutMask(Scenario scenario, const Mask& mask);
Scenario withoutMasks(Scenario scenario);

} // namespace cw::ui
