#include "tests/core/burst/rsp/packets.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

#include <numeric>

using namespace cw;
using namespace cw::test;

namespace {

/// Lanes that begin on samples of their own, and lose some packets.
struct Sent {
    std::vector<Sender> senders;
    std::vector<int> phases;
    std::int64_t samples = 0;
    bool loses = false;
    Wave field{};

    [[nodiscard]] bool holds(std::size_t lane, std::int64_t sample) const {
        const std::int64_t after = sample - someSample - phases[lane];
        const std::int64_t packet = after / senders[lane].blocks;
        const bool lost =
            (packet + static_cast<int>(lane)) % 11 == 3 || (packet > 40 && packet < 60);
        return after >= 0 && packet < samples / senders[lane].blocks && !(loses && lost);
    }

    [[nodiscard]] std::vector<std::string> write(const Scratch& scratch) const {
        std::vector<std::string> files;
        for (std::size_t lane = 0; lane < senders.size(); ++lane) {
            std::string bytes;
            for (std::int64_t t = 0; t < samples; t += senders[lane].blocks) {
                if (const std::int64_t sample = someSample + phases[lane] + t;
                    holds(lane, sample)) {
                    bytes += senders[lane].packet(sample, field);
                }
            }
            files.push_back(saved(scratch / std::to_string(lane), bytes));
        }
        return files;
    }

    /// At `cycles` a sample.
    [[nodiscard]] double power(std::size_t lane, int beamlet, std::int64_t first, int fine,
                               int average, double cycles) const {
        double sum = 0;
        int came = 0;
        for (int frame = 0; frame < average; ++frame, first += fine) {
            std::array<Voltage, 2> bins;
            for (int t = 0; t < fine; ++t) {
                if (holds(lane, first + t)) {
                    const Voltage turn = std::polar(1.0, -twoPi * cycles * t);
                    bins[0] += field(senders[lane].lane, beamlet, first + t, 0) * turn;
                    bins[1] += field(senders[lane].lane, beamlet, first + t, 1) * turn;
                    ++came;
                }
            }
            sum += std::norm(bins[0]) + std::norm(bins[1]);
        }
        return 2 * came < fine * average ? NAN : sum / came;
    }
};

/// The sub-bands count up from 100, through the first lane and then the second.
void compareWithDirectSums(const Sent& sent, const StreamSpectra& spectra, int fine, int average) {
    const std::int64_t first = std::llround(spectra.middle - fine * average / 2.0);
    const double usual = std::ldexp(4.0 / 12, 2 * sent.senders[0].bits);
    int compared = 0;
    for (std::ptrdiff_t at = 0; at < std::ssize(spectra.values); at += 1 + at % 7 * fine / 4) {
        const std::ptrdiff_t spectrum = at / spectra.band.channels();
        const double place =
            spectra.band.frequencies[at % spectra.band.channels()] / beamletRate - 100;
        const auto beamlet = static_cast<int>(std::lround(place));
        const std::size_t lane = beamlet < sent.senders[0].beamlets ? 0 : 1;
        const double expected =
            sent.power(lane, lane == 0 ? beamlet : beamlet - sent.senders[0].beamlets,
                       first + spectrum * fine * average, fine, average, place - beamlet);
        QCOMPARE(std::isnan(spectra.values[at]), std::isnan(expected));
        if (!std::isnan(expected)) {
            CW_COMPARE_NEAR(spectra.values[at] / usual, expected / usual, 2e-5);
            ++compared;
        }
    }
    QVERIFY(compared > 200);
}

std::vector<std::string> lofarCaptures() {
    return {dataFolder() / "stream/udp_16130.raw", dataFolder() / "stream/udp_16132.raw"};
}

} // namespace

class BlockSpectrometerTest : public QObject {
    Q_OBJECT

private slots:
    static void spectraEqualDirectSums_data() {
        QTest::addColumn<bool>("isLofar");
        QTest::addColumn<int>("bits");
        QTest::addColumn<int>("fine");
        QTest::addColumn<int>("average");
        QTest::addColumn<bool>("loses");
        QTest::newRow("nenufar") << false << 8 << 16 << 4 << false;
        QTest::newRow("nenufar, loss") << false << 8 << 16 << 4 << true;
        QTest::newRow("unsplit, loss") << false << 8 << 1 << 24 << true;
        QTest::newRow("16 bits") << false << 16 << 2 << 5 << true;
        QTest::newRow("4 bits") << false << 4 << 4 << 16 << false;
        QTest::newRow("two passes") << false << 8 << 32 << 3 << true;
        QTest::newRow("the finest") << false << 8 << 256 << 2 << false;
        QTest::newRow("lofar") << true << 8 << 8 << 8 << false;
        QTest::newRow("lofar, 16 bits") << true << 16 << 64 << 1 << true;
        QTest::newRow("lofar, 4 bits") << true << 4 << 16 << 2 << true;
    }

    static void spectraEqualDirectSums() {
        QFETCH(const bool, isLofar);
        QFETCH(const int, bits);
        QFETCH(const int, fine);
        QFETCH(const int, average);
        QFETCH(const bool, loses);
        const Sent sent{
            {{0, 37, isLofar ? 16 : 8, bits, isLofar}, {1, 5, isLofar ? 16 : 32, bits, isLofar}},
            {5, isLofar ? 0 : 29},
            2048,
            loses,
            anyValues(bits)};
        const Scratch scratch;
        const Scenario scenario = streamOf(
            sent.write(scratch),
            fmt::format("rsp.subbands=100 rsp.zone=1 voltage.channels={} voltage.average={}", fine,
                        average));
        onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            compareWithDirectSums(sent, spectraOf(scenario, backend), fine, average);
        });
    }

    static void aToneLandsInItsFineChannel() {
        // 0.28 of a sub-band above the centre of sub-band 302.
        const Wave tone = [](int /*lane*/, int beamlet, std::int64_t sample, int /*polarization*/) {
            return std::polar(beamlet == 2 ? 100.0 : 0.0,
                              twoPi * 0.28 * static_cast<double>(sample - someSample));
        };
        const Scratch scratch;
        const auto files = Sent{{Sender()}, {0}, 2048, false, tone}.write(scratch);
        for (const auto& backend : backends()) {
            for (const bool mirrored : {false, true}) {
                const StreamSpectra spectra = spectraOf(
                    streamOf(files,
                             fmt::format("rsp.subbands=300 voltage.channels=64 rsp.mirrored={}",
                                         mirrored)),
                    backend);
                const auto channel =
                    std::ranges::max_element(spectra.values) - spectra.values.begin();
                CW_COMPARE_NEAR(spectra.band.frequencies[channel % spectra.band.channels()],
                                (mirrored ? 301.72 : 302.28) * beamletRate, beamletRate / 128);
            }
        }
    }

    static void losingOneOfTwoUnequalBeamsMakesNoStep() {
        const Wave steady = [](int lane, int /*beamlet*/, std::int64_t /*sample*/,
                               int /*polarization*/) { return Voltage(lane == 0 ? 10 : 30); };
        // The second lane's packets 41 to 59 are lost while the first's come.
        const Scratch scratch;
        const auto files = Sent{{{0, 4, 8}, {1, 4, 32}}, {0, 0}, 4096, true, steady}.write(scratch);
        const StreamSpectra spectra = spectraOf(
            streamOf(files, "rsp.subbands=2*300..303 voltage.channels=1 voltage.average=128"));
        QCOMPARE(spectra.band.channels(), 4);
        for (std::ptrdiff_t spectrum = 1; spectrum < spectra.count() - 1; ++spectrum) {
            CW_COMPARE_NEAR(spectra.at(spectrum, 1), (200 + 1800) / 2.0, 0.01);
        }
    }

    static void theLofarCapturesGiveTheirSums() {
        CW_REQUIRE_DATA();
        const Scenario scenario = streamOf(lofarCaptures(), "rsp.subbands=12 rsp.zone=2");
        const burst::PacketSetup setup(scenario);
        std::array<std::int64_t, 2> sums{};
        std::array<std::int64_t, 2> squares{};
        forEachBlock(scenario, setup, backends().front(), [&](const stream::Block& block) {
            for (const stream::LaneSlots& lane : block.lanes) {
                for (int index = 0; index < lane.packets; ++index) {
                    const std::span packet = block.packet(lane, index);
                    for (std::size_t at = 16; at < packet.size(); ++at) {
                        const std::int64_t value =
                            (std::to_integer<int>(packet[at]) + 128) % 256 - 128;
                        sums.at(lane.lane) += value;
                        squares.at(lane.lane) += value * value;
                    }
                }
            }
        });
        QCOMPARE(sums, (std::array<std::int64_t, 2>{-53291, 2832}));
        QCOMPARE(squares, (std::array<std::int64_t, 2>{217040121, 11106676}));
    }

    static void theLofarCapturesGiveTheirBandpassesAligned() {
        CW_REQUIRE_DATA();
        const Scenario scenario = streamOf(
            lofarCaptures(), "rsp.subbands=12 rsp.zone=2 voltage.channels=1 voltage.average=1");
        for (const auto& backend : backends()) {
            const StreamSpectra spectra = spectraOf(scenario, backend);
            // Lane 2 lies higher, and its beamlets are the station's 244 to 365.
            QCOMPARE(spectra.band.frequencies.front(), 100e6 + (12 + 365) * beamletRate);
            std::array<std::vector<double>, 2> bandpass{std::vector(122, 0.0),
                                                        std::vector(122, 0.0)};
            std::array<std::vector<std::int64_t>, 2> held;
            for (std::ptrdiff_t at = 0; at < std::ssize(spectra.values); ++at) {
                const std::ptrdiff_t beamlet = 243 - at % 244;
                if (!std::isnan(spectra.values[at])) {
                    bandpass.at(beamlet / 122)[beamlet % 122] += spectra.values[at];
                    held.at(beamlet / 122).push_back(std::llround(spectra.middle - 0.5) + at / 244);
                }
            }
            QCOMPARE(held[0].front(), 323528554687526);
            QCOMPARE(held[1].front(), 323528554687526 - 16);
            QCOMPARE(held[0].size(), 4096 * 122);
            QCOMPARE(std::reduce(bandpass[0].begin(), bandpass[0].end()), 217040121);
            QCOMPARE(std::reduce(bandpass[1].begin(), bandpass[1].end()), 11106676);
            QCOMPARE(std::ranges::max_element(bandpass[0]) - bandpass[0].begin(), 28);
            QCOMPARE(std::ranges::max_element(bandpass[1]) - bandpass[1].begin(), 80);
        }
    }

    // It lies low in beamlet 17, and its skirt is at the top of beamlet 16.
    static void aRealTransmitterJoinsUpAcrossBeamlets() {
        CW_REQUIRE_DATA();
        const StreamSpectra spectra = spectraOf(
            streamOf({lofarCaptures()[0]},
                     "rsp.subbands=12 rsp.zone=2 voltage.channels=16 voltage.average=64"));
        const auto power = [&](int beamlet, int rising) {
            return spectra.at(2, spectra.band.channels() - 1 - (16 * beamlet + rising));
        };
        CW_VERIFY_BELOW(20 * power(17, 13), power(17, 2));
        CW_VERIFY_BELOW(3 * power(16, 1), power(16, 14));
    }
};

CW_TEST_SUITE(BlockSpectrometerTest)
#include "block_spectrometer_test.moc"
