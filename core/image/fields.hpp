#pragma once

#include "core/scenario/field.hpp"

namespace cw::image {

struct Fields {
    Schema schema;
    Field files;
    Field centerX, centerY, width, height;
    Field window;
};

const Fields& fields();

} // namespace cw::image
