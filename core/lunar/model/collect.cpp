#include "core/lunar/model/collect.hpp"

#include "core/lunar/files/recording.hpp"
#include "core/lunar/model/collect_report.hpp"
#include "core/lunar/model/flight.hpp"
#include "core/lunar/signal/recovery.hpp"
#include "core/sar/terrain/elevation.hpp"

#include <fmt/format.h>
#include <tbb/task_arena.h>

#include <mutex>
#include <numeric>

namespace cw::lunar {
namespace {

/// Above and below the heights that are known: for those between them, and for listed points.
constexpr double spareRelief = 2000;
constexpr double mostEchoSamples = 65536;

/// The ground under the beam over a whole collect.
struct Survey {
    std::vector<Geodetic> places;
    double meanHeight = 0;
    /// The most by which a height differs from that.
    double relief = 0;
};

Survey surveyGround(const Header& header, const sar::Elevation& elevation) {
    const Geometry overSphere(header, 0);
    const Axis times = surveyTimes(header);
    Survey survey;
    std::vector<double> heights;
    for (std::size_t i = 0; i < times.count; ++i) {
        const Sight sight = overSphere.echo(times.at(i)).sight;
        const std::vector<Vec3> outline = overSphere.outline(sight.rx, sight.beam);
        for (std::size_t k = 0; k < outline.size(); k += 2) {
            const Geodetic place = toGeodetic(lunarSphere, outline[k]);
            survey.places.push_back(place);
            heights.push_back(elevation.height(place.latitude, place.longitude));
        }
    }
    survey.meanHeight =
        std::reduce(heights.begin(), heights.end()) / static_cast<double>(heights.size());
    const auto [lowest, highest] = std::ranges::minmax(heights);
    survey.relief = std::max(highest - survey.meanHeight, survey.meanHeight - lowest);
    return survey;
}

std::string sourceOf(const Scenario& scenario, const CollectFields& f) {
    const std::vector<std::string>& files = scenario.paths(f.inputFiles);
    return files.empty() ? "the simulation" : files.front();
}

Recording recordingOf(const Scenario& scenario, const CollectFields& f,
                      const sar::Elevation* elevation) {
    const std::vector<std::string>& files = scenario.paths(f.inputFiles);
    if (files.size() > 1) {
        scenario.reject(f.inputFiles, "names several recordings; process one collect at a time");
    }
    return files.empty() ? Recording{planFlight(scenario, f, elevation), nullptr}
                         : openRecording(files.front());
}

} // namespace

struct Collect::Parts {
    Parts(const Scenario& scenario, const CollectFields& f)
        : elevation(sar::openElevation(scenario, f.terrain, Frame::moon)),
          recording(recordingOf(scenario, f, elevation.get())),
          survey(elevation ? surveyGround(recording.header, *elevation) : Survey()),
          geometry(recording.header, survey.meanHeight),
          window(echoWindow(geometry, survey.relief + spareRelief)),
          report(reportGeometry(geometry, window)) {
        if (window.spread * recording.header.sampleRate > mostEchoSamples) {
            throw InputError(
                fmt::format("{}: each pulse's echoes last {:.0f} samples, and the most is {:.0f}; "
                            "narrow the beam across the track, or lower the sample rate",
                            sourceOf(scenario, f), window.spread * recording.header.sampleRate,
                            mostEchoSamples));
        }
        if (elevation) {
            std::ranges::copy(sar::checkCoverage(scenario, f.terrain, *elevation, survey.places),
                              std::back_inserter(report.warnings));
        }
        if (!recording.samples) {
            auto samples =
                std::make_unique<SimulatedSamples>(scenario, f, geometry, elevation.get());
            simulation = samples.get();
            recording.header.calibration = samples->levels().unitEcho;
            recording.samples = std::move(samples);
            reportSimulation(scenario, f, geometry, *simulation, report);
        }
        recovery = std::make_unique<Recovery>(geometry, *recording.samples, window,
                                              scenario.flag(f.recover), sourceOf(scenario, f));
    }

    /// Isolated, a thread that holds the lock takes up no outside task that might want it too.
    auto inTurn(const auto& work) {
        const std::scoped_lock lock(mutex);
        return tbb::this_task_arena::isolate(work);
    }

    std::shared_ptr<const sar::Elevation> elevation;
    Recording recording;
    Survey survey;
    Geometry geometry;
    EchoWindow window;
    Report report;
    const SimulatedSamples* simulation = nullptr;
    std::unique_ptr<Recovery> recovery;
    std::mutex mutex;
};

Collect::Collect(const Scenario& scenario, const CollectFields& fields)
    : parts_(std::make_unique<Parts>(scenario, fields)) {}

Collect::~Collect() = default;

bool Collect::simulated() const {
    return parts_->simulation != nullptr;
}

bool Collect::calibrated() const {
    return parts_->recording.header.calibration.has_value();
}

double Collect::duration() const {
    return parts_->recording.header.duration();
}

double Collect::pulseInterval() const {
    return parts_->recording.header.pulseInterval;
}

double Collect::carrier() const {
    return parts_->recording.header.carrier;
}

double Collect::bandwidth() const {
    return parts_->recording.header.bandwidth;
}

Sight Collect::sight(double time) const {
    return parts_->geometry.echo(std::clamp(time, 0.0, duration())).sight;
}

std::vector<Vec3> Collect::footprint(double time) const {
    const Sight seen = sight(time);
    return parts_->geometry.outline(seen.rx, seen.beam);
}

std::array<Vec3, 2> Collect::swath(double time) const {
    return swathOf(parts_->geometry, sight(time));
}

double Collect::groundHeight() const {
    return parts_->geometry.groundHeight();
}

std::shared_ptr<const sar::Elevation> Collect::elevation() const {
    return parts_->elevation;
}

const std::vector<Target>& Collect::targets() const {
    static const std::vector<Target> none;
    return simulated() ? parts_->simulation->ground().targets() : none;
}

Report Collect::report() const {
    return parts_->report;
}

double Collect::bytesPerSecond() const {
    const Header& header = parts_->recording.header;
    const double bins = static_cast<double>(Gate::sizeFor(header, parts_->window.spread)) *
                        header.bandwidth / header.sampleRate;
    // A sight is held by its segment, by the span and, in parts, by the collection.
    return (polarisations * bins * sizeof(Complex) + 3 * sizeof(Sight)) / header.pulseInterval;
}

std::unique_ptr<Pulses> Collect::pulses(double from, double to, const RunContext& context) const {
    return parts_->inTurn([&] { return parts_->recovery->pulses(from, to, context); });
}

Report Collect::recovery() const {
    return parts_->inTurn([&] { return parts_->recovery->report(); });
}

std::string Collect::findings() const {
    return parts_->inTurn([&] { return parts_->recovery->findings(); });
}

void Collect::adoptFindings(std::string_view findings) const {
    parts_->inTurn([&] { parts_->recovery->adopt(findings); });
}

void Collect::record(hdf5::Writer& writer, const RunContext& context) const {
    const Recording& recording = parts_->recording;
    parts_->inTurn([&] { writeRecording(writer, recording.header, *recording.samples, context); });
}

} // namespace cw::lunar
