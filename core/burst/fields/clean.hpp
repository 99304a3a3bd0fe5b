#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

struct CleanFields {
    Field clip, threshold, badChannels, zeroDm, baseline;
    /// Rows of [low, high] in hertz. A channel is masked if its centre lies between them.
    Field maskedBands;
    /// In the source's own order, from 0.
    Field maskedChannels;
    /// Rows of [start, end] in seconds and [low, high] in hertz, on the spectrogram as recorded.
    Field maskedPatches;
};

void declare(CleanFields& f, SectionBuilder s);

} // namespace cw::burst
