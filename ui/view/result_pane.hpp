#pragma once

#include "ui/run/run_controller.hpp"
#include "ui/view/compared_runs.hpp"

#include <QPointer>
#include <QWidget>

class QBoxLayout;
class QLabel;

namespace cw::ui {

class CompareBar;
class ImageView;
class Inspector;
class RasterChooser;

/// A run's images, alone or against a reference, and a banner for whatever went wrong.
/// actions() holds the Image menu. Its keys are B (held), [, ] and Shift with a letter.
class ResultPane : public QWidget {
    Q_OBJECT

public:
    explicit ResultPane(const RunOptions& options, QWidget* parent = nullptr);
    ~ResultPane() override;

    [[nodiscard]] ImageView& view() const { return *view_; }
    /// For a dock. It goes when the pane does.
    [[nodiscard]] QWidget* inspector() const;

    /// An unfinished main raster.
    void showFrame(std::shared_ptr<const Raster> frame);
    void showOutcome(std::shared_ptr<const Outcome> outcome);
    /// The run to compare with. Null unpins it.
    void setReference(std::shared_ptr<const Outcome> reference);
    /// Empties the pane, but keeps the reference.
    void clear();
    /// Empty text hides the banner.
    void showProblem(const QString& text);
    /// Says over the image that it is not the scenario's finished result.
    void setStale(bool stale);
    /// Whether a picture or a measurement is still on its way. An event follows when it is done.
    [[nodiscard]] bool isBusy() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void gatherActions();
    void shareRuns();
    void showChoice();

    ComparedRuns runs_;
    /// Newer than the last finished run.
    std::shared_ptr<const Raster> frame_;
    ImageView* view_;
    RasterChooser* chooser_;
    CompareBar* compare_;
    QLabel* banner_;
    QLabel* stale_;
    QLabel* refusal_;
    QPointer<Inspector> inspector_;
    QBoxLayout* controls_;
};

} // namespace cw::ui
