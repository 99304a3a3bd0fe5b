#include "core/burst/live/stream_outlook.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/run/outlook.hpp"
#include "core/run/backends.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

Schedule scheduleOf(const StreamSetup& stream) {
    std::ignore = stream.setup().plan(); // refuses data that are too short
    return {stream.setup(), stream.isLive ? stream.scenario.quantity(fields().live.backlog) : 0};
}

/// Such as "holds 4 s of packets, and whole dumps need 9 s, which take 2 GiB".
std::string shortageOf(const StreamSetup& stream, const DumpRoom& room) {
    const auto secondsOf = [&](std::size_t blocks) {
        return formatFigure(
            static_cast<double>(blocks) * stream.packets.protocol()->layout().blockSeconds, "s");
    };
    return fmt::format(
        "holds {} of packets, and whole dumps need {}, which take {}", secondsOf(room.blocks),
        secondsOf(room.neededBlocks),
        formatFigure(1.001 * static_cast<double>(room.neededBlocks * room.blockBytes), "B"));
}

void addDumps(Report& report, const StreamSetup& stream, const DumpRoom& room) {
    report.figures.push_back({"dump_memory", "Memory for dumps", room.bytes(), "B"});
    if (room.blocks < room.neededBlocks) {
        report.warnings.push_back(
            fmt::format("The memory for dumps {}. So dumps lack their beginning, or are left out. "
                        "Raise live.dump_memory, or lower search.max_dm.",
                        shortageOf(stream, room)));
    }
}

} // namespace

StreamSetup::StreamSetup(const Scenario& given)
    : scenario(given), packets(given), blank(unsearched(given)),
      isLive(stream::isLive(given, fields().stream)),
      length(packets.info().samples > 0 ? std::optional(packets.info().samples) : std::nullopt) {}

StreamRoom::StreamRoom(const StreamSetup& stream, std::size_t memory)
    : schedule(scheduleOf(stream)),
      historyTiles(static_cast<int>(std::min<std::int64_t>(
          schedule.keptTiles(),
          // A short live stream need not take all that memory at its start.
          stream.isLive && stream.length ? *stream.length / tileSamples + 3 : INT64_MAX))),
      historyBytes(1.0 * historyTiles * tileSamples *
                   static_cast<double>(stream.setup().info().layout.bytes())) {
    const Scenario& scenario = stream.scenario;
    const double budget = budgetOf(*openBackend(BackendChoice::cpu, 1).backend, memory);
    if (historyBytes > budget) {
        scenario.reject(fields().search.maxDm,
                        fmt::format("needs {} of spectra at once, and the run may hold {}; lower "
                                    "it or live.backlog, or raise voltage.average",
                                    formatFigure(historyBytes, "B"), formatFigure(budget, "B")));
    }
    if (scenario.word(fields().live.dumps).empty()) {
        return;
    }
    dumps.emplace(scenario, stream.packets, schedule, stream.length, budget);
    // Every candidate waits for the longest sweep, so not one dump would be sure to be whole.
    if (dumps->blocks < dumps->neededBlocks && scenario.isAuto(fields().live.dumpMemory)) {
        scenario.reject(fields().live.dumpMemory,
                        fmt::format("as auto it {}; give that much, or lower search.max_dm, "
                                    "search.max_width and voltage.average",
                                    shortageOf(stream, *dumps)));
    }
    if (historyBytes + dumps->bytes() > budget) {
        scenario.reject(fields().live.dumpMemory,
                        fmt::format("takes {}, and the search leaves {}; lower it",
                                    formatFigure(dumps->bytes(), "B"),
                                    formatFigure(budget - historyBytes, "B")));
    }
}

Report streamOutlook(const StreamSetup& stream, const StreamRoom& room) {
    const Setup& setup = stream.setup();
    Report report = outlookOf(setup);
    const double sampleTime = setup.band().sampleTime;
    report.figures.insert(report.figures.end(),
                          {{"delay", "Longest wait for a candidate",
                            static_cast<double>(room.schedule.delay()) * sampleTime, "s"},
                           {"history", "Memory for spectra", room.historyBytes, "B"}});
    if (room.dumps) {
        addDumps(report, stream, *room.dumps);
    }
    if (!stream.length) {
        std::erase_if(report.figures, [](const Figure& one) { return one.key == "duration"; });
    }
    if (!stream.length || stream.isLive) {
        report.cost = {};
    }
    return report;
}

Report checkStreamSearch(const Scenario& scenario) {
    const StreamSetup stream(scenario);
    Report report = stream.setup().isSearchable() ? streamOutlook(stream, StreamRoom(stream, 0))
                                                  : outlookOf(stream.setup());
    stream::checkStream(report, scenario, fields().stream, *stream.packets.protocol());
    return report;
}

} // namespace cw::burst
