#include "core/burst/live/stream_source.hpp"

#include "core/burst/detection/kept_cutouts.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/live/packet_spectra.hpp"
#include "core/burst/model/sky_settings.hpp"
#include "core/burst/run/setup.hpp"

namespace cw::burst {

bool takesPackets(const Scenario& scenario) {
    return originOf(scenario, fields().stream) != stream::Origin::none;
}

OpenedSource openStream(const Scenario& scenario) {
    const Fields& f = fields();
    if (!scenario.paths(f.inputFiles).empty()) {
        scenario.reject(f.stream.source, "takes packets, and input.files names a recording; set it "
                                         "to none, or leave the recording out");
    }
    SourceInfo info = PacketSetup(scenario).info();
    if (info.samples == 0) {
        info.samples = std::llround(usualStreamSeconds / info.band.sampleTime);
    }
    OpenedSource opened;
    const stream::Origin origin = originOf(scenario, f.stream);
    if (origin == stream::Origin::simulation || origin == stream::Origin::loopback) {
        opened.sky = skyOf(scenario);
        std::ranges::copy(checkSky(scenario, opened.sky, info), std::back_inserter(info.warnings));
    } else if (origin == stream::Origin::files && !skyOf(scenario).isEmpty()) {
        info.warnings.emplace_back("Bursts and pulsars are not added to recorded packets. Write "
                                   "the spectra as .fil, and add them to that.");
    }
    opened.source = std::make_shared<KeptCutouts>(std::move(info));
    return opened;
}

} // namespace cw::burst
