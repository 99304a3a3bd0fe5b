#include "core/burst/fields/input.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {

void declare(InputFields& f, Field& files, SectionBuilder s) {
    s.add(files, "files", "Files", FieldType::paths, std::vector<std::string>(),
          "A recording to search in place of a simulation. Several filterbanks or PSRFITS files "
          "are joined by their start times.");
    s.quantity(f.start, "start", "Start", Unit::second, 0, {0, 1e9},
               "Where the search begins. Times still count from the start of the recording.");
    s.quantity(f.duration, "duration", "Duration", Unit::second, {}, {1e-9, 1e9},
               "How much to search. Auto goes on to the end.");
    s.choice(f.polarization, "polarization", "Polarization",
             {"total", "first", "second", "third", "fourth", "first+second"},
             "Of a file that holds several. Total is Stokes I, or the sum of the two hands.");
    s.quantity(f.coherentDm, "coherent_dm", "Coherent DM", Unit::dispersionMeasure, {}, {0, 1e5},
               "The DM that the recorder removed within each channel. Auto is the file's, or 0.");
    s.flag(f.flipBand, "flip_band", "Flip band", false,
           "The channels are stored the other way round than the header says.");
    s.flag(f.isSigned, "signed", "Signed", false,
           "Samples of 8 or 16 bits are signed, although the header does not say so.");
    for (Field* field :
         {&f.start, &f.duration, &f.polarization, &f.coherentDm, &f.flipBand, &f.isSigned}) {
        field->when = {&files};
    }
}

} // namespace cw::burst
