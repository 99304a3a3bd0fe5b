#include "core/geometry/ephemeris.hpp"
#include "core/geometry/tle.hpp"
#include "tests/support/orbits.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include "core/base/numbers.hpp"

#include <sstream>

using namespace cw;
using namespace cw::test;
using namespace std::chrono;

namespace {

struct Row {
    double minutes = 0;
    State state;
};

/// The runs of tcppver.out, in the order of SGP4-VER.TLE.
std::vector<std::vector<Row>> publishedRuns() {
    std::ifstream in(dataFolder() / "sar/tle/tcppver.out");
    std::vector<std::vector<Row>> runs;
    for (std::string line; std::getline(in, line);) {
        Row row;
        auto& [p, v] = row.state;
        if (line.find("xx") != std::string::npos) {
            runs.emplace_back();
        } else if (std::istringstream(line) >> row.minutes >> p.x >> p.y >> p.z >> v.x >> v.y >>
                   v.z) {
            runs.back().push_back({row.minutes, {1e3 * p, 1e3 * v}});
        }
    }
    return runs;
}

QString refusalOf(const QString& text, const char* name = "") {
    return refusal([&] { return TleFile(text.toStdString(), "a.tle").find(name); });
}

} // namespace

class Sgp4Test : public QObject {
    Q_OBJECT

private slots:
    static void matchesThePublishedCases() {
        CW_REQUIRE_DATA();
        const TleFile file(dataFolder() / "sar/tle/SGP4-VER.TLE");
        const std::vector<std::vector<Row>> runs = publishedRuns();
        QCOMPARE(file.sets().size(), runs.size());
        const std::vector nearEarth{5, 6251, 22312, 28057, 28350, 28872, 29141, 29238, 88888};
        std::size_t states = 0;
        int decays = 0;
        double worst = 0;
        for (std::size_t i = 0; i < runs.size(); ++i) {
            const ElementSet& set = file.sets()[i];
            if (std::ranges::count(nearEarth, set.number) == 0) {
                // The cases from 33333 on were edited without mending their checksums.
                CW_VERIFY_CONTAINS(refusal([&] { return Sgp4(file.elements(set)); }),
                                   set.number / 10 == 3333
                                       ? QString("checksum")
                                       : QString("satellite %1 is a deep-space").arg(set.number));
                continue;
            }
            const Sgp4 orbit(file.elements(set));
            for (const auto& [time, state] : runs[i]) {
                worst = std::max(worst, distance(orbit(60 * time).position, state.position));
                CW_VERIFY_BELOW(distance(orbit(60 * time).velocity, state.velocity), 2e-6);
                ++states;
            }
            // A run that stops before its end has met an error at its next step.
            double start = 0;
            double end = 0;
            double step = 0;
            std::istringstream(set.lines[1].substr(69)) >> start >> end >> step;
            if (const double next = runs[i].back().minutes + step; next <= end) {
                CW_VERIFY_CONTAINS(refusal([&] { return orbit(60 * next); }), "has decayed");
                ++decays;
            }
        }
        CW_VERIFY_BELOW(worst, 5e-5);
        QCOMPARE(states, 158U);
        QCOMPARE(decays, 4);
    }

    // Vallado, Fundamentals of Astrodynamics and Applications, example 3-5.
    static void knowsTheSiderealTime() {
        const Instant time = sys_days(1992y / August / 20) + 12h + 14min;
        CW_COMPARE_NEAR(siderealAngle(time) / degree, 152.578787810, 1e-7);
        CW_COMPARE_NEAR(siderealAngle(time + 1h) - siderealAngle(time), 3600 * siderealRate, 1e-10);
        QCOMPARE(formatInstant(time - 400us), "1992-08-20T12:14:00.000Z");
    }

    static void isSmoothEnoughForACarrier() {
        const Ephemeris orbit(TleFile(sampleTle, "").find("RADAR-A"));
        const Path path = orbit.path(orbit.last());
        double roughest = 0;
        for (int pulse = 0; pulse < 20000; ++pulse) {
            const auto at = [&](int i) { return path(3e-4 * (pulse + i)).position; };
            roughest = std::max(roughest, length(at(0) - 3 * at(1) + 3 * at(2) - at(3)));
        }
        // A third difference is up to eight times the noise.
        CW_VERIFY_BELOW(roughest, 4e-5);
        CW_VERIFY_BELOW(
            distance(path(0).velocity, 10 * (path(0.05).position - path(-0.05).position)), 0.05);
        CW_VERIFY_BELOW(
            distance(path(-1000).position, orbit.path(orbit.last() - 1000s)(0).position), 1e-3);
    }

    static void readsFilesAsPeopleSaveThem_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("name");
        const auto changed = [](const char* from, const char* to) {
            return QString(sampleTle).replace(from, to);
        };
        QTest::newRow("three lines") << sampleTle << "radar-a";
        QTest::newRow("by number") << sampleTle << "90001";
        QTest::newRow("padded CRLF") << changed("\n", "      \r\n") << "RADAR-A";
        QTest::newRow("CR") << changed("\n", "\r") << "RADAR-A";
        QTest::newRow("blank lines") << changed("\n", "\n\n  ") << "RADAR-A";
        QTest::newRow("byte-order mark") << QChar(0xfeff) + QString(sampleTle) << "RADAR-A";
        QTest::newRow("line zero") << changed("RADAR", "0 RADAR") << "RADAR-A";
        QTest::newRow("two lines") << QString(sampleTle).section('\n', 1, 2) << "";
        QTest::newRow("another set is spoilt") << changed("97.4410", "97.4411") << "RADAR-A";
    }

    static void readsFilesAsPeopleSaveThem() {
        QFETCH(const QString, text);
        QFETCH(const QString, name);
        const Scratch scratch;
        std::ofstream(scratch / "a.tle", std::ios::binary) << text.toStdString();
        const MeanElements elements = TleFile(scratch / "a.tle").find(name.toStdString());
        QVERIFY(elements.epoch == sys_days(2024y / March / 1) + 12h + 864us);
        QCOMPARE(elements.inclination, 97.44 * degree);
        QCOMPARE(elements.eccentricity, 0.0002);
        QCOMPARE(elements.meanAnomaly, 30 * degree);
        QCOMPARE(elements.meanMotion, 15.19 * twoPi / 86400);
        QCOMPARE(elements.drag, 0.2e-4);
    }

    static void readsAlphaFiveNumbers() {
        const TleFile file(sampleTle, "");
        for (const char* name : {"P0002", "p0002", "230002"}) {
            QCOMPARE(file.find(name).name, "RADAR-B (230002)");
        }
    }

    static void takesTheNearestOfSeveralSets() {
        // Swapping digits keeps the checksum.
        const QString older = QString(sampleTle).replace("24061.5", "24016.5");
        const TleFile file((older + sampleTle).toStdString(), "");
        QVERIFY(file.find("RADAR-A").epoch > sys_days(2024y / March / 1));
        QVERIFY(file.find("RADAR-A", sys_days(2024y / January / 20)).epoch <
                sys_days(2024y / January / 17));
    }

    static void namesWhatIsWrong() {
        const auto changed = [](const char* from, const char* to) {
            return refusalOf(QString(sampleTle).replace(from, to), "RADAR-A");
        };
        CW_VERIFY_CONTAINS(changed("97.4400", "97.4401"), "a.tle:3: the checksum in column 69");
        CW_VERIFY_CONTAINS(changed("97.4400", "97,4400"), "a.tle:3: columns 9 to 16");
        CW_VERIFY_CONTAINS(changed("   ", " "), "a.tle:2: has 67 characters");
        CW_VERIFY_CONTAINS(changed("2 90001", "2 90010"), "is for satellite 90010");
        CW_VERIFY_CONTAINS(changed("RADAR-B", "RADAR-A"), "give one's number");
        CW_VERIFY_CONTAINS(refusalOf(sampleTle), "give one's name or number");
        CW_VERIFY_CONTAINS(refusalOf(sampleTle, "RADAR A"), "did you mean \"RADAR-A\"");
        CW_VERIFY_CONTAINS(refusalOf(QString(sampleTle).section('\n', 0, 1)), "a.tle:2: line 1");
        CW_VERIFY_CONTAINS(refusalOf(QString(sampleTle).section('\n', 2)), "a.tle:1: line 2");
        CW_VERIFY_CONTAINS(refusalOf("time,x,y,z\n"), "no two-line element sets");
    }
};

CW_TEST_SUITE(Sgp4Test)
#include "sgp4_test.moc"
