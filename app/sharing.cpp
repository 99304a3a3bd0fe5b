#include "app/sharing.hpp"

#include "core/cluster/launch.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tbb/info.h>

#include <iostream>

namespace cw::app {

Membership join(Options& options) {
    constexpr std::array apart{Command::window, Command::replay, Command::info, Command::examples,
                               Command::bench};
    if (std::ranges::count(apart, options.command) > 0) {
        return nullptr;
    }
    Membership member = cluster::joinLaunchedJob();
    if (member && options.threads == 0) {
        options.threads = std::max(tbb::info::default_concurrency() / member->seat().sharers, 1);
    }
    return member;
}

void beginJob(const Membership& member, const Scenario& scenario, const Options& options,
              const std::stop_token& stop) {
    if (!member) {
        return;
    }
    const std::string command =
        fmt::format("{} in {} with {} to {}", static_cast<int>(options.command),
                    std::filesystem::current_path().string(), fmt::join(options.products, ","),
                    fmt::join(options.outputs, "\n"));
    member->begin({command, &scenario, options.outputs.empty() ? "" : options.outputs.front()},
                  stop);
}

void addSharing(Description& lines, const Membership& member) {
    if (!member) {
        return;
    }
    const cluster::Tally tally = member->tally();
    std::string text = fmt::format("{}, sharing {} parts", member->seat().size, tally.parts);
    if (tally.kept > 0 && tally.resumed > 0) {
        text += fmt::format(", {} from an earlier run", tally.resumed);
    }
    if (tally.parts > 0) {
        lines.emplace_back("Processes", text);
    }
}

void addSharing(Json& object, const Membership& member) {
    if (member) {
        object["processes"] = member->seat().size;
        object["parts"] = member->tally().parts;
        object.emplace("resumed", member->tally().resumed);
    }
}

void warnOfSharing(Report& report, const Membership& member) {
    if (member && member->tally().partsWentStale) {
        report.warnings.emplace_back("An earlier run had cut the job otherwise, as another "
                                     "--memory does, so its parts were computed again.");
    }
    if (member && !member->tally().loneReason.empty()) {
        report.warnings.push_back(fmt::format("One of the {} processes did all the work: {}.",
                                              member->seat().size, member->tally().loneReason));
    }
}

int fail(const Membership& member, const std::string& message, int status) {
    if (leads(member)) {
        std::string text = fmt::format("chirpwright: {}\n", message);
        if (const cluster::Tally tally = member ? member->tally() : cluster::Tally{};
            tally.kept > 0) {
            text += fmt::format("chirpwright: {} of {} parts are kept; the same command under "
                                "mpirun resumes from there\n",
                                tally.kept, tally.parts);
        }
        std::cerr << text;
    }
    if (member) {
        member->fail(message, status);
    }
    if (!leads(member)) {
        std::cerr << fmt::format("chirpwright: warning: process {} took no part: {}\n",
                                 member->seat().rank, message);
        return 0;
    }
    return status;
}

} // namespace cw::app
