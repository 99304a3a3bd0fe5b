#pragma once

#include "ui/run/history.hpp"
#include "ui/run/own_backend.hpp"
#include "ui/view/errand.hpp"

#include <set>

class QAction;

namespace cw::ui {

class Document;
class ResultArea;
class Runner;

/// Asks before a live run is ended for the sake of something else. True if none goes on.
bool mayEndLiveRun(QWidget& window, const Runner& runner);

/// Records live runs, and exports what finished ones found.
class LiveCommands : public QObject {
    Q_OBJECT

public:
    LiveCommands(QWidget& window, const Document& document, Runner& runner,
                 const ResultArea& results, const RunOptions& options);

    [[nodiscard]] QAction* recordAction() const { return record_; }
    /// Whether the scenario or the run in hand is live.
    [[nodiscard]] bool isLive() const;
    /// The finished live run on show, if it has anything to export.
    [[nodiscard]] SharedOutcome exportable() const;
    [[nodiscard]] bool isExporting() const { return writer_.isRunning(); }
    /// Writes the exportable run's files, without the stream.
    void exportFinds();
    /// Offers the page of a find to look at and to export.
    void portray(std::shared_ptr<const Dossier> dossier, std::size_t row);
    /// Waits for a live run to complete its files, and asks about finds that no file holds. False
    /// if the window should stay.
    bool mayClose();

signals:
    /// Any of the above may have changed, or the state of the live run.
    void changed();
    void wrote(const std::filesystem::path& file);
    void noted(const QString& text);

private:
    void record();
    /// False if that lost a recording.
    bool finishRun();

    QWidget& window_;
    const Document& document_;
    Runner& runner_;
    const ResultArea& results_;
    QAction* record_;
    /// The numbers of the live runs that were recorded or exported.
    std::set<int> written_;
    /// What the writer is at.
    int run_ = 0;
    std::filesystem::path file_;
    /// Not the runner's, so that a live run can go on meanwhile.
    RunController writer_;
    OwnBackend portraitBackend_;
    /// Last, so that its thread ends before anything that it uses.
    Errand portraits_;
};

} // namespace cw::ui
