#include "core/burst/fields/search.hpp"

#include "core/burst/engine/search_plan.hpp"
#include "core/scenario/section_builder.hpp"

namespace cw::burst {

void declare(SearchFields& f, SectionBuilder s) {
    constexpr Span dms{0, 1e5};
    s.quantity(f.minDm, "min_dm", "Min. DM", Unit::dispersionMeasure, 0, dms,
               "The lowest dispersion measure to try. A time series has only its own.");
    s.quantity(f.maxDm, "max_dm", "Max. DM", Unit::dispersionMeasure, {}, dms,
               "The highest. Auto is 2000, falls in proportion to the frequency below 400 MHz, "
               "and sweeps over half of the data at most, and over a minute of a stream.");
    s.quantity(
        f.snr, "snr", "Min. S/N", Unit::none, {}, {4, 1e6},
        "What a candidate has to reach. Auto is 7, or more where noise alone would give a "
        "candidate in one search of a hundred. An endless stream counts as one search an hour.");
    s.quantity(f.maxWidth, "max_width", "Max. width", Unit::second, {}, {1e-9, 1e5},
               "The widest boxcar, which is an eighth of the data at most. Auto is the longer of "
               "2 s and 2048 samples, or for a stream the shorter.");
    s.quantity(f.tolerance, "tolerance", "Tolerance", Unit::none, SearchSettings().tolerance,
               {0.005, 0.3},
               "The share of S/N that the narrowest burst may lose in the first pass, to the "
               "spacing of trials, to decimation and to sub-bands.");
    s.integer(f.trials, "trials", "Trials", {}, {1, 65536},
              "This many evenly spaced dispersion measures, all at full resolution. Auto spaces "
              "and decimates them by the tolerance.");
    s.choice(f.method, "method", "Method", {"tree", "brute-force"},
             "Brute force delays each channel by itself for each trial. It is the slow reference.");
}

} // namespace cw::burst
