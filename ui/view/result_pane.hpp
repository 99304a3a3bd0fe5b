#pragma once

#include "ui/run/run_controller.hpp"
#include "ui/view/compared_runs.hpp"

#include <QPointer>
#include <QWidget>

class QBoxLayout;
class QLabel;
class QToolButton;

namespace cw::ui {

class CompareBar;
class ImageView;
class Inspector;
class MarkerSwitches;
class Playback;
class PlotView;
class ResultChooser;
class Viewer;
struct Comparison;
struct Take;

/// A run's plots, images and frames, alone or against a reference, and a banner for whatever went
/// wrong. actions() holds the Image menu. Its keys are B (held), [, ] and Shift with a letter.
class ResultPane : public QWidget {
    Q_OBJECT

public:
    explicit ResultPane(const RunOptions& options, QWidget* parent = nullptr);
    ~ResultPane() override;

    [[nodiscard]] ImageView& view() const { return *view_; }
    [[nodiscard]] PlotView& plot() const { return *plot_; }
    /// Whichever of the two is on show.
    [[nodiscard]] Viewer& viewer() const;
    /// Checked, it draws angular plots round a circle.
    [[nodiscard]] QAction* polarAction() const { return polar_; }
    [[nodiscard]] Playback& playback() const { return *playback_; }
    /// For a dock. It goes when the pane does.
    [[nodiscard]] QWidget* inspector() const;

    /// An unfinished main raster, or with `isOfStream` one of many that share a stretch.
    void showFrame(std::shared_ptr<const Raster> frame, bool isOfStream = false);
    /// What it says while it is empty. Empty text gives the usual words.
    void setPlaceholder(const QString& text);
    /// The plots of an unfinished run.
    void showPlots(SharedPlots plots);
    /// The frames of a scenario whose run has not finished. See Player::load.
    void showDraft(const Kind& kind, const Scenario& scenario, bool patiently);
    void showOutcome(std::shared_ptr<const Outcome> outcome);
    /// The run to compare with. Null unpins it.
    void setReference(std::shared_ptr<const Outcome> reference);
    /// Empties the pane, but keeps the reference.
    void clear();
    /// Empty text hides the banner.
    void showProblem(const QString& text);
    /// Says over the image or plot that it is not the scenario's finished result.
    void setStale(bool stale);
    /// Whether a picture or a measurement is still on its way. An event follows when it is done.
    [[nodiscard]] bool isBusy() const;

signals:
    void inspectorWanted();

protected:
    bool event(QEvent* event) override;

private:
    void arrange();
    void fit();
    void gatherActions();
    void explainEmptiness();
    void shareRuns();
    void showChoice();
    /// The chosen one of these.
    void showPlot(const std::vector<Plot>& plots, bool isPartial);
    void showRaster(bool isFrame);
    void turnTo(QWidget* shown);
    void showTake(const std::shared_ptr<const Take>& take);
    /// Says why, if the mode has no meaning, and falls back to one that has.
    [[nodiscard]] Comparison checked(const Raster& raster, Comparison comparison,
                                     const QString& ifMissing);

    ComparedRuns runs_;
    /// Of runs_, if they are two.
    QString summary_;
    /// Newer than the last finished run. At most one is set.
    std::shared_ptr<const Raster> frame_;
    SharedPlots partial_;
    ImageView* view_;
    PlotView* plot_;
    ResultChooser* chooser_;
    CompareBar* compare_;
    QLabel* banner_;
    QLabel* stale_;
    QLabel* refusal_;
    QPointer<Inspector> inspector_;
    QBoxLayout* controls_;
    MarkerSwitches* legend_;
    Playback* playback_;
    QAction* polar_ = nullptr;
    QToolButton* polarButton_;
    bool isStale_ = false;
    bool isOfStream_ = false;
    QString placeholder_;
    QAction* listFound_ = nullptr;
};

} // namespace cw::ui
