#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::radar {

struct CfarFields {
    Field method, pfa, dimensions, rangeGuard, rangeTraining, dopplerGuard, dopplerTraining, rank;
};

void declare(CfarFields& f, SectionBuilder s);

} // namespace cw::radar
