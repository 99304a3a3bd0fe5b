#include "core/sar/kind.hpp"
#include "core/signal/coherence.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/playback/watching.hpp"

#include <QComboBox>

using namespace cw;
using namespace cw::test;

namespace {

ui::Study twoReceivers(std::string_view assignments) {
    return {
        &sar::kind(),
        with(smallSar("satellite=2 satellite.2.transmits=false image.width=160 image.height=140"),
             assignments)};
}

void change(User& user, std::string_view assignments) {
    user.window.document().change(with(user.scenario(), assignments), "Change");
    QVERIFY(user.waitUntilIdle());
}

} // namespace

/// Sub-apertures and interferograms in the window.
class SarFramesTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void playsSubAperturesOnlyWhenAsked() {
        User user(twoReceivers("playback.frames=4"));
        stepTo(user, 2);
        QVERIFY(user.view().raster()->info().title.starts_with("Pulses 129 to 192"));
        change(user, "playback.frames=0");
        QCOMPARE(user.view().raster()->info().title, "SAR image");
        QVERIFY(!user.find("transport").isVisible());
    }

    static void measuresAPointOnTheWholeAperture() {
        User user(twoReceivers("playback.frames=4"));
        user.find<QAction>("inspectorPanel").trigger();
        QVERIFY(user.waitUntilIdle());
        QVERIFY(!user.view().marks().target);
        auto& chooser = user.find<QComboBox>("raster");
        chooser.setCurrentIndex(chooser.findText("Whole aperture"));
        emit chooser.activated(chooser.currentIndex());
        QVERIFY(user.waitUntilIdle());
        QVERIFY(!user.find("transport").isVisible());
        QTRY_VERIFY(user.view().marks().target);
    }

    static void showsPhaseAndCoherenceOnTheirOwnScales() {
        User user(twoReceivers("interferogram.show=interferogram"));
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.view().stretch().palette("Grey"), "Cyclic");
        change(user, "interferogram.show=coherence");
        QCOMPARE(ui::Interval(user.view().stretch().low, user.view().stretch().high),
                 ui::Interval(0, 1));
        change(user, "interferogram.show=image");
        QCOMPARE(user.view().stretch().quantity, ui::Quantity::level);
    }

    static void comparesTwoRunsByCoherence() {
        User user(twoReceivers("effects.thermal_noise=true scene.point.rcs=1e6"));
        QVERIFY(user.waitUntilIdle());
        const auto before = user.view().raster();
        user.view().setFocus();
        User::press(QKeySequence("Ctrl+P"));
        change(user, "seed=2");
        User::press(QKeySequence("Shift+G"));
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.view().stretch().high, 1);
        QVERIFY(user.view().depiction().readout({0, 0}).contains("coherence 1.00"));
        const std::vector<Complex> shown = user.view().depiction().shown()->values();
        const std::vector<Complex> whole =
            interfere(*user.view().raster(), *before, usualCoherenceWindow).coherence->values();
        double difference = 0;
        for (std::size_t i = 0; i < whole.size(); ++i) {
            difference += std::abs(shown.at(i) - whole[i]) / static_cast<double>(whole.size());
        }
        CW_VERIFY_BELOW(difference, 0.03);
    }
};

CW_TEST_SUITE(SarFramesTest)
#include "sar_frames_test.moc"
