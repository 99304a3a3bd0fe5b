#include "ui/editors/scope/candidate_pane.hpp"

#include "core/burst/fields.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/parts.hpp"
#include "ui/editors/scope/candidate_table.hpp"
#include "ui/editors/scope/navigator.hpp"
#include "ui/widgets.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/shortcuts.hpp"

#include <QBoxLayout>
#include <QToolButton>

namespace cw::ui {
namespace {

QString periodText(const Report& report) {
    const auto period = std::ranges::find(report.figures, "period", &Figure::key);
    return period == report.figures.end() ? QString()
                                          : QString("Period %1 s").arg(period->value, 0, 'g', 6);
}

} // namespace

using burst::Verdict;

CandidatePane::CandidatePane(Document& document, Navigator& navigator)
    : document_(document), navigator_(navigator), heading_(new ElidedLabel("scope.count", 8)),
      period_(new ElidedLabel("scope.period", 8)), table_(new CandidateTable) {
    makeActions();
    QFont bold;
    bold.setBold(true);
    heading_->setFont(bold);
    QToolButton* tables = textButton("Table…", "scope.table");
    tables->setToolTip("Export the candidates with their verdicts (Ctrl+Shift+D)");
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(2);
    for (QToolButton* button : {buttonFor(keep_, "Keep"), buttonFor(reject_, "Reject"),
                                buttonFor(figure_, "Figure…"), tables}) {
        button->setFocusPolicy(Qt::NoFocus);
        button->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Fixed);
        buttons->addWidget(button);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 4, 2);
    layout->setSpacing(4);
    layout->addWidget(heading_);
    layout->addWidget(period_);
    layout->addWidget(table_, 1);
    layout->addLayout(buttons);

    connect(tables, &QToolButton::clicked, this, &CandidatePane::tableWanted);
    connect(table_, &CandidateTable::chosen, this, [this](std::size_t candidate) {
        navigator_.goTo(found_->candidates.at(candidate));
        showState();
    });
    connect(&document, &Document::changed, this, &CandidatePane::readVerdicts);
    showState();
}

void CandidatePane::makeActions() {
    const auto add = [this](const QString& name, const char* text, const char* key,
                            const std::function<void()>& effect) {
        QAction* action = makeAction(this, "scope." + name, text, {key}, effect);
        addAction(action);
        return action;
    };
    add("next", "&Next Candidate", "N", [this] { table_->step(1); });
    add("previous", "&Previous Candidate", "Shift+N", [this] { table_->step(-1); });
    keep_ = add("keep", "&Keep", "K", [this] { judge(Verdict::keep, "Keep"); });
    reject_ = add("reject", "&Reject", "R", [this] { judge(Verdict::reject, "Reject"); });
    clear_ = add("unjudge", "Clear the &Verdict", "U",
                 [this] { judge(Verdict::none, "Clear the Verdict"); });
    figure_ = add("figure", "&Export the Candidate's Figure…", "E", [this] {
        if (const std::optional<std::size_t> candidate = table_->current()) {
            emit figureWanted(*candidate);
        }
    });
}

void CandidatePane::setOutcome(SharedOutcome outcome) {
    const std::optional<std::size_t> current = table_->current();
    const auto before = found_;
    outcome_ = std::move(outcome);
    found_ = outcome_ ? burst::findingsOf(outcome_->result) : nullptr;
    table_->setFound(found_);
    if (found_ && current) {
        const burst::Candidate& burst = before->candidates.at(*current);
        if (const auto same = burst::candidateAt(found_->setup->band(), found_->candidates,
                                                 burst.time, burst.dm, burst.width)) {
            table_->setCurrent(*same);
        }
    }
    readVerdicts();
}

void CandidatePane::setRemark(const QString& remark) {
    remark_ = remark;
    showState();
}

void CandidatePane::presentStrongest() {
    if (!found_ || found_->candidates.empty() || navigator_.isSteered()) {
        return;
    }
    const std::vector<burst::Candidate>& all = found_->candidates;
    const auto strongest = std::ranges::max_element(all, {}, [&](const burst::Candidate& burst) {
        return std::pair(table_->verdicts()[&burst - all.data()] != Verdict::reject, burst.snr);
    });
    table_->setCurrent(strongest - all.begin());
    navigator_.present(*strongest);
    showState();
}

void CandidatePane::goTo(std::size_t candidate) {
    table_->setCurrent(candidate);
    emit table_->chosen(candidate);
}

std::vector<Flag> CandidatePane::flags() const {
    std::vector<Flag> flags;
    const std::optional<std::size_t> current = table_->current();
    for (std::size_t i = 0; found_ && i < found_->candidates.size(); ++i) {
        const burst::Candidate& burst = found_->candidates[i];
        flags.push_back(
            {burst.time, burst.snr, table_->verdicts()[i], current == i, burst.dm, burst.width});
    }
    return flags;
}

void CandidatePane::judge(Verdict verdict, const QString& description) {
    const std::vector<std::size_t> chosen = table_->selected();
    if (chosen.empty()) {
        return;
    }
    const bool noted = attempt(*window(), "Cannot " + description, [&] {
        Scenario next = document_.scenario();
        next.set(
            burst::fields().output.verdicts,
            burst::withVerdict(next, found_->setup->band(), found_->candidates, chosen, verdict));
        document_.change(std::move(next), description);
    });
    if (noted && verdict != Verdict::none) {
        table_->step(1);
    }
}

void CandidatePane::readVerdicts() {
    if (found_) {
        table_->setVerdicts(
            burst::verdictsOn(document_.scenario(), found_->setup->band(), found_->candidates));
    }
    showState();
}

void CandidatePane::showState() {
    const std::vector<Verdict>& verdicts = table_->verdicts();
    QString count =
        verdicts.size() == 1 ? "1 candidate" : QString("%1 candidates").arg(verdicts.size());
    if (verdicts.empty()) {
        count = "No candidates";
    }
    if (const auto kept = std::ranges::count(verdicts, Verdict::keep); kept > 0) {
        count += QString(", %1 kept").arg(kept);
    }
    heading_->setLine(remark_.isEmpty() ? count : remark_);
    const QString period = found_ ? periodText(outcome_->result.report) : QString();
    period_->setLine(period);
    period_->setVisible(!period.isEmpty());
    for (QAction* action : {keep_, reject_, clear_, figure_}) {
        action->setEnabled(table_->current().has_value());
    }
    emit flagsChanged();
}

} // namespace cw::ui
