#pragma once

#include "ui/run/worker.hpp"

#include <QObject>

#include <filesystem>

namespace cw {
struct Kind;
}

namespace cw::ui {

class Document;
class EditorTabs;
class Profile;
class Runner;
struct Study;

/// Enters the text being typed in any form or table. False if a form refuses it.
bool commitTyping(QWidget& window);

/// What the File menu does, with its dialogs. A failure gets a message box and changes nothing.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(QWidget& window, Document& document, Runner& runner, EditorTabs& editors,
                 Profile& profile);

    /// A scenario with every field at its default.
    void create(const Kind& kind);
    void chooseAndTake();
    /// For a recording so short that an editor would take it for a waveform.
    void chooseAndOpen();
    void chooseFolder();
    /// Also for the image of a simulation, whose file would otherwise open as its scenario.
    void chooseImages();
    /// Imports the files that an editor takes, and opens the rest. Reads as open() does.
    void take(std::vector<std::string> files);
    /// Reads them on another thread. The newest request wins.
    void open(const std::vector<std::string>& inputs);
    [[nodiscard]] bool isOpening() const { return opening_; }
    /// Gives up opening or importing.
    void cancel();
    bool save();
    bool saveAs();
    void exportScreenshot();
    void exportDataset();

    /// Asks about unsaved edits, an unfinished export and a live run. False to stay.
    bool mayLeave();
    /// The first extension is the default. Empty if the user gives up, or names a file that must
    /// not or cannot be written.
    std::filesystem::path chooseTarget(const QString& title, const QStringList& extensions);

signals:
    void wrote(const std::filesystem::path& file);
    void noted(const QString& text);

private:
    /// `job` runs on another thread, and what it returns on this one unless a newer job came.
    void read(const QString& note, const QString& failure,
              std::function<std::function<void()>(const std::stop_token&)> job);
    void adopt(Study study, const std::vector<std::string>& inputs);
    bool write(const std::filesystem::path& file, const std::function<void()>& writer);
    void remember(const std::filesystem::path& file);

    QWidget& window_;
    Document& document_;
    Runner& runner_;
    EditorTabs& editors_;
    Profile& profile_;
    bool opening_ = false;
    /// Whether there were edits since the user agreed to leave the scenario.
    bool editedSince_ = false;
    Worker opener_;
};

} // namespace cw::ui
