#include "core/radar/run/pipeline.hpp"

#include "core/radar/fields.hpp"
#include "core/radar/run/cuts.hpp"
#include "core/radar/run/live_dossier.hpp"
#include "core/radar/run/map_reel.hpp"
#include "core/radar/run/score.hpp"
#include "core/radar/run/shared_frames.hpp"
#include "core/radar/srp/arrivals.hpp"
#include "core/run/blocks.hpp"
#include "core/run/bulletins.hpp"
#include "core/run/team.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

/// A run holds them all, at about 300 bytes each.
constexpr std::size_t mostDetections = 10'000'000;
/// Of an endless stream it holds only the latest.
constexpr std::size_t keptOfStream = 50'000;
constexpr std::size_t bulletinRows = 200;

class Pipeline final : public Collector {
public:
    Pipeline(const Scenario& scenario, const Setup& setup, const Source& source,
             const RunContext& context)
        : setup_(setup), design_(setup.design), context_(context),
          outputs_(scenario, context, design_), search_(setup, source, context, outputs_.wanted()),
          processor_(search_.processor()) {
        if (setup.hasTruth) {
            score_.emplace(setup);
        }
    }

    void processAlone() { search_.run(0, design_.sensor.frames, *this, context_); }
    void lead() { shareFrames(setup_, outputs_.wanted(), search_, this, context_); }

    /// `arrivals` is the source.
    void processStream(Arrivals& arrivals) {
        BulletinPacer bulletins;
        const auto tell = [&] {
            bulletins.offer(context_, [&] {
                Bulletin bulletin{arrivals.standing(), finds_.latest(design_, bulletinRows)};
                bulletin.report.figures.push_back(detectionsFigure());
                return bulletin;
            });
            if (const auto share = context_.onProgress ? arrivals.progress() : std::nullopt) {
                context_.onProgress(*share);
            }
        };
        while (const std::optional<std::size_t> frame = arrivals.next(tell)) {
            outputs_.beginFrame(*frame, arrivals.gaps());
            search_.run(*frame, 1, *this, context_);
            arrivals.markDone();
            outputs_.writeReports(finds_.latest(design_, finds_.in(*frame).size()));
            frames_.offer(context_, [&] { return pictureOf(*frame); });
            finds_.keepLatest(keptOfStream);
            tell();
        }
    }

    /// Also writes the files, last of all.
    RunResult finish(const std::shared_ptr<const Setup>& shared, Report report) && {
        // Of a stream, only the last frame is still at hand.
        const MapIndex shown = chooseMap(
            design_, finds_, {setup_.protocol ? framesDone_ - 1 : finds_.bestFrame(design_)});
        const std::shared_ptr<const Raster> raster =
            processor_.picture(shown, describeMap(setup_, finds_, shown), context_);
        if (!std::isfinite(raster->peak())) {
            throw InputError("the maps are too large for float32; scale the samples down");
        }
        RunResult result{std::move(report), {raster}};
        result.report.figures.push_back(detectionsFigure());
        if (score_) {
            score_->addTo(result.report, shown, framesDone_, context_);
        }
        result.found = finds_.listing(design_);
        if (finds_.count() < detections_) {
            result.report.warnings.push_back(
                fmt::format("Only the last {} detections are listed. Files that were written "
                            "during the run hold all.",
                            finds_.count()));
        }
        throwIfStopped(context_);
        outputs_.addWarnings(result.report.warnings);
        const Listing truth = outputs_.wantsTruth() ? truthListing(setup_, framesDone_) : Listing{};
        if (setup_.protocol) {
            outputs_.commit(finds_.latest(design_, 0), truth);
        } else {
            outputs_.commit(result.found, truth);
            result.reel = std::make_shared<MapReel>(shared, std::move(finds_), shown.frame);
        }
        result.measure = [shared, raster, burst = shown.burst](double x, double y) {
            return measureNear(*raster, shared->design.bursts[burst].plan, {x, y});
        };
        if (context_.onFrame) {
            context_.onFrame(raster);
        }
        return result;
    }

private:
    [[nodiscard]] Figure detectionsFigure() const {
        return {"detections", "Detections", static_cast<double>(detections_), ""};
    }

    [[nodiscard]] Extras wanted() const override { return outputs_.wanted(); }

    void takeSamples(const Block& block, std::span<const Complex> samples) override {
        outputs_.writeSamples(block, samples);
    }

    void takeMap(const MapIndex& index, std::vector<float> levels) override {
        outputs_.writeMap(index, std::move(levels));
    }

    void takeFindings(Findings findings) override {
        if (score_) {
            score_->addFalseAlarms(findings.falseAlarms);
        }
        framesDone_ = findings.firstFrame;
        for (std::vector<Detection>& detections : findings.frames) {
            if (score_) {
                score_->addFrame(detections);
            }
            detections_ += detections.size();
            finds_.add(framesDone_++, std::move(detections));
        }
        if (finds_.count() > mostDetections) {
            throw InputError(
                fmt::format("the first {} frames give more than the {} detections "
                            "that a run can hold; lower cfar.pfa, or take fewer frames",
                            framesDone_, mostDetections));
        }
    }

    void noteBlock(const Block& block, bool endsFrames) override {
        if (setup_.protocol) {
            return;
        }
        const Sensor& sensor = design_.sensor;
        const std::size_t streams = sensor.frames * sensor.bursts() * sensor.channels;
        streamsDone_ += block.streams();
        if (context_.onProgress) {
            context_.onProgress(static_cast<double>(streamsDone_) / static_cast<double>(streams));
        }
        // Only the first picture may lack its detections.
        if (streamsDone_ < streams && (endsFrames || streamsDone_ == block.streams())) {
            frames_.offer(context_, [&] { return preview(block); });
        }
    }

    /// Of the latest frame. It takes a beam whose maps are at hand, and so computes nothing.
    [[nodiscard]] std::shared_ptr<const Raster> preview(const Block& block) {
        MapIndex map = chooseMap(design_, finds_, {block.firstFrame + block.frames - 1});
        if (!processor_.holds(map)) {
            map.beam = mapIndexOf(design_, block, 0).beam;
        }
        return processor_.picture(map, describeMap(setup_, finds_, map), context_);
    }

    /// A stream's picture stays with its leading target, even if that beam is computed again.
    [[nodiscard]] std::shared_ptr<const Raster> pictureOf(std::size_t frame) {
        const MapIndex map = chooseMap(design_, finds_, {frame});
        return processor_.picture(map, describeMap(setup_, finds_, map), context_);
    }

    const Setup& setup_;
    const Design& design_;
    const RunContext& context_;
    Outputs outputs_;
    FrameSearch search_;
    Processor& processor_;
    Finds finds_;
    std::optional<Score> score_;
    FramePacer frames_;
    std::size_t streamsDone_ = 0;
    /// With any that a stream skipped.
    std::size_t framesDone_ = 0;
    std::size_t detections_ = 0;
};

/// Whether the frames are shared. A follower does all its part here.
bool joinTeam(const Scenario& scenario, const Setup& setup, const RunContext& context) {
    const Extras extras = extrasOf(scenario, context);
    if (const char* reason = whyUnshared(setup, extras)) {
        context.team->workAlone(reason);
        return false;
    }
    if (!context.team->leads()) {
        FrameSearch search(setup, *setup.source, context, extras);
        shareFrames(setup, extras, search, nullptr, context);
    }
    return true;
}

} // namespace

RunResult process(const Scenario& scenario, const std::shared_ptr<const Setup>& setup,
                  const RunContext& context) {
    const bool isShared = context.team && joinTeam(scenario, *setup, context);
    Report report = setup->report();
    if (!setup->protocol) {
        Pipeline pipeline(scenario, *setup, *setup->source, context);
        if (isShared) {
            pipeline.lead();
        } else {
            pipeline.processAlone();
        }
        return std::move(pipeline).finish(setup, std::move(report));
    }
    Arrivals arrivals(*setup, context);
    Pipeline pipeline(scenario, *setup, arrivals, context);
    arrivals.start(scenario);
    pipeline.processStream(arrivals);
    arrivals.close(report);
    RunResult result = std::move(pipeline).finish(setup, std::move(report));
    if (stream::isLive(scenario, fields().stream)) {
        result.dossier = liveDossier(setup, result.found);
    }
    return result;
}

} // namespace cw::radar
