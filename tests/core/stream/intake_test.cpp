#include "core/stream/intake.hpp"

#include "tests/core/stream/numbered_packets.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <thread>

using namespace cw;
using namespace cw::stream;
using test::NumberedProtocol;

namespace {

struct Declared {
    Declared() { declare(fields, schema, Origin::simulation, "4346"); }

    Fields fields;
    Schema schema;
};

const Declared declared;
constexpr int lanes = 3;
constexpr int perBlock = 4;
const auto protocol = std::make_shared<NumberedProtocol>(std::vector(lanes, perBlock));

Scenario scenarioWith(std::initializer_list<std::string> assignments) {
    Scenario scenario(declared.schema);
    for (const std::string& assignment : assignments) {
        applyAssignment(scenario, assignment);
    }
    return scenario;
}

Simulate blocksOf(int blocks) {
    return [blocks] {
        PacketSources sources;
        for (int lane = 0; lane < lanes; ++lane) {
            const auto source = std::make_shared<test::ListedPackets>();
            for (int index = 0; index < blocks * perBlock; ++index) {
                source->add(NumberedProtocol::bytesOf(lane, index), protocol->timeOf(lane, index));
            }
            sources.push_back(source);
        }
        return sources;
    };
}

struct Taken {
    std::size_t packets = 0;
    std::size_t misplaced = 0;
    Report report;

    [[nodiscard]] double figure(std::string_view key) const {
        const auto found = std::ranges::find(report.figures, key, &Figure::key);
        return found == report.figures.end() ? NAN : found->value;
    }
};

Taken takeAll(const Scenario& scenario, const Simulate& simulate,
              const RunContext& context = test::contextFor(test::backends().back()),
              const std::function<void(const Block&)>& onBlock = {}) {
    Intake intake(scenario, declared.fields, protocol, simulate, context);
    Taken taken;
    while (const SharedBlock block = intake.next()) {
        for (const LaneSlots& lane : block->lanes) {
            for (int i = 0; i < lane.packets; ++i) {
                const auto packet = block->packet(lane, i);
                const auto right =
                    NumberedProtocol::bytesOf(lane.lane, block->number * perBlock + i);
                taken.packets += packet.empty() ? 0 : 1;
                taken.misplaced += packet.empty() || std::ranges::equal(packet, right) ? 0 : 1;
            }
        }
        intake.markReady(*block);
        if (onBlock) {
            onBlock(*block);
        }
    }
    intake.close(taken.report);
    return taken;
}

class IntakeTest : public QObject {
    Q_OBJECT

private slots:
    static void loopbackGivesWhatTheSimulationDoes() {
        Scenario scenario = scenarioWith({"stream.loss=0.05", "stream.reorder=0.1"});
        const Taken direct = takeAll(scenario, blocksOf(300));
        applyAssignment(scenario, "stream.source=loopback");
        const Taken sent = takeAll(scenario, blocksOf(300));
        CW_COMPARE_NEAR(direct.figure("loss"), 5, 1.5);
        CW_COMPARE_NEAR(direct.figure("lost") + direct.figure("packets"), 3600, 4);
        QVERIFY(direct.figure("reordered") > 200 && std::isnan(direct.figure("latency")));
        QCOMPARE(direct.misplaced + sent.misplaced, 0U);
        QCOMPARE(sent.packets, direct.packets);
        QVERIFY(sent.figure("latency") > 0 && sent.figure("latency_p99") >= sent.figure("latency"));
    }

    static void aRecordingGivesTheSameBlocksAgain() {
        const test::Scratch folder;
        RunContext context = test::contextFor(test::backends().back());
        context.datasets = {folder / "a.pcap", folder / "a.packets", folder / "other.h5"};
        QCOMPARE(otherDatasets(context), std::vector{folder / "other.h5"});
        const Taken first = takeAll(scenarioWith({"stream.loss=0.1"}), blocksOf(200), context);
        for (const char* name : {"a.pcap", "a.packets"}) {
            const Taken again = takeAll(
                scenarioWith({"stream.source=files", "stream.files=" + (folder / name).string()}),
                {});
            QCOMPARE(again.packets, first.packets);
            QCOMPARE(again.misplaced, 0U);
            QCOMPARE(again.figure("lost"), first.figure("lost"));
        }
    }

    static void filesOfOneLaneEachStayInStepThroughARestart() {
        const auto restarted = [] {
            PacketSources sources;
            for (int lane = 0; lane < lanes; ++lane) {
                const auto source = std::make_shared<test::ListedPackets>();
                for (int i = 0; i < 1600; ++i) {
                    const int index = i < 800 ? 400'000 + i : i - 800;
                    source->add(NumberedProtocol::bytesOf(lane, index),
                                protocol->timeOf(lane, index));
                }
                sources.push_back(source);
            }
            return sources;
        };
        const Taken taken = takeAll(scenarioWith({"stream.ring=1KiB"}), restarted);
        QCOMPARE(taken.figure("breaks"), 1);
        QCOMPARE(taken.misplaced, 0U);
        QCOMPARE(taken.packets, 1600U * lanes);
    }

    static void endsAtItsDuration() {
        const Taken taken = takeAll(scenarioWith({"stream.duration=50ms"}), blocksOf(200));
        QCOMPARE(taken.packets, 50U * lanes * perBlock);
        QCOMPARE(taken.figure("lost"), 0);
    }

    static void finishKeepsTheRecordingAndStopDropsIt() {
        for (const bool finishes : {false, true}) {
            const test::Scratch folder;
            std::stop_source ending;
            RunContext context = test::contextFor(test::backends().front());
            context.datasets = {folder / "a.pcap"};
            (finishes ? context.finish : context.stop) = ending.get_token();
            const QString outcome = test::refusal<Cancelled>([&] {
                const Taken taken =
                    takeAll(scenarioWith({"stream.source=loopback"}), blocksOf(20'000), context,
                            [&](const Block&) { ending.request_stop(); });
                QVERIFY(taken.packets > 0 &&
                        taken.packets < std::size_t{20'000} * lanes * perBlock);
            });
            QCOMPARE(outcome == "(accepted)", finishes);
            QCOMPARE(folder.entries(), finishes ? 1 : 0);
        }
    }

    static void liveRecordingsOutlastAFailureButReplaceNothing() {
        const test::Scratch folder;
        RunContext context = test::contextFor(test::backends().front());
        context.datasets = {folder / "new.packets", folder / "earlier.packets"};
        std::ofstream(folder / "earlier.packets") << "kept";
        QVERIFY_THROWS_EXCEPTION(std::runtime_error,
                                 takeAll(scenarioWith({"stream.source=loopback"}), blocksOf(200),
                                         context, [](const Block& block) {
                                             if (block.sequence >= 9) {
                                                 throw std::runtime_error("the device has failed");
                                             }
                                         }));
        const std::size_t bytes = test::contentsOf(folder / "new.packets").size();
        QVERIFY(bytes > 0 && bytes % NumberedProtocol::packetBytes == 0);
        QCOMPARE(test::contentsOf(folder / "earlier.packets"), "kept");
        QCOMPARE(folder.entries(), 2);
    }

    static void saysThatASlowConsumerDroppedBlocks() {
        const Taken taken =
            takeAll(scenarioWith({"stream.source=loopback", "stream.ring=1KiB"}), blocksOf(400),
                    test::contextFor(test::backends().front()), [](const Block&) {
                        std::this_thread::sleep_for(std::chrono::milliseconds(10));
                    });
        QVERIFY(taken.figure("dropped_blocks") > 0);
        QCOMPARE(taken.misplaced, 0U);
        CW_VERIFY_CONTAINS(taken.report.warnings.back().c_str(), "did not keep up");
    }

    static void namesWhyNoPacketWasOfUse() {
        const auto foreign = [] {
            const auto source = std::make_shared<test::ListedPackets>();
            source->add(std::vector<std::byte>(99), {});
            return PacketSources{source};
        };
        CW_VERIFY_CONTAINS(
            test::refusal([&] { takeAll(scenarioWith({}), foreign); }),
            "1 packet was foreign (the first had 99 bytes, and it lacks the letter)");
    }

    static void aCheckRefusesWhatCannotBeOpened() {
        const auto refusal = [](std::initializer_list<std::string> assignments) {
            Report report;
            return test::refusal<FieldError>([&] {
                checkStream(report, scenarioWith(assignments), declared.fields, *protocol);
            });
        };
        CW_VERIFY_CONTAINS(refusal({"stream.source=udp", "stream.listen=99999"}), "stream.listen");
        CW_VERIFY_CONTAINS(refusal({"stream.source=files"}), "stream.files");
        CW_VERIFY_CONTAINS(refusal({"stream.source=dpdk"}), "stream.dpdk");
        QCOMPARE(refusal({"stream.source=udp"}), "(accepted)");
    }
};

} // namespace

CW_TEST_SUITE(IntakeTest)
#include "intake_test.moc"
