#include "core/sar/model/transmitters.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/model/constellation.hpp"
#include "core/signal/pulse_reader.hpp"

#include <fmt/format.h>

namespace cw::sar {

std::vector<Transmitter> readTransmitters(const Scenario& scenario) {
    const RadarFields& f = fields().radar;
    const std::vector<std::size_t> rows = transmittingSatellites(scenario);
    const std::size_t bands = scenario.word(f.bands) == "split" ? rows.size() : 1;
    const double total = scenario.quantity(f.bandwidth);
    const double width = total / static_cast<double>(bands);
    const Axis centers{scenario.quantity(f.carrier) - (total - width) / 2, width, bands};
    std::vector<Transmitter> transmitters;
    for (const std::size_t row : rows) {
        const std::size_t n = transmitters.size();
        const PulseReader reader(scenario, f, fields().satellite, row);
        const Waveform waveform{reader.modulation(), centers.at(n % bands), width,
                                scenario.quantity(f.pulseLength), n};
        const auto [joules, misfit] = reader.energy(waveform, f.frequencies.maximum,
                                                    bands > 1 ? "set radar.bands to shared, " : "");
        transmitters.push_back(
            {row, waveform, joules,
             misfit.empty() ? "" : fmt::format("The pulse of satellite {} {}.", row + 1, misfit)});
    }
    return transmitters;
}

} // namespace cw::sar
