#pragma once

#include "ui/edit/document.hpp"
#include "ui/run/run_controller.hpp"

namespace cw::ui {

class Runner;

/// What the check and the run say of the document's scenario. It calls Kind::check on a thread of
/// its own, because a check may read files.
class Findings : public QObject {
    Q_OBJECT

public:
    Findings(Document& document, Runner& runner);

    /// Checks a scenario that is still being typed, in place of the document's.
    void check(Scenario scenario);
    [[nodiscard]] bool isChecking() const { return checking_; }

    /// The expected run time, then those of the check, then those of the run.
    [[nodiscard]] std::vector<Figure> figures() const;
    [[nodiscard]] QStringList warnings() const;
    [[nodiscard]] std::vector<Fault> errors() const;
    /// Whether the check failed, which leaves the figures of an earlier scenario.
    [[nodiscard]] bool figuresAreOld() const { return !checkFault_.problem.isEmpty(); }

signals:
    void changed();

private:
    void watch(Runner& runner);
    void announce();

    Document& document_;
    bool checking_ = false;
    Report checked_;
    Report measured_;
    Fault checkFault_;
    Fault runFault_;
    std::string backend_;
    /// Fading sums over finished runs. Their ratio corrects the model of the cost. They start
    /// above zero, so that the overhead of a tiny run cannot skew it.
    double secondsTaken_ = 0.05;
    double secondsModelled_ = 0.05;
    Worker worker_;
};

Fault faultOf(const Failure& failure);

/// Names the field as the window does, and not by a line of the file, which edits outdate.
QString describe(const Fault& fault, const Scenario& scenario);

} // namespace cw::ui
