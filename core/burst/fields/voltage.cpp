#include "core/burst/fields/voltage.hpp"

#include "core/io/file_type.hpp"
#include "core/scenario/section_builder.hpp"

#include <algorithm>

namespace cw::burst {

void declare(VoltageFields& f, const Field& files, const Field& source, SectionBuilder s) {
    s.flag(f.simulate, "simulate", "Simulate voltages", false,
           "The telescope records voltages, and its channels are the coarse ones.");
    s.quantity(f.dm, "dm", "Coherent DM", Unit::dispersionMeasure, 0, {0, 1e5},
               "The DM whose sweep is removed from the voltages within each channel.");
    s.integer(f.channels, "channels", "Fine channels", {}, {1, 16384},
              "Those into which each coarse channel of voltages is split. Auto balances the sweep "
              "within a channel against the length of a sample. In a stream it is a power of "
              "two up to 256, and auto is up to 16.");
    s.integer(f.average, "average", "Average", {}, {1, 0x1p24},
              "The samples of a fine channel whose power makes one spectrum. Auto is at least 16.");
    s.quantity(f.rate, "rate", "Sample rate", Unit::hertz, {}, {1, 1e12},
               "Voltages a second in each coarse channel. Auto takes it from the file.");
    s.quantity(f.frequency, "frequency", "Frequency", Unit::hertz, {}, {1e3, 1e13},
               "The middle of the voltages' whole band, on the sky. Auto takes it from the file.");
    s.choice(f.sideband, "sideband", "Sideband", {"auto", "upper", "lower"},
             "In the lower one, the sky's frequency falls within each coarse channel and from one "
             "to the next. Auto is the file's, or upper.");
    s.choice(f.format, "format", "Raw format", {"auto"},
             "Of voltages without a header: complex or real; unsigned, signed or float; bits. Auto "
             "goes by the extension.");
    std::ranges::copy(rawFormatNames, std::back_inserter(f.format.choices));
    s.integer(f.coarseChannels, "coarse_channels", "Coarse channels", {}, {1, 65536},
              "In raw or SigMF voltages. Auto is 1.");
    s.integer(f.polarizations, "polarizations", "Polarizations", {}, {1, 2},
              "In raw voltages. Auto is 1.");
    s.choice(f.order, "order", "Order", {"auto", "tfp", "tpf"},
             "Of time, frequency and polarization in a DADA, SigMF or raw file, slowest first. "
             "Auto is the file's, or tfp.");
    f.dm.when = {&source, {"none"}};
    f.simulate.when = {&files, {""}};
    for (Field* field : {&f.rate, &f.frequency, &f.sideband, &f.format, &f.coarseChannels,
                         &f.polarizations, &f.order}) {
        field->when = {&files};
    }
}

} // namespace cw::burst
