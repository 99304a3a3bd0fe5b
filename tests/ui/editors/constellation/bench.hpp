#pragma once

#include "core/sar/fields.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/ui/input.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/constellation/constellation_editor.hpp"
#include "ui/editors/constellation/formation_view.hpp"
#include "ui/editors/constellation/globe_view.hpp"

#include <QDialog>
#include <QLabel>
#include <QTimer>

namespace cw::test {

/// A constellation editor on the screen, at the size that a small window gives it.
struct ConstellationBench {
    explicit ConstellationBench(std::string_view settings)
        : document(ui::studyOf(smallSar(settings), {})) {
        editor.resize(480, 520);
        activate(editor);
        globe().setFocus();
        settle();
    }

    template <class Widget = QWidget>
    [[nodiscard]] Widget& find(const char* name) const {
        return dynamic_cast<Widget&>(*editor.findChild<QWidget*>(name));
    }
    [[nodiscard]] ui::GlobeView& globe() const { return find<ui::GlobeView>("globe"); }
    [[nodiscard]] ui::FormationView& closeUp() const {
        return find<ui::FormationView>("formation");
    }
    [[nodiscard]] const Scenario& scenario() const { return document.scenario(); }
    [[nodiscard]] QString problem() const { return find<QLabel>("constellation.problem").text(); }

    /// Waits until the views show the document, or the editor says why they cannot.
    void settle() const {
        const auto shown = [&] {
            return globe().tracks() != nullptr && globe().tracks()->scenario == scenario();
        };
        QVERIFY(QTest::qWaitFor([&] { return shown() != !problem().isEmpty(); }));
    }

    void click(const char* name) const {
        QTest::mouseClick(&find(name), Qt::LeftButton);
        settle();
    }

    void press(Qt::Key key) const {
        QTest::keyClick(QApplication::focusWidget(), key);
        settle();
    }

    void drag(QWidget& view, QPointF from, QPointF travel, Qt::KeyboardModifiers keys = {}) const {
        QTest::mousePress(&view, Qt::LeftButton, keys, from.toPoint());
        for (int step = 1; step <= 4; ++step) {
            const QPointF at = from.toPoint() + travel * step / 4;
            QMouseEvent move(QEvent::MouseMove, at, view.mapToGlobal(at), Qt::NoButton,
                             Qt::LeftButton, keys);
            QApplication::sendEvent(&view, &move);
            settle();
        }
        QTest::mouseRelease(&view, Qt::LeftButton, keys, (from + travel).toPoint());
    }

    /// Fills in the next dialog, and cancels it if that leaves it open.
    void answer(const std::function<void(QDialog&)>& user) {
        QTimer::singleShot(0, &editor, [this, user] {
            auto* dialog = editor.findChild<QDialog*>();
            QVERIFY(dialog != nullptr);
            user(*dialog);
            if (dialog->isVisible()) {
                dialog->reject();
            }
        });
    }

    ui::Document document;
    ui::ConstellationEditor editor{document};
};

inline QPointF pixelOf(const ui::FlightView& view, std::size_t satellite) {
    return view.pixelOf(satellite).value_or(QPointF(-1, -1));
}

} // namespace cw::test
