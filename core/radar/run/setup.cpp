#include "core/radar/run/setup.hpp"

#include "core/radar/cfar/noise.hpp"
#include "core/radar/design/prediction.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/recording.hpp"
#include "core/radar/run/block_size.hpp"

namespace cw::radar {
namespace {

/// How a recording was read, since most of its fields say only "auto".
std::vector<Figure> layoutFigures(const Sensor& sensor) {
    const auto count = [](std::size_t n) { return static_cast<double>(n); };
    return {{"carrier", "Carrier", sensor.carrier, "Hz"},
            {"sample_rate", "Sample rate", sensor.sampleRate, "Hz"},
            {"prf", sensor.bursts() > 1 ? "First pulse rate" : "Pulse rate", sensor.prfs[0], "Hz"},
            {"samples", "Samples a pulse", count(sensor.samples), ""},
            {"pulses", "Pulses a burst", count(sensor.pulses), ""},
            {"channels", "Channels", count(sensor.channels), ""},
            {"frames", "Frames", count(sensor.frames), ""}};
}

} // namespace

Setup::Setup(const Scenario& scenario) : falseAlarmRate(scenario.quantity(fields().cfar.pfa)) {
    if (const std::shared_ptr<const Recording> recording = openRecording(scenario)) {
        source = recording;
        design =
            designProcessing(scenario, source->sensor(), recording->opening(noisePulses).get());
        return;
    }
    source = study = std::make_shared<const Study>(scenario);
    const ClutterFields& clutter = fields().clutter;
    hasClutter = scenario.flag(clutter.ground.present) || scenario.flag(clutter.rain.present);
    double jamming = 0;
    for (std::size_t beam = 0; beam < source->sensor().channels; ++beam) {
        jamming += study->jamming(beam);
    }
    design = designProcessing(scenario, source->sensor(), nullptr, jamming);
}

Report Setup::report() const {
    Report report = study ? study->report()
                          : Report{layoutFigures(design.sensor),
                                   dynamic_cast<const Recording&>(*source).warnings()};
    std::ranges::copy(processingFigures(design), std::back_inserter(report.figures));
    std::ranges::copy(processingWarnings(design), std::back_inserter(report.warnings));
    const Cost processing = costOf(design);
    report.cost.coreSeconds += processing.coreSeconds;
    report.cost.gpuSeconds += processing.gpuSeconds;
    return report;
}

} // namespace cw::radar
