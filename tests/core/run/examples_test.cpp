#include "core/run/catalog.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

RunResult run(const std::string& name, std::string_view assignments = {}) {
    return runSar(with(openInputs({"example:" + name}), assignments));
}

double measured(const Measurement& target, std::string_view key) {
    return figure({target.figures, {}}, key);
}

double measured(const RunResult& result, std::string_view key, std::size_t target = 0) {
    return measured(result.report.targets.at(target), key);
}

/// The mean power around a place, in decibels.
double levelAt(const RunResult& result, double x, double y, double xReach, double yReach) {
    const Raster& image = *result.rasters.at(0);
    const std::vector<Complex> values = image.values();
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::abs(image.info().x.values.at(i % image.width()) - x) <= xReach &&
            std::abs(image.info().y.values.at(i / image.width()) - y) <= yReach) {
            sum += powerOf(values[i]);
            ++count;
        }
    }
    return toDecibels(sum / count);
}

} // namespace

/// Each checks what the example's comment tells its reader to see.
class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    static void aWindowTradesWidthForSidelobes() {
        const RunResult plain = run("point");
        const RunResult tapered =
            run("point", "image.range_window=taylor image.azimuth_window=taylor");
        CW_COMPARE_NEAR(measured(plain, "azimuth_pslr"), -13.3, 0.3);
        CW_COMPARE_NEAR(measured(tapered, "azimuth_pslr"), -35, 1.5);
        CW_COMPARE_NEAR(measured(tapered, "azimuth_width") / measured(plain, "azimuth_width"), 1.33,
                        0.03);
    }

    static void theHarbourHasDarkWaterAndABrightTown() {
        const RunResult result = run("dsar", "scene.patches=16384 image.width=256 image.height=16 "
                                             "image.center_y=-80 image.spacing=4");
        CW_VERIFY_BELOW(levelAt(result, -480, -80, 20, 20), levelAt(result, 0, -80, 60, 40) - 15);
    }

    static void threeSatellitesGainNineTimesAndAPhaseErrorRaisesSidelobes() {
        const std::string corner = "image.center_x=-320 image.center_y=256 image.width=64 "
                                   "image.height=128 scene.patches=4000";
        const RunResult one = run("one-vs-three", corner);
        const RunResult three = run("one-vs-three", corner + " satellite=3");
        const RunResult offset =
            run("one-vs-three", corner + " satellite=3 satellite.1.phase_offset=10");
        CW_COMPARE_NEAR(measured(three, "snr") - measured(one, "snr"), 9.54, 1);
        CW_COMPARE_NEAR(measured(offset, "level"), measured(three, "level"), 0.15);
        CW_VERIFY_BELOW(measured(three, "range_pslr") + 2, measured(offset, "range_pslr"));
    }

    static void splitBandsLiftTheFog() {
        const auto fog = [](const std::string& bands) {
            return levelAt(
                run("cross-talk", "image.center_y=110 image.height=16 radar.bands=" + bands), 150,
                110, 50, 16);
        };
        CW_VERIFY_BELOW(fog("split"), fog("shared") - 15);
    }

    static void longerCodesStreakLess() {
        const auto streak = [](const std::string& pulse) {
            const RunResult result = run(
                "gold-codes",
                "image.height=1 radar.pulses=256 effects.thermal_noise=false radar.pulse_length=" +
                    pulse);
            return levelAt(result, 100, 0, 80, 0.1) - levelAt(result, 0, 0, 0.1, 0.1);
        };
        CW_COMPARE_NEAR(streak("5.11us"), -toDecibels(511), 3);
        CW_COMPARE_NEAR(streak("20.47us"), -toDecibels(2047), 3);
    }

    static void aDriftSplitsThePointInThree() {
        const RunResult result = run("clock-drift");
        const double middle = levelAt(result, 0, 0, 0.1, 0.1);
        CW_COMPARE_NEAR(middle, 40 - 6, 0.5); // two pairs of the four
        for (const double y : {-30.0, 30.0}) {
            CW_COMPARE_NEAR(levelAt(result, 0, y, 0.1, 0.1), middle - 6, 0.7);
        }
    }

    static void towersCancelAtHalfTheHeightOfAmbiguity() {
        const RunResult result = run("helix-pair");
        const RunResult along = run("helix-pair", "formation.phase=35");
        for (std::size_t tower = 0; tower < 9; ++tower) {
            const double level = measured(result, "level", tower);
            const double full = measured(along, "level", tower);
            CW_COMPARE_NEAR(full, 30, 1);
            if (tower % 4 == 2) {
                CW_VERIFY_BELOW(level, full - 20);
            } else {
                CW_COMPARE_NEAR(level - full, tower % 2 == 0 ? 0 : -3, 1);
            }
        }
    }

    static void aCircleResolvesAQuarterOfTheWavelength() {
        const RunResult result =
            run("circular", "scene.pattern=points scene.point.1.rcs=1 "
                            "image.spacing=1cm image.width=128 image.height=128");
        for (const char* key : {"range_width", "azimuth_width"}) {
            CW_COMPARE_NEAR(measured(result, key), speedOfLight / 1.3e9 / 4, 0.005);
        }
    }

    static void moversShiftAndSmear() {
        const RunResult result = run("movers", "scene.patches=10000");
        const double parked = levelAt(result, -110, 60, 0.1, 0.1);
        CW_COMPARE_NEAR(parked, 30, 0.5);
        CW_VERIFY_BELOW(levelAt(result, -40, 60, 2, 2), parked - 25);
        CW_COMPARE_NEAR(levelAt(result, -40, 60 - 95, 0.1, 0.1), parked, 2);
        // Over twice its speed times the aperture's time, 35 m, of which the window dims the ends.
        for (const double y : {-66.0, -60.0, -54.0}) {
            CW_COMPARE_NEAR(levelAt(result, 70, y, 0.1, 1), parked - 8, 3);
        }
    }
};

CW_TEST_SUITE(ExamplesTest)
#include "examples_test.moc"
