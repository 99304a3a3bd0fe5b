#pragma once

#include "core/radar/run/setup.hpp"
#include "core/run/dossier.hpp"

namespace cw::radar {

/// Keeps a live run's detections for export, since no second run would give them again.
std::shared_ptr<const Dossier> liveDossier(std::shared_ptr<const Setup> setup, Listing detections);

} // namespace cw::radar
