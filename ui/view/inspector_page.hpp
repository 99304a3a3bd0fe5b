#pragma once

#include "ui/view/errand.hpp"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace cw::ui {

class PlotView;

/// One tab of the inspector. It does its work only while it is shown.
class InspectorPage : public QWidget {
public:
    [[nodiscard]] bool isBusy() const { return errand_.isBusy(); }
    /// Says that what it shows is out of date.
    void invalidate();

protected:
    InspectorPage();

    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;

    /// At the end of the page's column.
    void append(QWidget* widget);
    /// Grey text that says what to do while the page is empty.
    QLabel* appendHint(const QString& text);
    PlotView* appendPlot(const QString& name);
    /// What the job throws is shown at the top, until the next one.
    void submit(Errand::Job job);
    void cancel();

private:
    QVBoxLayout* column_;
    QLabel* problem_;
    bool isStale_ = true;
    Errand errand_;
};

} // namespace cw::ui
