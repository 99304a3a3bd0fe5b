#include "core/burst/files/dump.hpp"

#include "core/burst/fields.hpp"
#include "core/io/signature.hpp"

namespace cw::burst {

namespace fs = std::filesystem;

std::optional<fs::path> sidecarOfDump(const fs::path& packets) {
    const fs::path beside = fs::path(packets).replace_extension(".toml");
    return packets.extension() == ".packets" && fileStartsWith(beside, dumpHeading)
               ? std::optional(beside)
               : std::nullopt;
}

std::optional<Scenario> scenarioOfDump(const std::vector<fs::path>& files) {
    const std::optional<fs::path> beside =
        files.size() == 1 ? sidecarOfDump(files[0]) : std::nullopt;
    if (!beside) {
        return std::nullopt;
    }
    Scenario scenario = readScenario(*beside, std::array{&fields().schema});
    // Both may have been renamed.
    scenario.set(fields().inputFiles, std::vector{files.front().string()});
    return scenario;
}

} // namespace cw::burst
