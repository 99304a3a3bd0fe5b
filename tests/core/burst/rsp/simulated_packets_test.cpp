#include "tests/core/burst/rsp/packets.hpp"
#include "tests/support/suite.hpp"

#include <set>

using namespace cw;
using namespace cw::test;

namespace {

/// Sixteen sub-bands near 70 MHz.
Scenario simulated(std::string_view assignments) {
    return with(burstScenario("stream.source=simulation rsp.lanes=1 rsp.beamlets=16 "
                              "rsp.subbands=350 stream.duration=1.5s"),
                assignments);
}

struct Noise {
    double mean = 0;
    double deviation = 0;
};

Noise noiseOf(const std::vector<float>& values) {
    double sum = 0;
    double squares = 0;
    for (const double value : values) {
        sum += value;
        squares += value * value;
    }
    const auto count = static_cast<double>(values.size());
    return {sum / count, std::sqrt(squares / count - sum * sum / (count * count))};
}

/// With unit noise.
std::vector<float> dedispersed(const StreamSpectra& spectra, const Noise& noise, double dm) {
    const burst::Band& band = spectra.band;
    std::vector<float> series(spectra.count() - std::lround(band.sweep(dm)));
    for (int channel = 0; channel < band.channels(); ++channel) {
        const std::ptrdiff_t delay = std::lround(band.delay(dm, channel));
        for (std::ptrdiff_t i = 0; i < std::ssize(series); ++i) {
            series[i] += static_cast<float>((spectra.at(i + delay, channel) - noise.mean) /
                                            (noise.deviation * std::sqrt(band.channels())));
        }
    }
    return series;
}

struct Boxcar {
    double snr = 0;
    double middle = 0;
};

Boxcar bestBoxcar(const std::vector<float>& series, std::size_t from = 0,
                  std::size_t to = SIZE_MAX) {
    Boxcar best;
    to = std::min(to, series.size());
    for (std::size_t first = from; first < to; ++first) {
        double sum = 0;
        for (std::size_t last = first; last < to; ++last) {
            sum += series[last];
            if (const double snr = sum / std::sqrt(last - first + 1); snr > best.snr) {
                best = {snr, static_cast<double>(first + last) / 2};
            }
        }
    }
    return best;
}

} // namespace

class SimulatedPacketsTest : public QObject {
    Q_OBJECT

private slots:
    static void packetsAreDueInTurnAndNeverRepeat() {
        const burst::PacketSetup setup(simulated("rsp.lanes=2 rsp.bits=8 stream.duration=1.1s"));
        std::set<std::size_t> payloads;
        std::size_t count = 0;
        for (const auto& source : setup.simulate()) {
            std::optional<std::int64_t> next;
            for (auto batch = source->receive(); !batch.empty(); batch = source->receive()) {
                for (const stream::Packet& packet : batch) {
                    const stream::Place place = setup.protocol()->locate(packet.bytes);
                    QCOMPARE(place.verdict, stream::Verdict::data);
                    QCOMPARE(next ? place.index - *next : place.index % 512, 0);
                    next = place.index + 1;
                    QCOMPARE(packet.time.time_since_epoch(),
                             std::chrono::nanoseconds(*next * 8 * 5120));
                    payloads.insert(std::hash<std::string_view>()(
                        {reinterpret_cast<const char*>(&packet.bytes[16]), 64}));
                    ++count;
                }
            }
        }
        QCOMPARE(count, 2 * 53 * 512);
        QCOMPARE(payloads.size(), count);
    }

    static void theNoiseIsThatOfARadiometer() {
        for (const char* format :
             {"", "rsp.bits=8 rsp.beamlets=21", "rsp.station=lofar rsp.bits=4"}) {
            const StreamSpectra spectra =
                spectraOf(with(simulated("voltage.channels=4 voltage.average=16"), format));
            const Noise noise = noiseOf(spectra.values);
            CW_COMPARE_NEAR(noise.deviation / noise.mean * std::sqrt(2 * 16), 1, 0.02);
            // Channels are independent, so their sums have unit noise.
            for (const double dm : {0.0, 1.0}) {
                CW_COMPARE_NEAR(noiseOf(dedispersed(spectra, noise, dm)).deviation, 1, 0.04);
            }
        }
    }

    static void aBurstHasItsTimeAndItsSnr_data() {
        QTest::addColumn<QString>("assignments");
        QTest::newRow("wide") << "burst.1.dm=3 burst.1.width=40ms";
        QTest::newRow("swept through a channel")
            << "burst.1.dm=10 burst.1.width=8ms voltage.channels=2";
        QTest::newRow("smeared a little") << "burst.1.dm=10 burst.1.width=8ms voltage.channels=8";
        QTest::newRow("unsplit") << "burst.1.dm=5 burst.1.width=5ms voltage.channels=1";
        QTest::newRow("unsmeared")
            << "burst.1.dm=5 burst.1.width=5ms voltage.channels=1 burst.1.smearing=false";
        QTest::newRow("three beams")
            << "burst.1.dm=8 burst.1.width=10ms rsp.lanes=3 rsp.subbands=3*350..365";
        QTest::newRow("mirrored") << "burst.1.dm=8 burst.1.width=10ms rsp.mirrored=true";
        QTest::newRow("lofar") << "burst.1.dm=100 burst.1.width=2ms rsp.station=lofar rsp.bits=16";
    }

    static void aBurstHasItsTimeAndItsSnr() {
        QFETCH(const QString, assignments);
        const Scenario quiet =
            simulated(assignments.toStdString() + " burst.1.time=0.3 burst.1.snr=0");
        const StreamSpectra spectra = spectraOf(with(quiet, "burst.1.snr=100"));
        const Boxcar best = bestBoxcar(dedispersed(spectra, noiseOf(spectraOf(quiet).values),
                                                   quiet.quantity(burst::fields().burst.dm)));
        CW_COMPARE_NEAR(best.snr, 100, 8);
        CW_COMPARE_NEAR(best.middle * spectra.band.sampleTime, 0.3, 0.8 * spectra.band.sampleTime);
    }

    static void aPulsarShinesFromTheStart() {
        const Scenario quiet = simulated("pulsar.1.dm=8 pulsar.1.period=0.2 pulsar.1.time=0.9 "
                                         "pulsar.1.variation=0 pulsar.1.snr=0");
        const Noise noise = noiseOf(spectraOf(quiet).values);
        onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            const StreamSpectra spectra = spectraOf(with(quiet, "pulsar.1.snr=50"), backend);
            const std::vector<float> series = dedispersed(spectra, noise, 8);
            const double period = 0.2 / spectra.band.sampleTime;
            for (int pulse = 0; pulse < 4; ++pulse) {
                const Boxcar best = bestBoxcar(series, std::lround(pulse * period),
                                               std::lround((pulse + 1) * period));
                CW_COMPARE_NEAR(best.snr, 50, 6);
                CW_COMPARE_NEAR(best.middle, (pulse + 0.5) * period, 1);
            }
        });
    }
};

CW_TEST_SUITE(SimulatedPacketsTest)
#include "simulated_packets_test.moc"
