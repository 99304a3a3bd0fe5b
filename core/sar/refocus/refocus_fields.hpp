#pragma once

#include "core/scenario/field.hpp"

namespace cw::sar {

/// In the order of the choices of `autofocus.method`.
enum class AutofocusMethod { none, pga, satellites, both };

/// In the order of the choices of `interferogram.show`.
enum class FirstRaster { image, interferogram, coherence };

struct RefocusFields {
    Field method, points;
    Field frames, partLength;
    Field show, firstPair, secondPair, window;
};

const RefocusFields& refocusFields();

/// Adds the sections for autofocus, sub-apertures and interferograms.
void declareRefocus(Schema& schema, const Field& inputFiles);

} // namespace cw::sar
