#include "app/commands.hpp"

#include "app/interrupt.hpp"
#include "app/printing.hpp"
#include "app/sharing.hpp"
#include "core/base/stop.hpp"
#include "core/io/atomic_file.hpp"
#include "core/run/catalog.hpp"
#include "core/run/output_check.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "core/scenario/words.hpp"
#include "core/sweep/sweep.hpp"
#include "core/sweep/table.hpp"
#include "ui/figure/export.hpp"
#include "ui/picture_reader.hpp"
#include "ui/sweep/sweep_figure.hpp"
#include "ui/sweep/sweepable.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>

namespace cw::app {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using sweep::Metric;
using sweep::Results;

/// The metrics of a printed table, unless --metric names them.
constexpr std::size_t tableMetrics = 4;
/// A longer table is printed only if no file takes it.
constexpr std::size_t shortTable = 50;

enum class Format { table, figure, dataset, scenario };

Format formatOf(const std::string& file) {
    const std::string extension = lowerCase(fs::path(file).extension().string());
    if (extension == ".csv") {
        return Format::table;
    }
    if (extension == ".h5" || extension == ".hdf5") {
        return Format::dataset;
    }
    if (extension == ".toml") {
        return Format::scenario;
    }
    if (std::ranges::count(ui::figureExtensions(), extension) == 0) {
        throw InputError(fmt::format("-o {}: the extension picks the format; use .csv for a table, "
                                     "{} for a figure, or .h5 for a dataset",
                                     file, alternatives(ui::figureExtensions())));
    }
    return Format::figure;
}

std::vector<sweep::Request::Entry> entriesOf(const Words& given, const char* option,
                                             const char* form) {
    std::vector<sweep::Request::Entry> entries;
    for (const std::string& text : given) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) {
            throw InputError(
                fmt::format("{}: {} has no values; write {}", option, inQuotes(text), form));
        }
        entries.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    return entries;
}

sweep::Settings settingsFor(const Options& options, const sweep::Plan& plan) {
    const Words products{"metrics", "image", "truth"};
    for (const std::string& product : options.products) {
        if (std::ranges::count(products, product) == 0) {
            throw InputError(fmt::format("--products: a sweep has no product {}; {}",
                                         inQuotes(product), suggestChoice(product, products)));
        }
    }
    sweep::Settings settings;
    if (options.outputs.empty()) {
        return settings;
    }
    const auto dataset = std::ranges::find(options.outputs, Format::dataset, formatOf);
    const auto holds = [&](const char* product) {
        return dataset != options.outputs.end() &&
               (options.products.empty() || std::ranges::count(options.products, product) > 0);
    };
    settings.keepBeside = dataset != options.outputs.end() ? *dataset : options.outputs.front();
    settings.images = holds("image");
    settings.truth = holds("truth");
    // Also without a figure, so that one can be added to a sweep that resumes.
    settings.shrink = ui::figureThumbnails(plan);
    return settings;
}

/// The metric with this key or, failing that, the first target's.
const Metric& metricNamed(const Results& results, const std::string& key) {
    for (const std::string& name : {key, "target.1." + key}) {
        if (const Metric* metric = results.find(name)) {
            return *metric;
        }
    }
    Words keys;
    for (const Metric& metric : results.metrics()) {
        if (!metric.key.starts_with("target.") || metric.key.starts_with("target.1.")) {
            keys.push_back(metric.key);
        }
    }
    throw InputError(fmt::format("--metric: the runs have no figure {}; {}", inQuotes(key),
                                 suggestChoice(key, keys)));
}

std::vector<const Metric*> chooseMetrics(const Results& results, const Options& options) {
    std::vector<const Metric*> metrics;
    metrics.reserve(options.metrics.size());
    for (const std::string& key : options.metrics) {
        metrics.push_back(&metricNamed(results, key));
    }
    if (metrics.empty()) {
        metrics = results.ranked(kindOf(results.plan().base()));
        const auto changing =
            std::ranges::count_if(metrics, [](const Metric* one) { return one->spread() > 0; });
        const std::size_t shown =
            changing > 0 ? std::min<std::size_t>(changing, tableMetrics) : tableMetrics;
        metrics.resize(std::min(metrics.size(), shown));
    }
    return metrics;
}

/// Finds a slip in --metric with the first point, and not after hours. The figures that are known
/// to come and go, as with noise or targets, may yet appear at a later point.
void refuseMisspeltMetrics(const Results& results, const Options& options) {
    const Words& known = kindOf(results.plan().base()).sweeps->leadingFigures;
    for (const std::string& key : options.metrics) {
        if (!key.starts_with("target.") && std::ranges::count(known, key) == 0 &&
            std::ranges::count(known, "target.1." + key) == 0) {
            metricNamed(results, key);
        }
    }
}

void writeOutputs(sweep::Sweep& sweep, const Results& results, const Options& options,
                  const std::stop_token& stop) {
    const std::vector<const Metric*> metrics = chooseMetrics(results, options);
    for (const std::string& file : options.outputs) {
        throwIfStopped(stop);
        switch (formatOf(file)) {
        case Format::table:
            sweep::writeCsv(results, file);
            break;
        case Format::figure:
            ui::withFonts(
                [&] { ui::saveAtNaturalSize(*ui::drawingOf(results, *metrics.at(0)), file); });
            break;
        case Format::dataset:
            sweep.writeDataset(results, file);
            break;
        case Format::scenario:
            writeFile(file, toToml(results.plan().base(), fs::absolute(file).parent_path()));
            break;
        }
    }
}

Json valuesJson(const sweep::Plan& plan, std::size_t variable) {
    Json values = Json::array();
    for (std::size_t point = 0; point < plan.size(); ++point) {
        std::visit(
            [&]<class T>(const T& value) {
                if constexpr (std::is_same_v<T, std::monostate>) {
                    values.push_back("auto");
                } else {
                    values.push_back(value);
                }
            },
            plan.value(point, variable));
    }
    return values;
}

Json toJson(const Results& results) {
    const sweep::Plan& plan = results.plan();
    Json object{{"points", plan.size()},
                {"fields", Json::object()},
                {"metrics", Json::object()},
                {"skipped", Json::array()}};
    for (std::size_t index = 0; index < plan.variables().size(); ++index) {
        const sweep::Variable& variable = plan.variables()[index];
        object["fields"][variable.key()] = {{"label", variable.label()},
                                            {"unit", variable.unit()},
                                            {"values", valuesJson(plan, index)}};
    }
    for (const Metric& metric : results.metrics()) {
        Json entry{{"label", metric.label}, {"unit", metric.unit}, {"values", metric.values}};
        if (!metric.predicted.empty()) {
            entry["predicted"] = metric.predicted;
        }
        object["metrics"][metric.key] = std::move(entry);
    }
    for (const auto& [point, reason] : results.problems()) {
        object["skipped"].push_back({{"point", point}, {"reason", reason}});
    }
    return object;
}

void print(const Results& results, std::size_t resumed, const OpenedBackend& opened,
           const Options& options, const Membership& member) {
    const sweep::Plan& plan = results.plan();
    Report report{{}, results.warnings()};
    // A field that is idle in the scenario may have its effect at some of the points.
    for (const std::string& warning : idleSettings(plan.scenario(plan.size() - 1))) {
        if (std::ranges::count(idleSettings(plan.scenario(0)), warning) > 0 &&
            std::ranges::count(idleSettings(plan.base()), warning) > 0) {
            report.warnings.push_back(warning);
        }
    }
    if (options.json) {
        Json object = runJson(plan.base(), opened, options.outputs);
        object.update(toJson(results));
        object["resumed"] = resumed;
        addSharing(object, member);
        object["warnings"] = report.warnings;
        printJson(object);
        return;
    }
    if (!options.quiet) {
        if (options.outputs.empty() || plan.size() <= shortTable) {
            fmt::print("{}\n", sweep::formatTable(results, chooseMetrics(results, options)));
        }
        std::string points = std::to_string(plan.size());
        if (!results.problems().empty()) {
            points += fmt::format(", {} impossible", results.problems().size());
        }
        if (resumed > 0) {
            points += fmt::format(", {} from an earlier run", resumed);
        }
        Description lines{{"Points", points}};
        std::ranges::copy(backendLines(opened), std::back_inserter(lines));
        addSharing(lines, member);
        for (const std::string& file : options.outputs) {
            lines.emplace_back("Wrote", file);
        }
        printLines(lines);
    }
    printWarnings(report);
}

/// Returns how many points an earlier run had finished.
std::size_t runSweep(const std::shared_ptr<const sweep::Plan>& plan, RunContext context,
                     const Options& options, Results& results) {
    const bool writes = !context.team || context.team->leads();
    StatusLine status(!options.quiet && writes);
    context.onProgress = [&status](double fraction) { status.showProgress(fraction); };
    status.show(fmt::format("Checking {} points", plan->size()));
    sweep::Sweep sweep(kindOf(plan->base()), plan, settingsFor(options, *plan), context);
    if (writes) {
        checkOutputs(options.outputs, sweep.inputFiles(), plan->base());
    }
    sweep.run([&](const sweep::Point& point) {
        const bool first = results.metrics().empty();
        results.add(point);
        if (first) {
            refuseMisspeltMetrics(results, options);
        }
    });
    results.requireAny();
    status.show("Writing");
    writeOutputs(sweep, results, options, context.stop);
    sweep.finish();
    return sweep.resumed();
}

} // namespace

void sweepCommand(const Options& options, const Membership& member) {
    const Interrupt interrupt;
    std::ranges::for_each(options.outputs, formatOf);
    Scenario scenario = openInputs(options.inputs);
    ui::requireSweepable(kindOf(scenario));
    applySettings(scenario, options);
    const auto plan = std::make_shared<const sweep::Plan>(
        scenario, sweep::Request{entriesOf(options.varied, "--vary", "KEY=A,B,C"),
                                 entriesOf(options.drawn, "--draw", "KEY=LOW:HIGH"),
                                 static_cast<std::size_t>(options.count)});
    if (leads(member)) {
        checkOutputs(options.outputs, options.inputs, scenario);
    }
    beginJob(member, scenario, options, interrupt.token());
    interrupt.runAbruptly([&] { scatter::readMeshFiles(plan->scenario(0), options.memory); });

    const OpenedBackend opened = openBackend(options.backend, options.threads);
    RunContext context;
    context.backend = opened.backend;
    context.team = member;
    context.readPicture = ui::readPicture;
    context.memory = options.memory;
    context.stop = interrupt.token();
    Results results(plan);
    std::size_t resumed = 0;
    try {
        resumed = runSweep(plan, context, options, results);
    } catch (const std::exception&) {
        if (const std::size_t kept = results.finished().size(); kept > 0 && leads(member)) {
            std::cerr << (options.outputs.empty()
                              ? "chirpwright: with -o FILE, a sweep that stops can resume\n"
                              : fmt::format("chirpwright: {} of {} points are kept; the same "
                                            "sweep resumes from there\n",
                                            kept, plan->size()));
        }
        throw;
    }
    print(results, resumed, opened, options, member);
}

} // namespace cw::app
