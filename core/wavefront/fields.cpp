#include "core/wavefront/fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::wavefront {
namespace {

void declareSensor(Fields& f) {
    SectionBuilder s(f.schema, sensorSection, "Sensor", {}, 1, mostSensors);
    s.choice(f.model, "model", "Model", {"alice", "lisa", "freda", "custom"},
             "ALICE has 240 x 240 pixels, LISA 800 x 800, and FREDA's single read 320 x 256.");
    s.integer(f.id, "id", "Component", {}, {0, 65535},
              "The component id in its packets. Auto is its place in this list, from 1.");
    s.integer(f.width, "width", "Width", 240, {1, 4096}, "In pixels.");
    s.integer(f.height, "height", "Height", 240, {1, 4096}, "In pixels.");
    s.choice(f.bits, "bits", "Bits", {"16", "32"}, "Of a pixel, which is unsigned.");
    s.integer(f.packets, "packets", "Packets", 60, {1, 16384},
              "Those of a frame that hold pixels, each as many.");
    s.integer(f.extraBytes, "extra_bytes", "Extended info", 0, {0, 252},
              "The bytes between a packet's RTMS header and its pixels.");
    for (Field* field : {&f.width, &f.height, &f.bits, &f.packets, &f.extraBytes}) {
        field->when = {&f.model, {"custom"}};
    }
}

void declare(Fields& f) {
    f.schema.kind = "wavefront";
    SectionBuilder general(f.schema, "", "General", {});
    general.integer(f.seed, "seed", "Seed", 1, {0, 0x1p53}, "Picks all that is simulated.");
    general.quantity(f.frameRate, "frame_rate", "Frame rate", Unit::hertz, 500, {0.1, 1e5},
                     "Of every sensor.");
    declareSensor(f);
    stream::declare(f.stream, f.schema, stream::Origin::simulation, "4346-4353");

    SectionBuilder s(f.schema, "simulation", "Simulation",
                     {&f.stream.source, {"simulation", "loopback"}});
    s.quantity(f.duration, "duration", "Duration", Unit::second, 1, {1e-5, 1e7},
               "How long the sensors send.");
    s.quantity(f.wander, "wander", "Wander", Unit::none, 0.7, {0, 2},
               "How far turbulence moves a lenslet's spot along each axis, in pixels (RMS).");
    s.quantity(f.wind, "wind", "Wind", Unit::hertz, 20, {0, 1e4},
               "The lenslets that the turbulence crosses in a second.");
}

} // namespace

const Fields& fields() {
    // Declared in place, since conditions and the schema point at the fields.
    static Fields all;
    [[maybe_unused]] static const bool declared = (declare(all), true);
    return all;
}

} // namespace cw::wavefront
