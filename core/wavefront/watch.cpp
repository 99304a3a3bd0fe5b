#include "core/wavefront/watch.hpp"

#include "core/run/blocks.hpp"
#include "core/run/bulletins.hpp"
#include "core/run/pageless_dossier.hpp"
#include "core/stream/intake.hpp"
#include "core/stream/latencies.hpp"
#include "core/wavefront/fields.hpp"
#include "core/wavefront/files.hpp"
#include "core/wavefront/rtms.hpp"
#include "core/wavefront/simulation.hpp"

#include <fmt/format.h>

#include <deque>

namespace cw::wavefront {
namespace {

/// For an export after a live run. Any other can be run again.
constexpr std::size_t mostEntriesKept = 100'000;

struct SensorRecord {
    std::size_t whole = 0;
    std::size_t incomplete = 0;
    stream::Latencies latencies;
};

class FrameDossier final : public PagelessDossier {
public:
    FrameDossier(Summary summary, std::deque<FrameEntry> entries)
        : summary_(std::move(summary)), entries_(std::move(entries)) {}

    void writeDatasets(const Scenario& scenario, const RunContext& context) const override {
        if (stream::otherDatasets(context) != context.datasets) {
            throw InputError("packets can be recorded only as they come; record the next run");
        }
        FrameFiles files(scenario, context, true);
        for (const FrameEntry& entry : entries_) {
            files.add(entry, nullptr);
        }
        files.commit(summary_);
    }

private:
    Summary summary_;
    std::deque<FrameEntry> entries_;
};

class Watcher {
public:
    Watcher(const Scenario& scenario, const RunContext& context)
        : context_(context), isLive_(stream::isLive(scenario, fields().stream)),
          sensors_(sensorsOf(scenario)), records_(sensors_.size()),
          latest_(sensors_, *context.backend), files_(scenario, context, !isLive_),
          intake_(
              scenario, fields().stream,
              rtmsProtocol(sensors_, scenario.quantity(fields().frameRate)),
              [&] { return simulateSensors(scenario, sensors_); }, context) {}

    RunResult run() && {
        const auto publish = [this] { this->publish(); };
        while (const stream::SharedBlock block = intake_.next(publish)) {
            take(*block);
            publish();
        }
        RunResult result;
        intake_.close(result.report);
        addFrames(result.report);
        result.rasters = {latest_.mosaic()};
        result.found = listing();
        Summary summary{result.found, {}};
        for (std::size_t sensor = 0; sensor < sensors_.size(); ++sensor) {
            summary.latest.push_back(latest_.pixels(sensor));
        }
        if (const std::size_t lost = files_.commit(summary); lost > 0) {
            result.report.warnings.push_back(
                fmt::format("The disk did not keep up, so the files lack {} frames.", lost));
        }
        if (isLive_) {
            result.dossier =
                std::make_shared<FrameDossier>(std::move(summary), std::move(entries_));
        }
        if (context_.onFrame) {
            context_.onFrame(result.rasters.front());
        }
        return result;
    }

private:
    void take(const stream::Block& block) {
        const stream::LaneSlots& lane = block.lanes.front();
        const auto first = std::ranges::find_if(block.lengths, std::identity());
        const auto packet = block.packet(lane, static_cast<int>(first - block.lengths.begin()));
        FrameEntry entry{static_cast<std::size_t>(lane.lane), block.number,
                         RtmsHeader::read(packet).time, block.missing};
        SensorRecord& record = records_[entry.sensor];
        if (block.missing == 0) {
            latest_.unpack(block);
            entry.latency = intake_.markReady(block);
        }
        ++(block.missing == 0 ? record.whole : record.incomplete);
        if (!std::isnan(entry.latency)) {
            record.latencies.add(entry.latency);
        }
        files_.add(entry, &block);
        hasBegun_ = true;
        if (isLive_) {
            entries_.push_back(entry);
        }
        if (entries_.size() > mostEntriesKept) {
            entries_.pop_front();
        }
    }

    void publish() {
        bulletins_.offer(context_, [this] {
            Report report = intake_.standing();
            addFrames(report);
            return Bulletin{std::move(report), listing()};
        });
        if (!hasBegun_) {
            return;
        }
        frames_.offer(context_, [this] { return latest_.mosaic(); });
        if (const auto share = context_.onProgress ? intake_.progress() : std::nullopt) {
            context_.onProgress(*share);
        }
    }

    void addFrames(Report& report) const {
        double whole = 0;
        double incomplete = 0;
        for (const SensorRecord& record : records_) {
            whole += static_cast<double>(record.whole);
            incomplete += static_cast<double>(record.incomplete);
        }
        report.figures.push_back({"frames", "Whole frames", whole, ""});
        report.figures.push_back({"incomplete_frames", "Incomplete frames", incomplete, ""});
    }

    [[nodiscard]] Listing listing() const {
        Listing table{"Sensors",
                      {{"sensor", "Sensor", ""},
                       {"id", "Component", ""},
                       {"frames", "Whole frames", ""},
                       {"incomplete", "Incomplete", ""},
                       {"latency_us", "Latency", "µs"},
                       {"latency_p99_us", "99th percentile", "µs"}}};
        for (std::size_t index = 0; index < records_.size(); ++index) {
            const auto& [whole, incomplete, latencies] = records_[index];
            const auto microseconds = [&](double share) {
                return latencies.count() > 0 ? 1e6 * latencies.quantile(share) : NAN;
            };
            table.rows.push_back({static_cast<double>(index + 1),
                                  static_cast<double>(sensors_[index].id),
                                  static_cast<double>(whole), static_cast<double>(incomplete),
                                  microseconds(0.5), microseconds(0.99)});
        }
        return table;
    }

    const RunContext& context_;
    bool isLive_;
    bool hasBegun_ = false;
    std::vector<Sensor> sensors_;
    std::vector<SensorRecord> records_;
    std::deque<FrameEntry> entries_;
    LatestFrames latest_;
    FrameFiles files_;
    FramePacer frames_;
    BulletinPacer bulletins_;
    stream::Intake intake_;
};

} // namespace

RunResult watch(const Scenario& scenario, const RunContext& context) {
    return Watcher(scenario, context).run();
}

} // namespace cw::wavefront
