#pragma once

#include "core/io/atomic_file.hpp"
#include "core/run/dossier.hpp"
#include "core/run/reel.hpp"
#include "core/run/sweep_support.hpp"
#include "core/scenario/section_builder.hpp"
#include "core/stream/fields.hpp"
#include "core/stream/intake.hpp"
#include "tests/ui/window/user.hpp"

#include <atomic>
#include <thread>

namespace cw::test {

/// A kind that is live without a socket. The test lets its packets come one by one. Each is a find,
/// and moves a rolling picture on by a second.
struct Beacon {
    Beacon() {
        SectionBuilder(schema, "beacon", "Beacon", {})
            .quantity(gain, "gain", "Gain", Unit::none, 1, {1, 100}, "Scales the picture.");
        stream::declare(stream, schema, stream::Origin::loopback, "4000");
    }

    Field gain;
    stream::Fields stream;
    Schema schema{"beacon", {}};

    /// Sent, and not yet taken by any run.
    std::atomic<int> waiting = 0;
    std::atomic<int> runs = 0;
    std::atomic<int> reels = 0;
    std::atomic<bool> hasDossier = true;
    std::atomic<bool> diskIsFull = false;
    std::vector<std::weak_ptr<const Raster>> frames;
};

inline std::unique_ptr<Beacon> beacon;

class BeaconDossier : public Dossier {
public:
    explicit BeaconDossier(int packets) : packets_(packets) {}

    [[nodiscard]] std::optional<std::size_t> bestRow() const override { return {}; }
    [[nodiscard]] std::vector<std::size_t> pagedRows(const Scenario& /*scenario*/) const override {
        return {};
    }
    [[nodiscard]] std::vector<Sheet> portray(std::span<const std::size_t> /*rows*/,
                                             const RunContext& /*context*/) const override {
        return {};
    }
    void writeDatasets(const Scenario& scenario, const RunContext& context) const override {
        for (const std::filesystem::path& file : context.datasets) {
            writeFile(file, std::to_string(packets_) + " at gain " + scenario.text(beacon->gain));
        }
    }

private:
    int packets_;
};

inline Bulletin beaconBulletin(int packets) {
    Bulletin bulletin{
        {{{"rate", "Rate", 2.5e9, "bit/s"},
          {"loss", "Loss", 1.25, "%"},
          {"ring_fill", "Ring fill", 0.25, ""},
          {"latency", "Latency", 1.5e-3, "s"},
          {"packets", "Packets", static_cast<double>(packets), ""}},
         {}},
        {"Flashes", {{"time_s", "Time", "s"}, {"hue", "Hue", "", 0, {"red", "blue"}}}}};
    for (int packet = 0; packet < packets; ++packet) {
        bulletin.found.rows.push_back({static_cast<double>(packet), packet % 2 == 0 ? 0.0 : 1.0});
    }
    if (packets > 2) {
        bulletin.report.warnings.emplace_back("the <b>lane</b> is silent");
    }
    return bulletin;
}

/// Its level wavers a little from frame to frame.
inline std::shared_ptr<const Raster> beaconFrame(int packets, double gain) {
    constexpr std::size_t side = 64;
    std::vector<Complex> values(side * side, static_cast<float>(gain / 100));
    values[0] = static_cast<float>(gain * (1 + 0.1 * (packets % 2)));
    return std::make_shared<HostRaster>(RasterInfo{"Waterfall",
                                                   {"Time", "s", {1.0 * packets, 1, side}},
                                                   {"Frequency", "Hz", {0, 1, side}},
                                                   "1",
                                                   {}},
                                        std::move(values));
}

inline RunResult runBeacon(const Scenario& scenario, const RunContext& context) {
    ++beacon->runs;
    const double gain = scenario.quantity(beacon->gain);
    const bool isLive = stream::isLive(scenario, beacon->stream);
    const double most =
        scenario.isAuto(beacon->stream.duration) ? 1e9 : scenario.quantity(beacon->stream.duration);
    int packets = isLive ? 0 : 1;
    context.onBulletin(beaconBulletin(packets));
    while (isLive && packets < most && !context.finish.stop_requested()) {
        if (context.stop.stop_requested()) {
            throw Cancelled();
        }
        if (beacon->waiting > 0) {
            const auto frame = beaconFrame(++packets, gain);
            beacon->frames.push_back(frame);
            context.onBulletin(beaconBulletin(packets));
            context.onFrame(frame);
            --beacon->waiting;
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
    if (packets == 0 || beacon->diskIsFull) {
        throw InputError(packets == 0 ? "no packet came" : "the disk is full");
    }
    const auto dossier = std::make_shared<const BeaconDossier>(packets);
    dossier->writeDatasets(scenario, context);
    const Bulletin last = beaconBulletin(packets);
    return {.report = last.report,
            .rasters = {beaconFrame(packets, gain)},
            .found = last.found,
            .dossier = beacon->hasDossier ? dossier : nullptr};
}

inline ui::Study beaconStudy(std::initializer_list<const char*> assignments = {}) {
    static const SweepSupport sweeps{.leadingFigures = {}, .usualSweep = {"beacon.gain", "1, 2"}};
    static Kind kind;
    kind.schema = &beacon->schema;
    kind.check = [](const Scenario&, const PictureReader&) { return Report(); };
    kind.run = runBeacon;
    kind.sweeps = &sweeps;
    kind.formats = {{{".txt"}, "Summary"}, stream::packetFormat()};
    kind.reel = [](const Scenario&) -> std::shared_ptr<const Reel> {
        ++beacon->reels;
        throw InputError("a stream cannot be played");
    };
    kind.isLive = [](const Scenario& scenario) { return stream::isLive(scenario, beacon->stream); };
    ui::Study study{&kind, Scenario(beacon->schema)};
    for (const char* assignment : assignments) {
        applyAssignment(study.scenario, assignment);
    }
    return study;
}

} // namespace cw::test
