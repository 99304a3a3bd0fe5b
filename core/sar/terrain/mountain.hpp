#pragma once

#include "core/sar/terrain/elevation.hpp"

namespace cw::sar {

/// A ridged mountain on the Earth. Its summit is `relief` above `foot`, and it is `width` across.
std::shared_ptr<const Elevation> mountain(Geodetic foot, double relief, double width,
                                          std::uint64_t seed);

} // namespace cw::sar
