#include "core/scenario/units.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <bit>
#include <random>

using cw::Unit;

class UnitsTest : public QObject {
    Q_OBJECT

    struct Case {
        const char* text;
        Unit unit;
        double value;
    };

private slots:
    static void prefixesGiveTheSameDoubleAsAnExponent() {
        for (const auto& [text, unit, value] :
             std::vector<Case>{{"9.6GHz", Unit::hertz, 9.6e9},
                               {"9.6 ghz", Unit::hertz, 9.6e9},
                               {"180 MS/s", Unit::hertz, 180e6},
                               {"5 mHz", Unit::hertz, 5e-3},
                               {" 600 km ", Unit::metre, 6e5},
                               {"+1.1e2cm", Unit::metre, 1.1},
                               {"\u221215.6\u00A0m", Unit::metre, -15.6},
                               {".5", Unit::metre, 0.5},
                               {"20 us", Unit::second, 20e-6},
                               {"20 \u00B5s", Unit::second, 20e-6},
                               {"20 \u03BCs", Unit::second, 20e-6},
                               {"2GiB", Unit::byte, 2147483648.0},
                               {"500 mb", Unit::byte, 5e8},
                               {"10°", Unit::degree, 10},
                               {"10 deg", Unit::degree, 10},
                               {"3 cm²", Unit::squareMetre, 3e-4},
                               {"7.5 km/s", Unit::metrePerSecond, 7500},
                               {"20 m/s2", Unit::metrePerSecondSquared, 20},
                               {"20m/s^2", Unit::metrePerSecondSquared, 20},
                               {"-1.5 km/s²", Unit::metrePerSecondSquared, -1500},
                               {"6e13 Hz/s", Unit::hertzPerSecond, 6e13},
                               {"29.982 MHz/us", Unit::hertzPerSecond, 29.982e12},
                               {"60 MHz/µs", Unit::hertzPerSecond, 60e12},
                               {"2 ghz/ms", Unit::hertzPerSecond, 2e12},
                               {"3 ppm", Unit::none, 3e-6},
                               {"7 %", Unit::none, 0.07},
                               {"50_000", Unit::none, 5e4},
                               {"-3 dB", Unit::decibel, -3}}) {
            QVERIFY2(cw::parseQuantity(text, unit) == value, text);
        }
    }

    static void convertsOtherUnits() {
        for (const auto& [text, unit, value] :
             std::vector<Case>{{"1 rad", Unit::degree, 57.29577951308232},
                               {"2 mrad", Unit::degree, 0.1145915590261646},
                               {"-20 dBsm", Unit::squareMetre, 0.01},
                               {"30 dBW", Unit::watt, 1000},
                               {"30 dBm", Unit::watt, 1},
                               {"36 km/h", Unit::metrePerSecond, 10},
                               {"3 g", Unit::metrePerSecondSquared, 29.41995},
                               {"1000 ft", Unit::metre, 304.8},
                               {"2 min", Unit::second, 120}}) {
            CW_COMPARE_NEAR(cw::parseQuantity(text, unit) / value, 1, 1e-14);
        }
    }

    static void namesTheCauseOfARefusal() {
        for (const auto& [given, cause] : std::vector<std::pair<const char*, const char*>>{
                 {"600 km", "is a length; write a frequency, such as 9.6 GHz"},
                 {"9,6 GHz", "has a comma"},
                 {"1,000", "has a comma"},
                 {"1 000 Hz", "separator"},
                 {"1.000.000", "separator"},
                 {"180 mhz", "could mean mHz or MHz"},
                 {"3 furlongs", "unknown unit"},
                 {"GHz", "does not start with a number"},
                 {"", "is empty"},
                 {"nan", "finite"},
                 {"-inf", "finite"},
                 {"1e999", "finite"},
                 {"1e308 GHz", "too large"},
                 {"0x10", "unknown unit"}}) {
            const std::string text = given;
            CW_VERIFY_CONTAINS(cw::test::refusal([&] { cw::parseQuantity(text, Unit::hertz); }),
                               cause);
        }
    }

    static void writesWhatPeopleWould() {
        QCOMPARE(cw::formatQuantity(9.6e9, Unit::hertz), "9.6 GHz");
        QCOMPARE(cw::formatQuantity(20e-6, Unit::second), "20 µs");
        QCOMPARE(cw::formatQuantity(0.5, Unit::metre), "0.5 m");
        QCOMPARE(cw::formatQuantity(-36e6, Unit::metre), "-36000 km");
        QCOMPARE(cw::formatQuantity(0x1p31, Unit::byte), "2 GiB");
        QCOMPARE(cw::formatQuantity(-29.982e12, Unit::hertzPerSecond), "-29.982 MHz/µs");
        QCOMPARE(cw::formatFigure(1.5e10, "Hz/s"), "15 GHz/s");
        QCOMPARE(cw::formatFigure(999.97, "Hz"), "1 kHz");
        QCOMPARE(cw::formatFigure(1234.56, "deg"), "1235 deg");
        QCOMPARE(cw::formatFigure(19582, ""), "19582");
        QCOMPARE(cw::formatFigure(-0.0, "dB"), "0 dB");
        QCOMPARE(cw::formatFigure(1536, "B"), "1.5 KiB");
        QCOMPARE(cw::formatFigure(HUGE_VAL, "m"), "inf m");
    }

    static void readsBackEveryValueExactly() {
        std::mt19937_64 random(1);
        std::uniform_real_distribution<double> exponent(-18, 18);
        for (int trial = 0; trial < 22000; ++trial) {
            const auto unit = static_cast<Unit>(trial % (static_cast<int>(Unit::byte) + 1));
            for (const double value :
                 {std::bit_cast<double>(random()), std::pow(10, exponent(random))}) {
                const std::string text = cw::formatQuantity(value, unit);
                QVERIFY2(!std::isfinite(value) || cw::parseQuantity(text, unit) == value,
                         text.c_str());
            }
        }
    }
};

CW_TEST_SUITE(UnitsTest)
#include "units_test.moc"
