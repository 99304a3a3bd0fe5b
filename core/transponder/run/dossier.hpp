#pragma once

#include "core/transponder/run/logbook.hpp"

namespace cw::transponder {

/// To write files it decodes a file or a simulation again. Of a pipe it writes what was kept.
std::shared_ptr<const TrafficDossier> dossierOf(Hearing hearing, const Setup& setup);

} // namespace cw::transponder
