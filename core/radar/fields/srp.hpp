#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::radar {

/// What an SRP packet's header does not say.
struct SrpFields {
    Field format, fractionBits, samples, epoch;
};

void declare(SrpFields& f, SectionBuilder s);

} // namespace cw::radar
