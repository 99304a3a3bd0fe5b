#pragma once

#include "core/burst/detection/bow_tie.hpp"
#include "core/burst/detection/row_filter.hpp"

namespace cw::burst {

/// The cut-out on which a spot can be measured.
CutoutRequest requestFor(const Spot& spot, const Band& band);

struct Estimate {
    Spot spot;
    /// Whether DM 0 explains it as well.
    bool isUndispersed = false;
    /// If not, the burst lies so far from the guess that a new cut-out would measure it better.
    bool isSettled = true;
};

/// The burst nearest to a guess, on the guess's cut-out.
Estimate measure(const Spot& guess, const Cutout& cutout, const Band& band,
                 const FilterRules& rules);

} // namespace cw::burst
