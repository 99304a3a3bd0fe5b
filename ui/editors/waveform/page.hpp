#pragma once

#include "core/run/report.hpp"
#include "ui/editors/waveform/pulse_bank.hpp"
#include "ui/view/errand.hpp"

#include <QWidget>

class QBoxLayout;
class QCheckBox;

namespace cw::ui {

class FigureTable;
class ImageView;
class PlotView;

/// One view of a set of waveforms. It computes off the GUI thread, and only while it is visible.
class WaveformPage : public QWidget {
    Q_OBJECT

public:
    WaveformPage();

    /// The subject has a bank.
    void setSubject(const WaveformSubject& subject);
    /// Whether what it shows is out of date.
    [[nodiscard]] virtual bool isBusy() const { return stale_ || errand_.isBusy(); }

signals:
    void failed(const QString& message);

protected:
    [[nodiscard]] const WaveformSubject& subject() const { return subject_; }
    /// Starts the work that brings the page up to date.
    virtual void refresh() = 0;
    virtual void stop() { errand_.cancel(); }
    /// Stops the job in hand.
    void compute(Errand::Job job);

    [[nodiscard]] QBoxLayout& column() const { return *column_; }
    static PlotView* addPlot(QBoxLayout& layout, const char* name, int stretch = 1);
    ImageView* addSurface(const char* name, int stretch = 1);
    /// Adds the table that showFigures() fills.
    void addFigures();
    void showFigures(const std::string& heading, const std::vector<Figure>& figures);
    /// The box that switches between the main lobe and the whole.
    QCheckBox* makeCloseUp(bool checked);
    [[nodiscard]] QCheckBox* closeUp() const { return closeUp_; }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    WaveformSubject subject_;
    bool stale_ = false;
    QBoxLayout* column_;
    QCheckBox* closeUp_ = nullptr;
    FigureTable* figures_ = nullptr;
    Errand errand_;
};

/// Levels in decibels, of which the fitted view shows the top 60.
Plot levelPlot(std::string title, PlotAxis x, std::vector<Curve> curves);

} // namespace cw::ui
