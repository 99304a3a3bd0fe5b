#include "core/transponder/fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::transponder {
namespace {

void declareInput(Fields& all, SectionBuilder s) {
    auto& f = all.input;
    s.add(all.inputFiles, "files", "File", FieldType::paths, std::vector<std::string>(),
          "I/Q samples to decode in place of a simulation: a raw file, SigMF, NumPy, a named pipe, "
          "or - for standard input.");
    s.choice(
        f.format, "format", "Format",
        {"auto", "cu8", "cs8", "cu16", "cs16", "cs32", "cf16", "cf32", "cf64"},
        "Of raw samples. Auto follows the extension, and is otherwise cu8, as rtl_sdr writes.");
    s.quantity(f.rate, "rate", "Sample rate", Unit::hertz, {}, {2e6, 1e9},
               "Auto is SigMF's, or else the usual rate at which Mode S messages decode.");
    s.choice(
        f.channels, "channels", "Channels", {"auto", "1", "3"},
        "Three are the sum, difference and control, sample by sample. Auto is the file's, or 1.");
    s.quantity(f.frequency, "frequency", "Centre frequency", Unit::hertz, {}, {5e8, 2e9},
               "What the recorder was tuned to. Auto is SigMF's, or 1090 MHz.");
    for (Field* field : {&f.format, &f.rate, &f.channels, &f.frequency}) {
        field->when = {&all.inputFiles};
    }
}

void declareReceiver(Fields& all, SectionBuilder s) {
    auto& f = all.receiver;
    s.quantity(f.latitude, "latitude", "Latitude", Unit::degree, {}, {-90, 90},
               "Of the antenna, north of the equator. Auto is unknown, or 52° in a simulation.");
    s.quantity(f.longitude, "longitude", "Longitude", Unit::degree, {}, {-180, 360},
               "East of Greenwich. Auto is unknown, or 5° in a simulation.");
    s.flag(f.modeS, "mode_s", "Mode S", true, "Decode Mode S and ADS-B.");
    s.integer(f.repair, "repair", "Bits to repair", 1, {0, 2},
              "The most bits of a message that its parity may mend.")
        .when = {&f.modeS, {"true"}};
    s.flag(f.modeAc, "mode_ac", "Mode A/C", true, "Decode the replies of Modes A and C.");
    s.quantity(f.modeAcSnr, "mode_ac_snr", "Least S/N of Mode A/C", Unit::decibel, {}, {3, 60},
               "These replies have no parity. Auto keeps noise from passing for one.")
        .when = {&f.modeAc, {"true"}};
}

void declare(Fields& f) {
    f.schema.kind = "transponder";
    SectionBuilder(f.schema, "", "General", {})
        .integer(f.seed, "seed", "Seed", 1, {0, 0x1p53}, "Picks all that is simulated.");
    declare(f.model, f.schema, {&f.inputFiles, {""}});
    declareInput(f, {f.schema, "input", "Recording", {}});
    declareReceiver(f, {f.schema, "receiver", "Receiver", {}});
    declare(f.interrogator, f.schema);
    SectionBuilder(f.schema, "plan", "Plan view", {})
        .quantity(f.planRange, "range", "Range", Unit::metre, {}, {100, 2e6},
                  "From the centre to the edge of the figure. Auto takes in every aircraft.");
}

} // namespace

const Fields& fields() {
    // Declared in place, since conditions and the schema point at the fields.
    static Fields all;
    [[maybe_unused]] static const bool declared = (declare(all), true);
    return all;
}

} // namespace cw::transponder
