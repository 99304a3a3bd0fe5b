#include "ui/editors/traffic/traffic_editor.hpp"

#include "core/transponder/fields.hpp"
#include "ui/editors/parts.hpp"
#include "ui/editors/traffic/plan_view.hpp"
#include "ui/editors/traffic/reply_pane.hpp"
#include "ui/editors/traffic/traffic_tables.hpp"
#include "ui/run/findings.hpp"
#include "ui/text.hpp"
#include "ui/view/listing_table.hpp"
#include "ui/widgets.hpp"
#include "ui/window/result_area.hpp"
#include "ui/window/shortcuts.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QToolButton>

namespace cw::ui {
namespace {

using transponder::Aircraft;

/// Of a chosen aircraft that is not in the traffic, but may yet be heard.
constexpr std::uint64_t unheardKey = std::numeric_limits<std::uint64_t>::max();

/// A dark theme would hardly show that a button is down.
QCheckBox* switchFor(QAction* action, const QString& text) {
    auto* box = new QCheckBox(text);
    box->setChecked(action->isChecked());
    box->setToolTip(plainText(*action) + " (" + action->shortcut().toString() + ')');
    box->setFocusPolicy(Qt::NoFocus);
    QObject::connect(box, &QCheckBox::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::toggled, box, &QCheckBox::setChecked);
    QObject::connect(action, &QAction::enabledChanged, box, &QCheckBox::setEnabled);
    return box;
}

/// In another run, it is known by its address or else by its squawk.
bool isSameFlight(const Aircraft& a, const Aircraft& b) {
    return a.icao || b.icao ? a.icao == b.icao : a.squawk && a.squawk == b.squawk;
}

} // namespace

TrafficEditor::TrafficEditor(Document& document)
    : LeadingEditor(document, "traffic"), document_(document), plan_(new PlanView),
      aircraft_(new ListingTable("traffic.aircraft")), replies_(new ReplyPane),
      problem_(new Note(Tone::problem)),
      stale_(new Note(Tone::warning, "This picture is out of date or unfinished.")) {
    makeCommands();
    arrange();
    setFocusProxy(plan_);
    connect(plan_, &PlanView::picked, this, &TrafficEditor::choose);
    connect(aircraft_, &ListingTable::chosen, this,
            [this](std::size_t row) { choose(shown_->aircraft.at(row).key); });
    connect(&document, &Document::replaced, this, [this] {
        problem_->hide();
        hold_->setChecked(false);
        choose({});
        setTraffic(nullptr, true);
    });
    setTraffic(nullptr, true);
}

void TrafficEditor::makeCommands() {
    command("&Next Aircraft", "next", Qt::Key_N, [this] { aircraft_->step(1); });
    command("&Previous Aircraft", "previous", Qt::Key_N, [this] {
        aircraft_->step(-1);
    })->setShortcut(Qt::SHIFT | Qt::Key_N);
    all_ = command("Replies of &All Aircraft", "all", Qt::Key_A, [this] { choose({}); });
    addSeparator();
    const auto layer = [this](const char* text, const char* name, Qt::Key key, bool on) {
        QAction* action = command(text, name, key, [this] {
            plan_->setLayers({labels_->isChecked(), trails_->isChecked(), strays_->isChecked()});
        });
        action->setCheckable(true);
        action->setChecked(on);
        return action;
    };
    const PlanLayers usual;
    labels_ = layer("&Labels", "labels", Qt::Key_I, usual.labels);
    trails_ = layer("&Trails", "trails", Qt::Key_T, usual.trails);
    strays_ = layer("&Stray and Sidelobe Replies", "strays", Qt::Key_S, usual.strays);
    hold_ = addAction("&Hold the Picture", this, &TrafficEditor::showLatest);
    hold_->setObjectName("play");
    hold_->setCheckable(true);
}

void TrafficEditor::arrange() {
    auto* switches = new QHBoxLayout;
    switches->setContentsMargins(4, 0, 0, 0);
    switches->setSpacing(fontMetrics().height() / 2);
    switches->addWidget(switchFor(labels_, "Labels"));
    switches->addWidget(switchFor(trails_, "Trails"));
    switches->addWidget(switchFor(strays_, "Strays"));
    switches->addStretch();
    QCheckBox* hold = switchFor(hold_, "Hold");
    switches->addWidget(hold);
    hold->setToolTip("Hold the picture and the tables still, while the run goes on (Space)");
    problem_->setObjectName("traffic.problem");
    stale_->setObjectName("traffic.stale");
    auto* left = new QWidget;
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(switches);
    for (QLabel* note : {problem_, stale_}) {
        column->addWidget(note);
        note->hide();
    }
    column->addWidget(plan_, 1);
    aircraft_->setAccessibleName("Aircraft");
    replies_->addButton(buttonFor(all_, "All"));
    auto* right = new QSplitter(Qt::Vertical);
    right->addWidget(aircraft_);
    right->addWidget(replies_);
    right->setSizes({36'000, 64'000}); // as shares
    auto* halves = new QSplitter;
    halves->addWidget(left);
    halves->addWidget(right);
    halves->setSizes({52'000, 48'000});
    for (QSplitter* splitter : {right, halves}) {
        splitter->setChildrenCollapsible(false);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 2, 0, 2);
    layout->addWidget(halves);
}

Viewer& TrafficEditor::viewer() const {
    return *plan_;
}

/// It follows the result on show, so also a visit to the history.
void TrafficEditor::accompany(const ResultArea& results, Runner& runner,
                              const RunOptions& /*options*/) {
    const auto follow = [this, &results, &runner, last = std::weak_ptr<const Outcome>()]() mutable {
        const SharedOutcome& outcome = results.shown();
        if (std::exchange(last, outcome).lock() != outcome && outcome) {
            const bool endsRun = outcome == runner.outcome() && !std::exchange(awaitsRun_, true);
            setTraffic(trafficOf(outcome->result.dossier), !endsRun);
        }
    };
    connect(&results, &ResultArea::shownChanged, this, follow);
    if (results.shown()) {
        setTraffic(trafficOf(results.shown()->result.dossier), true);
    }
}

void TrafficEditor::watch(Runner& runner, const RunOptions& /*options*/) {
    const RunController* runs = &runner.controller();
    const auto showBulletin = [this](const SharedBulletin& bulletin) {
        if (SharedTraffic traffic = bulletin ? trafficOf(bulletin->dossier) : nullptr) {
            setTraffic(std::move(traffic), std::exchange(awaitsRun_, false));
        }
    };
    const auto showProblem = [this](const Fault& fault) {
        problem_->setText(sentence(describe(fault, document_.scenario())));
        problem_->setHidden(fault.problem.isEmpty());
    };
    const auto begin = [this, &runner] {
        awaitsRun_ = true;
        problem_->hide();
        showState(runner);
    };
    connect(runs, &RunController::bulletinArrived, this, showBulletin);
    connect(runs, &RunController::failed, this,
            [showProblem](const Failure& failure) { showProblem(faultOf(failure)); });
    connect(runs, &RunController::started, this, begin);
    connect(&runner, &Runner::recalled, this, begin);
    connect(&runner, &Runner::outdated, this, [this, &runner] { showState(runner); });
    const auto showRange = [this] {
        const Scenario& scenario = document_.scenario();
        const Field& range = transponder::fields().planRange;
        plan_->setRange(scenario.isAuto(range) ? std::nullopt
                                               : std::optional(scenario.quantity(range)));
    };
    connect(&document_, &Document::changed, this, showRange);
    showRange();
    showBulletin(runner.bulletin());
    showProblem(runner.isBusy() || runner.outcome() ? Fault() : document_.fault());
    showState(runner);
}

void TrafficEditor::showState(const Runner& runner) {
    stale_->setVisible(latest_ && !runner.isBusy() && !runner.outcome());
    plan_->setPlaceholder(runner.isBusy() ? "Listening for replies…"
                                          : "The traffic appears here when a run starts.");
}

void TrafficEditor::setTraffic(SharedTraffic traffic, bool afresh) {
    latest_ = std::move(traffic);
    isAfresh_ = isAfresh_ || afresh;
    if (afresh) {
        hold_->setChecked(false);
    }
    showLatest();
}

void TrafficEditor::showEvent(QShowEvent* /*event*/) {
    showLatest();
}

void TrafficEditor::showLatest() {
    if (hold_->isChecked() || !isVisible() || (shown_ == latest_ && !isAfresh_)) {
        return;
    }
    static const transponder::Traffic silence;
    shown_ = latest_;
    const transponder::Traffic& traffic = shown_ ? *shown_ : silence;
    const bool afresh = std::exchange(isAfresh_, false);
    if (afresh) {
        replies_->forgetChoice();
        if (chosen_) {
            chosen_->key = unheardKey;
        }
    }
    if (chosen_ && !chosenRow()) {
        const auto same = std::ranges::find_if(
            traffic.aircraft, [&](const Aircraft& other) { return isSameFlight(*chosen_, other); });
        chosen_->key = same == traffic.aircraft.end() ? unheardKey : same->key;
    }
    plan_->setTraffic(shown_, afresh);
    aircraft_->setListing(aircraftListing(traffic), chosenRow());
    showChoice();
    replies_->setTraffic(shown_);
    strays_->setEnabled(traffic.interrogator.has_value());
}

std::optional<std::size_t> TrafficEditor::chosenRow() const {
    if (!chosen_ || !shown_) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(shown_->aircraft, chosen_->key, &Aircraft::key);
    return found == shown_->aircraft.end() ? std::nullopt
                                           : std::optional(found - shown_->aircraft.begin());
}

void TrafficEditor::showChoice() {
    const std::optional<std::uint64_t> key =
        chosen_ && chosenRow() ? std::optional(chosen_->key) : std::nullopt;
    if (key != plan_->scene().chosen) {
        plan_->setChosen(key);
    }
    replies_->setAircraft(key);
    all_->setEnabled(key.has_value());
}

void TrafficEditor::choose(std::optional<std::uint64_t> key) {
    chosen_.reset();
    if (key) {
        chosen_ = *std::ranges::find(shown_->aircraft, *key, &Aircraft::key);
    }
    aircraft_->mark(chosenRow());
    aircraft_->scrollToMark();
    showChoice();
}

} // namespace cw::ui
