#include "ui/run/findings.hpp"

#include "core/base/error.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "ui/edit/notes.hpp"
#include "ui/edit/place.hpp"
#include "ui/picture_reader.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/run/liveness.hpp"
#include "ui/run/runner.hpp"
#include "ui/text.hpp"

namespace cw::ui {

Fault faultOf(const Failure& failure) {
    if (!failure.cause) {
        return {failure.message};
    }
    return {toQt(failure.cause->problem()), &failure.cause->field(), failure.cause->item()};
}

QString describe(const Fault& fault, const Scenario& scenario) {
    if (fault.field == nullptr) {
        return fault.problem;
    }
    const Place place = placeOf(scenario, *fault.field, fault.item);
    return (place.section != nullptr ? place.label() + " › " : "") + toQt(fault.field->label) +
           ": " + fault.problem;
}

Findings::Findings(Document& document, Runner& runner) : document_(document) {
    connect(&document, &Document::replaced, this, [this] {
        checked_ = {};
        checkFault_ = {};
    });
    followStudy(document, *this, [this, &runner] {
        measured_ = runner.outcome() ? runner.outcome()->result.report : Report();
        runFault_ = {};
        check(document_.scenario());
    });
    watch(runner);
    check(document.scenario());
}

void Findings::watch(Runner& runner) {
    const RunController* runs = &runner.controller();
    connect(runs, &RunController::backendOpened, this, [this](const OpenedBackend& opened) {
        backend_ = opened.backend->name();
        announce();
    });
    connect(runs, &RunController::failed, this, [this, &runner](const Failure& failure) {
        if (runner.isCurrent()) {
            runFault_ = faultOf(failure);
            announce();
        }
    });
    connect(&runner, &Runner::produced, this, [this, &runner](const SharedOutcome& outcome) {
        const double modelled = outcome->result.report.cost.seconds(backend_);
        if (modelled > 0 && !runner.isExporting() && !outcome->isLive) {
            secondsTaken_ = 0.6 * secondsTaken_ + outcome->seconds;
            secondsModelled_ = 0.6 * secondsModelled_ + modelled;
        }
        if (runner.isCurrent()) {
            measured_ = outcome->result.report;
            runFault_ = {};
            if (figuresAreOld()) { // a missing file has appeared
                check(document_.scenario());
            }
        }
        announce();
    });
}

void Findings::check(Scenario scenario) {
    checking_ = true;
    worker_.submit([this, &kind = document_.kind(),
                    scenario = std::move(scenario)](const std::stop_token& stop) {
        Report report;
        Fault fault;
        try {
            scatter::readMeshFiles(scenario, 0, stop); // a check could not be stopped in that
            report = kind.check(scenario, readPicture);
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& error) {
            fault = faultOf(Failure::of(error));
        }
        handOver(this, [this, stop, report, fault] {
            // During a drag a newer request always waits, and the figures must still move.
            if (stop.stop_requested() && !document_.inGesture()) {
                return;
            }
            checking_ = checking_ && stop.stop_requested();
            checkFault_ = fault;
            if (fault.problem.isEmpty()) {
                checked_ = report;
            }
            announce();
        });
    });
}

void Findings::announce() {
    document_.setFault(figuresAreOld() ? checkFault_ : runFault_);
    emit changed();
}

std::vector<Figure> Findings::figures() const {
    std::vector<Figure> all;
    if (const double modelled = backend_.empty() ? 0 : checked_.cost.seconds(backend_);
        modelled > 0 && !isLive(document_.kind(), document_.scenario())) {
        const double seconds = modelled * secondsTaken_ / secondsModelled_;
        const double step = std::pow(10.0, std::floor(std::log10(seconds)) - 1); // two digits
        all.push_back(
            {"expected_time", "Expected run time", step * std::round(seconds / step), "s"});
    }
    all.insert(all.end(), checked_.figures.begin(), checked_.figures.end());
    for (const Figure& figure : measured_.figures) {
        if (std::ranges::count(all, figure.key, &Figure::key) == 0) {
            all.push_back(figure);
        }
    }
    return all;
}

QStringList Findings::warnings() const {
    QStringList all;
    for (const Report* report : {&checked_, &measured_}) {
        for (const std::string& warning : report->warnings) {
            all << sentence(toQt(warning));
        }
    }
    all.removeDuplicates();
    return figuresAreOld() ? QStringList() : all;
}

std::vector<Fault> Findings::errors() const {
    std::vector<Fault> all;
    for (const Fault& fault : {checkFault_, runFault_}) {
        if (!fault.problem.isEmpty() && std::ranges::count(all, fault) == 0) {
            all.push_back(fault);
        }
    }
    return all;
}

} // namespace cw::ui
