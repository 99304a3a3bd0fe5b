#pragma once

#include "ui/editors/waveform/pulse_bank.hpp"

#include <QWidget>

class QAbstractButton;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace cw::ui {

class WaveformPage;

/// Shows a set of waveforms, for any kind of radar. Its actions() pick and steer the views.
class WaveformViews : public QWidget {
    Q_OBJECT

public:
    /// Without `several`, it leaves out what compares or joins transmitters.
    explicit WaveformViews(bool several);

    /// `window` tapers the compressed pulse. What is the same as before is not computed again.
    void showWaveforms(std::vector<NamedWaveform> waveforms, std::size_t chosen, Taper window);
    /// In place of the views, until there are waveforms again.
    void showProblem(const QString& problem);
    /// Whether the view in front is out of date.
    [[nodiscard]] bool isBusy() const;

private:
    [[nodiscard]] QAbstractButton* button(const char* name) const;
    void showPage();

    WaveformSubject subject_;
    QTabBar* tabs_;
    QStackedWidget* stack_;
    QLabel* problem_;
    /// Each with the name of the button that it presses.
    std::vector<std::pair<QAction*, const char*>> controls_;
    /// Null until its tab is first chosen.
    std::vector<WaveformPage*> pages_;
};

} // namespace cw::ui
