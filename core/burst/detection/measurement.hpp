#pragma once

#include "core/burst/detection/bow_tie.hpp"
#include "core/burst/detection/row_filter.hpp"

namespace cw::burst {

/// The cut-out on which a spot can be measured.
CutoutRequest requestFor(const Spot& spot, const Band& band);

struct Estimate {
    enum class Stage { open, measured, reported };

    Spot spot;
    /// If it comes out wider than this many samples, it is no burst.
    double widest = HUGE_VAL;
    /// Whether DM 0 explains it as well.
    bool isUndispersed = false;
    /// If not, the burst lies so far from the guess that a new cut-out would measure it better.
    bool isSettled = true;
    /// Its S/N over the filter's score, for the baseline and the noise about it.
    double correction = 1;
    /// Other peaks of its filter in the cut-out. The search reports only one in each of its cells.
    std::vector<Spot> siblings{};
    Stage stage = Stage::open;
};

/// The burst nearest to an estimate, on the cut-out for its spot.
Estimate measure(Estimate estimate, const Cutout& cutout, const Band& band,
                 const FilterRules& rules);

/// A burst of a few samples loses up to a fifth of its S/N in rows of several channels.
bool isUnresolved(const Estimate& estimate, const Band& band);
/// A short cut-out of single channels.
CutoutRequest sharpRequestFor(const Spot& spot);
/// The same burst, with whole samples of each channel if that clearly gives more.
Estimate sharpen(Estimate estimate, const Cutout& cutout, const Band& band,
                 const FilterRules& rules);

} // namespace cw::burst
