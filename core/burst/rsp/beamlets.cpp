#include "core/burst/rsp/beamlets.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/rsp/index_list.hpp"
#include "core/burst/rsp/station_plan.hpp"
#include "core/geometry/instant.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace cw::burst::rsp {
namespace {

std::string dateOf(double unixTime) {
    return formatInstant(later({}, unixTime));
}

/// When the packets are sent, in Unix seconds, unless they are simulated.
std::optional<double> timeOfPackets(const Scenario& scenario, const PacketIndex* files) {
    if (files != nullptr) {
        // A recorder may start a little before its beam.
        return static_cast<double>(files->end()) / files->format.rate();
    }
    const stream::Origin origin = stream::originOf(scenario, fields().stream);
    if (origin == stream::Origin::udp || origin == stream::Origin::dpdk) {
        return secondsBetween({}, std::chrono::system_clock::now());
    }
    return std::nullopt;
}

/// The first beam that is on at that time, or else the first of all. It has beamlets.
int firstBeamAt(const std::vector<Beam>& beams, std::optional<double> time) {
    const auto rank = [&](const Beam& beam) {
        return std::pair(beam.beamlets.empty(), !(time && beam.isOnAt(*time)));
    };
    return static_cast<int>(std::ranges::min_element(beams, {}, rank) - beams.begin());
}

std::vector<int> namedBeams(const Scenario& scenario, const std::vector<Beam>& beams) {
    const Field& field = fields().rsp.beam;
    const std::vector<int> list = indicesOf(scenario, field, static_cast<int>(beams.size()) - 1);
    const std::set<int> named(list.begin(), list.end());
    if (named.empty()) {
        scenario.reject(field, "names no beam; give auto, all, or numbers from 0");
    }
    for (const int beam : named) {
        if (beams[beam].beamlets.empty()) {
            scenario.reject(field, fmt::format("beam {} lies in none of the lanes that there are; "
                                               "choose another, or add its lanes",
                                               beam));
        }
        if (!beams[beam].meets(beams[*named.begin()])) {
            scenario.reject(field, fmt::format("beams {} and {} follow each other in time; choose "
                                               "beams that are on together",
                                               *named.begin(), beam));
        }
    }
    return {named.begin(), named.end()};
}

std::vector<int> chooseBeams(const Scenario& scenario, const std::vector<Beam>& beams,
                             std::optional<double> time, std::vector<std::string>& warnings) {
    const RspFields& f = fields().rsp;
    const std::string word = lowerCase(trimmed(scenario.word(f.beam)));
    if (word != "auto" && word != "all") {
        return namedBeams(scenario, beams);
    }
    const int first = firstBeamAt(beams, time);
    if (beams[first].beamlets.empty()) {
        scenario.reject(f.parset, "has no beam in the lanes of these packets; give their own");
    }
    std::vector<int> together;
    for (int beam = 0; beam < std::ssize(beams); ++beam) {
        if (!beams[beam].beamlets.empty() && beams[beam].meets(beams[first])) {
            together.push_back(beam);
        }
    }
    if (word == "all" || scenario.word(f.parset).empty()) {
        return together;
    }
    if (beams.size() > 1) {
        warnings.push_back(fmt::format("Of the parset's beams 0 to {}, beam {} is taken, on {}. "
                                       "{} chooses others.",
                                       beams.size() - 1, first,
                                       inQuotes(beams[first].observation.target), f.beam.key));
    }
    return {first};
}

/// Beams that look different ways have no one position.
Observation observationOf(const std::vector<Beam>& beams, const std::vector<int>& chosen) {
    Observation observation = beams[chosen.front()].observation;
    std::set<std::string> targets;
    for (const int beam : chosen) {
        const Observation& own = beams[beam].observation;
        if (own.rightAscension != observation.rightAscension ||
            own.declination != observation.declination) {
            observation.rightAscension = observation.declination = std::nullopt;
        }
        targets.insert(own.target);
    }
    observation.target = fmt::to_string(fmt::join(targets, "+"));
    return observation;
}

void dropIdleLanes(ChosenBeamlets& chosen) {
    std::set<int> used;
    for (const Subband& subband : chosen.subbands) {
        for (const Beamlet& beamlet : subband.beamlets) {
            used.insert(beamlet.lane);
        }
    }
    for (const LaneFormat& lane : chosen.format.lanes) {
        if (!used.contains(lane.number)) {
            chosen.idleLanes.push_back(lane.number);
        }
    }
    std::erase_if(chosen.format.lanes,
                  [&](const LaneFormat& lane) { return !used.contains(lane.number); });
}

} // namespace

ChosenBeamlets chooseBeamlets(const Scenario& scenario, const PacketIndex* files) {
    const RspFields& f = fields().rsp;
    Parset plan = stationPlanOf(scenario, files);
    for (Beam& beam : plan.beams) {
        std::erase_if(beam.beamlets,
                      [&](const Beamlet& one) { return plan.format.find(one.lane) == nullptr; });
    }
    ChosenBeamlets chosen{.format = plan.format, .mirrored = scenario.flag(f.mirrored)};
    const int zone = zoneOf(scenario, plan.format.station, files);
    const std::optional<double> time = timeOfPackets(scenario, files);
    const std::vector<int> beams = chooseBeams(scenario, plan.beams, time, chosen.warnings);

    std::map<int, Subband, std::greater<>> subbands;
    for (const int number : beams) {
        const Beam& beam = plan.beams[number];
        for (const Beamlet& beamlet : beam.beamlets) {
            subbands[(zone - 1) * (highestSubband + 1) + beamlet.subband].beamlets.push_back(
                beamlet);
        }
        if (std::isfinite(beam.start)) {
            chosen.start = std::max(beam.start, chosen.start.value_or(0));
        }
        if (time && !beam.isOnAt(*time)) {
            chosen.warnings.push_back(fmt::format("The parset has beam {} on from {} to {}, and "
                                                  "the packets are of another time.",
                                                  number, dateOf(beam.start), dateOf(beam.end)));
        }
    }
    // That at 0 Hz holds nothing of the sky, and no sweep through it would end.
    subbands.erase(0);
    if (subbands.empty()) {
        scenario.reject(f.subbands, "leaves only the sub-band at 0 Hz; give others");
    }
    for (auto& [number, subband] : subbands) {
        subband.frequency = number * plan.format.rate();
        chosen.subbands.push_back(std::move(subband));
    }
    chosen.observation = observationOf(plan.beams, beams);
    chosen.observation.telescope = nameOf(plan.format.station);
    dropIdleLanes(chosen);
    return chosen;
}

} // namespace cw::burst::rsp
