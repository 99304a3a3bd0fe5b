#pragma once

#include "core/radar/fields.hpp"
#include "tests/ui/playback/watching.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/random_moves.hpp"

#include <QSlider>
#include <QTableView>

namespace cw::test {

/// Small, since a sanitizer makes the engine slow.
inline constexpr std::string_view smallRadar = R"(kind = "radar"
antenna.beams = 2
target = [{range = 3000, velocity = 40, snr = "30 dB"}]
[radar]
bandwidth = "2 MHz"
pulse_length = "4 us"
pulses = 16
frames = 12
frame_period = "20 ms"
far_range = "6 km"
)";

/// The storm's moves while frames play. They do not wait for the window's work.
class PlaybackMoves : RandomMoves {
public:
    using RandomMoves::RandomMoves;

    /// Puts the radar in place of the window's study, and makes some moves. True if frames played.
    bool play() {
        ui::Document& document = user().window.document();
        document.replace(
            ui::studyOf(fromToml(smallRadar, std::array{&radar::fields().schema}, "radar"), {}));
        user().find<QAction>("sideBySide").trigger();
        user().find<QAction>("run").trigger();
        const bool played = QTest::qWaitFor([this] { return frameShown(user()) > 0; }, 60'000);
        for (int move = 0; move < 20; ++move) {
            step();
        }
        return played;
    }

private:
    void step() {
        constexpr std::array moves{&PlaybackMoves::command, &PlaybackMoves::command,
                                   &PlaybackMoves::edit,    &PlaybackMoves::drag,
                                   &PlaybackMoves::scrub,   &PlaybackMoves::moveCursor};
        (this->*moves.at(below(moves.size())))();
        QTest::qWait(static_cast<int>(below(30)));
    }

    void command() {
        user().view().setFocus();
        QTest::keySequence(
            &user().window,
            QKeySequence(oneOf({"Space",    "Space",      "<",       ">",       "{",
                                "}",        "Ctrl+End",   "Shift+O", "Shift+F", "Shift+U",
                                "Shift+L",  "Shift+A",    "Alt+7",   "Alt+8",   "Ctrl+P",
                                "Shift+W",  "Shift+D",    "Ctrl+Z",  "Esc",     "F5",
                                "Alt+Left", "Ctrl+Alt+C", "Ctrl+E",  "Ctrl+B",  "Ctrl+L"})));
    }

    void edit() {
        assign(user().window.document(),
               oneOf({"radar.frames=1", "radar.frames=12", "radar.frames=40", "radar.pulses=32",
                      "radar.pulses=16", "antenna.beams=1", "antenna.beams=3",
                      "radar.prf=[5000, 6100]", "radar.pulse_length=1 ms",
                      "radar.pulse_length=4 us", "cfar.pfa=0.05", "cfar.pfa=1e-6"}));
    }

    void drag() {
        ui::Document& document = user().window.document();
        document.beginGesture();
        for (int move = 0; move < 5; ++move) {
            assign(document, "target.1.range=" + std::to_string(2000 + below(2000)));
            QTest::qWait(static_cast<int>(below(5)));
        }
        document.endGesture();
    }

    void scrub() {
        auto& slider = user().find<QSlider>("frameSlider");
        if (slider.isVisible()) {
            dragAcross(slider, pointIn(slider), pointIn(slider));
        }
    }

    void moveCursor() {
        const std::array<QWidget*, 4> surfaces{&user().view(), &user().find("cutAlongX"),
                                               &user().find("cutAlongY"),
                                               user().find<QTableView>("found").viewport()};
        if (QWidget* surface = surfaces.at(below(surfaces.size())); surface->isVisible()) {
            QTest::mouseClick(surface, Qt::LeftButton, {}, pointIn(*surface));
        }
    }
};

} // namespace cw::test
