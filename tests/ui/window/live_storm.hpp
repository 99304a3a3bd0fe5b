#pragma once

#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/random_moves.hpp"
#include "ui/editors/traffic/plan_view.hpp"
#include "ui/view/listing_table.hpp"

namespace cw::test {

/// The storm's moves with a live stream, and with transponders. They do not wait for the window's
/// work.
class LiveMoves : RandomMoves {
public:
    using RandomMoves::RandomMoves;

    /// True if a recording was completed after all its edits. It leaves a live run going.
    bool record() {
        const Folder folder;
        ui::Runner& runner = user().window.runner();
        open("wavefront", "stream.source=loopback");
        runner.stop();
        const bool isFree = QTest::qWaitFor([&] { return !runner.isBusy(); }, 120'000);
        runner.exportDataset(folder.pathOf("live.pcap"));
        const bool began = QTest::qWaitFor(
            [this] { return user().reads("stream.state").startsWith("Recording"); }, 120'000);
        stir({"Ctrl+Z", "Ctrl+P", "Alt+Left", "Alt+1", "Alt+5", "F", "P", "F5", "F9"},
             user().view());
        runner.stop();
        const bool ended = QTest::qWaitFor([&] { return !runner.isBusy(); }, 120'000);
        stir({"Esc", "F5", "F5", "Ctrl+Z", "Ctrl+P", "Alt+Left", "Alt+5"}, user().view());
        runner.run();
        return isFree && began && ended && QFile::exists(folder.filePath("live.pcap"));
    }

    /// True if an aircraft was chosen.
    bool watchTraffic() {
        open("adsb", "seed=2");
        user().find<QAction>("editorOnly").trigger();
        user().find<QAction>("run").trigger();
        if (!QTest::qWaitFor([this] { return hasAircraft(); }, 120'000)) {
            return false;
        }
        auto& plan = user().find<ui::PlanView>();
        user().find<QAction>("traffic.next").trigger();
        const bool chosen = plan.scene().chosen.has_value();
        stir({"N", "Shift+N", "A", "I", "T", "Space", "F", "P", "Z", "M", "Esc", "F5", "Ctrl+Z",
              "Ctrl+E", "Ctrl+B", "Alt+Left"},
             plan);
        return chosen;
    }

private:
    void open(const std::string& example, const char* assignment) {
        ui::Study study = ui::openStudy({"example:" + example});
        applyAssignment(study.scenario, assignment);
        user().window.document().replace(std::move(study));
    }

    [[nodiscard]] bool hasAircraft() const {
        const auto* table = user().window.findChild<ui::ListingTable*>("traffic.aircraft");
        return table != nullptr && !table->listing().rows.empty();
    }

    void stir(std::initializer_list<const char*> keys, QWidget& picture) {
        for (int move = 0; move < 25; ++move) {
            const std::size_t kind = below(5);
            if (kind == 0) {
                assign(user().window.document(), "seed=" + std::to_string(below(100)));
            } else if (kind == 1) {
                turnWheel(picture, pointIn(picture), static_cast<int>(below(21)) - 10);
            } else if (kind == 2 && picture.isVisible()) {
                const QPoint from = pointIn(picture);
                dragAcross(picture, from, below(3) == 0 ? from : pointIn(picture));
            } else {
                picture.setFocus();
                QTest::keySequence(picture.isVisible() ? &picture : &user().window,
                                   QKeySequence(oneOf(keys)));
            }
            QTest::qWait(static_cast<int>(below(20)));
        }
    }
};

} // namespace cw::test
