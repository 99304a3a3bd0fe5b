#include "core/radar/run/shared_frames.hpp"

#include "core/io/packing.hpp"
#include "core/run/team.hpp"

#include <fmt/format.h>

namespace cw::radar {

// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is looked up in the namespace of its argument
static void listMembers(auto& transfer, Is<Detection> auto& d) {
    transfer(d.frame, d.time, d.range, d.velocity, d.acceleration, d.snr, d.azimuth, d.sightings);
}

// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is looked up in the namespace of its argument
static void listMembers(auto& transfer, Is<Findings> auto& findings) {
    transfer(findings.firstFrame, findings.frames, findings.falseAlarms);
}

namespace {

constexpr double usualPartBytes = 32 << 20;
constexpr double mostFrameBytes = 240 << 20;
/// On one core. It is what a failure may cost each process.
constexpr double longestPartSeconds = 20;

/// All that a stretch of frames gives.
class PartRecord final : public Collector {
public:
    explicit PartRecord(Extras extras) : extras_(extras) {}

    [[nodiscard]] Extras wanted() const override { return extras_; }
    void takeSamples(const Block& block, std::span<const Complex> samples) override {
        blocks_.push_back(block);
        samples_.emplace_back(samples.begin(), samples.end());
    }
    void takeMap(const MapIndex& index, std::vector<float> levels) override {
        maps_.push_back(index);
        levels_.push_back(std::move(levels));
    }
    void takeFindings(Findings findings) override { findings_.push_back(std::move(findings)); }

    void passTo(Collector& collector) && {
        for (std::size_t i = 0; i < blocks_.size(); ++i) {
            collector.takeSamples(blocks_[i], samples_[i]);
        }
        for (std::size_t i = 0; i < maps_.size(); ++i) {
            collector.takeMap(maps_[i], std::move(levels_[i]));
        }
        for (Findings& findings : findings_) {
            collector.takeFindings(std::move(findings));
        }
    }

    friend void listMembers(auto& transfer, Is<PartRecord> auto& part) {
        transfer(part.blocks_, part.samples_, part.maps_, part.levels_, part.findings_);
    }

private:
    Extras extras_;
    std::vector<Block> blocks_;
    std::vector<std::vector<Complex>> samples_;
    std::vector<MapIndex> maps_;
    std::vector<std::vector<float>> levels_;
    std::vector<Findings> findings_;
};

/// With the detections that noise and the targets should give.
double bytesOfFrame(const Setup& setup, Extras extras) {
    const Design& design = setup.design;
    const auto cells = static_cast<double>(bulkOfFrame(design, {.levels = true})) / sizeof(float);
    const auto targets = static_cast<double>(setup.study ? setup.study->targets() : 0);
    return static_cast<double>(bulkOfFrame(design, extras)) +
           (1 + targets + cells * setup.falseAlarmRate) * (sizeof(Detection) + sizeof(Sighting));
}

std::size_t mostFramesInPart(const Setup& setup, Extras extras, std::size_t memory) {
    const double bytes =
        memory > 0 ? std::min(usualPartBytes, static_cast<double>(memory) / 16) : usualPartBytes;
    const double frameSeconds =
        setup.report().cost.coreSeconds / static_cast<double>(setup.design.sensor.frames);
    return static_cast<std::size_t>(std::max(
        1.0, std::min(bytes / bytesOfFrame(setup, extras), longestPartSeconds / frameSeconds)));
}

} // namespace

const char* whyUnshared(const Setup& setup, Extras extras) {
    if (setup.protocol) {
        return "packets are taken in the order in which they come";
    }
    if (setup.design.sensor.frames == 1) {
        return "a radar's frames are shared, and there is only one";
    }
    return bytesOfFrame(setup, extras) > mostFrameBytes
               ? "one frame's samples, maps and reports are too large to pass on"
               : nullptr;
}

void shareFrames(const Setup& setup, Extras extras, FrameSearch& search, Collector* leader,
                 const RunContext& context) {
    const std::size_t frames = setup.design.sensor.frames;
    const std::vector<Share> shares =
        sharesOf(*context.team, frames, mostFramesInPart(setup, extras, context.memory));
    Parts parts;
    parts.plan = fmt::format("{} radar frames in {} parts, with samples: {}, with maps: {}", frames,
                             shares.size(), extras.samples, extras.levels);
    parts.count = shares.size();
    parts.compute = [&](std::size_t index, const RunContext& own) {
        PartRecord part(extras);
        search.run(shares[index].first, shares[index].count, part, own);
        return packed(part);
    };
    parts.take = [&](std::size_t /*index*/, std::string_view bytes) {
        PartRecord part(extras);
        unpackInto(bytes, part);
        std::move(part).passTo(*leader);
    };
    context.team->share(parts, context);
}

} // namespace cw::radar
