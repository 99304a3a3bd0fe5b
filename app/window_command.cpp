#include "app/commands.hpp"

#include "app/interrupt.hpp"
#include "app/outputs.hpp"
#include "core/run/catalog.hpp"
#include "core/scenario/words.hpp"
#include "ui/launch.hpp"

namespace cw::app {
namespace {

Scenario openForWindow(const Options& options) {
    try {
        return openInputs(options.inputs);
    } catch (const std::exception& error) {
        if (options.screenshot.empty()) {
            ui::tellDesktop(error);
        }
        throw;
    }
}

} // namespace

int windowCommand(const Options& options) {
    if (!ui::hasDisplay() && options.inputs.empty() && options.screenshot.empty()) {
        Options headless = options;
        headless.inputs = {std::string(examplePrefix).append(examples().front().name)};
        runCommand(headless);
        return 0;
    }
    if (!options.outputs.empty() || !options.products.empty() || options.json) {
        throw InputError("-o, --products and --json need a command; use `chirpwright run` for a "
                         "scenario, or `focus`, `detect` or `search` for data");
    }
    Scenario scenario = openForWindow(options);
    const Scenario opened = scenario;
    applySettings(scenario, options);
    if (!options.screenshot.empty()) {
        if (!lowerCase(options.screenshot).ends_with(".png")) {
            throw InputError("--screenshot " + options.screenshot + ": end the name with .png");
        }
        checkOutputs({options.screenshot}, options.inputs, scenario);
    }

    ui::WindowOptions window{scenario, options.inputs, scenario != opened};
    window.backend = options.backend;
    window.threads = options.threads;
    window.memory = options.memory;
    window.screenshot = options.screenshot;
    const Interrupt interrupt;
    window.stop = interrupt.token();
    const int status = ui::runWindow(window);
    return window.stop.stop_requested() ? Interrupt::exitStatus : status;
}

} // namespace cw::app
