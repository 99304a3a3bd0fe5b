#include "core/transponder/kind.hpp"

#include "core/run/blocks.hpp"
#include "core/run/sweep_support.hpp"
#include "core/transponder/fields.hpp"
#include "core/transponder/files/claims.hpp"
#include "core/transponder/files/outputs.hpp"
#include "core/transponder/run/pipeline.hpp"
#include "core/transponder/run/setup.hpp"
#include "core/transponder/run/views.hpp"

namespace cw::transponder {
namespace {

Report check(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    return Setup(scenario).report();
}

RunResult run(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    RunResult result = decode(scenario, context);
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

bool isLive(const Scenario& scenario) {
    const std::vector<std::string>& files = scenario.paths(fields().inputFiles);
    return files.size() == 1 && isPipe(files.front());
}

Grid grid(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    if (isLive(scenario)) {
        scenario.reject(fields().inputFiles, "a pipe can be read only once; record it with "
                                             "-o FILE.sigmf-meta, and sweep over that");
    }
    const Setup setup(scenario);
    const Axis axis = planAxis(setup.planRange.value_or(
        setup.simulation ? rangeOf(trueAircraft(*setup.simulation, setup.duration())) : 400e3));
    return {axis, axis};
}

Grid fixGrid(Scenario& scenario, const Grid& wanted) {
    if (scenario.isAuto(fields().planRange)) {
        scenario.set(fields().planRange, std::clamp(-wanted.x.start, fields().planRange.minimum,
                                                    fields().planRange.maximum));
    }
    return grid(scenario, {});
}

} // namespace

const Kind& kind() {
    static const SweepSupport sweeps{.leadingFigures = {"mode_s_yield", "mode_ac_yield",
                                                        "azimuth_error", "false_mode_ac", "mode_s",
                                                        "mode_ac", "aircraft"},
                                     .grid = grid,
                                     .fixGrid = fixGrid,
                                     .usualSweep = {"simulation.snr", "4:20:2"}};
    // Whatever the files hold, a run has a plan to show.
    static const Kind transponder{.schema = &fields().schema,
                                  .products = outputProducts(),
                                  .rasterProducts = outputProducts(),
                                  .check = check,
                                  .run = run,
                                  .adopt = adoptFiles,
                                  .describe = describeFile,
                                  .sweeps = &sweeps,
                                  .formats = outputFormats(),
                                  .isLive = isLive};
    return transponder;
}

} // namespace cw::transponder
