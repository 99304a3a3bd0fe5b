#include "core/radar/fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::radar {
namespace {

void declare(Fields& f) {
    const Condition simulated{&f.inputFiles, {""}};
    const auto section = [&](std::string_view key, const char* label, const Condition& when) {
        return SectionBuilder(f.schema, key, label, when);
    };
    f.schema.kind = "radar";
    section("", "General", simulated)
        .integer(f.seed, "seed", "Seed", 1, {0, 0x1p53},
                 "Picks the noise, the clutter and the targets' fluctuations.");
    declare(f.radar, section("radar", "Radar", simulated));
    declare(f.antenna, section("antenna", "Antenna", simulated));
    declare(f.target, {f.schema, targetSection, "Target", simulated, 0, mostTargets});
    declare(f.clutter, section("clutter", "Clutter", simulated));
    declare(f.jammer, section("jammer", "Jammer", simulated));
    declare(f.input, f.inputFiles, section("input", "Recording", {}));
    declare(f.processing, section("processing", "Processing", {}));
    declare(f.cfar, section("cfar", "CFAR", {}));
    stream::declare(f.stream, f.schema, stream::Origin::none, "4360");
    declare(f.srp, section("srp", "SRP", f.stream.streamed()));
}

} // namespace

const Fields& fields() {
    // Declared in place, since conditions and the schema point at the fields.
    static Fields all;
    [[maybe_unused]] static const bool declared = (declare(all), true);
    return all;
}

bool takesPackets(const Scenario& scenario) {
    return stream::originOf(scenario, fields().stream) != stream::Origin::none;
}

bool hasOutsideSender(const Scenario& scenario) {
    using enum stream::Origin;
    const stream::Origin origin = stream::originOf(scenario, fields().stream);
    return origin == udp || origin == dpdk || origin == files;
}

} // namespace cw::radar
