#include "app/commands.hpp"

#include "app/interrupt.hpp"
#include "app/printing.hpp"
#include "core/base/stop.hpp"
#include "core/run/catalog.hpp"
#include "core/scenario/units.hpp"
#include "core/stream/transport/packet_files.hpp"
#include "core/stream/transport/sender.hpp"
#include "ui/picture_reader.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace cw::app {
namespace {

/// What is to be sent.
struct Material {
    stream::PacketSources sources;
    /// Of each source, where that is more than its number.
    std::vector<std::string> origins{};
};

Material openCaptures(const Options& options) {
    if (!options.assignments.empty()) {
        throw InputError("--set: a capture is sent as it is; leave the option out");
    }
    Material material;
    for (const std::string& file : options.inputs) {
        const std::vector<std::uint16_t> ports = stream::portsOfCapture(file);
        if (material.sources.size() + ports.size() > stream::mostEndpoints) {
            throw InputError(fmt::format("{}: with it, the packets go to more than {} ports; keep "
                                         "those that you want, as with `tcpdump -r IN -w OUT dst "
                                         "host ADDRESS`",
                                         file, stream::mostEndpoints));
        }
        for (const std::uint16_t port : ports) {
            material.sources.push_back(stream::openCapture(file, port));
            material.origins.push_back(fmt::format("{}, port {}", file, port));
        }
    }
    return material;
}

Material openScenarioPackets(const Options& options, const std::stop_token& stop) {
    Scenario scenario = openInputs(options.inputs);
    applySettings(scenario, options);
    const Kind& kind = kindOf(scenario);
    if (kind.packets == nullptr) {
        throw InputError(fmt::format("{}: the kind {} has no packets; give a capture, a file of "
                                     "packets, or a scenario with a stream",
                                     options.inputs.front(), scenario.schema().kind));
    }
    RunContext context;
    context.backend = openBackend(options.backend, options.threads).backend;
    context.readPicture = ui::readPicture;
    context.memory = options.memory;
    context.stop = stop;
    return {kind.packets(scenario, context)};
}

template <class Make>
std::vector<stream::Endpoint> destinations(const Make& make) {
    try {
        return make();
    } catch (const InputError& failure) {
        throw InputError(fmt::format("--to: {}", failure.what()));
    }
}

Report reportOf(const stream::Sent& sent) {
    const auto bytes = static_cast<double>(sent.bytes);
    const double rate = sent.packets > 1 && sent.seconds > 0 ? 8 * bytes / sent.seconds : 0;
    return {{{"seconds", "Time", sent.seconds, "s"},
             {"packets", "Packets", static_cast<double>(sent.packets), ""},
             {"bytes", "Payload", bytes, "B"},
             {"rate", "Rate", rate, "bit/s"},
             {"lag", "Largest lag", sent.lag, "s"}},
            {}};
}

Report finalReport(const stream::Sent& sent, const Material& material) {
    Report report = reportOf(sent);
    for (const auto& source : material.sources) {
        for (const std::string& warning : source->warnings()) {
            if (std::ranges::count(report.warnings, warning) == 0) {
                report.warnings.push_back(warning);
            }
        }
    }
    if (sent.behind > std::max(0.1, 0.01 * sent.seconds)) {
        report.warnings.push_back(
            fmt::format("The rate could not be kept: the last packet left {} late. Ask for less "
                        "with --rate or --speed, or give the program more cores.",
                        formatFigure(sent.behind, "s")));
    }
    return report;
}

void print(const Report& report, const Material& material,
           const std::vector<stream::Endpoint>& endpoints, const Options& options) {
    Description lines = figureLines(report);
    Json routes = Json::array();
    for (std::size_t i = 0; i < endpoints.size(); ++i) {
        Json& route = routes.emplace_back(Json{{"to", endpoints[i].text()}});
        lines.emplace_back("Sent to", endpoints[i].text());
        if (!material.origins.empty()) {
            route["from"] = material.origins[i];
            lines.back().second += " from " + material.origins[i];
        }
    }
    if (options.json) {
        Json object{{"routes", routes}};
        addReport(object, report);
        printJson(object);
        return;
    }
    if (!options.quiet) {
        printLines(lines);
    }
    printWarnings(report);
}

} // namespace

void replayCommand(const Options& options) {
    const Interrupt interrupt;
    const ReplayOptions& replay = options.replay;
    Material material;
    std::vector<stream::Endpoint> endpoints;
    interrupt.runAbruptly([&] {
        endpoints = destinations([&] { return stream::parseEndpoints(replay.to); });
        material = std::ranges::all_of(options.inputs, stream::isCapture)
                       ? openCaptures(options)
                       : openScenarioPackets(options, interrupt.token());
    });
    endpoints =
        destinations([&] { return stream::endpointsFor(material.sources.size(), endpoints); });

    StatusLine status(!options.quiet);
    const stream::Sent sent = stream::send(
        stream::impaired(material.sources, {replay.loss, replay.reorder}), endpoints,
        replay.interface, {replay.rate, replay.speed, replay.duration}, interrupt.token(),
        [&](const stream::Sent& soFar) { status.showBulletin({reportOf(soFar)}); });
    status.clear();
    print(finalReport(sent, material), material, endpoints, options);
    throwIfStopped(interrupt.token());
}

} // namespace cw::app
