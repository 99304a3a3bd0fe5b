#pragma once

#include "ui/edit/document.hpp"
#include "ui/editors/scope/scope_feed.hpp"

namespace cw::ui {

class CandidatePane;
class Navigator;
class Runner;
class ScopeView;

/// Keeps the scope's pictures and candidates in step with the document, the navigator and the runs.
class ScopeSession : public QObject {
    Q_OBJECT

public:
    ScopeSession(Document& document, Runner& runner, const RunOptions& options,
                 Navigator& navigator, ScopeView& view, CandidatePane& candidates);

    /// Nothing is read or drawn while it is out of sight.
    void setInSight(bool inSight);
    [[nodiscard]] bool isBusy() const { return feed_.isBusy() || portraits_.isBusy(); }

signals:
    /// Empty when all is well again.
    void problemChanged(const QString& problem);
    void failed(const cw::ui::Failure& failure);

private:
    void watchFeed();
    void watchRuns();
    void forget();
    void reopen();
    void showOutcome();
    void showSearch(const std::shared_ptr<const Raster>& frame);
    void showMasks();
    void showStatus(const QString& status);
    void setProblem(Fault& which, const Fault& fault);
    void exportFigure(std::size_t candidate);

    Document& document_;
    Runner& runner_;
    Navigator& navigator_;
    ScopeView& view_;
    CandidatePane& candidates_;
    bool inSight_ = false;
    /// Whether the feed has been given the scenario as it is now.
    bool isCurrent_ = false;
    /// Each is empty while all is well.
    Fault pictureFault_;
    Fault runFault_;
    std::optional<Scenario> opened_;
    ScopeFeed feed_;
    OwnBackend portraitBackend_;
    Errand portraits_;
};

} // namespace cw::ui
