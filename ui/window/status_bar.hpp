#pragma once

#include <QElapsedTimer>
#include <QStatusBar>
#include <QTimer>

#include <filesystem>

class QProgressBar;

namespace cw::ui {

class ElidedLabel;
class ImageView;
class Runner;
struct DisplayPath;

/// Readout, progress, back end and display path.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(Runner& runner, ImageView& view);

    /// Shown in place of the progress, until there is news of a run.
    void showState(const QString& text);
    void showWritten(const std::filesystem::path& file);
    void showReadout(const QString& text);
    void showDisplayPath(const DisplayPath& path);

private:
    void watch(Runner& runner);
    void showProgress();

    ElidedLabel* readout_;
    QProgressBar* progress_;
    ElidedLabel* state_;
    ElidedLabel* backend_;
    ElidedLabel* display_;
    QString activity_;
    double fraction_ = 0;
    QElapsedTimer clock_;
    /// Holds progress back: with software OpenGL a repaint takes the CPU from the run.
    QTimer pace_;
};

} // namespace cw::ui
