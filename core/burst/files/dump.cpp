#include "core/burst/files/dump.hpp"

#include "core/burst/fields.hpp"

#include <fstream>

namespace cw::burst {

namespace fs = std::filesystem;

std::optional<Scenario> scenarioOfDump(const std::vector<fs::path>& files) {
    if (files.size() != 1 || files.front().extension() != ".packets") {
        return std::nullopt;
    }
    const fs::path beside = fs::path(files.front()).replace_extension(".toml");
    std::string start(dumpHeading.size(), ' ');
    std::ifstream(beside).read(start.data(), std::ssize(start));
    if (start != dumpHeading) {
        return std::nullopt;
    }
    Scenario scenario = readScenario(beside, std::array{&fields().schema});
    // Both may have been renamed.
    scenario.set(fields().inputFiles, std::vector{files.front().string()});
    return scenario;
}

} // namespace cw::burst
