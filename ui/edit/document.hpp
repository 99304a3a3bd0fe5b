#pragma once

#include "core/run/kind.hpp"

#include <QUndoStack>

namespace cw::ui {

/// A scenario as it was opened.
struct Study {
    const Kind* kind;
    Scenario scenario;
    /// Where Save writes. Empty for an example or for data files.
    std::filesystem::path file{};
    /// What to call it while it has no file.
    QString name = "Untitled";
};

/// Names a scenario after the inputs it came from, and finds its file among them.
Study studyOf(Scenario scenario, const std::vector<std::string>& inputs);

/// Opens a scenario file, `example:NAME` or data files. Throws InputError.
Study openStudy(const std::vector<std::string>& inputs);

/// Why a scenario cannot run.
struct Fault {
    /// Empty if it can.
    QString problem{};
    /// The field to blame, if there is one.
    const Field* field = nullptr;
    std::size_t item = 0;

    bool operator==(const Fault&) const = default;
};

/// The open scenario, its file and its undo history. Every edit goes through change().
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(Study study);

    [[nodiscard]] const Kind& kind() const { return *study_.kind; }
    [[nodiscard]] const Scenario& scenario() const { return study_.scenario; }
    [[nodiscard]] const std::filesystem::path& file() const { return study_.file; }
    [[nodiscard]] QString name() const;
    [[nodiscard]] bool isModified() const { return !undoStack_.isClean(); }
    QUndoStack& undoStack() { return undoStack_; }

    /// Forgets the history.
    void replace(Study study);
    /// One step of undo, unless nothing differs.
    void change(Scenario next, const QString& description);
    /// The changes between these two are one step of undo, as for a drag.
    void beginGesture() { gesture_ = ++gestures_; }
    void endGesture();
    [[nodiscard]] bool inGesture() const { return gesture_ > 0; }
    /// What the last check found, for forms and tables to flag.
    [[nodiscard]] const Fault& fault() const { return fault_; }
    void setFault(const Fault& fault);
    /// Asks every editor to show this section, or this item of a list.
    void select(const Section& section, std::size_t item = 0) { emit selected(&section, item); }
    /// Writes whole or not at all, and throws with the reason.
    void save(const std::filesystem::path& file);
    /// Whether the file holds comments, which saving would not write back.
    [[nodiscard]] bool fileHasComments() const;
    /// Whether another program wrote the file since it was opened or saved.
    [[nodiscard]] bool fileHasChanged() const;

signals:
    /// Another scenario took its place; changed() follows.
    void replaced();
    void changed();
    void saved();
    void gestureEnded();
    void faultChanged();
    void selected(const cw::Section* section, std::size_t item);

private:
    class Change;

    Study study_;
    std::string fileText_;
    Fault fault_;
    QUndoStack undoStack_;
    int gestures_ = 0;
    /// Zero outside a gesture.
    int gesture_ = 0;
};

} // namespace cw::ui
