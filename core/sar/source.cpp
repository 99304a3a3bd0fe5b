#include "core/sar/source.hpp"

#include "core/run/progress.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/engine/stages.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/files/cube_files.hpp"
#include "core/sar/model/imaging.hpp"
#include "core/sar/model/study.hpp"

namespace cw::sar {
namespace {

/// For a first frame, in seconds.
constexpr double longestWait = 0.2;

template <class T>
void keepRow(std::vector<T>& table, std::size_t row, std::size_t length) {
    const auto kept = std::span(table).subspan(row * length, length);
    table = std::vector<T>(kept.begin(), kept.end());
}

void keepOnly(std::size_t receiver, Collection& collection) {
    keepRow(collection.rxPosition, receiver, collection.pulses);
    keepRow(collection.referenceDelay, receiver, collection.pulses);
    if (!collection.beams.empty()) {
        keepRow(collection.beams, receiver, collection.pulses);
    }
    collection.receivers = 1;
}

class OneReceiver final : public CubeReader {
public:
    OneReceiver(std::unique_ptr<CubeReader> whole, std::size_t receiver)
        : whole_(std::move(whole)), receiver_(receiver), collection_(whole_->collection()) {
        keepOnly(receiver, collection_);
    }

    [[nodiscard]] const Collection& collection() const override { return collection_; }

    void read(PulseBlock block, std::span<Complex> samples) override {
        const std::size_t length = block.count * collection_.frequency.count;
        all_.resize(length * whole_->collection().receivers);
        whole_->read(block, all_);
        std::ranges::copy(std::span(all_).subspan(receiver_ * length, length), samples.begin());
    }

private:
    std::unique_ptr<CubeReader> whole_;
    std::size_t receiver_;
    Collection collection_;
    std::vector<Complex> all_;
};

Report withImaging(Report report, const Scenario& scenario, const Collection& collection,
                   const FocusSettings& settings) {
    std::ranges::move(imagingWarnings(scenario, collection, settings),
                      std::back_inserter(report.warnings));
    return report;
}

Report reportOf(const Scenario& scenario, const Study& study, const FocusSettings& settings) {
    return withImaging(study.report(), scenario, study.sketch(), settings);
}

/// Without its tables.
Collection countsOf(const Collection& collection) {
    Collection counts;
    counts.receivers = collection.receivers;
    counts.transmitters = collection.transmitters;
    counts.pulses = collection.pulses;
    counts.frequency.count = collection.frequency.count;
    return counts;
}

} // namespace

std::unique_ptr<CubeReader> openRecording(const Scenario& scenario) {
    const std::vector<std::string>& files = scenario.paths(fields().inputFiles);
    if (std::ranges::any_of(files, isCphdFile)) {
        return openCphd({files.begin(), files.end()}, scenario);
    }
    return files.empty() ? nullptr : openCube({files.begin(), files.end()});
}

Forecast forecast(const Scenario& scenario, const PictureReader& readPicture) {
    if (!scenario.paths(fields().inputFiles).empty()) {
        const Source source(scenario, {});
        return {source.report(), {}, std::nullopt, countsOf(source.collection())};
    }
    const Study study(scenario, readPicture);
    const FocusSettings settings = study.focus(study.sketch());
    JobSize size = study.size(settings.grid);
    size.patches = 0;
    size.isHeld = true;
    Collection counts = countsOf(study.sketch());
    counts.pulses = static_cast<std::size_t>(size.pulses);
    counts.frequency.count = static_cast<std::size_t>(size.frequencies);
    return {reportOf(scenario, study, settings), study.tracingCost(), costOf(size), counts};
}

Source::Source(const Scenario& scenario, const RunContext& context, bool previews)
    : recording_(openRecording(scenario)) {
    if (recording_) {
        settings_ = focusSettings(scenario, recording_->collection(), std::nullopt, context.memory);
        report_ =
            withImaging(reportRecorded(collection(), settings_), scenario, collection(), settings_);
        return;
    }
    const Study study(scenario, context.readPicture);
    report_ = reportOf(scenario, study, study.focus(study.sketch()));
    simulation_ = study.simulation();
    settings_ = study.focus(simulation_.collection);
    truth_ = study.truth();
    if (study.scene().bodies().empty()) {
        return;
    }
    const double tracing = study.tracingCost().seconds(context.backend->name());
    const double share = tracing / (tracing + report_.cost.seconds(context.backend->name()));
    const Cost spent = study.addBodies(simulation_, partOf(context, 0, share), [&] {
        progress_ = share;
        if (previews && context.onFrame && tracing > longestWait) {
            preview(context);
        }
    });
    report_.cost.coreSeconds += spent.coreSeconds;
    report_.cost.gpuSeconds += spent.gpuSeconds;
}

void Source::preview(RunContext context) const {
    const auto count = divideUp<std::size_t>(collection().pulses, 16);
    Job rough = job();
    rough.imageInfo = imageInfo();
    FocusSettings& focus = rough.focus.emplace(settings_);
    focus.pulses = PulseBlock{(collection().pulses - count) / 2, count};
    focus.method = Method::automatic;
    focus.keepPairs = false;
    context.onProgress = {};
    process(rough, context);
}

const Collection& Source::collection() const {
    return recording_ ? recording_->collection() : simulation_.collection;
}

RasterInfo Source::imageInfo() const {
    return sar::imageInfo(collection(), settings_, reference());
}

Job Source::job() const {
    return recording_ ? Job{recording_.get()} : Job{&simulation_};
}

void Source::keepReceiver(std::size_t receiver) {
    if (receiver >= collection().receivers) {
        throw InputError("the data have changed and now lack this receiver; run again");
    }
    if (recording_) {
        recording_ = std::make_unique<OneReceiver>(std::move(recording_), receiver);
        return;
    }
    keepRow(simulation_.rx, receiver, simulation_.collection.pulses);
    for (TracedBody& body : simulation_.bodies) {
        keepRow(body.tables, receiver, simulation_.collection.transmitters);
    }
    keepOnly(receiver, simulation_.collection);
    simulation_.firstReceiver = receiver;
}

} // namespace cw::sar
