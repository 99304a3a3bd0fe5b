#pragma once

#include "tests/ui/input.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/window/main_window.hpp"

#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QTimer>
#include <QTreeWidget>

namespace cw::test {

/// A window and someone who works it with mouse and keys.
struct User {
    /// A button of a message box (NoButton for Enter) or of the export dialog, or a path to type
    /// into a file dialog.
    using Answer = std::variant<QMessageBox::StandardButton, QString>;

    explicit User(ui::Study study, const ui::Profile& profile = {})
        : window(std::move(study), {}, profile) {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        if (profile.value("layout").isNull()) {
            window.resize(1366, 700);
            find<QAction>("resetLayout").trigger();
        }
        activate(window);
    }

    /// The newest of that name, since a replaced one may still await its deletion. The scenario
    /// pane's fields come before an editor's.
    template <class T = QWidget>
    [[nodiscard]] T& find(const QString& name = {}) const {
        QList<T*> found = window.findChild<QWidget*>("scenarioPane")->findChildren<T*>(name);
        if (found.isEmpty()) {
            found = window.findChildren<T*>(name);
        }
        if (found.isEmpty()) {
            throw std::runtime_error("the window has no " + name.toStdString());
        }
        return *found.last();
    }

    /// Empty unless the label is there to be seen.
    [[nodiscard]] QString reads(const QString& name) const {
        const auto* label = window.findChild<QLabel*>(name);
        return label != nullptr && label->isVisible() ? label->text() : QString();
    }

    [[nodiscard]] ui::ImageView& view() const { return window.result().view(); }
    [[nodiscard]] const Scenario& scenario() { return window.document().scenario(); }

    [[nodiscard]] bool waitUntilIdle() {
        return QTest::qWaitFor([this] { return window.isIdle(); }, 120'000);
    }

    void select(const QString& row) const {
        auto& tree = find<QTreeWidget>("sections");
        const auto rows = tree.findItems(row, Qt::MatchExactly | Qt::MatchRecursive);
        QCOMPARE(rows.size(), 1);
        tree.scrollToItem(rows.first());
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                          tree.visualItemRect(rows.first()).center());
        QApplication::processEvents();
    }

    void click(const QString& name) const {
        QTest::mouseClick(&find(name), Qt::LeftButton, {}, {8, find(name).height() / 2});
        QApplication::processEvents();
    }

    static void press(const QKeySequence& keys) {
        QTest::keySequence(QApplication::focusWidget(), keys);
    }

    void type(const QString& key, const QString& text) const {
        click(key);
        press(QKeySequence::SelectAll);
        QTest::keyClicks(QApplication::focusWidget(), text);
    }

    void enter(const QString& key, const QString& text) const {
        type(key, text);
        press(Qt::Key_Return);
    }

    void drop(const QString& file) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(file)});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QVERIFY(enter.isAccepted());
        QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &release);
        QApplication::processEvents();
    }

    /// Does something that opens dialogs, and answers them in turn. Returns what they said.
    QString answering(QList<Answer> answers, const std::function<void()>& action) {
        QString said;
        QTimer poll;
        const auto look = [&] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                said += answer(*dialog, answers.isEmpty() ? QString() : answers.takeFirst());
            }
        };
        // Queued, so that the timer goes on while an answer opens another dialog.
        QObject::connect(&poll, &QTimer::timeout, &poll, look, Qt::QueuedConnection);
        poll.start(10);
        action();
        if (!QTest::qWaitFor([&] { return answers.isEmpty(); })) {
            QTest::qFail("a dialog did not open", __FILE__, __LINE__);
        }
        if (window.isVisible()) {
            activate(window);
        }
        return said;
    }

    QString pressAnswering(const QKeySequence& keys, const QList<Answer>& answers) {
        return answering(answers, [&] { press(keys); });
    }

    ui::MainWindow window;

private:
    static QString answer(QDialog& dialog, const Answer& answer) {
        const auto* button = std::get_if<QMessageBox::StandardButton>(&answer);
        auto* box = qobject_cast<QMessageBox*>(&dialog);
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        if (box != nullptr && button != nullptr && *button == QMessageBox::NoButton) {
            QTest::keyClick(box, Qt::Key_Return);
            return box->text();
        }
        if (box != nullptr && button != nullptr && box->button(*button) != nullptr) {
            QTest::mouseClick(box->button(*button), Qt::LeftButton);
            return box->text();
        }
        if (dialog.objectName() == "exportDialog" && button != nullptr) {
            dialog.done(*button == QMessageBox::Save ? QDialog::Accepted : QDialog::Rejected);
            return {};
        }
        if (name != nullptr && button == nullptr && !std::get<QString>(answer).isEmpty()) {
            dialog.findChild<QListView*>("listView")->clearSelection();
            name->setText(std::get<QString>(answer));
            QTest::keyClick(name, Qt::Key_Return);
        } else {
            const QString text = box != nullptr ? box->text() : dialog.windowTitle();
            QTest::qFail(qPrintable("an unexpected dialog: " + text), __FILE__, __LINE__);
            dialog.reject();
        }
        return {};
    }
};

} // namespace cw::test
