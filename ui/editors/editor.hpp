#pragma once

#include "ui/view/errand.hpp"

#include <QWidget>

#include <filesystem>
#include <vector>

namespace cw {
struct Schema;
}

namespace cw::ui {

class Document;
class Editor;
class ResultArea;
class Runner;
struct RunOptions;

/// Makes one edit of a file that has been read, and asks what the file leaves open. Throws
/// InputError.
using Import = std::function<void(Editor&)>;
/// Runs off the GUI thread. Throws InputError for a file that cannot be used.
using ImportReader = Import (*)(const std::filesystem::path&, const std::stop_token&);

/// A graphical editor of part of a scenario, which the window shows beside the result. Its
/// actions() make up its menu, and Space triggers the one whose objectName is "play". It edits
/// through the document alone, and works only while it is visible.
class Editor : public QWidget {
    Q_OBJECT

public:
    Editor(Document& document, const QString& name);

    /// The window calls it once, for an editor that computes or shows results within its picture.
    virtual void accompany(const ResultArea& /*results*/, Runner& /*runner*/,
                           const RunOptions& /*options*/) {}
    /// Whether a picture that the user asked for is on its way.
    [[nodiscard]] virtual bool isBusy() const { return false; }

signals:
    /// Asks the window to start a sweep, and to plot the figure with the key `metric`. `varied`
    /// holds one or two of `--vary`'s "KEY=VALUES".
    void sweepProposed(const QStringList& varied, const QString& metric);

protected:
    /// An entry of its menu, whose key works while the focus is within the editor.
    QAction* command(const QString& text, const QString& name, Qt::Key key,
                     std::function<void()> slot);
    void addSeparator();
    /// Asks for a file, reads it off the GUI thread and imports it, or says why it cannot.
    void browse(const QString& title, const QString& filter, ImportReader read);

private:
    Errand importing_;
};

/// Gives a widget an action whose key works while the focus is within it.
QAction* addCommand(QWidget& owner, const QString& text, const QString& name, Qt::Key key,
                    std::function<void()> slot);

/// An editor that is built only when it is first needed, to keep start-up fast.
struct LazyEditor {
    /// Names its tab and its menu.
    QString title;
    Editor* (*build)(Document&);
    /// Whether a file that was dropped on the window is its own. Runs off the GUI thread.
    bool (*takes)(const std::filesystem::path&) = [](const std::filesystem::path&) {
        return false;
    };
    ImportReader read = nullptr;
    /// Whether it is a LeadingEditor, which is its kind's only one.
    bool leads = false;
};

/// The editors that suit the document, which may be none. A file goes to the first that takes it.
std::vector<LazyEditor> makeEditors(const Document& document);

/// What to call a kind.
QString titleOf(const Schema& schema);

} // namespace cw::ui
