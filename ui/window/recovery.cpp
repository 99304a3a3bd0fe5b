#include "ui/window/recovery.hpp"

#include "core/io/atomic_file.hpp"
#include "core/run/catalog.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/text.hpp"
#include "ui/window/dialogs.hpp"

#include <QDateTime>
#include <QDir>
#include <QPushButton>
#include <QUuid>

namespace cw::ui {
namespace {

/// The first line of the file, a comment. Its words are percent-encoded.
struct Header {
    QString name;
    std::string original;
    QByteArray originalTime;

    [[nodiscard]] std::string line() const {
        return ("# " + name.toUtf8().toPercentEncoding() + ' ' +
                QByteArray::fromStdString(original).toPercentEncoding("/") + ' ' + originalTime +
                '\n')
            .toStdString();
    }

    static Header of(const QString& path) {
        QFile file(path);
        const QByteArrayList words =
            file.open(QFile::ReadOnly) ? file.readLine().trimmed().split(' ') : QByteArrayList();
        return {QByteArray::fromPercentEncoding(words.value(1)),
                QByteArray::fromPercentEncoding(words.value(2)).toStdString(), words.value(3)};
    }
};

QByteArray timeOf(const std::filesystem::path& file) {
    std::error_code missing;
    return QByteArray::number(
        std::filesystem::last_write_time(file, missing).time_since_epoch().count());
}

/// Null while a living window holds it.
std::unique_ptr<QLockFile> lockFor(const QString& file) {
    auto lock = std::make_unique<QLockFile>(file + ".lock");
    lock->setStaleLockTime(0); // only its owner's death frees it
    return lock->tryLock() ? std::move(lock) : nullptr;
}

int askAbout(QWidget& window, const QFileInfo& file) {
    QMessageBox box(QMessageBox::Question, "Unsaved Work",
                    "Changes to " + Header::of(file.filePath()).name + " from " +
                        QLocale().toString(file.lastModified(), QLocale::ShortFormat) +
                        " were not saved. Restore them?",
                    QMessageBox::Yes | QMessageBox::Discard | QMessageBox::Cancel, &window);
    box.setTextFormat(Qt::PlainText);
    box.button(QMessageBox::Yes)->setText("&Restore");
    box.button(QMessageBox::Discard)->setText("&Discard");
    box.button(QMessageBox::Cancel)->setText("&Later");
    box.setDefaultButton(QMessageBox::Yes);
    return box.exec();
}

} // namespace

Recovery::Recovery(Document& document, QString folder)
    : document_(document), folder_(std::move(folder)) {
    if (folder_.isEmpty()) {
        return;
    }
    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, [this] {
        worker_->submit([this, work = update()](const std::stop_token& /*stop*/) {
            handOver(this, [this, problem = work()] {
                if (std::exchange(problem_, problem) != problem) {
                    emit problemChanged(problem);
                }
            });
        });
    });
    const auto schedule = [this] {
        givenUp_ = false;
        if (!delay_.isActive()) {
            delay_.start(document_.inGesture() ? 1000 : 200);
        }
    };
    connect(&document, &Document::changed, this, schedule);
    connect(&document, &Document::saved, this, schedule);
    connect(&document, &Document::saved, this, &Recovery::noteOriginal);
    connect(&document, &Document::replaced, this, &Recovery::noteOriginal);
    noteOriginal();
}

Recovery::~Recovery() {
    keep();
}

QString Recovery::keep() {
    worker_.emplace(); // which waits for an older copy
    const QString problem = folder_.isEmpty() ? QString() : update()();
    if (folder_.isEmpty() || givenUp_ || !document_.isModified()) {
        return {};
    }
    const QString edits = "the changes to " + document_.name() + " are not saved";
    return problem.isEmpty()
               ? edits + "; the next start offers to restore them"
               : edits + ", and no copy can be kept (" + problem + "). This is the scenario:\n" +
                     toQt(toToml(document_.scenario()));
}

void Recovery::noteOriginal() {
    originalTime_ = timeOf(document_.file());
}

std::function<QString()> Recovery::update() {
    if (givenUp_ || !document_.isModified()) {
        return [file = file_.toStdString()] {
            std::error_code missing;
            std::filesystem::remove(file, missing);
            return QString();
        };
    }
    if (!lock_) {
        QDir().mkpath(folder_);
        QFile::setPermissions(folder_, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        if (file_.isEmpty()) { // or else a full disk has refused the lock before
            file_ = folder_ + '/' + QUuid::createUuid().toString(QUuid::Id128) + ".toml";
        }
        lock_ = lockFor(file_);
    }
    std::error_code untitled;
    const Header header{document_.name(), std::filesystem::absolute(document_.file(), untitled),
                        originalTime_};
    return [file = file_.toStdString(), header, scenario = document_.scenario()] {
        try {
            writeFile(file, header.line() + toToml(scenario));
            return QString();
        } catch (const std::exception& error) {
            return Failure::of(error).message;
        }
    };
}

void Recovery::offer(QWidget& window) {
    if (folder_.isEmpty()) {
        return;
    }
    for (const QFileInfo& file : QDir(folder_).entryInfoList({"*.toml"}, QDir::Files, QDir::Time)) {
        std::unique_ptr<QLockFile> lock = lockFor(file.filePath());
        if (!lock || !QFile::exists(file.filePath())) {
            continue;
        }
        const int answer = askAbout(window, file);
        if (answer == QMessageBox::Discard) {
            QFile::remove(file.filePath());
        } else if (answer != QMessageBox::Yes || attempt(window, "Cannot Restore", [&] {
                       restore(file.filePath(), std::move(lock));
                   })) {
            return;
        }
    }
}

/// The file becomes this window's own, so the work is on disk at every moment.
void Recovery::restore(const QString& file, std::unique_ptr<QLockFile> lock) {
    const Header header = Header::of(file);
    Study study = openStudy({file.toStdString()});
    study.name = header.name;
    // Save must not overwrite, unasked, what was written to the original in the meantime.
    study.file = timeOf(header.original) == header.originalTime ? header.original : "";
    file_ = file;
    lock_ = std::move(lock);
    document_.replace(std::move(study));
    document_.undoStack().resetClean();
}

} // namespace cw::ui
