#pragma once

#include "core/lunar/model/collect_fields.hpp"

namespace cw::lunar {

struct Fields {
    CollectFields collect;
    struct {
        Field method, tolerance, spacing, spacingAlong, spacingAcross, width, height, centerX,
            centerY, rangeWindow, leastGain;
    } image;
    Field mapSpacing;
    Schema schema;
};

const Fields& fields();

} // namespace cw::lunar
