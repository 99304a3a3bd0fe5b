#include "ui/editors/waveform/transmission.hpp"

#include "core/radar/design/design.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/recording.hpp"
#include "core/radar/model/study.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/transmitters.hpp"
#include "core/scenario/keys.hpp"
#include "core/signal/sampled_pulse.hpp"

namespace cw::ui {
namespace {

const Section* satellites() {
    return findSection(sar::fields().schema, sar::satelliteSection);
}

SentPulses readSatellites(const Scenario& scenario) {
    SentPulses sent{{}, chosen<Taper>(scenario, sar::fields().image.rangeWindow)};
    for (const sar::Transmitter& transmitter : sar::readTransmitters(scenario)) {
        sent.waveforms.push_back({satellites()->label, transmitter.satellite + 1,
                                  transmitter.waveform, transmitter.energy});
    }
    return sent;
}

SentPulses readRadar(const Scenario& scenario) {
    const radar::Study study(scenario);
    return {{{"Pulse", 0, study.waveform()}}, radar::rangeTaper(scenario, study.sensor())};
}

SentPulses readRecording(const Scenario& scenario) {
    const radar::Sensor sensor = radar::openRecording(scenario)->sensor();
    const Playback samples{std::make_shared<const SampledPulse>(sensor.pulse), sensor.sampleRate};
    return {{{"Pulse", 0, {samples, sensor.carrier, sensor.sampleRate}}},
            radar::rangeTaper(scenario, sensor)};
}

} // namespace

Transmission transmissionOf(const Scenario& scenario) {
    if (const sar::Fields& f = sar::fields(); &scenario.schema() == &f.schema) {
        const sar::SatelliteFields& s = f.satellite;
        return {
            .pulseFields = {&s.waveform, &s.waveformFile, &s.waveformRate, &f.radar.pulseLength},
            .bandFields = {&f.radar.bandwidth, &f.radar.bands, &f.image.rangeWindow},
            .file = &s.waveformFile,
            .switches = {{&s.transmits, true}, {&s.waveform, std::string("file")}},
            .rate = &s.waveformRate,
            .stations = satellites(),
            .transmits = &s.transmits,
            .read = readSatellites};
    }
    const radar::Fields& f = radar::fields();
    if (!scenario.paths(f.inputFiles).empty()) {
        return {.pulseFields = {&f.input.waveform},
                .bandFields = {&f.input.rate, &f.processing.rangeWindow},
                .file = &f.input.waveform,
                .read = readRecording};
    }
    const radar::RadarFields& r = f.radar;
    return {.pulseFields = {&r.mode, &r.waveform, &r.waveformFile, &r.waveformRate},
            .bandFields = {&r.bandwidth, &r.pulseLength, &f.processing.rangeWindow},
            .file = &r.waveformFile,
            .switches = {{&r.mode, std::string("pulsed")}, {&r.waveform, std::string("file")}},
            .rate = &r.waveformRate,
            .read = readRadar};
}

} // namespace cw::ui
