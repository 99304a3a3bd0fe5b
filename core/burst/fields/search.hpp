#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

struct SearchFields {
    Field minDm, maxDm, snr, maxWidth, tolerance, trials, method;
};

void declare(SearchFields& f, SectionBuilder s);

} // namespace cw::burst
