#pragma once

#include <QApplication>
#include <QTest>

/// What a user does with mouse and keys, where QTest has no call for it.
namespace cw::test {

#define CW_REQUIRE_DISPLAY()                                                                       \
    if (QGuiApplication::platformName() == "offscreen") {                                          \
        QSKIP("OpenGL needs a display; run this under xvfb-run");                                  \
    }

/// Shortcuts need an active window, and there may be no window manager to activate one.
inline void activate(QWidget& window) {
    window.show();
    QVERIFY(QTest::qWaitForWindowExposed(&window));
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window));
}

inline void movePointer(QWidget& widget, QPointF to, Qt::MouseButtons held = {}) {
    QMouseEvent event(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, held, {});
    QApplication::sendEvent(&widget, &event);
}

inline void dragAcross(QWidget& widget, QPointF from, QPointF to) {
    QTest::mousePress(&widget, Qt::LeftButton, {}, from.toPoint());
    movePointer(widget, (from + to) / 2, Qt::LeftButton);
    movePointer(widget, to, Qt::LeftButton);
    QTest::mouseRelease(&widget, Qt::LeftButton, {}, to.toPoint());
}

inline void turnWheel(QWidget& widget, QPointF at, int notches) {
    QWheelEvent event(at, widget.mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&widget, &event);
}

} // namespace cw::test
