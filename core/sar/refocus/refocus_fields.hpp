#pragma once

#include "core/scenario/field.hpp"

namespace cw::sar {

/// Adds the sections for autofocus, sub-apertures and interferograms.
void declareRefocus(Schema& schema, const Field& inputFiles);

} // namespace cw::sar
