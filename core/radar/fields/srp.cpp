#include "core/radar/fields/srp.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::radar {

void declare(SrpFields& f, SectionBuilder s) {
    s.choice(f.format, "format", "Samples as", {"cf32", "cs16"},
             "I and Q, little-endian, as floats or as 16-bit counts.");
    s.integer(f.fractionBits, "fraction_bits", "Fraction bits", 5, {0, 30},
              "An amplitude of 1, which is that of the simulated noise, is 2 to this power in "
              "counts. A simulation clips at the ends of the counts.")
        .when = {&f.format, {"cs16"}};
    s.integer(f.samples, "samples", "Samples a packet", {}, {1, 16371},
              "A pulse's last packet holds the rest. Auto cuts a pulse into equal packets of up to "
              "8192 bytes of samples, which need jumbo frames.");
    s.quantity(f.epoch, "epoch", "Epoch", Unit::second, 0, {0, 4e9},
               "The time stamp, in seconds, of the first sample of some frame. Earlier packets are "
               "skipped.");
}

} // namespace cw::radar
