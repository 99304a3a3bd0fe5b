#include "ui/live/live_commands.hpp"

#include "core/run/dossier.hpp"
#include "core/run/listing_files.hpp"
#include "core/run/output_check.hpp"
#include "core/stream/intake.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/notes.hpp"
#include "ui/figure/portrait.hpp"
#include "ui/run/liveness.hpp"
#include "ui/text.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/view/view_commands.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/file_commands.hpp"
#include "ui/window/result_area.hpp"
#include "ui/window/shortcuts.hpp"
#include "ui/window/target_dialog.hpp"

#include <QEventLoop>

namespace cw::ui {
namespace {

bool holdsPackets(const Format& format) {
    return format.extensions == stream::packetFormat().extensions;
}

/// The packets have gone by.
std::vector<Format> formatsOf(const Outcome& outcome) {
    if (!outcome.result.dossier) {
        return {{{".csv"}, outcome.result.found.title + " as CSV"}};
    }
    std::vector<Format> formats = outcome.kind->formats;
    std::erase_if(formats, holdsPackets);
    return formats;
}

void writeFinds(const RunResult& result, const Scenario& scenario, const RunContext& context) {
    if (result.dossier) {
        result.dossier->writeDatasets(scenario, context);
        return;
    }
    CsvWriter table(context.datasets.front(), {});
    writeListing(table, result.found);
    table.commit();
}

} // namespace

bool mayEndLiveRun(QWidget& window, const Runner& runner) {
    if (!runner.isLive() || runner.isStopping()) {
        return true;
    }
    if (runner.isExporting()) {
        return confirm(window, "Recording",
                       "A recording is under way. Stop it, and complete " +
                           toQt(runner.dataset().filename().string()) + "?");
    }
    return isRehearsal(runner.started()) ||
           confirm(window, "Live Run", "A live run is under way. Stop it?");
}

LiveCommands::LiveCommands(QWidget& window, const Document& document, Runner& runner,
                           const ResultArea& results, const RunOptions& options)
    : QObject(&window), window_(window), document_(document), runner_(runner), results_(results),
      record_(
          makeAction(this, "record", "Rec&ord the Stream…", {"Ctrl+Alt+R"}, [this] { record(); })),
      writer_(options), portraitBackend_(options) {
    connect(&document, &Document::changed, this, &LiveCommands::changed);
    connect(&runner, &Runner::stopping, this, &LiveCommands::changed);
    connect(&runner, &Runner::recordingBegan, this, &LiveCommands::changed);
    connect(&runner.controller(), &RunController::runningChanged, this, &LiveCommands::changed);
    connect(&writer_, &RunController::runningChanged, this, &LiveCommands::changed);
    connect(&results, &ResultArea::shownChanged, this, [this, last = SharedOutcome()]() mutable {
        if (std::exchange(last, exportable()) != exportable()) { // not for every frame
            emit changed();
        }
    });
    connect(this, &LiveCommands::changed, record_, [this] {
        record_->setEnabled(cw::isLive(document_.kind(), document_.scenario()) &&
                            !(runner_.controller().isRunning() && runner_.isExporting()));
    });
    connect(&runner, &Runner::recorded, this, [this](int run) { written_.insert(run); });
    connect(&writer_, &RunController::finished, this, [this] {
        written_.insert(run_);
        emit wrote(file_);
    });
    connect(&portraits_, &Errand::failed, this, [this](const QString& message) {
        ask(window_, "Cannot Draw", sentence(message), QMessageBox::Ok);
    });
    connect(&writer_, &RunController::failed, this, [this](const Failure& failure) {
        emit noted("The export failed");
        ask(window_, "Cannot Export", sentence(failure.message), QMessageBox::Ok);
    });
}

bool LiveCommands::isLive() const {
    return runner_.isLive() || cw::isLive(document_.kind(), document_.scenario());
}

SharedOutcome LiveCommands::exportable() const {
    const SharedOutcome& shown = results_.shown();
    return shown && shown->isLive && (shown->result.dossier || !shown->result.found.rows.empty())
               ? shown
               : nullptr;
}

void LiveCommands::record() {
    if (!commitTyping(window_) || !cw::isLive(document_.kind(), document_.scenario())) {
        return;
    }
    std::vector<Format> formats = document_.kind().formats;
    if (const auto packets = std::ranges::find_if(formats, holdsPackets);
        packets != formats.end()) {
        std::rotate(formats.begin(), packets, packets + 1); // all else can be made from them
    }
    for (Format& format : formats) {
        format.label += runner_.isLive() && !holdsPackets(format) ? ", from a new run" : "";
    }
    const auto file = askForFormat(window_, document_, "Record Until Stopped", formats);
    if (!file.empty()) {
        attempt(window_, "Cannot Record", [&] { runner_.exportDataset(file); });
    }
}

void LiveCommands::exportFinds() {
    const SharedOutcome outcome = exportable();
    if (!outcome || isExporting()) {
        return;
    }
    file_ = askForFormat(window_, document_, "Export What " + nameOf(*outcome) + " Found",
                         formatsOf(*outcome), {}, filesNamedBy(outcome->scenario));
    if (file_.empty()) {
        return;
    }
    run_ = outcome->number;
    const Scenario scenario = outcome->kind == &document_.kind()
                                  ? withNotesOf(outcome->scenario, document_.scenario())
                                  : outcome->scenario;
    emit noted("Writing " + toQt(file_.filename().string()) + "…");
    writer_.start([outcome, scenario, file = file_](RunContext context) {
        context.datasets = {file};
        context.stop = {}; // the end of the program waits for it
        writeFinds(outcome->result, scenario, context);
        return RunResult();
    });
}

void LiveCommands::portray(std::shared_ptr<const Dossier> dossier, std::size_t row) {
    portraits_.submit(
        [this, dossier = std::move(dossier), row](const std::stop_token& stop) -> Errand::Reply {
            const std::vector<Sheet> sheets =
                dossier->portray({&row, 1}, portraitBackend_.contextFor(stop));
            return [this, drawing = drawingOf(sheets.at(0))] {
                ViewCommands::serving(window_)->offerFigure(results_.pane().viewer(), drawing);
            };
        });
}

bool LiveCommands::finishRun() {
    const bool isRecording = runner_.isExporting();
    QEventLoop loop;
    connect(&runner_.controller(), &RunController::finished, &loop, &QEventLoop::quit);
    connect(&runner_.controller(), &RunController::failed, &loop,
            [&] { loop.exit(isRecording ? 1 : 0); });
    runner_.stop();
    return loop.exec(QEventLoop::ExcludeUserInputEvents) == 0;
}

bool LiveCommands::mayClose() {
    if (runner_.isLive() && !finishRun()) {
        return false;
    }
    QStringList unwritten;
    for (const History::Entry& entry : runner_.history().entries()) {
        const Outcome& run = *entry.outcome;
        if (run.isLive && !isRehearsal(run.scenario) && !run.result.found.rows.empty() &&
            !written_.contains(run.number)) {
            unwritten << nameOf(run);
        }
    }
    return unwritten.isEmpty() ||
           ask(window_, "Live Run",
               "What " + unwritten.join(", ") + " found has not been exported. Discard it?",
               QMessageBox::Cancel, QMessageBox::Discard) == QMessageBox::Discard;
}

} // namespace cw::ui
