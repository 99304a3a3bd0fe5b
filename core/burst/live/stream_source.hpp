#pragma once

// A stream of packets, for all that looks at a scenario without running it.

#include "core/burst/model/sources.hpp"

namespace cw::burst {

bool takesPackets(const Scenario& scenario);

/// The stream's band and length, without spectra. It opens no socket. Throws InputError.
OpenedSource openStream(const Scenario& scenario);

} // namespace cw::burst
