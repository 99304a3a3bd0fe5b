#include "core/wavefront/kind.hpp"

#include "core/run/dossier.hpp"
#include "core/wavefront/fields.hpp"
#include "core/wavefront/rtms.hpp"
#include "core/wavefront/simulation.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::wavefront;

namespace {

Scenario scenarioWith(std::initializer_list<std::string> assignments) {
    Scenario scenario(fields().schema);
    for (const std::string& assignment : assignments) {
        applyAssignment(scenario, assignment);
    }
    return scenario;
}

RunResult runOn(const Scenario& scenario, const std::shared_ptr<Backend>& backend) {
    return kind().run(scenario, test::contextFor(backend));
}

double figureOf(const RunResult& result, std::string_view key) {
    return std::ranges::find(result.report.figures, key, &Figure::key)->value;
}

/// The pixels of a simulation's last frame, straight from the ends of its packets.
std::vector<Complex> lastFrameOf(const Scenario& scenario) {
    const Sensor sensor = sensorsOf(scenario).front();
    const auto source = kind().packets(scenario, {}).front();
    std::vector<Complex> pixels;
    for (auto packets = source->receive(); !packets.empty(); packets = source->receive()) {
        pixels.clear();
        for (const stream::Packet& packet : packets.subspan(1, sensor.packets)) {
            const auto bytes = packet.bytes.subspan(40 + sensor.extraBytes);
            for (std::size_t i = 0; i < bytes.size(); i += sensor.pixelBytes) {
                pixels.emplace_back(std::to_integer<int>(bytes[i]) +
                                    256 * std::to_integer<int>(bytes[i + 1]));
            }
        }
    }
    return pixels;
}

class WavefrontTest : public QObject {
    Q_OBJECT

private slots:
    static void framesArriveAsTheyWereSent() {
        for (const Scenario& scenario :
             {scenarioWith({"simulation.duration=20ms", "stream.source=simulation"}),
              scenarioWith({"simulation.duration=6ms", "sensor.model=freda"}),
              scenarioWith({"simulation.duration=6ms", "sensor.model=custom", "sensor.width=51",
                            "sensor.height=35", "sensor.packets=7", "sensor.bits=32"})}) {
            Scenario shuffled = scenario;
            applyAssignment(shuffled, "stream.reorder=0.3");
            for (const auto& backend : test::backends()) {
                const RunResult result = runOn(shuffled, backend);
                QVERIFY(result.rasters.front()->values() == lastFrameOf(scenario));
                QCOMPARE(figureOf(result, "incomplete_frames"), 0);
            }
        }
    }

    static void spotsWanderAsFarAsAsked() {
        const std::vector<Complex> frame =
            lastFrameOf(scenarioWith({"simulation.duration=2ms", "sensor.model=lisa"}));
        double squares = 0;
        int spots = 0;
        for (int lenslet = 0; lenslet < 100 * 100; ++lenslet) {
            double light = 0;
            std::complex<double> moment;
            for (int i = 0; i < 64; ++i) {
                const int x = i % 8;
                const int y = i / 8;
                const double level =
                    frame[(lenslet / 100 * 8 + y) * 800 + lenslet % 100 * 8 + x].real() - 200;
                light += level;
                moment += level * std::complex(x - 3.5, y - 3.5);
            }
            squares += light > 5000 ? std::norm(moment / light) : 0;
            spots += light > 5000 ? 1 : 0;
        }
        QVERIFY(spots > 6000);
        CW_COMPARE_NEAR(std::sqrt(squares / spots / 2), 0.7, 0.05);
    }

    static void aLostPacketCostsOnlyItsFrame() {
        const RunResult result = runOn(scenarioWith({"stream.loss=0.01", "simulation.duration=2"}),
                                       test::backends().back());
        QCOMPARE(figureOf(result, "frames") + figureOf(result, "incomplete_frames"), 1000);
        CW_COMPARE_NEAR(figureOf(result, "frames"), 1000 * std::pow(0.99, 60), 50);
        const std::vector<Complex> frame = result.rasters.front()->values();
        QCOMPARE(std::ranges::count(frame, Complex()), 0);
    }

    static void eightSensorsComeLiveWithTheirLatency() {
        const Scenario scenario =
            scenarioWith({"sensor=8", "sensor.model=custom", "sensor.width=32", "sensor.height=32",
                          "sensor.packets=8", "frame_rate=200", "simulation.duration=0.25",
                          "stream.source=loopback"});
        QVERIFY(kind().isLive(scenario));
        RunContext context = test::contextFor(test::backends().back());
        int bulletins = 0;
        context.onBulletin = [&](const Bulletin& news) {
            bulletins += news.found.rows.size() == 8 ? 1 : 0;
        };
        const RunResult result = kind().run(scenario, context);
        QVERIFY(bulletins > 0);
        QCOMPARE(result.found.rows.size(), 8U);
        for (const std::vector<double>& row : result.found.rows) {
            QCOMPARE(row[2], 50);
            QVERIFY(row[4] > 0 && row[5] >= row[4]);
        }
        const test::Scratch folder;
        context.datasets = {folder / "log.csv"};
        result.dossier->writeDatasets(scenario, context);
        QCOMPARE(std::ranges::count(test::contentsOf(folder / "log.csv"), '\n'), 401);
    }

    static void noBytesAtAllLeadOutsideALane() {
        const Scenario scenario = scenarioWith({});
        const auto protocol = rtmsProtocol(sensorsOf(scenario), 500);
        const auto source = kind().packets(scenario, {}).front();
        const std::span<const std::byte> good = source->receive()[5].bytes;
        std::mt19937 random(1);
        std::map<stream::Verdict, int> verdicts;
        for (int trial = 0; trial < 20'000; ++trial) {
            std::vector bytes(good.begin(), good.end());
            bytes[random() % 40] = static_cast<std::byte>(random());
            bytes.resize(trial % 8 == 0 ? random() % 4000 : bytes.size());
            const stream::Place place = protocol->locate(bytes);
            ++verdicts[place.verdict];
            QVERIFY(place.verdict != stream::Verdict::data ||
                    (place.lane == 0 && place.index >= 0 && bytes.size() == good.size()));
        }
        QCOMPARE(verdicts.size(), 5U);
    }

    static void refusesSensorsThatCannotBe() {
        const auto refusal = [](std::initializer_list<std::string> assignments) {
            return test::refusal<FieldError>([&] { kind().check(scenarioWith(assignments), {}); });
        };
        CW_VERIFY_CONTAINS(refusal({"sensor.model=custom", "sensor.packets=7"}), "divisor");
        CW_VERIFY_CONTAINS(refusal({"sensor.model=custom", "sensor.packets=1"}), "UDP carries");
        CW_VERIFY_CONTAINS(refusal({"sensor=2", "sensor.2.id=1"}), "earlier sensor");
    }
};

} // namespace

CW_TEST_SUITE(WavefrontTest)
#include "wavefront_test.moc"
