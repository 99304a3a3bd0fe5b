#pragma once

#include "core/burst/view/aim.hpp"
#include "ui/figure/look.hpp"
#include "ui/playback/pace.hpp"

namespace cw::burst {
class Setup;
struct SourceInfo;
} // namespace cw::burst

namespace cw::ui {

/// In seconds: all that there are, and those of the dedispersed pictures.
Interval timesOf(const burst::SourceInfo& source);
Interval timesOf(const burst::Aim& aim);
/// Those of the raw spectrogram, which may go on to the end of the sweep.
Interval rawTimesOf(const burst::Aim& aim, const burst::Band& band);
/// The outer edges of the channels.
Interval edgesOf(const burst::Band& band);

/// Where in a recording the user is looking, and how. Nothing moves until it has a setup.
class Navigator : public QObject {
    Q_OBJECT

public:
    Navigator();

    /// The view stays if the data have the same band and length, and then it returns true. Null
    /// forgets it.
    bool setSetup(std::shared_ptr<const burst::Setup> setup);
    [[nodiscard]] const std::shared_ptr<const burst::Setup>& setup() const { return setup_; }

    [[nodiscard]] burst::Aim aim() const;
    /// The frequencies in view.
    [[nodiscard]] Interval frequencies() const { return frequencies_; }
    [[nodiscard]] Interval allTimes() const;
    /// The change of DM that moves the bottom of the band by one column.
    [[nodiscard]] double dmStep() const;
    /// Whether the user has moved since the setup's first view.
    [[nodiscard]] bool isSteered() const { return steered_; }

    /// Shows a burst as well as can be. It does not count as steering.
    void present(const burst::Candidate& burst);
    void goTo(const burst::Candidate& burst);
    void goToTime(double time);
    /// `about` keeps its place on the screen.
    void zoom(double factor, double about);
    void showTimes(Interval times);
    void showFrequencies(Interval frequencies);
    void setDm(double dm);
    void setPulseTime(double time);
    /// With 0, these two follow the burst that is shown.
    void setRows(int rows);
    void setWidth(double seconds);
    void setCleaned(bool cleaned);
    void setWholeSweep(bool whole);

    /// At the end of the recording it stops, and from there it starts over.
    void setPlaying(bool playing);
    [[nodiscard]] bool isPlaying() const { return playing_; }
    Pace& pace() { return pace_; }

signals:
    /// Anything above has changed.
    void moved();
    /// The same, through the clock alone.
    void advanced();

private:
    void place(double time, double span);
    void steer();
    void advance(double seconds);

    std::shared_ptr<const burst::Setup> setup_;
    burst::Aim aim_;
    /// How the last burst was shown.
    burst::Aim best_;
    Interval frequencies_;
    int rows_ = 0;
    double width_ = 0;
    bool cleaned_ = true;
    bool wholeSweep_ = true;
    bool steered_ = false;
    bool playing_ = false;
    Pace pace_;
};

} // namespace cw::ui
