#pragma once

#include "ui/run/outcome.hpp"
#include "ui/run/run_controller.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;
class QToolBar;

namespace cw::ui {

class ImageView;

/// The image, the controls of its look, and a banner for whatever went wrong.
class ResultPane : public QWidget {
    Q_OBJECT

public:
    explicit ResultPane(QWidget* parent = nullptr);
    explicit ResultPane(const RunOptions& options, QWidget* parent = nullptr);

    /// For the right dock, which takes it over.
    [[nodiscard]] QWidget* inspector() const;
    // QWidget::actions() holds the Image menu, with separators. Its keys are B (held), [, ] and
    // Shift with a letter.

    /// An unfinished main raster.
    void showFrame(std::shared_ptr<const Raster> frame);
    void showOutcome(std::shared_ptr<const Outcome> outcome);
    /// The run to compare with. Null unpins it.
    void setReference(std::shared_ptr<const Outcome> reference);
    /// Empties the pane, but keeps the reference.
    void clear();
    /// Whether a picture or a measurement is still on its way. An event follows when it is done.
    [[nodiscard]] bool isBusy() const;

    [[nodiscard]] ImageView& view() const { return *view_; }
    /// For the buttons that move the view.
    [[nodiscard]] QToolBar& toolBar() const { return *toolBar_; }

    /// Shows one of them, and offers a choice if there are several.
    void setRasters(std::vector<std::shared_ptr<const Raster>> rasters);
    /// Empty text hides the banner.
    void showProblem(const QString& text);
    /// Says over the image that it is not the scenario's finished result.
    void setStale(bool stale);

private:
    void showChosenRaster();
    void applyLook();

    std::vector<std::shared_ptr<const Raster>> rasters_;
    ImageView* view_;
    QToolBar* toolBar_;
    QLabel* banner_;
    QLabel* stale_;
    QComboBox* rasterChoice_;
    QComboBox* paletteChoice_;
    QSpinBox* range_;
    QCheckBox* automatic_;
};

} // namespace cw::ui
