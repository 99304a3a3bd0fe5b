#pragma once

#include "tests/ui/window/user.hpp"
#include "ui/playback/playback.hpp"

namespace cw::test {

inline ui::Player& playerOf(const User& user) {
    return user.window.result().playback().player();
}

inline int frameShown(const User& user) {
    return playerOf(user).take() ? static_cast<int>(playerOf(user).take()->frame) : -1;
}

/// Where the image on the screen has its strongest cell, along x.
inline double peakPlace(const User& user) {
    const Raster& raster = *user.view().raster();
    return raster.info().x.values.at(raster.survey().x);
}

/// Pauses, and steps from the first frame to this one.
inline void stepTo(User& user, int frame) {
    QVERIFY(user.waitUntilIdle());
    user.view().setFocus();
    User::press(QKeySequence("Ctrl+Home"));
    for (int step = 0; step < frame; ++step) {
        User::press(Qt::Key_Greater);
    }
    QVERIFY(user.waitUntilIdle());
    QCOMPARE(frameShown(user), frame);
}

} // namespace cw::test
