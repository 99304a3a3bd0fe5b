#pragma once

#include "ui/run/outcome.hpp"
#include "ui/run/run_controller.hpp"

#include <QWidget>

namespace cw::ui {

class Document;

/// Runs the document's scenario over the values of one or two fields, on a worker of its own, and
/// shows a metric plot and thumbnails. Its actions() make up its menu. It suits a wide, low dock.
class SweepPane : public QWidget {
    Q_OBJECT

public:
    SweepPane(Document& document, const RunOptions& options);

    /// Whether a sweep or its export is under way, which closing would end.
    [[nodiscard]] bool isRunning() const;

signals:
    /// The user picked a point to see in the main view. Its number is 0, as it is not one of the
    /// window's runs. `title` names its values.
    void pointOffered(const cw::ui::Outcome& outcome, const QString& title);
    /// An action was used that needs the pane in sight.
    void wanted();
};

} // namespace cw::ui
