#pragma once

#include "tests/ui/window/point_study.hpp"

namespace cw::test {

/// Its maps reach from 1.5 to 13.5 km and fold at 15 km and at 500 m/s.
inline constexpr std::string_view twoTargets = R"(kind = "radar"
target = [{range = "6 km", velocity = 125, snr = 30}, {range = "10 km", velocity = -62.5, snr = 36}]
[radar]
carrier = 2997924580
bandwidth = "1 MHz"
pulse_length = "10 us"
prf = "10 kHz"
pulses = 32
frames = 4
)";

inline ui::Study radarStudy(const Folder& folder, const std::vector<std::string>& settings = {}) {
    writeFile(folder.pathOf("radar.toml"), std::string(twoTargets));
    ui::Study study = ui::openStudy({folder.pathOf("radar.toml")});
    for (const std::string& setting : settings) {
        applyAssignment(study.scenario, setting);
    }
    return study;
}

} // namespace cw::test
