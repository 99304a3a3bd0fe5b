#include "core/wavefront/kind.hpp"

#include "core/run/blocks.hpp"
#include "core/stream/intake.hpp"
#include "core/wavefront/captures.hpp"
#include "core/wavefront/fields.hpp"
#include "core/wavefront/files.hpp"
#include "core/wavefront/rtms.hpp"
#include "core/wavefront/simulation.hpp"
#include "core/wavefront/watch.hpp"

namespace cw::wavefront {
namespace {

std::shared_ptr<const stream::Protocol> protocolOf(const Scenario& scenario) {
    return rtmsProtocol(sensorsOf(scenario), scenario.quantity(fields().frameRate));
}

Report check(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    constexpr double secondsPerPixel = 2e-9;
    const Fields& f = fields();
    double pixels = 0;
    for (const Sensor& sensor : sensorsOf(scenario)) {
        pixels += sensor.pixels() * scenario.quantity(f.frameRate);
    }
    Report report;
    report.figures.push_back({"pixel_rate", "Pixels a second", pixels, ""});
    stream::checkStream(report, scenario, f.stream, *protocolOf(scenario));
    if (stream::originOf(scenario, f.stream) == stream::Origin::simulation) {
        report.cost = splitCost(pixels * scenario.quantity(f.duration) * secondsPerPixel, 0);
    }
    return report;
}

RunResult run(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    RunResult result = watch(scenario, context);
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

std::optional<Description> describe(const std::filesystem::path& file) {
    const std::optional<Description> dataset = describeFrames(file);
    return dataset ? dataset : describeCapture(file);
}

bool isLive(const Scenario& scenario) {
    return stream::isLive(scenario, fields().stream);
}

stream::PacketSources packets(const Scenario& scenario, const RunContext& /*context*/) {
    return stream::packetsOf(scenario, fields().stream, protocolOf(scenario),
                             [&] { return simulateSensors(scenario, sensorsOf(scenario)); });
}

} // namespace

const Kind& kind() {
    static const Kind wavefront{.schema = &fields().schema,
                                .products = {"latest", "frames"},
                                .rasterProducts = {"latest", "frames"},
                                .check = check,
                                .run = run,
                                .adopt = adoptCaptures,
                                .describe = describe,
                                .formats = {{{".h5", ".hdf5"}, "HDF5 dataset"},
                                            {{".csv"}, "Each frame's time and latency"},
                                            stream::packetFormat()},
                                .isLive = isLive,
                                .packets = packets};
    return wavefront;
}

} // namespace cw::wavefront
