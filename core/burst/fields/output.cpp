#include "core/burst/fields/output.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {

void declare(OutputFields& f, SectionBuilder s) {
    s.integer(f.cutouts, "cutouts", "Cut-outs", 100, {0, 100'000},
              "The most candidates that get a cut-out in a dataset: those that are kept, and then "
              "the strongest that are not rejected.")
        .isNote = true;
    s.numbers(f.verdicts, "verdicts", "Verdicts", Unit::none, 3, {}, {-1e9, 1e9},
              "Rows of a time in seconds, a DM, and 1 to keep or -1 to reject the candidate there. "
              "The window's table of candidates fills them in.")
        .isNote = true;
}

} // namespace cw::burst
