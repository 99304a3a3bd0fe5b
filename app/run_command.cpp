#include "app/commands.hpp"

#include "app/interrupt.hpp"
#include "app/outputs.hpp"
#include "app/printing.hpp"
#include "core/io/atomic_file.hpp"
#include "core/run/catalog.hpp"
#include "core/scenario/words.hpp"
#include "ui/figure/export.hpp"
#include "ui/picture_reader.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cw::app {
namespace {

namespace fs = std::filesystem;

struct Outcome {
    OpenedBackend opened;
    RunResult result;
    std::vector<std::string> written;
};

Scenario openScenario(const Options& options) {
    if (options.command == Command::focus && namesScenario(options.inputs.front())) {
        throw InputError(fmt::format("{0}: focus takes data files; for a scenario, use "
                                     "`chirpwright run {0}`",
                                     options.inputs.front()));
    }
    Scenario scenario =
        options.command == Command::focus ? openAsData(options.inputs) : openInputs(options.inputs);
    applySettings(scenario, options);
    return scenario;
}

void checkProducts(const Kind& kind, const std::vector<std::string>& products) {
    for (const std::string& product : products) {
        if (std::ranges::count(kind.products, product) == 0) {
            throw InputError(fmt::format("--products: there is no product {}; {}",
                                         inQuotes(product), suggestChoice(product, kind.products)));
        }
    }
}

bool makesFigure(const Kind& kind, const std::vector<std::string>& products) {
    return products.empty() ||
           std::ranges::find_first_of(products, kind.rasterProducts) != products.end();
}

Outcome compute(const Scenario& scenario, const Options& options, const Outputs& outputs,
                const std::stop_token& stop) {
    Outcome outcome;
    outcome.opened = openBackend(options.backend, options.threads);
    StatusLine status(!options.quiet);
    RunContext context;
    context.backend = outcome.opened.backend;
    context.readPicture = ui::readPicture;
    context.memory = options.memory;
    context.datasets = outputs.datasets;
    context.products = options.products;
    context.stop = stop;
    context.onProgress = [&status](double fraction) { status.showProgress(fraction); };
    outcome.result = kindOf(scenario).run(scenario, context);
    return outcome;
}

void printOutcome(const Scenario& scenario, const Outcome& outcome, const Options& options) {
    const Report& report = outcome.result.report;
    if (options.json) {
        Json object = runJson(scenario, outcome.opened, outcome.written);
        addReport(object, report);
        printJson(object);
        return;
    }
    if (!options.quiet) {
        Description lines = figureLines(report);
        std::ranges::copy(backendLines(outcome.opened), std::back_inserter(lines));
        for (const std::string& file : outcome.written) {
            lines.emplace_back("Wrote", file);
        }
        printLines(lines);
    }
    printWarnings(report);
}

} // namespace

void runCommand(const Options& options) {
    const Interrupt interrupt;
    Outputs outputs = sortOutputs(options.outputs);
    const Scenario scenario = openScenario(options);
    const Kind& kind = kindOf(scenario);
    checkProducts(kind, options.products);
    if (!outputs.figures.empty() && !makesFigure(kind, options.products)) {
        throw InputError(
            fmt::format("-o {}: a figure needs a product to draw; add {} to --products",
                        outputs.figures.front().string(), alternatives(kind.rasterProducts)));
    }
    const bool ownFigure =
        options.outputs.empty() && !options.json && makesFigure(kind, options.products);
    const std::string& input = options.inputs.front();
    checkOutputs(ownFigure ? std::vector{freshFigureName(input).string()} : options.outputs,
                 options.inputs, scenario);

    Outcome outcome = compute(scenario, options, outputs, interrupt.token());
    outcome.written = options.outputs;
    if (ownFigure) {
        // Chosen again, since another run may have taken the name meanwhile.
        outputs.figures = {fs::absolute(freshFigureName(input))};
        outcome.written = {outputs.figures.front()};
    }
    for (const fs::path& file : outputs.scenarios) {
        writeFile(file, toToml(scenario, fs::absolute(file).parent_path()));
    }
    for (const fs::path& file : outputs.figures) {
        if (interrupt.token().stop_requested()) {
            throw Cancelled();
        }
        ui::saveFigure(*outcome.result.rasters.at(0), file);
    }
    std::ranges::copy(idleSettings(scenario), std::back_inserter(outcome.result.report.warnings));
    printOutcome(scenario, outcome, options);
}

} // namespace cw::app
