#include "core/burst/live/dumps.hpp"

#include "core/base/numbers.hpp"
#include "core/base/stop.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/files/dump.hpp"
#include "core/burst/rsp/station_plan.hpp"
#include "core/io/atomic_file.hpp"
#include "core/stream/transport/recorder.hpp"

#include <fmt/chrono.h>

namespace cw::burst {
namespace {

namespace fs = std::filesystem;

/// A search of the dump learns the noise from what lies before and after the sweep.
constexpr double leastAround = 256;
constexpr double mostAround = tileSamples;
constexpr double widthsAround = 20;

fs::path madeFolder(const Scenario& scenario) {
    const Field& field = fields().live.dumps;
    fs::path folder = fs::absolute(scenario.word(field));
    std::error_code error;
    if (fs::create_directories(folder, error); error) {
        scenario.reject(field, fmt::format("{} cannot be made ({}); name another folder",
                                           folder.string(), error.message()));
    }
    const AtomicFile trial(folder / "dump");
    return folder;
}

/// Such as "20270104T140553.123Z_dm5.75".
std::string nameOf(const Candidate& candidate, double start) {
    const std::int64_t milliseconds = std::llround(1000 * (start + candidate.time));
    return fmt::format("{:%Y%m%dT%H%M%S}.{:03}Z_dm{:.2f}", fmt::gmtime(milliseconds / 1000),
                       milliseconds % 1000, candidate.dm);
}

/// Makes the dump's scenario as an empty file, under a name that no other dump has.
fs::path claim(const fs::path& folder, const std::string& name) {
    for (int turn = 1;; ++turn) {
        fs::path file =
            folder / (turn == 1 ? name + ".toml" : fmt::format("{}-{}.toml", name, turn));
        if (fs::exists(fs::path(file).replace_extension(".packets"))) {
            continue;
        }
        if (std::FILE* made = std::fopen(file.c_str(), "wx")) {
            std::ignore = std::fclose(made);
            return file;
        }
        if (errno != EEXIST) {
            throw writeFailure(file, std::generic_category().message(errno));
        }
    }
}

/// Those of the stream, which would each draw a warning.
void resetIdleFields(Scenario& scenario) {
    const Scenario given = scenario;
    for (const Section& section : given.schema().sections) {
        for (const Field* field : section.fields) {
            if (given.items(section.key) == 1 && !given.applies(*field)) {
                scenario.set(*field, field->initial);
            }
        }
    }
}

} // namespace

DumpRoom::DumpRoom(const Scenario& scenario, const PacketSetup& packets, const Schedule& schedule,
                   std::optional<std::int64_t> length, double memory) {
    for (const stream::Lane& lane : packets.protocol()->layout().lanes) {
        blockBytes += lane.packetBytes * lane.packetsPerBlock;
    }
    const auto blocksOf = [&](std::int64_t samples) {
        return static_cast<std::size_t>(divideUp<std::int64_t>(
            std::min(samples, length.value_or(samples)), packets.spectraPerBlock()));
    };
    // A source that waits runs ahead until the history of spectra is full.
    const std::int64_t needed = stream::isLive(scenario, fields().stream)
                                    ? schedule.delay() + std::llround(leastAround)
                                    : std::int64_t{schedule.keptTiles() + 1} * tileSamples;
    neededBlocks = blocksOf(needed);
    const std::size_t useful =
        blocksOf(needed + std::int64_t{schedule.backlogTiles + 1} * tileSamples) + 2;
    const Field& field = fields().live.dumpMemory;
    const double most = scenario.isAuto(field) ? memory / 4 : scenario.quantity(field);
    blocks = static_cast<std::size_t>(
        std::clamp(most / static_cast<double>(blockBytes), 1.0, static_cast<double>(useful)));
}

Dumps::Dumps(const Scenario& scenario, const Setup& setup, const PacketSetup& packets,
             const DumpRoom& room)
    : scenario_(scenario), setup_(&setup), packets_(&packets), room_(room),
      isLive_(stream::isLive(scenario, fields().stream)), folder_(madeFolder(scenario)),
      leastSnr_(scenario.isAuto(fields().live.dumpSnr) ? 0
                                                       : scenario.quantity(fields().live.dumpSnr)),
      diskLeft_(scenario.isAuto(fields().live.dumpDisk)
                    ? static_cast<double>(fs::space(folder_).available) / 2
                    : scenario.quantity(fields().live.dumpDisk)),
      pool_(room.blockBytes, isLive_ ? room.blocks + 1 : 0),
      queue_(static_cast<std::size_t>(room.bytes())) {}

Dumps::~Dumps() {
    abandon_.request_stop();
}

void Dumps::keep(const Unpacked& unpacked) {
    const stream::Block& block = *unpacked.block;
    KeptBlock copy{unpacked.first, pool_.take()};
    copy.lengths.reserve(block.lengths.size());
    auto to = copy.bytes->begin();
    const int longest = std::ranges::max(block.lanes, {}, &stream::LaneSlots::packets).packets;
    for (int index = 0; index < longest; ++index) {
        for (const stream::LaneSlots& lane : block.lanes) {
            if (index < lane.packets && !block.packet(lane, index).empty()) {
                const std::span packet = block.packet(lane, index);
                to = std::ranges::copy(packet, to).out;
                copy.lengths.push_back(static_cast<std::uint16_t>(packet.size()));
            }
        }
    }
    const std::scoped_lock lock(mutex_);
    kept_.push_back(std::make_shared<const KeptBlock>(std::move(copy)));
    if (kept_.size() > room_.blocks) {
        gone_ = kept_.front()->first + packets_->spectraPerBlock();
        kept_.pop_front();
    }
}

void Dumps::trigger(std::span<const Candidate> candidates, double start) {
    // If there is not room for all, the strongest get it.
    std::vector<Candidate> ranked(candidates.begin(), candidates.end());
    std::ranges::sort(ranked, std::greater(), &Candidate::snr);
    for (const Candidate& candidate : ranked) {
        if (candidate.snr >= leastSnr_) {
            dump(candidate, start);
        }
    }
}

void Dumps::dump(const Candidate& candidate, double start) {
    const Band& band = setup_->band();
    const double top = candidate.time / band.sampleTime;
    const double width = candidate.width / band.sampleTime;
    const double around = std::clamp(widthsAround * width, leastAround, mostAround);
    const double bottom =
        top + band.sweep(candidate.dm) + band.smear(candidate.dm, band.channels() - 1);
    std::unique_lock lock(mutex_);
    Blocks blocks;
    std::ranges::copy_if(kept_, std::back_inserter(blocks), [&](const auto& block) {
        return block->first + packets_->spectraPerBlock() > std::llround(top - around) &&
               block->first < std::llround(bottom + around);
    });
    const bool isCutShort = gone_ > std::max(std::llround(top - width), 0LL);
    lock.unlock();

    const std::size_t bytes = blocks.size() * room_.blockBytes;
    if (static_cast<double>(bytes) > diskLeft_) {
        ++overCap_;
        return;
    }
    if (isLive_ && !queue_.hasRoom(bytes)) {
        ++crowdedOut_;
        return;
    }
    cutShort_ += isCutShort ? 1 : 0;
    if (blocks.empty()) {
        return;
    }
    diskLeft_ -= static_cast<double>(bytes);
    const std::string comment =
        fmt::format("{} of S/N {:.1f} at DM {:.6g}, {:.6f} s after their start\n", dumpHeading,
                    candidate.snr, candidate.dm,
                    candidate.time - static_cast<double>(blocks.front()->first) * band.sampleTime);
    const Scenario search = searchOf(candidate, blocks);
    queue_.add(bytes,
               [this, name = nameOf(candidate, start), search, comment,
                blocks = std::move(blocks)]() mutable { write(name, search, comment, blocks); });
}

Scenario Dumps::searchOf(const Candidate& candidate, const Blocks& blocks) const {
    const Fields& f = fields();
    Scenario search = scenario_;
    rsp::spellOutBand(search);
    for (const Field* field :
         {&f.stream.source, &f.input.start, &f.input.duration, &f.clean.maskedPatches,
          &f.search.maxWidth, &f.search.trials, &f.output.verdicts}) {
        search.set(*field, field->initial);
    }
    search.setItems(burstSection, 0);
    search.setItems(pulsarSection, 0);
    // The same channels, so that their masks hold.
    const Band& band = setup_->band();
    search.set(f.voltage.channels, std::int64_t{packets_->fineChannels()});
    search.set(f.voltage.average, std::int64_t{std::llround(band.sampleTime * band.channelWidth)});
    // Beyond the burst's own, as far as a sweep fits.
    const auto samples = static_cast<double>(blocks.back()->first - blocks.front()->first);
    const double highest =
        std::min({setup_->search.highestDm, 2 * candidate.dm, samples / band.sweep(1)});
    search.set(f.search.maxDm, highest);
    search.set(f.search.minDm, std::min(setup_->search.lowestDm, highest));
    search.set(f.search.snr, setup_->threshold());
    return search;
}

void Dumps::write(const std::string& name, Scenario search, const std::string& comment,
                  Blocks& blocks) {
    fs::path scenarioFile;
    try {
        scenarioFile = claim(folder_, name);
        const fs::path file = fs::path(scenarioFile).replace_extension(".packets");
        search.set(fields().inputFiles, std::vector{file.string()});
        resetIdleFields(search);
        writeFile(scenarioFile, comment + toToml(search, folder_));
        stream::Recorder recorder(file, true);
        for (auto& block : blocks) {
            throwIfStopped(abandon_.get_token());
            std::vector<stream::Packet> packets;
            std::span<const std::byte> rest(*block->bytes);
            for (const std::uint16_t length : block->lengths) {
                packets.push_back({rest.first(length), {}});
                rest = rest.subspan(length);
            }
            recorder.add(packets, 0);
            block.reset();
        }
        recorder.commit();
        const std::scoped_lock lock(mutex_);
        ++written_;
    } catch (const std::exception& error) {
        // A full disk is no reason to stop searching.
        std::error_code ignored;
        fs::remove(scenarioFile, ignored);
        const std::scoped_lock lock(mutex_);
        ++failed_;
        failure_ = error.what();
    }
}

void Dumps::finish(const std::stop_token& stop) {
    const std::stop_callback follower(stop, [this] { abandon_.request_stop(); });
    queue_.finish();
    throwIfStopped(stop);
}

void Dumps::addFigures(Report& report) const {
    const std::scoped_lock lock(mutex_);
    report.figures.push_back({"dumps", "Dumps written", static_cast<double>(written_), ""});
    const auto warn = [&](std::size_t count, std::string_view what) {
        if (count > 0) {
            report.warnings.push_back(
                fmt::format("For {} candidate{}, {}.", count, count == 1 ? "" : "s", what));
        }
    };
    warn(cutShort_, "the voltages or their beginning were gone; raise live.dump_memory");
    warn(overCap_, "no dump was written, since it would have passed live.dump_disk");
    warn(crowdedOut_, "no dump was written, since the disk did not keep up; raise live.dump_snr");
    warn(failed_, "the dump failed: " + failure_);
}

} // namespace cw::burst
