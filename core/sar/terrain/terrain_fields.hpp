#pragma once

#include "core/scenario/section_builder.hpp"

namespace cw::sar {

/// The [terrain] section of any kind.
struct TerrainFields {
    Field file, height, offset, datum, interpolation;
};

void declare(TerrainFields& f, SectionBuilder s);

/// The SAR kind's [terrain] and [map].
struct GroundFields {
    TerrainFields terrain;
    Field shape, relief, width, focusOn;
    Field crs, samples;
};

/// Valid once fields() has been called.
const GroundFields& groundFields();

/// Adds the sections for terrain and maps.
void declareTerrain(Schema& schema, const Field& inputFiles);

} // namespace cw::sar
