#pragma once

#include "ui/editors/leading_editor.hpp"
#include "ui/editors/traffic/plan.hpp"

class QLabel;

namespace cw::ui {

class ListingTable;
class PlanView;
class ReplyPane;

/// The window for transponders: a plan view, the aircraft, their replies and a reply's pulses.
class TrafficEditor : public LeadingEditor {
    Q_OBJECT

public:
    explicit TrafficEditor(Document& document);

    void accompany(const ResultArea& results, Runner& runner, const RunOptions& options) override;
    void watch(Runner& runner, const RunOptions& options) override;
    [[nodiscard]] Viewer& viewer() const override;

    /// Null empties it. With `afresh` it is another run's, whose keys may mean other aircraft.
    void setTraffic(SharedTraffic traffic, bool afresh);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void makeCommands();
    void arrange();
    void showLatest();
    void choose(std::optional<std::uint64_t> key);
    void showChoice();
    [[nodiscard]] std::optional<std::size_t> chosenRow() const;
    void showState(const Runner& runner);

    Document& document_;
    PlanView* plan_;
    ListingTable* aircraft_;
    ReplyPane* replies_;
    QLabel* problem_;
    QLabel* stale_;
    QAction* labels_ = nullptr;
    QAction* trails_ = nullptr;
    QAction* strays_ = nullptr;
    QAction* hold_ = nullptr;
    QAction* all_ = nullptr;
    /// They differ while the picture is held or out of sight.
    SharedTraffic latest_;
    SharedTraffic shown_;
    bool isAfresh_ = true;
    /// Whether the run in hand has sent nothing yet.
    bool awaitsRun_ = true;
    /// The chosen aircraft as it was when it was chosen, but with its present key.
    std::optional<transponder::Aircraft> chosen_;
};

} // namespace cw::ui
