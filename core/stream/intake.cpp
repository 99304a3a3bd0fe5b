#include "core/stream/intake.hpp"

#include "core/run/blocks.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"
#include "core/stream/account.hpp"
#include "core/stream/feeding.hpp"
#include "core/stream/inlet.hpp"
#include "core/stream/late_recording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <list>

namespace cw::stream {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;
using Steady = std::chrono::steady_clock;

constexpr std::int64_t endless = std::int64_t{1} << 62;

double bytesPerSecond(const Layout& layout) {
    double bytes = 0;
    for (const Lane& lane : layout.lanes) {
        bytes += static_cast<double>(lane.packetBytes) * lane.packetsPerBlock;
    }
    return bytes / layout.blockSeconds;
}

/// `budget` is the run's memory, or infinite.
RingPlan planRings(const Scenario& scenario, const Fields& f, const Layout& layout, double budget) {
    // Other sources wait for the consumer, and need room only for lanes that are out of step.
    const double most = isLive(scenario, f) ? 0x1p31 : 0x1p28;
    const double wanted = scenario.isAuto(f.ring)
                              ? std::min({bytesPerSecond(layout), most, budget / 4})
                              : scenario.quantity(f.ring);
    RingPlan plan(layout, wanted);
    if (plan.bytes() > budget) {
        scenario.reject(f.ring,
                        fmt::format("takes {}, and the run may hold {}; lower it, or raise "
                                    "--memory",
                                    formatFigure(plan.bytes(), "B"), formatFigure(budget, "B")));
    }
    return plan;
}

std::int64_t mostBlocks(const Scenario& scenario, const Fields& f, const Layout& layout) {
    if (scenario.isAuto(f.duration)) {
        return endless;
    }
    const double blocks = std::ceil(scenario.quantity(f.duration) / layout.blockSeconds - 1e-6);
    return static_cast<std::int64_t>(std::clamp(blocks, 1.0, 0x1p60));
}

bool isRecording(const fs::path& file) {
    return std::ranges::count(packetFormat().extensions, lowerCase(file.extension().string())) > 0;
}

} // namespace

void checkStream(Report& report, const Scenario& scenario, const Fields& f,
                 const Protocol& protocol) {
    checkInlet(scenario, f);
    const Layout& layout = protocol.layout();
    double packets = 0;
    for (const Lane& lane : layout.lanes) {
        packets += lane.packetsPerBlock / layout.blockSeconds;
    }
    report.figures.insert(
        report.figures.end(),
        {{"stream_rate", "Rate of the stream", 8 * bytesPerSecond(layout), "bit/s"},
         {"packet_rate", "Packets a second", std::round(packets), ""},
         {"ring", "Ring", planRings(scenario, f, layout, HUGE_VAL).bytes(), "B"}});
}

Format packetFormat() {
    return {{".pcap", ".packets"}, "Packets as they came"};
}

std::vector<fs::path> otherDatasets(const RunContext& context) {
    std::vector<fs::path> others = context.datasets;
    std::erase_if(others, isRecording);
    return others;
}

class Intake::State {
public:
    State(const Scenario& scenario, const Fields& f, std::shared_ptr<const Protocol> protocol,
          const Simulate& simulate, const RunContext& context)
        : context_(context), protocol_(std::move(protocol)), isLive_(isLive(scenario, f)),
          mostBlocks_(mostBlocks(scenario, f, protocol_->layout())),
          silence_(scenario.isAuto(f.silence) || !scenario.applies(f.silence)
                       ? HUGE_VAL
                       : scenario.quantity(f.silence)),
          inlet_(scenario, f, protocol_, simulate) {
        const RingPlan plan =
            planRings(scenario, f, protocol_->layout(), budgetOf(*context.backend, context.memory));
        for (const fs::path& file : context.datasets) {
            if (isRecording(file)) {
                recorders_.emplace_back(file, !isLive_);
            }
        }
        acquisition_ = std::make_shared<Acquisition>(
            protocol_, plan, mostBlocks_, isLive_ ? inlet_.sources().size() : 1, *context.backend);
        const Tap record = [this](std::size_t source, std::span<const Packet> packets) {
            for (Recorder& recorder : recorders_) {
                recorder.add(packets, inlet_.portOf(source));
            }
            if (Recorder* recorder = late_.recorder()) {
                recorder->add(packets, inlet_.portOf(source));
            }
        };
        feeding_ = isLive_ ? feedLive(inlet_.sources(), acquisition_, record,
                                      [this] { return inlet_.isSpent(); })
                           : feedOnDemand(inlet_.sources(), acquisition_, record);
        inlet_.start();
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    /// Live packets cannot be had again, so they outlast a failure of the processing.
    ~State() {
        feeding_.reset();
        if (isLive_ && std::uncaught_exceptions() > 0 && !context_.stop.stop_requested() &&
            acquisition_->state().counts.bytes > 0) {
            std::ranges::for_each(closeRecorders(), &Recorder::salvage);
        }
    }

    SharedBlock next(const std::function<void()>& whileWaiting) {
        for (Steady::time_point told = Steady::now();;) {
            throwIfStopped(context_);
            if (context_.finish.stop_requested() || acquisition_->hasEnded()) {
                feeding_->end();
                return acquisition_->take({});
            }
            if (SharedBlock block = feeding_->next()) {
                return block;
            }
            if (hasFallenSilent()) {
                feeding_->end();
            }
            if (whileWaiting && Steady::now() - told >= std::chrono::milliseconds(90)) {
                told = Steady::now();
                whileWaiting();
            }
        }
    }

    double markReady(const Block& block) {
        if (!isLive_) {
            return NAN;
        }
        const double latency = std::max(Seconds(Clock::now() - block.arrival).count(), 0.0);
        const std::scoped_lock lock(mutex_);
        latencies_.add(latency);
        lateLatencies_.add(latency);
        return latency;
    }

    Report standing() {
        const RingState state = acquisition_->state();
        const Steady::time_point now = Steady::now();
        Report report;
        const std::scoped_lock lock(mutex_);
        const double bits = 8 * static_cast<double>(state.counts.bytes - told_.bytes);
        addFigures(report,
                   {bits / std::max(Seconds(now - toldAt_).count(), 1e-3),
                    lossBetween(told_, state.counts), state.fill},
                   lateLatencies_, state.counts);
        addWarnings(report, state, feeding_->overflows());
        told_ = state.counts;
        toldAt_ = now;
        lateLatencies_ = {};
        return report;
    }

    [[nodiscard]] std::optional<double> progress() const {
        const std::optional<double> read = inlet_.shareRead();
        if (mostBlocks_ == endless) {
            return read;
        }
        return std::max(read.value_or(0), static_cast<double>(acquisition_->state().closedBlocks) /
                                              static_cast<double>(mostBlocks_));
    }

    void close(Report& report) {
        feeding_->end();
        const std::size_t earlierWarnings = report.warnings.size();
        inlet_.close(report);
        const RingState state = acquisition_->state();
        const Counts& counts = state.counts;
        // Even packets of no use are kept, since they show what is wrong.
        if (counts.bytes > 0) {
            commitRecordings(report);
        }
        if (counts.blocks == 0) {
            const std::string cause = whyUseless(counts, protocol_->name());
            const auto faults = std::span(report.warnings).subspan(earlierWarnings);
            throw InputError(fmt::format("{}: {}{}{}", inlet_.name(),
                                         cause.empty() ? inlet_.whySilent() : cause,
                                         faults.empty() ? "" : "\n  ", fmt::join(faults, "\n  ")));
        }
        const double seconds =
            std::max(Seconds(counts.last - counts.first).count(), protocol_->layout().blockSeconds);
        const std::scoped_lock lock(mutex_);
        addFigures(report,
                   {8 * static_cast<double>(counts.bytes) / seconds, lossBetween({}, counts),
                    state.highestFill},
                   latencies_, counts);
        addWarnings(report, state, feeding_->overflows());
    }

private:
    /// A stream that should have ended by now needs no long silence to prove it.
    [[nodiscard]] bool hasFallenSilent() const {
        if (!inlet_.isOpenToOthers()) {
            return false;
        }
        const Counts counts = acquisition_->state().counts;
        const Clock::time_point now = Clock::now();
        const bool isOverdue = Seconds(now - counts.first).count() >
                               static_cast<double>(mostBlocks_) * protocol_->layout().blockSeconds;
        return counts.of(Verdict::data) > 0 && Seconds(now - counts.last).count() >
                                                   (isOverdue ? std::min(silence_, 2.0) : silence_);
    }

    /// All of them, after which none can be added.
    std::vector<Recorder*> closeRecorders() {
        late_.close();
        std::vector<Recorder*> all;
        for (Recorder& recorder : recorders_) {
            all.push_back(&recorder);
        }
        if (Recorder* recorder = late_.recorder()) {
            all.push_back(recorder);
        }
        return all;
    }

    void commitRecordings(Report& report) {
        for (Recorder* recorder : closeRecorders()) {
            recorder->commit();
            if (recorder->skipped() > 0) {
                report.warnings.push_back(
                    fmt::format("The disk did not keep up, so the recording lacks {} packets.",
                                recorder->skipped()));
            }
        }
    }

    RunContext context_;
    std::shared_ptr<const Protocol> protocol_;
    bool isLive_;
    std::int64_t mostBlocks_;
    double silence_;
    Inlet inlet_;
    std::list<Recorder> recorders_;
    LateRecording late_{context_.finish};
    std::shared_ptr<Acquisition> acquisition_;

    std::mutex mutex_;
    Latencies latencies_;
    /// Since the last standing.
    Latencies lateLatencies_;
    Counts told_;
    Steady::time_point toldAt_ = Steady::now();
    /// Last, so that its threads end before all that they use.
    std::unique_ptr<Feeding> feeding_;
};

Intake::Intake(const Scenario& scenario, const Fields& f, std::shared_ptr<const Protocol> protocol,
               const Simulate& simulate, const RunContext& context)
    : state_(std::make_unique<State>(scenario, f, std::move(protocol), simulate, context)) {}

Intake::~Intake() = default;

SharedBlock Intake::next(const std::function<void()>& whileWaiting) {
    return state_->next(whileWaiting);
}

double Intake::markReady(const Block& block) {
    return state_->markReady(block);
}

Report Intake::standing() {
    return state_->standing();
}

std::optional<double> Intake::progress() const {
    return state_->progress();
}

void Intake::close(Report& report) {
    state_->close(report);
}

} // namespace cw::stream
