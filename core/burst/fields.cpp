#include "core/burst/fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {
namespace {

void declare(Fields& f) {
    const Condition simulated{&f.inputFiles, {""}};
    const auto section = [&](std::string_view key, const char* label, const Condition& when) {
        return SectionBuilder(f.schema, key, label, when);
    };
    f.schema.kind = "burst";
    section("", "General", {})
        .integer(f.seed, "seed", "Seed", 1, {0, 0x1p53}, "Picks all that is simulated.");
    declare(f.telescope, section("telescope", "Telescope", simulated));
    declare(f.interference,
            {f.schema, interferenceSection, "Interferer", simulated, 0, mostInterference});
    declare(f.burst, {f.schema, burstSection, "Burst", {}, 0, mostBursts});
    declare(f.pulsar, {f.schema, pulsarSection, "Pulsar", {}, 0, mostPulsars});
    declare(f.input, f.inputFiles, section("input", "Recording", {&f.stream.source, {"none"}}));
    declare(f.stream, f.schema, stream::Origin::none, "4346-4349");
    declare(f.rsp, f.stream.source, section("rsp", "Beamlets", {}));
    declare(f.live, section("live", "Live search", f.stream.streamed()));
    declare(f.voltage, f.inputFiles, f.stream.source, section("voltage", "Voltages", {}));
    declare(f.clean, section("clean", "Cleaning", {}));
    declare(f.search, section("search", "Search", {}));
    declare(f.output, section("output", "Output", {}));
}

} // namespace

const Fields& fields() {
    // Declared in place, since conditions and the schema point at the fields.
    static Fields all;
    [[maybe_unused]] static const bool declared = (declare(all), true);
    return all;
}

} // namespace cw::burst
