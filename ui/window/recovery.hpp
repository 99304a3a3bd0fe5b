#pragma once

#include "ui/edit/document.hpp"
#include "ui/run/worker.hpp"

#include <QLockFile>
#include <QTimer>

namespace cw::ui {

/// Keeps a copy of unsaved edits in a file of its own, which it locks for as long as it lives. A
/// file without a living owner is work that a window lost.
class Recovery : public QObject {
    Q_OBJECT

public:
    /// With an empty folder it does nothing.
    Recovery(Document& document, QString folder);
    /// Leaves unsaved edits behind, unless they were given up.
    ~Recovery() override;

    /// Asks the user about each lost work, the newest first, until one is restored.
    void offer(QWidget& window);
    /// The user has chosen to lose the edits.
    void giveUp() { givenUp_ = true; }
    /// For a window that must end at once. Writes the copy, and returns what to say of it in the
    /// terminal: nothing without unsaved edits, and the scenario itself if no copy can be written.
    QString keep();

signals:
    /// Why there is no copy of the last edits. Empty once there is one again.
    void problemChanged(const QString& problem);

private:
    void noteOriginal();
    /// What brings the file up to date. Any thread may call it, and it returns why it could not.
    std::function<QString()> update();
    void restore(const QString& file, std::unique_ptr<QLockFile> lock);

    Document& document_;
    QString folder_;
    QString file_;
    std::unique_ptr<QLockFile> lock_;
    /// When the document's own file was written, as last opened or saved.
    QByteArray originalTime_;
    bool givenUp_ = false;
    QString problem_;
    QTimer delay_;
    std::optional<Worker> worker_{std::in_place};
};

} // namespace cw::ui
