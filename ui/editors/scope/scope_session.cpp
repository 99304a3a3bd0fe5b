#include "ui/editors/scope/scope_session.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/view/overview.hpp"
#include "core/run/sheet.hpp"
#include "core/scenario/keys.hpp"
#include "ui/edit/notes.hpp"
#include "ui/editors/scope/candidate_pane.hpp"
#include "ui/editors/scope/navigator.hpp"
#include "ui/editors/scope/scope_view.hpp"
#include "ui/figure/portrait.hpp"
#include "ui/run/findings.hpp"
#include "ui/run/runner.hpp"
#include "ui/text.hpp"
#include "ui/view/view_commands.hpp"

namespace cw::ui {

ScopeSession::ScopeSession(Document& document, Runner& runner, const RunOptions& options,
                           Navigator& navigator, ScopeView& view, CandidatePane& candidates)
    : document_(document), runner_(runner), navigator_(navigator), view_(view),
      candidates_(candidates),
      runFault_(runner.isBusy() || runner.outcome() ? Fault() : document.fault()), feed_(options),
      portraitBackend_(options) {
    connect(&document, &Document::replaced, this, &ScopeSession::forget);
    followStudy(document, *this, [this] {
        runFault_ = {};
        showMasks();
        reopen();
    });
    connect(&candidates, &CandidatePane::figureWanted, this, &ScopeSession::exportFigure);
    connect(&portraits_, &Errand::failed, this, &ScopeSession::problemChanged);
    // Queued, because the view fails while painting, when the layout must not change.
    connect(
        &view, &ScopeCanvas::failed, this,
        [this](const QString& message) {
            setProblem(pictureFault_, {message});
            emit failed({message});
        },
        Qt::QueuedConnection);
    watchFeed();
    watchRuns();
    forget();
    showOutcome();
}

void ScopeSession::watchFeed() {
    connect(&navigator_, &Navigator::moved, this, [this] {
        if (inSight_) {
            feed_.show(navigator_.aim());
        }
    });
    connect(&navigator_, &Navigator::advanced, this, [this] { feed_.follow(navigator_.aim()); });
    connect(&feed_, &ScopeFeed::opened, this, [this](const auto& setup) {
        if (!navigator_.setup() &&
            !document_.scenario().paths(burst::fields().inputFiles).empty()) {
            document_.select(*findSection(burst::fields().schema, "search"));
        }
        if (!navigator_.setSetup(setup)) { // the pictures are of other data
            view_.change([this](ScopeScene& scene) {
                scene.shot = nullptr;
                scene.overview = runner_.outcome() ? scene.overview : Tile();
            });
            candidates_.setOutcome(runner_.outcome());
            feed_.setFound(candidates_.found());
            showOutcome();
        }
        showMasks();
        if (runner_.outcome()) {
            candidates_.presentStrongest();
        }
    });
    connect(&feed_, &ScopeFeed::shown, this, [this](const std::shared_ptr<const Shot>& shot) {
        if (!pictureFault_.problem.isEmpty()) {
            setProblem(pictureFault_, {});
        }
        showStatus({});
        view_.setShot(shot);
        navigator_.pace().catchUp();
    });
    connect(&feed_, &ScopeFeed::progressed, this, [this](double fraction) {
        showStatus(QString("Reading… %1 %").arg(static_cast<int>(100 * fraction)));
    });
    connect(&feed_, &ScopeFeed::failed, this, [this](const Failure& failure) {
        if (navigator_.isPlaying()) {
            navigator_.setPlaying(false);
        }
        showStatus(navigator_.setup() ? "" : "There are no data to show.");
        setProblem(pictureFault_, faultOf(failure));
        emit failed(failure);
    });
}

void ScopeSession::watchRuns() {
    const RunController* runs = &runner_.controller();
    connect(runs, &RunController::started, this, [this] {
        setProblem(runFault_, {});
        // F5 may be the answer to a file that has appeared or grown.
        if (!runner_.outcome() && withoutNotes(document_.scenario()) == opened_) {
            reopen();
        }
        showOutcome();
    });
    connect(runs, &RunController::frameArrived, this, &ScopeSession::showSearch);
    connect(runs, &RunController::failed, this,
            [this](const Failure& failure) { setProblem(runFault_, faultOf(failure)); });
    connect(&runner_, &Runner::produced, this, &ScopeSession::showOutcome);
    connect(&runner_, &Runner::recalled, this, &ScopeSession::showOutcome);
    connect(&runner_, &Runner::outdated, this, &ScopeSession::showOutcome);
    connect(&candidates_, &CandidatePane::flagsChanged, this, [this] {
        view_.change([this](ScopeScene& scene) { scene.flags = candidates_.flags(); });
    });
}

void ScopeSession::setInSight(bool inSight) {
    inSight_ = inSight;
    if (inSight && !isCurrent_) {
        reopen();
    } else {
        navigator_.setPlaying(false); // which also asks for the pictures
    }
}

void ScopeSession::forget() {
    feed_.close();
    feed_.setFound(nullptr);
    portraits_.cancel();
    navigator_.setSetup(nullptr);
    candidates_.setOutcome(nullptr);
    view_.change([](ScopeScene& scene) { scene = {}; });
    showStatus("Opening the data…");
}

void ScopeSession::reopen() {
    setProblem(pictureFault_, {});
    isCurrent_ = inSight_;
    opened_ = withoutNotes(document_.scenario());
    if (inSight_) {
        feed_.open(document_.scenario());
    } else {
        feed_.close();
    }
}

void ScopeSession::showOutcome() {
    const SharedOutcome& outcome = runner_.outcome();
    if (!outcome) {
        const char* idle = candidates_.outcome() ? "Out of date: press F5" : "Not searched";
        candidates_.setRemark(runner_.isBusy() ? "Searching…" : idle);
        return;
    }
    candidates_.setRemark({});
    // Also for the same outcome, since a search that was given up has drawn over the overview.
    for (const std::shared_ptr<const Raster>& raster : outcome->result.rasters) {
        if (raster->info().title == burst::overviewTitle) {
            view_.change([&](ScopeScene& scene) { scene.overview = Tile(raster); });
        }
    }
    if (outcome == candidates_.outcome()) {
        return;
    }
    candidates_.setOutcome(outcome);
    feed_.setFound(candidates_.found());
    candidates_.presentStrongest();
    emit navigator_.moved(); // for the markers
}

void ScopeSession::showSearch(const std::shared_ptr<const Raster>& frame) {
    if (!inSight_ || runner_.outcome()) {
        return;
    }
    view_.change([&](ScopeScene& scene) {
        scene.overview = Tile(frame);
        scene.flags.clear();
        for (const Marker& marker : frame->info().markers) {
            if (marker.role == Marker::Role::found) {
                scene.flags.push_back({marker.place.x});
            }
        }
        std::ranges::sort(scene.flags, {}, &Flag::time);
    });
}

void ScopeSession::showMasks() {
    if (const auto& setup = navigator_.setup()) {
        view_.change(
            [&](ScopeScene& scene) { scene.masks = masksOf(document_.scenario(), setup->info()); });
    }
}

void ScopeSession::showStatus(const QString& status) {
    view_.change([&](ScopeScene& scene) { scene.status = status; });
}

void ScopeSession::setProblem(Fault& which, const Fault& fault) {
    which = fault;
    const Fault& shown = pictureFault_.problem.isEmpty() ? runFault_ : pictureFault_;
    emit problemChanged(shown.problem.isEmpty() ? QString()
                                                : sentence(describe(shown, document_.scenario())));
}

void ScopeSession::exportFigure(std::size_t candidate) {
    portraits_.submit([this, outcome = candidates_.outcome(),
                       candidate](const std::stop_token& stop) -> Errand::Reply {
        const Sheet sheet =
            outcome->result.dossier->portray({&candidate, 1}, portraitBackend_.contextFor(stop))
                .front();
        burst::findingsOf(outcome->result)->scope->forget(); // the history keeps it long
        return [this, drawing = drawingOf(sheet)] {
            // Later, since the scope may be replaced while the dialog is open.
            QMetaObject::invokeMethod(
                this,
                [this, drawing] { ViewCommands::serving(view_)->offerFigure(view_, drawing); },
                Qt::QueuedConnection);
        };
    });
}

} // namespace cw::ui
