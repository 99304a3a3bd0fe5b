#include "app/commands.hpp"

#include "app/interrupt.hpp"
#include "app/outputs.hpp"
#include "app/printing.hpp"
#include "app/sharing.hpp"
#include "core/burst/files/recording.hpp"
#include "core/image/kind.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/sigmf.hpp"
#include "core/lunar/kind.hpp"
#include "core/radar/files/recording.hpp"
#include "core/radar/kind.hpp"
#include "core/run/catalog.hpp"
#include "core/run/liveness.hpp"
#include "core/sar/kind.hpp"
#include "core/scan/kind.hpp"
#include "core/scatter/kind.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "core/scenario/words.hpp"
#include "core/transponder/kind.hpp"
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

Scenario openToFocus(const std::vector<std::string>& inputs) {
    const std::vector<fs::path> files(inputs.begin(), inputs.end());
    if (std::error_code ignored; fs::exists(files.front(), ignored)) {
        if (std::optional<Scenario> scenario = scan::adoptToFocus(files)) {
            return *std::move(scenario);
        }
    }
    Scenario scenario = openAsData(inputs);
    const Kind* kind = &kindOf(scenario);
    if (kind == &image::kind()) {
        throw InputError(fmt::format("{0}: is a finished image, with no echoes to focus; to "
                                     "measure or convert it, use `chirpwright run {0}`",
                                     inputs.front()));
    }
    if (kind != &sar::kind() && kind != &lunar::kind()) {
        throw InputError(fmt::format(
            "{}: holds no SAR cube, which is /cube/samples in an HDF5 file; for {}", inputs.front(),
            kind == &radar::kind() ? "a radar's pulses, use `chirpwright detect`"
                                   : "spectra, use `chirpwright search`"));
    }
    return scenario;
}

Scenario openBodies(const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
        if (std::error_code ignored; input.find_first_of("-0123456789") == 0 &&
                                     !scatter::isMeshFile(input) && !fs::exists(input, ignored)) {
            throw InputError(
                fmt::format("{} is one value too many for its option; to sweep, use "
                            "--thetas START STOP STEP, or --frequency with --bandwidth",
                            inQuotes(input)));
        }
    }
    return scatter::scenarioOfBodies(inputs);
}

Scenario openNamed(const Options& options) {
    const std::string& input = options.inputs.front();
    const auto requireData = [&](const char* command) {
        if (namesScenario(input)) {
            throw InputError(fmt::format("{0}: {1} takes data files; for a scenario, use "
                                         "`chirpwright run {0}`",
                                         input, command));
        }
    };
    switch (options.command) {
    case Command::focus:
        requireData("focus");
        return openToFocus(options.inputs);
    case Command::detect:
        requireData("detect");
        return radar::recordingScenario({options.inputs.begin(), options.inputs.end()});
    case Command::search:
        requireData("search");
        return burst::recordingScenario({options.inputs.begin(), options.inputs.end()});
    case Command::rcs:
        requireData("rcs");
        return openBodies(options.inputs);
    case Command::decode:
        // Here a pipe holds samples.
        if (std::error_code ignored; !fs::is_other(input, ignored)) {
            requireData("decode");
        }
        return transponder::recordingScenario(options.inputs);
    default:
        return openInputs(options.inputs);
    }
}

Outputs outputsOf(const Scenario& scenario, const Options& options) {
    try {
        return sortOutputs(options.outputs, kindOf(scenario));
    } catch (const InputError&) {
        // A damaged file passes for another kind's, and is then the real fault.
        kindOf(scenario).check(scenario, ui::readPicture);
        throw;
    }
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

/// Reads the meshes, and tells what cannot wait for the end of a run of hours: that a mesh seems to
/// be in the wrong units, or that there will be no such figure.
Report prepareBodies(const Scenario& scenario, const Options& options) {
    scatter::readMeshFiles(scenario, options.memory);
    if (&kindOf(scenario) != &scatter::kind()) {
        return {};
    }
    if (options.polar || !options.figure.empty()) {
        chooseFigure(scatter::outlineOf(scenario, options.products), options);
    }
    return options.json ? Report{} : scatter::kind().check(scenario, ui::readPicture);
}

/// Whether standard output carries the product itself, so that the report goes to standard error.
bool givesLines(const Options& options) {
    return options.command == Command::decode && options.outputs.empty() && !options.json;
}

Outcome compute(const Scenario& scenario, const Options& options, const Outputs& outputs,
                const Membership& member, const std::stop_token& interruption) {
    const bool live = isLive(kindOf(scenario), scenario);
    const bool shares = member && kindOf(scenario).sharesWork && !live;
    if (member && !shares) {
        member->workAlone(live ? "a live input comes only once"
                               : "this kind of run is not cut into parts");
    }
    Outcome outcome;
    outcome.opened = openBackend(options.backend, options.threads);
    StatusLine status(!options.quiet && leads(member));
    RunContext context;
    context.team = shares ? member : nullptr;
    context.backend = outcome.opened.backend;
    context.readPicture = ui::readPicture;
    context.memory = options.memory;
    context.datasets = outputs.datasets;
    context.products = options.products;
    (live ? context.finish : context.stop) = interruption;
    context.onProgress = [&status](double fraction) { status.showProgress(fraction); };
    if (live && !options.quiet) {
        context.onBulletin = [&status](const Bulletin& news) { status.showBulletin(news); };
    }
    if (givesLines(options) ||
        (live && !options.quiet && !options.json && options.command != Command::decode)) {
        context.onLines = [&status](std::string_view lines) {
            status.clear();
            fmt::print("{}", lines);
            std::fflush(stdout);
        };
    }
    outcome.result = kindOf(scenario).run(scenario, context);
    if (!leads(member)) {
        throw Dismissed();
    }
    warnOfSharing(outcome.result.report, member);
    return outcome;
}

void printOutcome(const Scenario& scenario, const Outcome& outcome, const Options& options,
                  const Membership& member) {
    const Report& report = outcome.result.report;
    if (options.json) {
        Json object = runJson(scenario, outcome.opened, outcome.written);
        addSharing(object, member);
        addReport(object, report);
        addListing(object, outcome.result.found);
        printJson(object);
        return;
    }
    if (!options.quiet) {
        Description lines = figureLines(report);
        std::ranges::copy(backendLines(outcome.opened), std::back_inserter(lines));
        addSharing(lines, member);
        // A search may write a page for each of a hundred candidates.
        const std::size_t named = std::min(outcome.written.size(), 2 * options.outputs.size() + 4);
        for (const std::string& file : std::span(outcome.written).first(named)) {
            lines.emplace_back("Wrote", file);
        }
        if (named < outcome.written.size()) {
            lines.emplace_back("More files",
                               fmt::format("{}; --json lists all", outcome.written.size() - named));
        }
        std::FILE* to = givesLines(options) ? stderr : stdout;
        printLines(lines, to);
        printListing(outcome.result.found, to);
    }
    printWarnings(report);
}

} // namespace

void runCommand(const Options& options, const Membership& member) {
    const Interrupt interrupt;
    Scenario scenario = openNamed(options);
    applySettings(scenario, options);
    const Kind& kind = kindOf(scenario);
    Outputs outputs = outputsOf(scenario, options);
    checkProducts(kind, options.products);
    if (!outputs.figures.empty() && !makesFigure(kind, options.products)) {
        throw InputError(
            fmt::format("-o {}: a figure needs a product to draw; add {} to --products",
                        outputs.figures.front().string(), alternatives(kind.rasterProducts)));
    }
    const bool ownFigure = options.outputs.empty() && !options.json && !givesLines(options) &&
                           makesFigure(kind, options.products);
    if ((options.polar || !options.figure.empty()) && outputs.figures.empty() && !ownFigure) {
        throw InputError("--figure and --polar need a figure to draw; add one, as in -o plot.png");
    }
    const std::string& input = options.inputs.front();
    if (leads(member)) {
        checkOutputs(ownFigure ? std::vector{freshFigureName(input).string()} : options.outputs,
                     options.inputs, scenario);
    }
    beginJob(member, scenario, options, interrupt.token());

    Report early;
    interrupt.runAbruptly([&] { early = prepareBodies(scenario, options); });
    printWarnings(leads(member) ? early : Report{});
    Outcome outcome = compute(scenario, options, outputs, member, interrupt.token());
    std::erase_if(outcome.result.report.warnings, [&](const std::string& warning) {
        return std::ranges::count(early.warnings, warning) > 0;
    });
    for (const std::string& file : options.outputs) {
        std::ranges::copy(filesWrittenAs(file), std::back_inserter(outcome.written));
    }
    if (ownFigure) {
        // Chosen again, since another run may have taken the name meanwhile.
        outputs.figures = {fs::absolute(freshFigureName(input))};
        outcome.written = {outputs.figures.front()};
    }
    for (const fs::path& file : outputs.scenarios) {
        writeFile(file, toToml(scenario, fs::absolute(file).parent_path()));
    }
    RunContext drawing;
    drawing.backend = outcome.opened.backend;
    drawing.readPicture = ui::readPicture;
    drawing.memory = options.memory;
    drawing.stop = isLive(kind, scenario) ? std::stop_token() : interrupt.token();
    writeMainFigure(outputs.figures, outcome.result, options, drawing);
    if (!ownFigure) {
        std::ranges::copy(writeCandidateFigures(outputs.figures, scenario, outcome.result, drawing),
                          std::back_inserter(outcome.written));
    }
    std::ranges::copy(idleSettings(scenario), std::back_inserter(outcome.result.report.warnings));
    printOutcome(scenario, outcome, options, member);
}

} // namespace cw::app
