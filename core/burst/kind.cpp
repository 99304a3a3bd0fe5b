#include "core/burst/kind.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/files/recording.hpp"
#include "core/burst/live/stream_outlook.hpp"
#include "core/burst/live/stream_run.hpp"
#include "core/burst/live/stream_source.hpp"
#include "core/burst/run/dataset.hpp"
#include "core/burst/run/outlook.hpp"
#include "core/burst/run/outputs.hpp"
#include "core/burst/run/pipeline.hpp"
#include "core/burst/sweeps.hpp"
#include "core/run/team.hpp"

#include <utility>

namespace cw::burst {
namespace {

Report check(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    return takesPackets(scenario) ? checkStreamSearch(scenario) : outlookOf(Setup(scenario));
}

RunResult searchAlone(const Scenario& scenario, const RunContext& context) {
    RunContext alone = context;
    if (const std::shared_ptr<Team> team = std::exchange(alone.team, nullptr)) {
        team->workAlone("a stream is searched as it comes");
    }
    return searchStream(scenario, alone);
}

RunResult run(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    RunResult result = (takesPackets(scenario) ? searchAlone : search)(scenario, context);
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

bool isLive(const Scenario& scenario) {
    return stream::isLive(scenario, fields().stream);
}

std::optional<Description> describe(const std::filesystem::path& file) {
    const std::optional<Description> dataset = describeDataset(file);
    return dataset ? dataset : describeRecording(file);
}

} // namespace

const Kind& kind() {
    static const Kind burst{.schema = &fields().schema,
                            .products = outputProducts(),
                            .rasterProducts = searchProducts(),
                            .check = check,
                            .run = run,
                            .adopt = adoptRecording,
                            .describe = describe,
                            .sweeps = &sweepSupport(),
                            .formats = outputFormats(),
                            .isLive = isLive,
                            .packets = packetsToSend,
                            .sharesWork = true};
    return burst;
}

} // namespace cw::burst
