#include "core/burst/detection/period.hpp"

#include "core/burst/model/simulation.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::burst;

namespace {

constexpr double period = 0.714519;
constexpr double width = 5e-3;

Band lBand() {
    return evenBand(1.2e9, 1.6e9, 64, 256e-6);
}

std::vector<Candidate> pulses(std::mt19937& random, int turns, double seen, double jitter) {
    std::normal_distribution<double> normal;
    std::vector<Candidate> train;
    for (int turn = 0; turn < turns; ++turn) {
        if (std::bernoulli_distribution(seen)(random)) {
            train.push_back({10, 57, 3.3 + turn * period + jitter * normal(random), width});
        }
    }
    return train;
}

void addStrays(std::vector<Candidate>& candidates, std::mt19937& random, int count, double span,
               double dm) {
    for (int i = 0; i < count; ++i) {
        candidates.push_back({12, dm, std::uniform_real_distribution(0.0, span)(random), width});
    }
}

} // namespace

class PeriodTest : public QObject {
    Q_OBJECT

private slots:
    static void findsThePeriod_data() {
        QTest::addColumn<int>("turns");
        QTest::addColumn<double>("seen");
        QTest::addColumn<double>("jitter");
        QTest::addColumn<int>("strays");
        QTest::newRow("few") << 6 << 1.0 << 1e-3 << 0;
        QTest::newRow("half missing") << 100 << 0.5 << 2e-3 << 0;
        QTest::newRow("rare") << 1000 << 0.02 << 2e-3 << 2;
        QTest::newRow("as many strays") << 100 << 0.4 << 2e-3 << 40;
        QTest::newRow("jittery") << 200 << 0.7 << 0.04 << 10;
        QTest::newRow("hours") << 30000 << 0.6 << 3e-3 << 2000;
    }

    static void findsThePeriod() {
        QFETCH(const int, turns);
        QFETCH(const double, seen);
        QFETCH(const double, jitter);
        QFETCH(const int, strays);
        for (int seed = 0; seed < 5; ++seed) {
            std::mt19937 random(seed);
            std::vector<Candidate> candidates = pulses(random, turns, seen, jitter);
            const auto count = static_cast<double>(candidates.size());
            addStrays(candidates, random, strays, turns * period, 57);
            addStrays(candidates, random, 30, turns * period, 400);
            const Periodicity train = findPulseTrain(candidates, lBand()).value_or(Periodicity{});
            // The error of a slope through evenly spread points.
            const double error = jitter * std::sqrt(12 / count) / turns;
            CW_COMPARE_NEAR(train.period, period, 4 * error);
            CW_COMPARE_NEAR(std::log(train.periodError / error), 0, count > 10 ? 0.7 : 1.5);
            CW_COMPARE_NEAR(static_cast<double>(train.pulses.size()), count, 0.25 * count);
            QCOMPARE(train.dm, 57.0);
        }
    }

    static void isNotMisledByAlternatePulses() {
        std::vector<Candidate> candidates;
        for (int turn = 0; turn < 80; ++turn) {
            if (turn % 2 == 0 || turn % 8 == 3) {
                candidates.push_back({10, 57, turn * period + 1e-3 * std::sin(turn * turn), width});
            }
        }
        CW_COMPARE_NEAR(findPulseTrain(candidates, lBand()).value_or(Periodicity{}).period, period,
                        1e-4);
    }

    static void claimsNoneForRandomTimes() {
        std::mt19937 random(1);
        for (int attempt = 0; attempt < 200; ++attempt) {
            std::vector<Candidate> candidates;
            addStrays(candidates, random, attempt % 40, attempt % 3 == 0 ? 5 : 500, 57);
            QVERIFY(!findPulseTrain(candidates, lBand()));
        }
    }

    static void claimsNoneForClumps() {
        std::mt19937 random(2);
        for (int attempt = 0; attempt < 20; ++attempt) {
            std::vector<Candidate> clumps;
            addStrays(clumps, random, 8, 3000, 57);
            std::vector<Candidate> candidates;
            for (const Candidate& clump : clumps) {
                for (int part = 0; part < 6; ++part) {
                    addStrays(candidates, random, 1, 0.5, 57);
                    candidates.back().time += clump.time;
                }
            }
            QVERIFY(!findPulseTrain(candidates, lBand()));
        }
    }

    static void needsACommonDm() {
        std::mt19937 random(3);
        std::vector<Candidate> candidates = pulses(random, 30, 1, 1e-3);
        for (std::size_t i = 0; i < candidates.size(); ++i) {
            candidates[i].dm = 50.0 * static_cast<double>(i * 7 % 30);
        }
        QVERIFY(!findPulseTrain(candidates, lBand()));
    }
};

CW_TEST_SUITE(PeriodTest)
#include "period_test.moc"
