#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

using namespace cw;
using test::checkSar;
using test::figure;

namespace {

constexpr double wavelength = speedOfLight / 9.6e9;
constexpr double height = 5000;
constexpr double look = 35 * degree;

Scenario aircraft(const std::string& assignments) {
    return test::smallSar("platform.path=straight antenna.pointing=stripmap antenna.length=1 "
                          "antenna.height=0.1 radar.prf=200 image.spacing=0.4 image.width=192 "
                          "image.height=96 image.center_x=0 image.center_y=0 " +
                          assignments);
}

} // namespace

class AmbiguitiesTest : public QObject {
    Q_OBJECT

private slots:
    static void azimuthRatioIsThatOfSimulatedGhosts_data() {
        QTest::addColumn<QString>("assignments");
        QTest::newRow("one") << "";
        QTest::newRow("window") << "image.azimuth_window=hann";
        QTest::newRow("receivers that cancel")
            << "satellite=2 satellite.2.transmits=false formation.spacing=0.5";
        QTest::newRow("receivers that do not")
            << "satellite=2 satellite.2.transmits=false formation.spacing=1";
    }

    static void azimuthRatioIsThatOfSimulatedGhosts() {
        QFETCH(const QString, assignments);
        const Scenario scenario = aircraft(assignments.toStdString());
        const auto energyOf = [&](int order) {
            const double across = height * std::tan(look);
            const double y = order * 200 * wavelength / (2 * 100) * height / std::cos(look);
            const std::string place = fmt::format("scene.point.x={} scene.point.y={}",
                                                  std::sqrt(across * across - y * y) - across, y);
            return test::meanPower(*test::runSar(test::with(scenario, place)).rasters.at(0));
        };
        double ghosts = 0;
        for (const int order : {-4, -3, -2, -1, 1, 2, 3, 4}) {
            ghosts += energyOf(order);
        }
        CW_COMPARE_NEAR(figure(checkSar(scenario), "azimuth_ambiguity"),
                        toDecibels(ghosts / energyOf(0)), 0.5);
    }

    static void rangeRatioAndSwathMatchFlatGround() {
        const Report report = checkSar(aircraft("radar.prf=100kHz radar.pulse_length=1us"));
        const auto powerAt = [](double range) {
            const double angle = std::acos(height / range);
            return std::pow(sinc(0.1 / wavelength * std::sin(angle - look)), 4) /
                   (std::pow(range, 3) * std::sin(angle));
        };
        const double own = height / std::cos(look);
        double others = 0;
        for (int order = 1; order < 100; ++order) {
            others += powerAt(own + order * speedOfLight / 2e5);
        }
        CW_COMPARE_NEAR(figure(report, "range_ambiguity"), toDecibels(others / powerAt(own)), 0.1);
        const double half = std::asin(0.443 * wavelength / 0.1);
        CW_COMPARE_NEAR(figure(report, "swath"),
                        height * (std::tan(look + half) - std::tan(look - half)), 5);
    }

    static void warnsOfAPulseRateThatAliases() {
        QVERIFY(checkSar(aircraft("")).warnings.empty());
        CW_VERIFY_CONTAINS(
            QString::fromStdString(checkSar(aircraft("radar.prf=100")).warnings.at(0)),
            "too low for the beam");
    }
};

CW_TEST_SUITE(AmbiguitiesTest)
#include "ambiguities_test.moc"
