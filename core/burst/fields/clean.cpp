#include "core/burst/fields/clean.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {

void declare(CleanFields& f, SectionBuilder s) {
    s.flag(f.clip, "clip", "Clip outliers", true,
           "Replaces outlying samples by their channel's level, unless neighbouring channels show "
           "that they belong to a burst.");
    s.quantity(f.threshold, "threshold", "Outliers from (sigma)", Unit::none, 6, {4, 1000},
               "How far from its channel's level a sample is an outlier, in standard deviations.");
    s.flag(f.badChannels, "bad_channels", "Find bad channels", true,
           "Masks each channel for as long as it misbehaves, and levels one that only wanders.");
    s.flag(f.zeroDm, "zero_dm", "Zero-DM filter", true,
           "Takes each spectrum's mean away, and with it whatever reaches all channels at once. A "
           "burst loses S/N if its sweep is only a few times its width.");
    s.quantity(f.baseline, "baseline", "Baseline", Unit::second, {}, {1e-6, 1e6},
               "The time over which each channel's level is averaged. Bursts near this width lose "
               "S/N. Auto is 16384 samples, or 16 times the widest boxcar if that is more. It is "
               "never under 2048 samples.");
    s.numbers(f.maskedBands, "masked_bands", "Masked bands", Unit::hertz, 2, {}, {0, 1e13},
              "Pairs of frequencies, such as [1200 MHz, 1230 MHz]. The channels whose centres lie "
              "between them are left out.");
    s.numbers(f.maskedChannels, "masked_channels", "Masked channels", Unit::none, 1, {}, {0, 1e9},
              "Channels to leave out, counted from 0 in the file's order.");
    s.numbers(f.maskedPatches, "masked_patches", "Masked patches", Unit::none, 4, {}, {0, 1e13},
              "Rectangles of the spectrogram to leave out. Each is [start, end, low, high], in "
              "seconds from the start of the whole recording, and hertz.");
    f.threshold.when = {&f.clip, {"true"}};
}

} // namespace cw::burst
