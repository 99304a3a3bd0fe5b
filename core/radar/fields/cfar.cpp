#include "core/radar/fields/cfar.hpp"

#include "core/radar/engine/chain_plan.hpp"
#include "core/scenario/section_builder.hpp"

namespace cw::radar {

void declare(CfarFields& f, SectionBuilder s) {
    s.choice(f.method, "method", "Method",
             {"cell-averaging", "greatest-of", "smallest-of", "ordered-statistic"},
             "Averaging loses least on even noise. Greatest-of holds the rate at the edge of "
             "clutter. The other two find a target beside a stronger one.");
    s.quantity(f.pfa, "pfa", "False-alarm rate", Unit::none, 1e-6, {1e-12, 0.1},
               "The chance that noise alone crosses the threshold, for each cell of each map.");
    s.choice(f.dimensions, "dimensions", "Dimensions", {"both", "range", "doppler"},
             "The axes along which the training cells lie.");
    s.integer(f.rangeGuard, "range_guard", "Range guard", {}, {0, mostRangeReach},
              "The cells left out on each side of the cell under test. Auto covers the main lobe "
              "of a target.");
    s.integer(f.rangeTraining, "range_training", "Range training", {}, {0, mostRangeReach},
              "The training cells on each side, beyond the guard. Auto takes enough for a small "
              "loss.");
    s.integer(f.dopplerGuard, "doppler_guard", "Doppler guard", {}, {0, mostDopplerReach},
              "The same as the range guard, along Doppler.");
    s.integer(f.dopplerTraining, "doppler_training", "Doppler training", {}, {0, mostDopplerReach},
              "The same as the range training, along Doppler.");
    s.quantity(f.rank, "rank", "Rank", Unit::none, 0.75, {0.25, 0.95},
               "The share of the training cells that are no stronger than the one which sets the "
               "threshold.");
    f.rangeGuard.when = f.rangeTraining.when = {&f.dimensions, {"both", "range"}};
    f.dopplerGuard.when = f.dopplerTraining.when = {&f.dimensions, {"both", "doppler"}};
    f.rank.when = {&f.method, {"ordered-statistic"}};
}

} // namespace cw::radar
