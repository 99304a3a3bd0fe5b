#pragma once

#include "ui/sweep/sweeper.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QProgressBar;

namespace cw::ui {

class Document;
class ElidedLabel;
class PlotView;
class PointStrip;
class SweepExports;
class VariableRow;

/// Runs the document's scenario over the values of one or two fields, on a worker of its own, and
/// shows a metric plot and thumbnails. Its actions() make up its menu. It suits a wide, low dock.
class SweepPane : public QWidget {
    Q_OBJECT

public:
    SweepPane(Document& document, const RunOptions& options);

    /// Whether a sweep or its export is under way, which closing would end.
    [[nodiscard]] bool isRunning() const { return sweeper_.isRunning(); }
    /// Fills in the form with `--vary`'s "KEY=VALUES" and starts, in place of any sweep under way.
    void startWith(const QStringList& varied, const QString& metric);

signals:
    /// The user picked a point to see in the main view. Its number is 0, as it is not one of the
    /// window's runs. `title` names its values.
    void pointOffered(const cw::ui::Outcome& outcome, const QString& title);
    /// An action was used that needs the pane in sight.
    void wanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void makeActions();
    QWidget* makeForm();
    void connectParts();

    /// Reads the form into planned_, or into formProblem_.
    void readForm();
    void followDocument();
    void startOrStop();
    void exportDataset();
    [[nodiscard]] bool canResume() const;
    [[nodiscard]] bool isStale() const;

    void showResults();
    void showMetric();
    void showState();
    void showNote();
    void pickNear(QPointF position);
    void pick(int point);
    void applyPoint();
    /// The picked point, if it has run; otherwise -1.
    [[nodiscard]] int picked() const;

    Document& document_;
    Sweeper sweeper_;
    std::shared_ptr<const sweep::Plan> planned_;
    QString formProblem_;
    QString failure_;
    QString warnings_;
    QString news_;
    /// Until the user chooses a metric, the plot shows the most telling one.
    std::string chosenMetric_;
    QTimer following_;

    std::vector<VariableRow*> rows_;
    QComboBox* metric_ = nullptr;
    QProgressBar* progress_ = nullptr;
    ElidedLabel* state_ = nullptr;
    QLabel* problemNote_ = nullptr;
    QLabel* warningNote_ = nullptr;
    PlotView* plot_;
    PointStrip* strip_;
    SweepExports* exports_;
    QAction* start_ = nullptr;
    QAction* apply_ = nullptr;
    QAction* exportTable_ = nullptr;
    QAction* exportFigure_ = nullptr;
    QAction* exportDataset_ = nullptr;
};

} // namespace cw::ui
