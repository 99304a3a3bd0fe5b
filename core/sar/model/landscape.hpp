#pragma once

#include "core/io/picture.hpp"

#include <cstdint>

namespace cw::sar {

/// Invented country, different for each seed: fields, woods, roads and villages, and by chance a
/// coast with ships, a river, lakes and an airstrip. Its levels are those of the harbour.
Picture landscape(std::uint64_t seed);

} // namespace cw::sar
