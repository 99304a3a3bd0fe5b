#include "core/sweep/plan.hpp"

#include "core/sweep/metric_plot.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

#include <set>

using namespace cw;
using namespace cw::sweep;
using namespace cw::test;

class PlanTest : public QObject {
    Q_OBJECT

    static QString valuesOf(const QString& key, const QString& text) {
        const Variable variable(smallSar(), key.toStdString(), "--vary");
        QStringList words;
        for (const Value& value : parseValueList(variable, text.toStdString())) {
            words << variable.text(value).c_str();
        }
        return words.join('|');
    }

    static QString whyRefused(const Request& request) {
        return refusal([&] { Plan(smallSar(), request); });
    }

private slots:
    static void readsValues_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* key, const char* text, const char* expected) {
            QTest::addRow("%s=%s", key, text) << key << text << expected;
        };
        row("satellite", "1, 2,3,", "1|2|3");
        row("seed", "4:7", "4|5|6|7");
        row("seed", "3:1,9,3", "3|2|1|9");
        row("radar.pulses", "64:1024:log5", "64|128|256|512|1024");
        row("radar.carrier", "9GHz:10 GHz:500MHz", "9 GHz|9.5 GHz|10 GHz");
        row("radar.bandwidth", "\"50 MHz\", 1e8", "50 MHz|100 MHz");
        row("satellite.1.phase_offset", "0:40deg:x3", "0 deg|20 deg|40 deg");
        row("satellite.1.phase_offset", "-0.3:0.15:0.1",
            "-0.3 deg|-0.2 deg|-0.1 deg|0 deg|0.1 deg");
        row("scene.point.1.rcs", "0dBsm:20dBsm:10dB", "1 m²|10 m²|100 m²");
        row("scene.point.1.rcs", "0dBsm:20dBsm:x3", "1 m²|10 m²|100 m²");
        row("image.spacing", "auto,2m", "auto|2 m");
        row("image.range_window", "None,hann", "none|hann");
        row("scene.stroke.1.path", "[[0, 1], [2, 3]],[[4, 5]]", "[0, 1], [2, 3]|[4, 5]");
        row("effects.motion", "off,on", "false|true");
    }

    static void readsValues() {
        QFETCH(const QString, key);
        QFETCH(const QString, text);
        QTEST(valuesOf(key, text).replace("m2", "m²"), "expected");
    }

    static void refusesWithTheMend_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* key, const char* text, const char* message) {
            QTest::addRow("%s=%s", key, text) << key << text << message;
        };
        row("radar.pulse", "1,2", "--vary: unknown key");
        row("radar", "1,2", "is a table");
        row("satellite.3.power", "1,2", "has no item 3");
        row("satellite", "0,1", "--vary: satellite: cannot be 0");
        row("seed", "", "has no values");
        row("seed", "1:1e15", "more than 100000");
        row("seed", "1:4:x3", "cannot be 2.5");
        row("seed", "1:5:0", "other than 0");
        row("radar.bandwidth", "50,100,200MHz", "give each number its unit");
        row("radar.prf", "1:2kHz:x3", "give each number its unit");
        row("platform.look_angle", "20:40", "such as 20:40:x5");
        row("platform.look_angle", "20:5:40", "the order is START:STOP:STEP");
        row("platform.squint", "-10:5:10", "the order is START:STOP:STEP");
        row("platform.squint", "0:10:log3", "above 0");
        row("platform.speed", "50,100", "only when platform.path is");
    }

    static void refusesWithTheMend() {
        QFETCH(const QString, key);
        QFETCH(const QString, text);
        QFETCH(const QString, message);
        CW_VERIFY_CONTAINS(whyRefused({{{key.toStdString(), text.toStdString()}}}), message);
    }

    static void refusesBadCombinations() {
        CW_VERIFY_CONTAINS(whyRefused({}), "add --vary");
        CW_VERIFY_CONTAINS(whyRefused({{{"seed", "1:1000"}, {"radar.pulses", "1:101"}}}),
                           "makes 101000 points");
        CW_VERIFY_CONTAINS(whyRefused({{{"satellite.power", "1"}, {"satellite.1.power", "2"}}}),
                           "name it once");
        CW_VERIFY_CONTAINS(whyRefused({{}, {{"platform.squint", "0:1"}}}), "add --count");
        QCOMPARE(whyRefused({{{"platform.path", "orbit,straight"}, {"platform.speed", "50,99"}}}),
                 "(accepted)");
    }

    static void pointsAreWhatSetGives() {
        const Plan plan(smallSar(),
                        {{{"satellite.2.phase_offset", "0,10"}, {"satellite", "1,2,3"}}});
        QCOMPARE(plan.size(), 6U);
        QCOMPARE(plan.describe(5), "satellite.2.phase_offset=10 deg, satellite=3");
        QVERIFY(plan.scenario(5) == smallSar("satellite=3 satellite.2.phase_offset=10"));
        QVERIFY(plan.scenario(3) == smallSar());
        const Plan all(smallSar(), {{{"satellite.power", "7"}, {"satellite", "2"}}});
        QVERIFY(all.scenario(0) == smallSar("satellite=2 satellite.power=7"));
    }

    static void drawsRepeatAndAreUniform() {
        const Request request{{},
                              {{"platform.look_angle", "20:40"},
                               {"radar.pulses", "1:4"},
                               {"scene.point.1.rcs", "1:10000:log"}},
                              4000};
        const Plan plan(smallSar(), request);
        const Plan other(smallSar("seed=2"), request);
        std::set<Value> seeds;
        std::array<int, 4> angles{};
        std::array<int, 4> pulses{};
        std::array<int, 4> decades{};
        for (std::size_t point = 0; point < plan.size(); ++point) {
            seeds.insert({plan.value(point, 0), other.value(point, 0)});
            ++angles.at(static_cast<std::size_t>((numberOf(plan.value(point, 1)) - 20) / 5));
            ++pulses.at(static_cast<std::size_t>(numberOf(plan.value(point, 2)) - 1));
            ++decades.at(static_cast<std::size_t>(std::log10(numberOf(plan.value(point, 3)))));
        }
        QCOMPARE(seeds.size(), 8000U);
        for (const auto& bins : {angles, pulses, decades}) {
            for (const int count : bins) {
                CW_COMPARE_NEAR(count, 1000, 4 * 27);
            }
        }
        // A sample follows from its seed, whatever else the sweep holds.
        const Plan one(smallSar(), {{{"seed", "1000007"}}, request.drawn});
        QVERIFY(one.scenario(0) == plan.scenario(7));
    }

    static void everySuggestionCanBeSwept() {
        const Scenario scenario = smallSar("satellite=3");
        const std::vector<Variable> variables = variablesOf(scenario);
        QVERIFY(variables.size() > 60);
        for (const Variable& variable : variables) {
            if (variable.isNumeric() || !variable.field().choices.empty()) {
                const std::string text = suggestValues(variable, scenario);
                QVERIFY2(parseValueList(variable, text).size() >= (variable.isNumeric() ? 2U : 1U),
                         (variable.key() + '=' + text).c_str());
            }
        }
        QCOMPARE(suggestValues({scenario, "satellite", {}}, scenario), "1, 2, 3");
        QCOMPARE(suggestValues({scenario, "satellite.2.phase_offset", {}}, scenario),
                 "0, 10, 20, 30, 40 deg");
    }

    static void plotsACurveForEachValueOfTheSecondField() {
        const Plan plan(smallSar(), {{{"radar.pulses", "32,16"}, {"satellite", "1,2"}}});
        const Plot plot = MetricPlot(plan).plot({"a", "A", "dB", {1, 2, 3, 4}, {5, 6, 7, 8}});
        QCOMPARE(plot.curves.size(), 4U);
        QCOMPARE(plot.title, "A by Satellite count (dashed: theory)");
        QCOMPARE(plot.curves[2].label, "2");
        QCOMPARE(plot.curves[2].x, (std::vector<double>{16, 32}));
        QCOMPARE(plot.curves[2].y, (std::vector<double>{4, 2}));
        QCOMPARE(plot.curves[3].y, (std::vector<double>{8, 6}));
        QCOMPARE(plot.curves[3].style, Curve::Style::dashed);
    }
};

CW_TEST_SUITE(PlanTest)
#include "plan_test.moc"
