#include "core/burst/model/sources.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/files/recording.hpp"
#include "core/burst/live/stream_source.hpp"
#include "core/burst/model/injection.hpp"
#include "core/burst/model/sky_settings.hpp"
#include "core/burst/model/telescope.hpp"
#include "core/burst/relabelled.hpp"
#include "core/burst/voltage/voltage_source.hpp"

namespace cw::burst {

OpenedSource openSource(const Scenario& scenario) {
    if (takesPackets(scenario)) {
        return openStream(scenario);
    }
    const Fields& f = fields();
    OpenedSource opened;
    bool saturates = false;
    const bool simulated = scenario.paths(f.inputFiles).empty();
    if (simulated && scenario.flag(f.voltage.simulate)) {
        const Simulation simulation = simulationOf(scenario);
        opened = {openVoltageSimulation(scenario, simulation), simulation.sky};
    } else if (simulated) {
        const Simulation simulation = simulationOf(scenario);
        opened = {simulate(simulation), simulation.sky};
        saturates = scenario.word(f.telescope.sampleType) == "uint8" && maySaturate(simulation);
    } else {
        const auto recording = openRecording(scenario);
        opened.sky = skyOf(scenario, recording->info().startTime());
        opened.source = inject(recording, opened.sky);
    }
    std::vector<std::string> warnings = checkSky(scenario, opened.sky, opened.source->info());
    if (saturates) {
        warnings.emplace_back("A pulse may saturate the 8-bit samples and lose S/N. Set "
                              "telescope.sample_type to auto to keep it whole.");
    }
    warnOfIdleVoltageFields(scenario, warnings);
    if (!warnings.empty()) {
        SourceInfo info = opened.source->info();
        info.warnings.insert(info.warnings.end(), warnings.begin(), warnings.end());
        opened.source = std::make_shared<Relabelled>(opened.source, std::move(info));
    }
    return opened;
}

} // namespace cw::burst
