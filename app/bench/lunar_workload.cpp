#include "app/bench/lunar_sums.hpp"
#include "app/bench/workloads.hpp"
#include "core/lunar/fields.hpp"
#include "core/lunar/kind.hpp"
#include "core/run/catalog.hpp"

#include <QTemporaryDir>

namespace cw::bench {

Result lunar(const Trial& trial) {
    const QTemporaryDir folder;
    if (!folder.isValid()) {
        throw std::runtime_error("the benchmark needs a temporary folder; set TMPDIR to one");
    }
    const std::filesystem::path recording = folder.filePath("recording.h5").toStdString();
    RunContext context;
    context.backend = {std::shared_ptr<Backend>(), &trial.backend};
    context.stop = trial.stop;

    Scenario simulation = openInputs({"example:lunar-benchmark"});
    if (trial.backend.sharesHostMemory()) {
        applyAssignment(simulation, "collect.duration=15");
    }
    context.datasets = {recording};
    context.products = {"recording"};
    lunar::kind().run(simulation, context);

    const Scenario scenario = openAsData({recording});
    context.products = {};
    Result result;
    Report report;
    result.seconds = trial.time([&] {
        context.datasets = {folder.filePath("maps.h5").toStdString()};
        std::filesystem::remove(context.datasets.front());
        report = lunar::kind().run(scenario, context).report;
    });
    const auto work = std::ranges::find(report.figures, "pixel_pulses", &Figure::key);
    result.rate = (work != report.figures.end() ? work->value : 0) / result.seconds;
    result.rateUnit = "pixel-pulses/s";

    const lunar::Collect collect(scenario, lunar::fields().collect);
    const lunar::Processor processor(scenario, collect);
    const lunar::LookedAxis& x = processor.grid().x;
    constexpr std::size_t checkedCells = 40;
    result.error = lunarError(processor, {x.cells().count / 2 * x.looks, checkedCells * x.looks},
                              100, context);
    return result;
}

} // namespace cw::bench
