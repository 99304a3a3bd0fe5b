#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

/// What the packets of LOFAR and NenuFAR do not say of themselves.
struct RspFields {
    Field parset;
};

void declare(RspFields& f, SectionBuilder s);

} // namespace cw::burst
