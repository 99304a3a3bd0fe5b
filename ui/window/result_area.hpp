#pragma once

#include "ui/run/runner.hpp"

#include <QWidget>

namespace cw::ui {

class ElidedLabel;
class ResultPane;

/// Decides what the result pane shows: the present run, or on a visit another one, under a bar
/// that says so. An edit or a new run ends the visit. A kind with frames shows those of the
/// scenario at once, and none of the run's own, unless it takes a stream.
class ResultArea : public QWidget {
    Q_OBJECT

public:
    ResultArea(Document& document, Runner& runner, const RunOptions& options);

    [[nodiscard]] ResultPane& pane() const { return *pane_; }
    /// Null while the image is unfinished.
    [[nodiscard]] const SharedOutcome& shown() const { return visited_ ? visited_ : finished_; }
    [[nodiscard]] bool isUpToDate() const;
    [[nodiscard]] QAction* pinAction() const { return pin_; }
    [[nodiscard]] QAction* restoreAction() const { return restore_; }
    /// Pin, unpin, restore, and the steps through the history.
    [[nodiscard]] QList<QAction*> commands() const;

    void visit(const SharedOutcome& outcome, const QString& title);
    void visit(const History::Entry& entry);

signals:
    void shownChanged();
    void visited();
    /// The user has marked something in the image that the inspector measures.
    void marked();

private:
    void makeActions();
    QWidget* makeBar();
    void watchRuns();
    void watchMarks();
    void watchPlayer();
    void watchStreams();
    /// Whether the run in hand, or else the scenario, takes a stream.
    [[nodiscard]] bool isOfStream() const;
    void draft();
    void showStale();
    void setPresent(SharedOutcome finished, std::shared_ptr<const Raster> frame,
                    SharedPlots plots = {});
    void endVisit();
    void showPresent();
    void step(int by);
    void togglePin();
    void refresh();

    Document& document_;
    Runner& runner_;
    ResultPane* pane_;
    ElidedLabel* title_;
    QWidget* bar_ = nullptr;
    QAction* pin_ = nullptr;
    QAction* unpin_ = nullptr;
    QAction* restore_ = nullptr;
    QAction* earlier_ = nullptr;
    QAction* later_ = nullptr;
    QAction* present_ = nullptr;
    /// The newest result is of one of these four.
    SharedOutcome finished_;
    std::shared_ptr<const Raster> frame_;
    SharedPlots plots_;
    std::optional<Scenario> draft_;
    /// Whether the run in hand has sent plots, which come before its frames.
    bool sendsPlots_ = false;
    bool stale_ = false;
    bool playerFailed_ = false;
    SharedOutcome visited_;
};

} // namespace cw::ui
