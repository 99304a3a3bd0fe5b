#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

struct OutputFields {
    Field cutouts;
    /// Read and changed through core/burst/run/verdicts.hpp.
    Field verdicts;
};

void declare(OutputFields& f, SectionBuilder s);

} // namespace cw::burst
