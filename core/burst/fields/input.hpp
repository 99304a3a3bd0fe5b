#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

/// Which part of a recording to take, and what its header may have wrong.
struct InputFields {
    Field start, duration, polarization, coherentDm, flipBand, isSigned;
};

/// `files` is declared too, as the first of the section.
void declare(InputFields& f, Field& files, SectionBuilder s);

} // namespace cw::burst
