#include "core/radar/fields/input.hpp"

#include "core/io/file_type.hpp"
#include "core/scenario/section_builder.hpp"

#include <algorithm>

namespace cw::radar {
namespace {

void declareRadar(InputFields& f, SectionBuilder& s) {
    s.quantity(f.rate, "rate", "Sample rate", Unit::hertz, {}, {1, 1e12},
               "Samples a second on each channel. Auto takes it from the file.");
    s.numbers(f.prf, "prf", "Pulse rates", Unit::hertz, 1, {}, {1e-3, 1e9},
              "Pulses or chirps a second. With several, one burst at each makes a frame. Empty "
              "takes them from the file.");
    s.quantity(f.carrier, "carrier", "Carrier", Unit::hertz, {}, {1e3, 1e15},
               "The middle of the band or of the sampled sweep. Auto takes it from the file.");
    s.add(f.waveform, "waveform", "Waveform", FieldType::path, std::string(),
          "The transmitted pulse at the sample rate, as .npy, CSV or SigMF. With neither this nor "
          "a slope, the samples count as compressed.");
    s.quantity(f.slope, "slope", "Sweep slope", Unit::hertzPerSecond, {}, {-1e18, 1e18},
               "Marks the samples as dechirped FMCW. It is negative for a falling sweep.");
    s.quantity(f.firstRange, "first_range", "First range", Unit::metre, {}, {-1e9, 1e9},
               "The range of an echo that begins at the first sample. Auto is the file's, or 0.");
}

void declareLayout(InputFields& f, SectionBuilder& s) {
    s.integer(f.samples, "samples", "Samples a pulse", {}, {1, 0x1p22},
              "Auto is an array's last axis. For a stream it is the rate over the pulse rate, as "
              "in a capture without gaps.");
    s.integer(f.pulses, "pulses", "Pulses a burst", {}, {2, 0x1p16},
              "Those that make one map. Auto takes all of up to 4096, and otherwise makes frames.");
    s.integer(f.channels, "channels", "Channels", {}, {1, 1024}, "Auto is the file's, or 1.");
    s.integer(f.skip, "skip", "Skip", 0, {0, 0x1p50},
              "Those of each channel of a stream that come before its first pulse.");
    s.flag(f.continuous, "continuous", "Continuous", false,
           "A stream was captured without gaps, and may stop in the middle of a pulse.");
    s.quantity(f.framePeriod, "frame_period", "Frame period", Unit::second, {}, {1e-9, 1e6},
               "From one frame's start to the next. Auto is the file's, or leaves no pause.");
    s.numbers(f.azimuths, "azimuths", "Beam azimuths", Unit::degree, 1, {}, {-360, 360},
              "One for each channel, if the channels are beams and not antennas with one view.");
    s.flag(f.conjugate, "conjugate", "Conjugate", false,
           "For a receiver with I and Q the other way round, which mirrors the velocities.");
    s.add(f.dataset, "dataset", "HDF5 dataset", FieldType::text, std::string(),
          "The array of samples in an HDF5 file that holds several.");
    s.add(f.axes, "axes", "Axes", FieldType::text, std::string(),
          "An array's axes in order, among frame, pulse, channel, sample and iq. Empty is that "
          "order.");
}

void declareRaw(InputFields& f, SectionBuilder& s) {
    s.choice(f.format, "format", "Raw format", {"auto"},
             "Of a file without a header: complex or real; unsigned, signed or float; bits. Auto "
             "goes by the extension.");
    std::ranges::copy(rawFormatNames, std::back_inserter(f.format.choices));
    s.flag(f.bigEndian, "big_endian", "Big-endian", false,
           "A raw file has the most significant byte first.");
    s.integer(f.headerBytes, "header_bytes", "Header bytes", 0, {0, 0x1p50},
              "Those to pass over at the start of a raw file.");
    s.choice(f.interleave, "interleave", "Interleave", {"sample", "pulse"},
             "Whether a raw file changes channel after each sample or after each pulse.");
}

} // namespace

void declare(InputFields& f, Field& files, SectionBuilder s) {
    s.add(files, "files", "File", FieldType::paths, std::vector<std::string>(),
          "Recorded samples to process in place of a simulation: SigMF, .npy, HDF5 or raw.");
    declareRadar(f, s);
    declareLayout(f, s);
    declareRaw(f, s);
    for (Field* field :
         {&f.rate,        &f.prf,      &f.carrier,    &f.waveform,    &f.slope,
          &f.firstRange,  &f.samples,  &f.pulses,     &f.channels,    &f.skip,
          &f.framePeriod, &f.azimuths, &f.continuous, &f.conjugate,   &f.dataset,
          &f.axes,        &f.format,   &f.bigEndian,  &f.headerBytes, &f.interleave}) {
        field->when = {&files};
    }
}

} // namespace cw::radar
