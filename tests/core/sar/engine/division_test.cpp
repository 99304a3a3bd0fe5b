#include "core/sar/engine/division.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::sar;

namespace {

constexpr std::size_t mebibyte = 1 << 20;

/// Exact backprojection of one pair onto a square.
Workload backprojection(std::size_t pulses, std::size_t side, double sourceSeconds) {
    return {pulses,
            sourceSeconds,
            0,
            side,
            side * sizeof(Complex),
            {{128, 0.25e-9 * static_cast<double>(pulses * side * side)}}};
}

} // namespace

class DivisionTest : public QObject {
    Q_OBJECT

private slots:
    static void piecesCoverTheWorkOnce() {
        std::mt19937 random(1);
        const auto upTo = [&](std::size_t most) { return 1 + random() % most; };
        for (int round = 0; round < 300; ++round) {
            Workload work = backprojection(upTo(round % 3 == 0 ? 3 : 200), upTo(700),
                                           1e-3 * static_cast<double>(upTo(1000) * upTo(10)));
            work.bytesPerPulse = round % 2 == 0 ? upTo(mebibyte / 4) : 0;
            const std::size_t most = mebibyte * upTo(4);
            std::vector<int> formed(work.pulses * work.rows);
            std::size_t sent = 0;
            for (const auto& [portion, sendsSamples] : divideWork(work, upTo(20), most)) {
                const auto [pulses, rows] = portion;
                QVERIFY(pulses.count > 0 && rows.first % 128 == 0);
                QVERIFY(rows.count * work.bytesPerRow +
                            (sendsSamples ? pulses.count * work.bytesPerPulse : 0) <=
                        most);
                if (sendsSamples) {
                    QCOMPARE(pulses.first, sent);
                    sent += pulses.count;
                }
                for (std::size_t i = 0; i < pulses.count * rows.count; ++i) {
                    ++formed.at((pulses.first + i / rows.count) * work.rows + rows.first +
                                i % rows.count);
                }
            }
            QCOMPARE(sent, work.bytesPerPulse > 0 ? work.pulses : 0);
            QCOMPARE(std::ranges::count(formed, 1), std::ssize(formed));
        }
    }

    static void aDearSourceIsPassedOnceAndALargeImageSentOnce() {
        const std::vector<Piece> simulated =
            divideWork(backprojection(2048, 512, 20), 16, 128 * mebibyte);
        QVERIFY(simulated.size() >= 16 && simulated.size() % 16 == 0);
        QCOMPARE(simulated.front().portion.rows.count, 512U);

        const std::vector<Piece> large =
            divideWork(backprojection(512, 8192, 0.01), 16, 128 * mebibyte);
        QVERIFY(large.size() >= 16);
        QCOMPARE(large.front().portion.pulses.count, 512U);
    }

    static void aLargeCubeTravelsApartFromALargeImage() {
        Workload work = backprojection(40'000, 8192, 5);
        work.bytesPerPulse = mebibyte / 2;
        for (const Piece& piece : divideWork(work, 4, 128 * mebibyte)) {
            QVERIFY(piece.sendsSamples != (piece.portion.rows.count > 0));
        }
    }

    static void givesNothingWhereNoPieceFits() {
        QVERIFY(divideWork(backprojection(100, 4096, 1), 4, mebibyte).empty());
        QVERIFY(divideWork({100, 1, 2 * mebibyte}, 4, mebibyte).empty());
    }
};

CW_TEST_SUITE(DivisionTest)
#include "division_test.moc"
