#include "core/sar/terrain/terrain_fields.hpp"

namespace cw::sar {

void declareTerrain(Schema&, const Field&) {}

} // namespace cw::sar
