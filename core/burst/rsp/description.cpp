#include "core/burst/rsp/description.hpp"

#include "core/burst/rsp/packet_index.hpp"
#include "core/geometry/instant.hpp"
#include "core/scenario/units.hpp"
#include "core/stream/transport/packet_files.hpp"

#include <fmt/format.h>

namespace cw::burst::rsp {
namespace {

/// Of a larger file, only the head is read.
constexpr std::uint64_t mostBytesCounted = std::uint64_t{2} << 30;

std::string laneInWords(const PacketIndex& index, std::size_t place) {
    const LaneFormat& lane = index.format.lanes[place];
    std::string words = fmt::format("{} beamlets x {} blocks", lane.beamlets, lane.blocks);
    if (index.isWhole) {
        std::int64_t samples = 0;
        for (const PacketRun& run : index.runs[place]) {
            samples += run.end - run.first;
        }
        words += fmt::format(", {} packets", samples / lane.blocks);
    }
    return words + fmt::format(", from sample {}", index.runs[place].front().first);
}

} // namespace

Description describePackets(const std::filesystem::path& file) {
    const bool isLarge = stream::sizeOfPacketFile(file) > mostBytesCounted;
    const PacketIndex index = indexPackets({file.string()}, isLarge ? Reach::head : Reach::whole);
    const StreamFormat& format = index.format;
    const int station = format.lanes.front().station.value_or(0);
    Description lines{
        {"Format", stream::isCapture(file) ? "RSP_CEP packets in a capture" : "RSP_CEP packets"},
        {"Telescope", format.station == Station::lofar
                          ? fmt::format("LOFAR, station {}", station / mostLanes)
                          : fmt::format("NenuFAR, station {}", station)},
        {"Values", fmt::format("complex, {}-bit, 2 polarizations", format.bits)},
        {"Clock", fmt::format("{}, for sub-bands of {}", formatFigure(format.clock, "Hz"),
                              formatFigure(format.rate(), "Hz"))},
        {"Start", formatInstant(later({}, static_cast<double>(index.first()) / format.rate()))}};
    if (index.isWhole) {
        const std::int64_t samples = index.end() - index.first();
        lines.emplace_back("Samples", std::to_string(samples));
        lines.emplace_back("Duration",
                           formatFigure(static_cast<double>(samples) / format.rate(), "s"));
        lines.emplace_back("Missing", fmt::format("{:.3g} % of the packets", 100 * index.loss()));
    }
    for (std::size_t lane = 0; lane < format.lanes.size(); ++lane) {
        lines.emplace_back(fmt::format("Lane {}", format.lanes[lane].number),
                           laneInWords(index, lane));
    }
    lines.emplace_back("Frequencies", format.station == Station::lofar
                                          ? "not in the packets; give rsp.subbands and rsp.zone"
                                          : "not in the packets; give rsp.parset or rsp.subbands");
    for (const std::string& warning : index.warnings) {
        lines.emplace_back("Warning", warning);
    }
    return lines;
}

} // namespace cw::burst::rsp
