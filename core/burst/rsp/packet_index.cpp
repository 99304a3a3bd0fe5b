#include "core/burst/rsp/packet_index.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/burst/rsp/packet_walk.hpp"
#include "core/io/file_cache.hpp"
#include "core/io/sample_file.hpp"

#include <fmt/format.h>

#include <map>

namespace cw::burst::rsp {
namespace {

namespace fs = std::filesystem;

/// A dump holds its lanes by turns, a block of each, and no block is as long as this.
constexpr std::int64_t headSamples = 80'000;
/// A station may send unusable packets for a while, until its clock is set.
constexpr std::int64_t mostHeadPackets = 1 << 18;

/// LOFAR's field of the station ends with the number of the board, which is the lane's.
bool looksLikeLofar(const StreamFormat& format) {
    return std::ranges::all_of(format.lanes, [&](const LaneFormat& lane) {
        const int station = lane.station.value_or(0);
        return lane.blocks == lofarBlocks && lane.beamlets <= lofarBeamlets(format.bits) &&
               station >= mostLanes && station % mostLanes == lane.number;
    });
}

/// Adds the header's lane unless it is there, and gives its place.
std::size_t laneOf(PacketIndex& index, const Header& header) {
    std::vector<LaneFormat>& lanes = index.format.lanes;
    const auto place =
        std::ranges::lower_bound(lanes, header.lane, {}, &LaneFormat::number) - lanes.begin();
    if (index.format.find(header.lane) == nullptr) {
        if (lanes.empty()) {
            index.format.clock = header.clock;
            index.format.bits = header.bits;
        }
        lanes.insert(lanes.begin() + place,
                     {header.lane, header.beamlets, header.blocks, header.station});
        index.runs.emplace(index.runs.begin() + place);
    }
    return static_cast<std::size_t>(place);
}

/// Why the packet does not go with those before it, or null.
const char* conflictOf(StreamFormat format, const Header& header) {
    if (format.lanes.empty()) {
        return nullptr;
    }
    if (format.find(header.lane) == nullptr) {
        format.lanes = {{header.lane, header.beamlets, header.blocks}};
    }
    return format.mismatch(header);
}

void append(std::vector<PacketRun>& runs, const Header& header, std::uint64_t byte) {
    if (!runs.empty() && runs.back().end == header.sample()) {
        PacketRun& run = runs.back();
        const auto packets = static_cast<std::uint64_t>((run.end - run.first) / header.blocks);
        if (packets == 1) {
            run.pitch = byte - run.byte;
        }
        if (byte == run.byte + packets * run.pitch) {
            run.end += header.blocks;
            return;
        }
    }
    runs.push_back({header.sample(), header.sample() + header.blocks, byte});
}

/// Its runs are in the order of the file.
PacketIndex indexFile(const fs::path& file, Reach reach) {
    PacketIndex index;
    std::map<std::string_view, std::int64_t> skipped;
    std::array<std::int64_t, mostLanes> samples{};
    std::int64_t packets = 0;
    const auto visit = [&](const Header& header, std::optional<std::uint64_t> byte) {
        const char* reason = header.fault();
        if (reason == nullptr && index.format.mismatch(header) != nullptr) {
            reason = conflictOf(index.format, header);
        }
        if (reason != nullptr) {
            ++skipped[reason];
        } else {
            append(index.runs[laneOf(index, header)], header, byte.value_or(0));
            if (!byte) {
                index.fragmented = file.string();
            }
            samples.at(header.lane) += header.blocks;
        }
        index.isWhole = reach == Reach::whole ||
                        (++packets < mostHeadPackets && samples.at(header.lane) < headSamples);
        return index.isWhole;
    };
    index.warnings = walkPackets(file, visit);
    if (index.runs.empty()) {
        throw InputError(
            skipped.empty()
                ? file.string() + ": holds no packets of RSP_CEP; `chirpwright info FILE` tells "
                                  "what a file holds"
                : fmt::format("{}: holds no usable packet, as of each {}; check the station",
                              file.string(), skipped.begin()->first));
    }
    for (const auto& [reason, count] : skipped) {
        index.warnings.push_back(fmt::format("{}: {} of its packets are left out, as of each {}.",
                                             file.string(), count, reason));
    }
    return index;
}

/// Of packets that came twice, one is kept.
void putInOrder(std::vector<PacketRun>& runs, int blocks) {
    std::ranges::sort(
        runs, {}, [](const PacketRun& run) { return std::tuple(run.first, run.file, run.byte); });
    std::vector<PacketRun> kept;
    for (PacketRun run : runs) {
        if (!kept.empty() && run.first < kept.back().end) {
            const auto repeated = divideUp<std::int64_t>(kept.back().end - run.first, blocks);
            run.first += repeated * blocks;
            run.byte += static_cast<std::uint64_t>(repeated) * run.pitch;
        }
        if (run.first < run.end) {
            kept.push_back(run);
        }
    }
    runs = std::move(kept);
}

void join(PacketIndex& all, const PacketIndex& part, const std::vector<std::string>& files,
          std::size_t file) {
    for (std::size_t lane = 0; lane < part.runs.size(); ++lane) {
        const Header header = part.format.headerOf(part.format.lanes[lane]);
        if (const char* reason = conflictOf(all.format, header)) {
            throw InputError(fmt::format("{}: does not go with {}, since in its lane {} {}; give "
                                         "the files of one observation",
                                         files[file], files.front(), header.lane, reason));
        }
        std::vector<PacketRun>& runs = all.runs[laneOf(all, header)];
        for (PacketRun run : part.runs[lane]) {
            run.file = file;
            runs.push_back(run);
        }
    }
    all.fragmented = std::max(all.fragmented, part.fragmented);
    all.isWhole = all.isWhole && part.isWhole;
    all.warnings.insert(all.warnings.end(), part.warnings.begin(), part.warnings.end());
}

} // namespace

std::int64_t PacketIndex::first() const {
    std::int64_t earliest = runs.front().front().first;
    for (const std::vector<PacketRun>& lane : runs) {
        earliest = std::min(earliest, lane.front().first);
    }
    return earliest;
}

std::int64_t PacketIndex::end() const {
    std::int64_t latest = 0;
    for (const std::vector<PacketRun>& lane : runs) {
        latest = std::max(latest, lane.back().end);
    }
    return latest;
}

double PacketIndex::loss() const {
    double held = 0;
    double due = 0;
    for (const std::vector<PacketRun>& lane : runs) {
        due += static_cast<double>(lane.back().end - lane.front().first);
        for (const PacketRun& run : lane) {
            held += static_cast<double>(run.end - run.first);
        }
    }
    return 1 - held / due;
}

bool isPacketFile(const fs::path& file) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
        return false;
    }
    // Most bytes read as a header, but next to none as two with one set-up and nearly one time.
    constexpr int enough = mostLanes + 8;
    std::vector<Header> seen;
    bool found = false;
    const auto visit = [&](const Header& header, std::optional<std::uint64_t> /*byte*/) {
        found = std::ranges::any_of(seen, [&](const Header& other) {
            return other.lane == header.lane && other.station == header.station &&
                   other.packetBytes() == header.packetBytes() &&
                   (other.seconds == header.seconds ? other.sequence != header.sequence
                                                    : other.seconds + 1 == header.seconds) &&
                   header.sequence <= 2 * fastClock / ticksPerSample;
        });
        seen.push_back(header);
        return !found && seen.size() < enough;
    };
    try {
        walkPackets(file, visit);
    } catch (const InputError&) {
        return false; // whoever opens it next will name the fault
    }
    return found;
}

PacketIndex indexPackets(const std::vector<std::string>& files, Reach reach) {
    static std::array<FileCache<PacketIndex>, 2> caches;
    PacketIndex all;
    for (std::size_t file = 0; file < files.size(); ++file) {
        // Outside the cache, which would keep a file that has lost its permissions.
        const SampleFile readable(files[file]);
        const auto part = caches.at(static_cast<std::size_t>(reach)).get(files[file], [&] {
            return indexFile(files[file], reach);
        });
        join(all, *part, files, file);
    }
    for (std::size_t lane = 0; lane < all.runs.size(); ++lane) {
        putInOrder(all.runs[lane], all.format.lanes[lane].blocks);
    }
    all.format.station = looksLikeLofar(all.format) ? Station::lofar : Station::nenufar;
    return all;
}

} // namespace cw::burst::rsp
