#pragma once

#include "core/burst/model/sky.hpp"
#include "core/burst/source.hpp"

#include <memory>

namespace cw::burst {

/// A source with pulses added, in proportion to each channel's measured noise. Its samples are
/// floats, so that no pulse is clipped or rounded away. Dead and constant channels and lost spectra
/// stay as they are. An empty sky gives the source itself.
std::shared_ptr<const Source> inject(std::shared_ptr<const Source> source, Sky sky);

} // namespace cw::burst
