#pragma once

#include "core/scenario/section_builder.hpp"

namespace cw::sar {

struct ImageFields {
    Field method, tolerance, spacing, width, height, centerX, centerY, rangeWindow, azimuthWindow,
        keepPairs;
};

void declare(ImageFields& f, SectionBuilder s);

} // namespace cw::sar
