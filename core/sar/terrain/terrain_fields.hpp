#pragma once

#include "core/scenario/field.hpp"

namespace cw::sar {

/// Adds the sections for terrain and maps.
void declareTerrain(Schema& schema, const Field& inputFiles);

} // namespace cw::sar
