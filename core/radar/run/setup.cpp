#include "core/radar/run/setup.hpp"

#include "core/radar/cfar/noise.hpp"
#include "core/radar/design/prediction.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/recording.hpp"
#include "core/radar/run/block_size.hpp"
#include "core/radar/srp/protocol.hpp"
#include "core/stream/intake.hpp"

namespace cw::radar {
namespace {

/// How a recording was read, since most of its fields say only "auto".
std::vector<Figure> layoutFigures(const Sensor& sensor, std::size_t frames) {
    const auto count = [](std::size_t n) { return static_cast<double>(n); };
    std::vector<Figure> figures{
        {"carrier", "Carrier", sensor.carrier, "Hz"},
        {"sample_rate", "Sample rate", sensor.sampleRate, "Hz"},
        {"prf", sensor.bursts() > 1 ? "First pulse rate" : "Pulse rate", sensor.prfs[0], "Hz"},
        {"samples", "Samples a pulse", count(sensor.samples), ""},
        {"pulses", "Pulses a burst", count(sensor.pulses), ""},
        {"channels", "Channels", count(sensor.channels), ""}};
    if (frames > 0) {
        figures.push_back({"frames", "Frames", count(frames), ""});
    }
    return figures;
}

} // namespace

std::shared_ptr<const Source> sourceOf(const Scenario& scenario) {
    if (std::shared_ptr<const Source> recording = openRecording(scenario)) {
        return recording;
    }
    return std::make_shared<const Study>(scenario);
}

Setup::Setup(const Scenario& scenario)
    : source(sourceOf(scenario)), study(std::dynamic_pointer_cast<const Study>(source)),
      sendsItself(!hasOutsideSender(scenario)), hasTruth(study && sendsItself),
      falseAlarmRate(scenario.quantity(fields().cfar.pfa)) {
    if (study) {
        const ClutterFields& clutter = fields().clutter;
        hasClutter = scenario.flag(clutter.ground.present) || scenario.flag(clutter.rain.present);
        double jamming = 0;
        for (std::size_t beam = 0; beam < source->sensor().channels; ++beam) {
            jamming += study->jamming(beam);
        }
        design = designProcessing(scenario, source->sensor(), nullptr, jamming);
    } else {
        design =
            designProcessing(scenario, source->sensor(),
                             dynamic_cast<const Recording&>(*source).opening(noisePulses).get());
    }
    if (takesPackets(scenario)) {
        design.sensor.frames = 0;
        protocol = std::make_shared<const Srp>(scenario, design.sensor);
        stream::checkStream(ofStream_, scenario, fields().stream, *protocol);
    }
}

Report Setup::report() const {
    const std::size_t frames = sendsItself ? source->sensor().frames : 0;
    Report report = hasTruth ? study->report() : Report{layoutFigures(design.sensor, frames), {}};
    if (!study) {
        report.warnings = dynamic_cast<const Recording&>(*source).warnings();
    }
    std::ranges::copy(processingFigures(design), std::back_inserter(report.figures));
    std::ranges::copy(processingWarnings(design), std::back_inserter(report.warnings));
    std::ranges::copy(ofStream_.figures, std::back_inserter(report.figures));
    std::ranges::copy(ofStream_.warnings, std::back_inserter(report.warnings));
    const Cost processing = costOf(design, frames);
    report.cost.coreSeconds += processing.coreSeconds;
    report.cost.gpuSeconds += processing.gpuSeconds;
    return report;
}

} // namespace cw::radar
