#pragma once

#include "core/burst/run/findings.hpp"

#include <QTableView>

namespace cw::ui {

/// A search's candidates and their verdicts. A candidate is known by its place in the findings,
/// however the rows are sorted.
class CandidateTable : public QTableView {
    Q_OBJECT

public:
    CandidateTable();

    /// Null empties it. No candidate is current afterwards.
    void setFound(std::shared_ptr<const burst::Findings> found);
    void setVerdicts(std::vector<burst::Verdict> verdicts);
    [[nodiscard]] const std::vector<burst::Verdict>& verdicts() const;

    [[nodiscard]] std::optional<std::size_t> current() const;
    [[nodiscard]] std::vector<std::size_t> selected() const;
    /// Without a signal.
    void setCurrent(std::size_t candidate);
    /// Goes so many rows past the selected ones, as the user would. Nothing happens at the end.
    void step(int by);

    [[nodiscard]] QSize sizeHint() const override;

signals:
    /// The user has gone to a candidate, or clicked the current one.
    void chosen(std::size_t candidate);

protected:
    void currentChanged(const QModelIndex& now, const QModelIndex& before) override;
    void focusInEvent(QFocusEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyboardSearch(const QString& /*text*/) override {}

private:
    class Rows;

    void fitColumns();

    Rows* rows_;
};

} // namespace cw::ui
