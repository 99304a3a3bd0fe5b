#include "app/options.hpp"

#include "app/completion.hpp"
#include "app/manual_page.hpp"
#include "app/option_types.hpp"
#include "app/shorthands.hpp"
#include "core/base/error.hpp"
#include "core/run/catalog.hpp"
#include "core/scenario/words.hpp"
#include "core/sweep/value_lists.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

namespace cw::app {
namespace {

using Words = std::vector<std::string>;

void addBackendOptions(CLI::App& app, Options& options) {
    addChecked(app,
               {.key = "--backend",
                .label = "auto|cpu|cuda",
                .type = FieldType::choice,
                .initial = "auto",
                .choices = {"auto", "cpu", "cuda"},
                .help = "Where to compute; auto takes CUDA when a device answers"},
               [&options](const Value& value) {
                   const auto& name = std::get<std::string>(value);
                   const auto named = name == "cpu" ? BackendChoice::cpu : BackendChoice::cuda;
                   options.backend = name == "auto" ? BackendChoice::automatic : named;
               });
    addCount(app, "--threads", options.threads, 4096, "CPU threads (default: every core)");
}

void addSetOption(CLI::App& app, Options& options) {
    addRepeated(
        app, "--set", "KEY=VALUE",
        [&options](const std::string& text) { options.assignments.push_back(text); },
        "Change a field of the scenario; repeatable");
}

void addPrintOptions(CLI::App& app, Options& options) {
    app.add_flag("--json", options.json, "Print one JSON object");
    app.add_flag("--quiet", options.quiet, "Print no report and no progress");
}

void addNames(CLI::App& app, const std::string& option, Words& all, const std::string& help) {
    const auto take = [&all, option](const std::string& list) {
        const Words names = splitAtCommas(list);
        if (names.empty()) {
            throw InputError(option + ": is empty; give a name, or leave the option out");
        }
        all.insert(all.end(), names.begin(), names.end());
    };
    addRepeated(app, option, "A,B", take, help);
}

void addRunOptions(CLI::App& app, Options& options) {
    addRepeated(
        app, "-o,--output", "FILE",
        [&options](const std::string& file) { options.outputs.push_back(file); },
        "Write a dataset (.h5), figure (.png, .svg, .pdf) or scenario (.toml), a SAR image as SICD "
        "(.nitf) or GeoTIFF (.tif), cross-sections or what was found "
        "(.csv; of bursts also .cand, .singlepulse), samples (.cphd, .sigmf-meta, .npy, .fil) or "
        "packets (.pcap, .packets); repeatable");
    addSetOption(app, options);
    addNames(app, "--products", options.products, "What datasets hold");
    addBackendOptions(app, options);
    addChecked(app,
               {.key = "--memory",
                .label = "SIZE",
                .unit = Unit::byte,
                .initial = 1.0,
                .minimum = 1024,
                .maximum = 0x1p50,
                .help = "Memory that a run may hold, such as 2GiB"},
               [&options](const Value& value) {
                   options.memory = static_cast<std::size_t>(std::get<double>(value));
               });
    addPrintOptions(app, options);
}

void addFigureOptions(CLI::App& app, Options& options) {
    app.add_option("--figure", options.figure,
                   "Which plot, image or view figures show, by its number or words of its title "
                   "(default: the first)")
        ->option_text("N|TITLE");
    app.add_flag("--polar", options.polar, "Draw a plot over angles round a circle");
}

void addSweepOptions(CLI::App& app, Options& options) {
    addRepeated(
        app, "--vary", "KEY=VALUES",
        [&options](const std::string& text) { options.varied.push_back(text); },
        "A,B,C or START:STOP:STEP or START:STOP:xCOUNT; repeat it for every combination");
    addCount(app, "--count", options.count, sweep::mostPoints,
             "Random samples of each combination, each with its own seed");
    addRepeated(
        app, "--draw", "KEY=LOW:HIGH",
        [&options](const std::string& text) { options.drawn.push_back(text); },
        "Draw a field at random for each sample; repeatable");
    addNames(app, "--metric", options.metrics, "What to print and plot, such as peak_level");
    addRunOptions(app, options);
    app.get_option("--output")
        ->description(
            "Write a table (.csv), figure (.png, .svg, .pdf) or dataset (.h5); repeatable");
    app.get_option("--products")->description("What datasets hold: metrics, image, truth");
}

void addReplayOptions(CLI::App& app, ReplayOptions& replay) {
    app.add_option("--to", replay.to, "Where to send; further lanes go to the following ports")
        ->option_text("HOST:PORT")
        ->required();
    app.add_option("--interface", replay.interface, "By which multicast leaves (default: lo)")
        ->option_text("NAME");
    addBitRate(app, "--rate", replay.rate, "Of payload, such as 10Gbit/s (default: real time)");
    const auto add = [&](const char* name, const char* placeholder, Unit unit, double least,
                         double most, double& value, const char* help) {
        addQuantity(app,
                    {.key = name,
                     .label = placeholder,
                     .unit = unit,
                     .initial = most,
                     .minimum = least,
                     .maximum = most,
                     .help = help},
                    value);
    };
    add("--speed", "FACTOR", Unit::none, 1e-6, 1e6, replay.speed, "So many times real time");
    app.get_option("--speed")->excludes("--rate");
    add("--duration", "T", Unit::second, 1e-6, 1e9, replay.duration, "Stop after so long");
    add("--loss", "SHARE", Unit::none, 0, 1, replay.loss, "Leave packets out, such as 0.01");
    add("--reorder", "SHARE", Unit::none, 0, 1, replay.reorder,
        "Send packets up to 16 places late");
}

CLI::Option* addInputs(CLI::App& app, Options& options, const std::string& name,
                       const std::string& help) {
    const auto take = [&options](const Words& words) {
        options.inputs.insert(options.inputs.end(), words.begin(), words.end());
    };
    return app.add_option_function<Words>(name, take, help)->option_text(" ");
}

struct CommandAdder {
    CLI::App* app;
    Options* options;

    CLI::App& operator()(Command command, const char* name, const char* help) const {
        return *app->add_subcommand(name, help)->callback([options = options, command] {
            options->command = command;
        });
    }
};

void addRunningCommands(CLI::App& app, Options& options) {
    const CommandAdder add{&app, &options};
    CLI::App& run = add(Command::run, "run", "Run a scenario without a display");
    addInputs(run, options, "SCENARIO",
              "A TOML file, example:NAME, an image to measure or convert (SICD, GeoTIFF or "
              "image:FILE.h5), or two to interfere")
        ->required();
    addStreamOptions(run, options);
    addRunOptions(run, options);
    addFigureOptions(run, options);

    CLI::App& sweep = add(Command::sweep, "sweep", "Run a scenario over values of its fields");
    addInputs(sweep, options, "SCENARIO", "A TOML file or example:NAME")->required();
    addSweepOptions(sweep, options);

    CLI::App& focus = add(Command::focus, "focus", "Form a SAR image from recorded data");
    addInputs(focus, options, "DATA",
              "CPHD, HDF5 cubes, Gotcha MAT files, a lunar collect, or a scan: Touchstone files or "
              "their folder, .mat, .npy or CSV")
        ->required();
    addFocusOptions(focus, options);
    addRunOptions(focus, options);

    CLI::App& detect = add(Command::detect, "detect", "Find targets in recorded radar samples");
    addInputs(detect, options, "DATA", "SigMF, .npy, HDF5 or raw samples")->required();
    addDetectOptions(detect, options);
    addRunOptions(detect, options);

    CLI::App& search = add(Command::search, "search", "Find dispersed bursts in recorded spectra");
    addInputs(search, options, "DATA", "SIGPROC, PSRFITS or voltages, in any order")->required();
    addSearchOptions(search, options);
    addRunOptions(search, options);

    CLI::App& rcs = add(Command::rcs, "rcs", "Compute the radar cross-section of a mesh");
    addInputs(rcs, options, "MESH",
              "OBJ, STL, PLY, glTF or .inp files, or a built-in shape such as plate or sphere")
        ->required();
    addRcsOptions(rcs, options);
    addRunOptions(rcs, options);
    addFigureOptions(rcs, options);

    CLI::App& decode = add(Command::decode, "decode", "Decode aircraft transponders from I/Q");
    addInputs(decode, options, "IQ", "Raw samples, SigMF, or - for standard input")->required();
    addDecodeOptions(decode, options);
    addRunOptions(decode, options);
    addFigureOptions(decode, options);
}

void addOtherCommands(CLI::App& app, Options& options) {
    const CommandAdder add{&app, &options};
    CLI::App& replay = add(Command::replay, "replay", "Send a recording or simulation as packets");
    addInputs(replay, options, "INPUT", "Captures, a recording, a TOML file or example:NAME")
        ->required();
    addReplayOptions(replay, options.replay);
    addSetOption(replay, options);
    addBackendOptions(replay, options);
    addPrintOptions(replay, options);

    CLI::App& info = add(Command::info, "info", "Tell what a scenario or data file holds");
    CLI::Option* files =
        addInputs(info, options, "FILE", "Data, an image, a TOML file or example:NAME");
    info.add_flag("--fields", options.listFields, "List every field of a scenario")
        ->excludes(files);
    addSetOption(info, options);
    addBackendOptions(info, options);
    addPrintOptions(info, options);

    CLI::App& examples = add(Command::examples, "examples", "List the examples, or print one");
    addInputs(examples, options, "NAME", "The example to print as TOML")->expected(0, 1);
    examples
        .add_option("--thumbnail", options.thumbnail, "Run it, and write a small PNG of its result")
        ->type_name("FILE");
    addCount(examples, "--image", options.image, 100, "Which of its plots and images (default: 1)");
    addSetOption(examples, options);
    examples.get_option("--image")->needs("--thumbnail");
    examples.get_option("--set")->needs("--thumbnail");
    addPrintOptions(examples, options);

    CLI::App& bench = add(Command::bench, "bench", "Time the kernels and measure their error");
    addInputs(bench, options, "NAME", "Benchmarks to run (default: all but lunar and window)");
    addCount(bench, "--repeat", options.repeat, 10000, "Timed runs of each (default: 5)");
    bench
        .add_option("--mesh", options.benchMesh, "The body for rays (default: a built-in aircraft)")
        ->type_name("FILE");
    addBackendOptions(bench, options);
    addPrintOptions(bench, options);
}

/// A first word that is no file and does not look like one was meant as a command.
void refuseMisspeltCommand(const CLI::App& app, const std::string& word) {
    std::error_code ignored;
    if (word.starts_with('-') || word.find_first_of("./:") != std::string::npos ||
        std::filesystem::exists(word, ignored) ||
        std::ranges::count(examples(), word, &Example::name) > 0) {
        return;
    }
    Words commands;
    for (const CLI::App* command : app.get_subcommands({})) {
        commands.push_back(command->get_name());
    }
    if (std::ranges::count(commands, word) == 0) {
        throw InputError(fmt::format("{} is neither a command nor a file; {}, or see --help",
                                     inQuotes(word), suggestChoice(word, commands)));
    }
}

InputError usageError(const CLI::App& app, const CLI::ParseError& error) {
    const auto given = app.get_subcommands();
    const CLI::App& command = given.empty() ? app : *given.front();
    Words known;
    for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames()) {
            known.push_back("--" + name);
        }
    }
    std::string problem = error.what();
    for (const std::string& word : app.remaining(true)) {
        const std::string name = word.substr(0, word.find('='));
        if (name.starts_with('-') && name != "--") {
            const std::string nearest = nearestWord(name, known);
            problem = fmt::format("unknown option {}{}", name,
                                  nearest.empty() ? "" : " (did you mean " + nearest + "?)");
            break;
        }
    }
    return InputError{fmt::format("{}; see `chirpwright {}--help`", problem,
                                  given.empty() ? "" : command.get_name() + " ")};
}

/// Answers the two options that only the shells' completion and the install use.
bool describeItself(const CLI::App& app, std::span<const char* const> words) {
    const std::string_view first = words.front();
    if (first == "--complete") {
        fmt::print("{}", completions(app, words.subspan(1)));
    } else if (first == "--manual-page") {
        fmt::print("{}", manualSections(app));
    } else {
        return false;
    }
    return true;
}

} // namespace

std::optional<Options> parseCommandLine(int argc, const char* const* argv) {
    Options options;
    CLI::App app("Simulates and processes radar and radio data. With no command, it opens the "
                 "window.",
                 "chirpwright");
    app.set_version_flag("--version", "chirpwright " CHIRPWRIGHT_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.group("Commands");
    addInputs(app, options, "INPUT",
              "A scenario, example:NAME, data files, a scan's folder or an image");
    app.add_option("--screenshot", options.screenshot, "Run to the end, save the window and exit")
        ->option_text("FILE.png");
    addStreamOptions(app, options);
    addRunOptions(app, options);
    addRunningCommands(app, options);
    addOtherCommands(app, options);
    if (argc > 1) {
        if (describeItself(app, std::span(argv, static_cast<std::size_t>(argc)).subspan(1))) {
            return std::nullopt;
        }
        refuseMisspeltCommand(app, argv[1]);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& answer) {
        app.exit(answer);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw usageError(app, error);
    }
    if (options.command != Command::window && !options.screenshot.empty()) {
        throw InputError("--screenshot saves the window; leave out the command, or use -o");
    }
    return options;
}

} // namespace cw::app
