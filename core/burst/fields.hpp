#pragma once

#include "core/scenario/scenario.hpp"

namespace cw::burst {

/// The settings of a burst scenario. Their keys, ranges and help are in fields.cpp and fields/.
struct Fields {
    Field seed;

    Field inputFiles;

    Schema schema;
};

const Fields& fields();

} // namespace cw::burst
