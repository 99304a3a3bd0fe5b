#pragma once

#include "ui/editors/scope/scope_frame.hpp"
#include "ui/run/history.hpp"

#include <QWidget>

namespace cw::ui {

class CandidateTable;
class Document;
class ElidedLabel;
class Navigator;

/// The candidates of the last search, to step through and to judge. Its actions() are for a menu.
class CandidatePane : public QWidget {
    Q_OBJECT

public:
    CandidatePane(Document& document, Navigator& navigator);

    /// Null empties it. The current candidate stays current if this search has it too.
    void setOutcome(SharedOutcome outcome);
    [[nodiscard]] const SharedOutcome& outcome() const { return outcome_; }
    [[nodiscard]] const std::shared_ptr<const burst::Findings>& found() const { return found_; }
    /// Such as "Searching…", while the rows are not those of the scenario. Empty when they are.
    void setRemark(const QString& remark);
    /// Goes to the strongest that is not rejected, unless the user has been steering.
    void presentStrongest();
    void goTo(std::size_t candidate);

    [[nodiscard]] std::vector<Flag> flags() const;
    [[nodiscard]] CandidateTable& table() const { return *table_; }

signals:
    void flagsChanged();
    void figureWanted(std::size_t candidate);
    void tableWanted();

private:
    void makeActions();
    void judge(burst::Verdict verdict, const QString& description);
    void readVerdicts();
    void showState();

    Document& document_;
    Navigator& navigator_;
    SharedOutcome outcome_;
    std::shared_ptr<const burst::Findings> found_;
    QString remark_;
    ElidedLabel* heading_;
    ElidedLabel* period_;
    CandidateTable* table_;
    QAction* keep_ = nullptr;
    QAction* reject_ = nullptr;
    QAction* clear_ = nullptr;
    QAction* figure_ = nullptr;
};

} // namespace cw::ui
