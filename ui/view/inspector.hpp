#pragma once

#include "ui/figure/depiction.hpp"
#include "ui/view/compared_runs.hpp"
#include "ui/view/look_panel.hpp"

#include <QWidget>

class QTabWidget;

namespace cw {
struct Still;
}

namespace cw::ui {

class FoundPage;
class ImageView;
class InspectorPage;
class TargetPage;

/// The look of a view, above tabs for what is measured in it. It must not outlive the view.
class Inspector : public QWidget {
public:
    explicit Inspector(ImageView& view);

    void setRuns(const ComparedRuns& runs);
    /// The frame on show, or null. Its list of finds has a tab.
    void setStill(const std::shared_ptr<const Still>& still);
    void turnToFound();
    [[nodiscard]] FoundPage& found() const { return *found_; }
    [[nodiscard]] TargetPage& targets() const { return *targets_; }
    [[nodiscard]] QList<QAction*> lookActions() const { return look_->actions(); }
    [[nodiscard]] bool isBusy() const;
    [[nodiscard]] QSize sizeHint() const override;

private:
    void followMarks();
    void turnTo(const QWidget* page);

    ImageView& view_;
    ComparedRuns runs_;
    /// As the pages last heard of them.
    Marks marks_;
    LookPanel* look_;
    QTabWidget* tabs_;
    FoundPage* found_;
    TargetPage* targets_;
    InspectorPage* line_;
    InspectorPage* region_;
    InspectorPage* changes_;
};

} // namespace cw::ui
