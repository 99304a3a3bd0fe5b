#include "core/sar/refocus/refocus_fields.hpp"

#include "core/sar/fields.hpp"
#include "core/scenario/section_builder.hpp"
#include "core/signal/coherence.hpp"

namespace cw::sar {
namespace {

RefocusFields& declared() {
    static RefocusFields all;
    return all;
}

void declareAutofocus(RefocusFields& f, SectionBuilder s) {
    s.choice(f.method, "method", "Method", {"none", "pga", "satellites", "both"},
             "Pga finds each pulse's phase error by phase-gradient autofocus. Satellites finds the "
             "errors between their clocks.");
    s.integer(f.points, "points", "Points", 128, {1, 4096},
              "The most bright points that the errors are estimated from.")
        .when = {&f.method, {"pga", "satellites", "both"}};
}

void declarePlayback(RefocusFields& f, SectionBuilder s) {
    s.integer(f.frames, "frames", "Frames", 0, {0, 1024},
              "Images from a part of the aperture that slides along it, to play. 0 makes none.");
    s.quantity(f.partLength, "length", "Length", Unit::none, 0.25, {1e-4, 1},
               "The share of the pulses that each frame takes.");
}

void declareInterferogram(RefocusFields& f, SectionBuilder s) {
    s.choice(f.show, "show", "Main image", {"image", "interferogram", "coherence"},
             "What a run shows first, and draws as its figure.");
    s.integer(f.firstPair, "first", "First pair", 1, {1, 65536},
              "Pairs count from 1, through the transmitters of each receiver in turn.");
    s.integer(f.secondPair, "second", "Second pair", {}, {1, 65536},
              "Auto is the same transmitter with the next receiver.")
        .when = {&f.show, {"interferogram", "coherence"}};
    s.integer(f.window, "window", "Window", usualCoherenceWindow, {1, widestCoherenceWindow},
              "The side of the square of pixels that is averaged. An even one takes one more.");
}

} // namespace

const RefocusFields& refocusFields() {
    fields(); // declares them
    return declared();
}

void declareRefocus(Schema& schema, const Field& /*inputFiles*/) {
    declareAutofocus(declared(), {schema, "autofocus", "Autofocus", {}});
    declarePlayback(declared(), {schema, "playback", "Sub-apertures", {}});
    declareInterferogram(declared(), {schema, "interferogram", "Interferogram", {}});
}

} // namespace cw::sar
