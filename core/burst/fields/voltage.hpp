#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

/// How voltages become spectra, and what a file of them does not say of itself.
struct VoltageFields {
    Field simulate, dm, channels, average;
    Field rate, frequency, sideband, format, coarseChannels, polarizations, order;
};

/// `files` is `input.files`, and `source` is `stream.source`.
void declare(VoltageFields& f, const Field& files, const Field& source, SectionBuilder s);

} // namespace cw::burst
