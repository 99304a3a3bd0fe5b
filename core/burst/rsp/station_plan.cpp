#include "core/burst/rsp/station_plan.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/rsp/index_list.hpp"
#include "core/stream/packet.hpp"

#include <fmt/format.h>

#include <bitset>
#include <numeric>

namespace cw::burst::rsp {
namespace {

/// Whether the packets come from a station, whose frequencies no default can know.
bool isReal(const Scenario& scenario, const PacketIndex* files) {
    const stream::Origin origin = stream::originOf(scenario, fields().stream);
    return files != nullptr || origin == stream::Origin::udp || origin == stream::Origin::dpdk;
}

int countOr(const Scenario& scenario, const Field& field, int otherwise) {
    return scenario.isAuto(field) ? otherwise : static_cast<int>(scenario.integer(field));
}

Station stationOr(const Scenario& scenario, Station otherwise) {
    const std::string& word = scenario.word(fields().rsp.station);
    if (word == "auto") {
        return otherwise;
    }
    return word == "lofar" ? Station::lofar : Station::nenufar;
}

std::vector<int> laneNumbersOf(const Scenario& scenario) {
    const RspFields& f = fields().rsp;
    std::vector<int> numbers = indicesOf(scenario, f.laneNumbers, mostLanes - 1);
    if (numbers.empty()) {
        numbers.resize(countOr(scenario, f.lanes, 4));
        std::iota(numbers.begin(), numbers.end(), 0);
    }
    std::ranges::sort(numbers);
    if (std::ranges::adjacent_find(numbers) != numbers.end()) {
        scenario.reject(f.laneNumbers, "names a lane twice; name each once");
    }
    if (!scenario.isAuto(f.lanes) && scenario.integer(f.lanes) != std::ssize(numbers)) {
        scenario.reject(f.lanes, fmt::format("differs from the {} of {}; leave it out",
                                             numbers.size(), f.laneNumbers.key));
    }
    return numbers;
}

StreamFormat formatOfFields(const Scenario& scenario) {
    const RspFields& f = fields().rsp;
    StreamFormat format{.station = stationOr(scenario, Station::nenufar)};
    const bool lofar = format.station == Station::lofar;
    format.bits = countOr(scenario, f.bits, lofar ? 8 : 16);
    if (!std::has_single_bit<unsigned>(format.bits)) {
        scenario.reject(f.bits, "is not a size that stations send; give 4, 8 or 16");
    }
    if (!scenario.isAuto(f.clock)) {
        format.clock = static_cast<int>(std::lround(scenario.quantity(f.clock)));
    }
    if (format.clock != fastClock && format.clock != slowClock) {
        scenario.reject(f.clock, "is not a station's clock; give 200 MHz or 160 MHz");
    }
    const int beamlets = countOr(scenario, f.beamlets, lofar ? lofarBeamlets(format.bits) : 192);
    const int blocks = countOr(scenario, f.blocks, lofar ? lofarBlocks : 64 / format.bits);
    for (const int number : laneNumbersOf(scenario)) {
        format.lanes.push_back({number, beamlets, blocks});
    }
    if (const std::size_t bytes = format.headerOf(format.lanes.front()).packetBytes();
        bytes > stream::largestPacket) {
        scenario.reject(scenario.isAuto(f.blocks) ? f.beamlets : f.blocks,
                        fmt::format("makes packets of {} bytes, and UDP carries {}; give fewer "
                                    "beamlets or blocks",
                                    bytes, stream::largestPacket));
    }
    return format;
}

void takeOneStation(const Scenario& scenario, StreamFormat& format) {
    const Field& field = fields().rsp.stationId;
    if (scenario.isAuto(field)) {
        return;
    }
    const bool lofar = format.station == Station::lofar;
    if (lofar && scenario.integer(field) >= 0x10000 / mostLanes) {
        scenario.reject(field, "is more than a LOFAR header holds; give up to 2047");
    }
    for (LaneFormat& lane : format.lanes) {
        lane.station = static_cast<std::uint16_t>(
            lofar ? scenario.integer(field) * mostLanes + lane.number : scenario.integer(field));
    }
}

/// The place of a lane's first beamlet among the station's. A lane that is not there counts as full
/// as the fullest.
int firstBeamletOf(const StreamFormat& format, const LaneFormat& lane) {
    const int fullest = std::ranges::max(format.lanes, {}, &LaneFormat::beamlets).beamlets;
    int first = 0;
    for (int number = 0; number < lane.number; ++number) {
        const LaneFormat* before = format.find(number);
        first += before == nullptr ? fullest : before->beamlets;
    }
    return first;
}

int beamletCountOf(const StreamFormat& format) {
    return firstBeamletOf(format, format.lanes.back()) + format.lanes.back().beamlets;
}

/// As a list of `rsp.subbands`.
std::string simulatedSubbands(const StreamFormat& format) {
    const auto [first, last] =
        format.station == Station::lofar ? std::pair(12, 499) : std::pair(230, 421);
    return fmt::format("{}*{}..{}", divideUp(beamletCountOf(format), last - first + 1), first,
                       last);
}

/// For the station's beamlets from 0 on. It may end before they do.
std::vector<int> subbandsOf(const Scenario& scenario, const StreamFormat& format, bool real) {
    const Field& field = fields().rsp.subbands;
    const bool lofar = format.station == Station::lofar;
    const int all = beamletCountOf(format);
    std::vector<int> subbands = indicesOf(scenario, field, highestSubband);
    if (subbands.empty() && real) {
        scenario.reject(field, lofar ? "is missing, and packets do not tell their frequencies; "
                                       "give the station's list and zone, as in --set "
                                       "rsp.subbands=12..499 --set rsp.zone=2"
                                     : "is missing, and packets do not tell their frequencies; "
                                       "give rsp.parset, or the list, as in --set "
                                       "rsp.subbands=230..421");
    }
    if (subbands.empty()) {
        subbands = parseIndexList(simulatedSubbands(format), highestSubband);
    } else if (subbands.size() == 1) {
        if (subbands.front() + all - 1 > highestSubband) {
            scenario.reject(field, fmt::format("as the first of {} sub-bands, it leads past {}; "
                                               "list them all, as in 12..499 or 4*230..421",
                                               all, highestSubband));
        }
        subbands.resize(all);
        std::iota(subbands.begin(), subbands.end(), subbands.front());
    }
    return subbands;
}

/// A new beam begins where a sub-band comes again.
std::vector<Beam> beamsOfFields(const Scenario& scenario, const StreamFormat& format, bool real) {
    const std::vector<int> subbands = subbandsOf(scenario, format, real);
    std::vector<std::size_t> beamOf;
    std::vector<Beam> beams(1);
    std::bitset<highestSubband + 1> held;
    for (const int subband : subbands) {
        if (held.test(subband)) {
            beams.emplace_back();
            held.reset();
        }
        held.set(subband);
        beamOf.push_back(beams.size() - 1);
    }
    for (const LaneFormat& lane : format.lanes) {
        const int first = firstBeamletOf(format, lane);
        if (first >= std::ssize(subbands)) {
            scenario.reject(fields().rsp.subbands,
                            fmt::format("lists {} sub-bands, but lane {} holds the beamlets {} to "
                                        "{}; list those of all beamlets from lane 0 on",
                                        subbands.size(), lane.number, first,
                                        first + lane.beamlets - 1));
        }
        for (int place = 0; place < lane.beamlets && first + place < std::ssize(subbands);
             ++place) {
            beams[beamOf[first + place]].beamlets.push_back(
                {lane.number, place, subbands[first + place]});
        }
    }
    return beams;
}

void requireNoOtherPlan(const Scenario& scenario) {
    const RspFields& f = fields().rsp;
    for (const Field* field :
         {&f.lanes, &f.laneNumbers, &f.beamlets, &f.blocks, &f.bits, &f.clock, &f.subbands}) {
        if (scenario.applies(*field) && scenario.value(*field) != field->initial) {
            scenario.reject(*field, "is the parset's to give; leave one of them out");
        }
    }
}

void requireSameLanes(const Scenario& scenario, const StreamFormat& planned,
                      const StreamFormat& found) {
    for (const LaneFormat& lane : found.lanes) {
        if (const char* reason = planned.mismatch(found.headerOf(lane))) {
            scenario.reject(fields().rsp.parset,
                            fmt::format("is not of these packets: in lane {}, with {} beamlets "
                                        "and {} blocks of {} bits, {}; give their own parset",
                                        lane.number, lane.beamlets, lane.blocks, found.bits,
                                        reason));
        }
    }
}

} // namespace

Parset stationPlanOf(const Scenario& scenario, const PacketIndex* files) {
    const std::string& file = scenario.word(fields().rsp.parset);
    Parset plan;
    if (!file.empty()) {
        requireNoOtherPlan(scenario);
        plan = readParset(file);
    } else {
        plan.format = files != nullptr ? files->format : formatOfFields(scenario);
    }
    plan.format.station = stationOr(scenario, plan.format.station);
    if (files == nullptr) {
        takeOneStation(scenario, plan.format);
    } else {
        requireSameLanes(scenario, plan.format, files->format);
        plan.format.lanes = files->format.lanes;
    }
    if (file.empty()) {
        plan.beams = beamsOfFields(scenario, plan.format, isReal(scenario, files));
    }
    return plan;
}

int zoneOf(const Scenario& scenario, Station station, const PacketIndex* files) {
    const Field& field = fields().rsp.zone;
    if (scenario.isAuto(field) && station == Station::lofar && isReal(scenario, files)) {
        scenario.reject(field, "is missing, and packets do not tell it; give 1 for the low band, 2 "
                               "for 110-190 MHz, or 3 above that, as in --set rsp.zone=2");
    }
    return countOr(scenario, field, station == Station::lofar ? 2 : 1);
}

void spellOutBand(Scenario& scenario) {
    const RspFields& f = fields().rsp;
    const stream::Origin origin = stream::originOf(scenario, fields().stream);
    if ((origin != stream::Origin::simulation && origin != stream::Origin::loopback) ||
        !scenario.word(f.parset).empty()) {
        return;
    }
    const StreamFormat format = formatOfFields(scenario);
    scenario.set(f.zone, std::int64_t{zoneOf(scenario, format.station, nullptr)});
    if (indicesOf(scenario, f.subbands, highestSubband).empty()) {
        scenario.set(f.subbands, simulatedSubbands(format));
    }
}

std::vector<int> indicesOf(const Scenario& scenario, const Field& field, int highest) {
    try {
        return parseIndexList(scenario.word(field), highest);
    } catch (const InputError& error) {
        scenario.reject(field, error.what());
    }
}

} // namespace cw::burst::rsp
