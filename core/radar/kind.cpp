#include "core/radar/kind.hpp"

#include "core/radar/fields.hpp"
#include "core/radar/files/recording.hpp"
#include "core/radar/run/map_reel.hpp"
#include "core/radar/run/pipeline.hpp"
#include "core/radar/srp/transmission.hpp"
#include "core/radar/sweeps.hpp"
#include "core/run/blocks.hpp"
#include "core/stream/intake.hpp"

namespace cw::radar {
namespace {

Report check(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    return Setup(scenario).report();
}

RunResult run(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    RunResult result = process(scenario, std::make_shared<const Setup>(scenario), context);
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

std::shared_ptr<const Reel> reel(const Scenario& scenario) {
    if (takesPackets(scenario)) {
        scenario.reject(fields().stream.source, "gives frames only while it runs; run it");
    }
    return std::make_shared<MapReel>(std::make_shared<const Setup>(scenario));
}

bool isLive(const Scenario& scenario) {
    return stream::isLive(scenario, fields().stream);
}

stream::PacketSources packets(const Scenario& scenario, const RunContext& context) {
    const std::shared_ptr<const Source> source = sourceOf(scenario);
    const auto protocol = std::make_shared<const Srp>(scenario, source->sensor());
    return stream::packetsOf(scenario, fields().stream, protocol,
                             [&] { return transmit(source, protocol, context); });
}

} // namespace

const Kind& kind() {
    // Whatever the files hold, a run has a map to show.
    static const Kind radar{.schema = &fields().schema,
                            .products = outputProducts(),
                            .rasterProducts = outputProducts(),
                            .check = check,
                            .run = run,
                            .adopt = adoptRecording,
                            .describe = describeRecording,
                            .sweeps = &sweepSupport(),
                            .formats = outputFormats(),
                            .reel = reel,
                            .isLive = isLive,
                            .packets = packets,
                            .sharesWork = true};
    return radar;
}

} // namespace cw::radar
