#include "core/burst/live/stream_run.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/live/catalogue.hpp"
#include "core/burst/live/spectra_recorder.hpp"
#include "core/burst/live/stream_outlook.hpp"
#include "core/burst/live/stream_search.hpp"
#include "core/burst/live/stream_source.hpp"
#include "core/burst/live/waterfall.hpp"
#include "core/burst/run/outlook.hpp"
#include "core/burst/run/outputs.hpp"
#include "core/burst/run/tables.hpp"
#include "core/burst/voltage/voltage_source.hpp"
#include "core/run/bulletins.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <list>

namespace cw::burst {
namespace {

/// The rolling picture is so long that a candidate is marked before it has passed the middle.
constexpr std::int64_t delaysInAPicture = 2;
/// Those of a result, if the stream has no known end.
constexpr std::int64_t delaysInAnOverview = 4;

/// Such as "snr=12.3 dm=5.751 ...", with the columns of the table.
std::string linesOf(const Listing& listing) {
    std::string lines;
    for (const std::vector<double>& row : listing.rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            lines +=
                fmt::format("{}={:.{}f}{}", listing.columns[column].key, row[column],
                            listing.columns[column].decimals, column + 1 < row.size() ? ' ' : '\n');
        }
    }
    return lines;
}

SourceInfo overviewOf(const StreamSetup& stream, const Schedule& schedule) {
    SourceInfo info = stream.setup().info();
    info.samples = stream.length.value_or(
        roundUp<std::int64_t>(delaysInAnOverview * schedule.delay(), tileSamples));
    return info;
}

/// All that a run which only records goes without.
struct Searching {
    Searching(const StreamSetup& stream, const RunContext& context, CandidateSink sink)
        : room(stream, context.memory),
          history(stream.setup().info().layout, room.historyTiles, !stream.isLive),
          overview(overviewOf(stream, room.schedule), stream.setup().search.lowestDm,
                   stream.setup().search.highestDm, *context.backend),
          waterfall(stream.setup().info(), std::min(stream.length.value_or(INT64_MAX),
                                                    delaysInAPicture * room.schedule.delay())),
          catalogue(stream.blank, countOf(stream.scenario, fields().output.cutouts)),
          search(stream.setup(), room.schedule, history, overview, context, std::move(sink)) {
        if (room.dumps) {
            dumps = std::make_unique<Dumps>(stream.scenario, stream.setup(), stream.packets,
                                            *room.dumps);
        }
    }

    StreamRoom room;
    SpectrumHistory history;
    Overview overview;
    Waterfall waterfall;
    Catalogue catalogue;
    StreamSearch search;
    std::unique_ptr<Dumps> dumps;
};

class StreamRun {
public:
    StreamRun(const Scenario& scenario, const RunContext& context)
        : stream_(scenario), context_(&context), quiet_(context),
          outputs_(scenario, stream_.setup(), context) {
        quiet_.onProgress = nullptr;
        for (const std::filesystem::path& file : filterbanksOf(context)) {
            recorders_.emplace_back(file, stream_.setup().info(), !stream_.isLive);
        }
        if (outputs_.needsSearch()) {
            std::ignore = blockTiles(stream_.setup(), context); // refuses too little memory
            searching_ = std::make_unique<Searching>(stream_, context,
                                                     std::bind_front(&StreamRun::announce, this));
        }
        unpacker_ = std::make_unique<Unpacker>(
            scenario, stream_.packets, context,
            Unpacker::Sink{std::bind_front(&StreamRun::take, this), [this] {
                               if (searching_) {
                                   searching_->history.close();
                               }
                           }});
    }

    RunResult run() {
        tell(stream_.blank);
        constexpr std::chrono::milliseconds wait(100);
        show();
        while (searching_ && advance()) {
            show();
        }
        while (!unpacker_->hasEnded(wait)) {
            show();
        }
        return finish();
    }

private:
    /// On the unpacker's thread.
    void take(const Unpacked& unpacked, const std::stop_token& stop) {
        const std::span bytes = std::as_bytes(unpacked.spectra);
        for (SpectraRecorder& recorder : recorders_) {
            recorder.add(unpacked.first, bytes, mjdOf(unpacked.start));
        }
        if (!searching_) {
            return;
        }
        if (searching_->dumps) {
            searching_->dumps->keep(unpacked);
        }
        if (context_->onFrame) {
            searching_->waterfall.add(unpacked.first, unpacked.spectra);
        }
        searching_->history.add(unpacked.first, bytes, stop);
    }

    bool advance() {
        std::ignore = unpacker_->hasEnded(); // throws if it has failed
        return searching_->search.advance();
    }

    [[nodiscard]] SourceInfo soFar() const { return unpacker_->soFar(stream_.setup().info()); }

    void announce(std::span<const Candidate> found, const Source& spectra) {
        Catalogue& catalogue = searching_->catalogue;
        if (context_->onLines) {
            context_->onLines(linesOf(candidateListing(soFar(), found, {}, catalogue.count())));
        }
        if (searching_->dumps) {
            searching_->dumps->trigger(found, unpacker_->start());
        }
        catalogue.add(found, spectra, quiet_);
        if (context_->onBulletin || context_->onFrame) {
            tell(catalogue.latest(soFar()));
        }
    }

    /// Makes the part of the bulletins that changes only with the candidates.
    void tell(Findings findings) {
        if (!searching_) {
            return;
        }
        news_ = {.report = {},
                 .found = candidateListing(findings.setup->info(), findings.candidates, {},
                                           findings.earlier)};
        addCandidates(news_.report, findings);
        sightings_ = findings.sightings();
        news_.dossier = dossierOf(std::make_shared<const Findings>(std::move(findings)));
    }

    void show() {
        if (const std::optional<double> share = unpacker_->intake().progress();
            share && context_->onProgress) {
            context_->onProgress(std::min(*share, 1.0));
        }
        bulletins_.offer(*context_, [&] {
            Bulletin bulletin{unpacker_->intake().standing(), news_.found, news_.dossier};
            std::vector<Figure>& figures = bulletin.report.figures;
            std::ranges::copy(news_.report.figures, std::back_inserter(figures));
            if (searching_ && stream_.isLive) {
                figures.push_back(
                    {"backlog", "Backlog", secondsOf(searching_->search.backlog()), "s"});
            }
            addShortfalls(bulletin.report);
            return bulletin;
        });
        if (searching_) {
            frames_.offer(*context_, [&] { return searching_->waterfall.frame(sightings_); });
        }
    }

    [[nodiscard]] double secondsOf(std::int64_t spectra) const {
        return static_cast<double>(spectra) * stream_.setup().band().sampleTime;
    }

    void addShortfalls(Report& report) const {
        unpacker_->addWarnings(report);
        for (const SpectraRecorder& recorder : recorders_) {
            if (recorder.skipped() > 0) {
                report.warnings.push_back(fmt::format(
                    "The disk did not keep up, so {} of the spectra in {} are zeros.",
                    formatFigure(secondsOf(recorder.skipped()), "s"), recorder.file().string()));
            }
        }
        if (!searching_) {
            return;
        }
        const double dropped = secondsOf(searching_->history.extent().dropped);
        if (stream_.isLive) {
            report.figures.push_back({"unsearched", "Left unsearched", dropped, "s"});
        }
        if (dropped > 0) {
            report.warnings.push_back(fmt::format(
                "The search did not keep up, and left out {} of the stream. Lower search.max_dm, "
                "or raise voltage.average or search.tolerance.",
                formatFigure(dropped, "s")));
        }
        if (searching_->dumps) {
            searching_->dumps->addFigures(report);
        }
    }

    RunResult finish() {
        const Setup& planned = stream_.setup();
        const SourceInfo info = soFar();
        RunResult result{searching_ ? streamOutlook(stream_, searching_->room)
                                    : Report{dataFigures(planned), planned.info().warnings}};
        std::vector<Figure>& figures = result.report.figures;
        std::erase_if(figures, [](const Figure& one) { return one.key == "duration"; });
        figures.insert(figures.begin(), {"duration", "Duration", secondsOf(info.samples), "s"});
        unpacker_->intake().close(result.report);
        if (searching_) {
            const auto findings = std::make_shared<const Findings>(searching_->catalogue.all(info));
            if (info.samples < fewestSamples) {
                result.report.warnings.push_back(tooShortToSearch(info));
            }
            summarise(result, *findings, searching_->search.leavings(), searching_->overview,
                      quiet_);
            result.dossier = dossierOf(findings);
            outputs_.write(*findings, quiet_);
        } else {
            outputs_.write(stream_.blank, quiet_);
        }
        for (SpectraRecorder& recorder : recorders_) {
            recorder.commit();
        }
        if (searching_ && searching_->dumps) {
            searching_->dumps->finish(context_->stop);
        }
        addShortfalls(result.report);
        return result;
    }

    StreamSetup stream_;
    const RunContext* context_;
    /// For stages, whose progress is not the stream's.
    RunContext quiet_;
    Outputs outputs_;
    std::list<SpectraRecorder> recorders_;
    std::unique_ptr<Searching> searching_;
    Bulletin news_;
    Sightings sightings_;
    BulletinPacer bulletins_;
    FramePacer frames_;
    /// Last, so that its thread ends before all that it feeds.
    std::unique_ptr<Unpacker> unpacker_;
};

} // namespace

RunResult searchStream(const Scenario& scenario, const RunContext& context) {
    RunResult result = StreamRun(scenario, context).run();
    if (context.onFrame && !result.rasters.empty()) {
        context.onFrame(result.rasters.front());
    }
    return result;
}

stream::PacketSources packetsToSend(const Scenario& given, const RunContext& /*context*/) {
    const stream::Fields& f = fields().stream;
    Scenario scenario = given;
    if (!takesPackets(scenario)) {
        if (!namesPackets(scenario)) {
            scenario.reject(f.source,
                            "is none, so there are no packets; set it to simulation or files");
        }
        scenario.set(f.source, "files");
        scenario.set(f.files, scenario.paths(fields().inputFiles));
    }
    // Files are sent as they are, so their frequencies need not be known.
    if (const std::vector<std::string>& files = scenario.paths(f.files);
        originOf(scenario, f) == stream::Origin::files && !files.empty()) {
        return stream::packetsOf(scenario, f, protocolOfFiles(files), {});
    }
    const PacketSetup packets(scenario);
    return stream::packetsOf(scenario, f, packets.protocol(), [&] { return packets.simulate(); });
}

} // namespace cw::burst
