#include "core/stream/acquisition.hpp"

#include "core/stream/latencies.hpp"
#include "tests/core/stream/numbered_packets.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <random>
#include <set>

using namespace cw;
using namespace cw::stream;
using namespace std::chrono_literals;
using test::NumberedProtocol;

namespace {

/// An acquisition, fed by hand, that checks every byte of the blocks that it takes.
struct Rig {
    explicit Rig(const std::vector<int>& lanes, bool independent = false,
                 std::int64_t mostBlocks = 1 << 30, Backend& backend = *test::backends().front())
        : protocol(std::make_shared<NumberedProtocol>(lanes, independent)),
          plan(protocol->layout(), 0),
          acquisition(std::make_shared<Acquisition>(protocol, plan, mostBlocks, 1, backend)) {}

    void offerBytes(std::span<const std::byte> bytes) const {
        acquisition->offer(0, std::array{Packet{bytes, now}}, now);
    }

    void offer(int lane, std::int64_t index) {
        now += 10us;
        offerBytes(NumberedProtocol::bytesOf(lane, index));
    }

    /// Of lane 0, with a consumer that keeps up.
    void send(std::int64_t first, std::int64_t end) {
        for (std::int64_t index = first; index < end; ++index) {
            offer(0, index);
            consume();
        }
    }

    void inspect(const Block& block) {
        for (const LaneSlots& lane : block.lanes) {
            isSound &= reinterpret_cast<std::uintptr_t>(&block.bytes[lane.offset + 10]) % 64 == 0;
            for (int i = 0; i < lane.packets; ++i) {
                const std::int64_t index = block.number * lane.packets + i;
                const bool came = !block.packet(lane, i).empty();
                isSound &= std::ranges::equal(
                    block.bytes.subspan(lane.offset + i * lane.pitch,
                                        NumberedProtocol::packetBytes),
                    came ? NumberedProtocol::bytesOf(lane.lane, index)
                         : std::vector<std::byte>(NumberedProtocol::packetBytes));
                if (came) {
                    packets.emplace(lane.lane, index);
                }
            }
        }
        isSound &= std::cmp_equal(std::ranges::count(block.lengths, 0), block.missing);
    }

    void consume() {
        while (const SharedBlock block = acquisition->take({})) {
            inspect(*block);
            blocks.push_back(*block);
        }
    }

    Counts finish() {
        acquisition->end();
        consume();
        return acquisition->state().counts;
    }

    std::shared_ptr<NumberedProtocol> protocol;
    RingPlan plan;
    std::shared_ptr<Acquisition> acquisition;
    Clock::time_point now{1h};
    bool isSound = true;
    std::set<std::pair<int, std::int64_t>> packets;
    /// Only their numbers may be read.
    std::vector<Block> blocks;
};

struct Shuffled {
    std::vector<std::pair<int, std::int64_t>> packets;
    std::set<std::pair<int, std::int64_t>> distinct;
    std::uint64_t lost = 0;
};

/// 200 blocks of lanes with 8 and 2 packets, with some lost, some twice and all up to 16 late.
Shuffled shuffledPackets(unsigned seed) {
    std::mt19937 random(seed);
    Shuffled result;
    std::multimap<double, std::pair<int, std::int64_t>> byTime;
    for (const auto& [lane, perBlock] : {std::pair{0, 8}, {1, 2}}) {
        for (std::int64_t i = 0; i < std::int64_t{200} * perBlock; ++i) {
            const std::pair packet{lane, std::int64_t{5000} * perBlock + i};
            const bool isInner = i > 0 && i + 1 < std::int64_t{200} * perBlock;
            const unsigned draw = isInner ? random() % 100 : 50;
            for (int copy = 0; copy < (draw < 5 ? 0 : 1) + (draw > 96 ? 1 : 0); ++copy) {
                byTime.emplace(static_cast<double>(i + random() % 16) / perBlock, packet);
                result.distinct.insert(packet);
            }
            result.lost += draw < 5 ? 1 : 0;
        }
    }
    for (const auto& [time, packet] : byTime) {
        result.packets.push_back(packet);
    }
    return result;
}

class AcquisitionTest : public QObject {
    Q_OBJECT

private slots:
    static void ordersWhatComesAndMarksTheRest() {
        for (unsigned seed = 0; seed < 20; ++seed) {
            const Shuffled sent = shuffledPackets(seed);
            Rig rig({8, 2}, false, 1 << 30, *test::backends()[seed % test::backends().size()]);
            for (const auto& [lane, index] : sent.packets) {
                rig.offer(lane, index);
                rig.consume();
            }
            const Counts counts = rig.finish();
            QVERIFY(rig.isSound);
            QVERIFY(rig.packets == sent.distinct);
            QCOMPARE(counts.taken, sent.distinct.size());
            QCOMPARE(counts.lost, sent.lost);
            QCOMPARE(counts.repeated, sent.packets.size() - sent.distinct.size());
            QCOMPARE(counts.late + counts.stray + counts.droppedBlocks + counts.breaks, 0U);
            QVERIFY(std::ranges::all_of(rig.blocks, [](const Block& block) {
                return block.sequence == block.number - 5000;
            }));
        }
    }

    static void handsAWholeBlockOverAtOnce() {
        Rig rig({8});
        rig.send(0, 79);
        QCOMPARE(rig.blocks.size(), 9U);
        rig.send(79, 80);
        QCOMPARE(rig.blocks.size(), 10U);
    }

    static void skipsAndCountsBadPackets() {
        Rig rig({8});
        rig.send(0, 100);
        std::vector<std::byte> bytes = NumberedProtocol::bytesOf(0, 100);
        rig.offerBytes(std::span(bytes).first(20));
        rig.offerBytes({});
        bytes.resize(4000);
        rig.offerBytes(bytes);
        bytes[0] = std::byte{'x'};
        rig.offerBytes(bytes);
        rig.offer(3, 100);
        rig.offer(0, -1);
        for (const std::int64_t index : {1'000'000, 1'000'001, 1'000'002, 1'000'003, 1'000'004}) {
            rig.offer(0, index);
        }
        rig.offer(0, 90);
        rig.send(100, 160);
        const Counts counts = rig.finish();
        QVERIFY(rig.isSound);
        QCOMPARE(rig.packets.size(), 160U);
        QCOMPARE(counts.of(Verdict::tooShort), 2U);
        QCOMPARE(counts.of(Verdict::oversized), 1U);
        QCOMPARE(counts.of(Verdict::foreign), 3U);
        QCOMPARE(counts.stray, 5U);
        QCOMPARE(counts.repeated, 1U);
        QCOMPARE(counts.lost + counts.breaks, 0U);
    }

    static void aStrayCannotSetTheStart() {
        Rig rig({8});
        rig.offer(0, 77'777);
        rig.send(3, 80);
        const Counts counts = rig.finish();
        QCOMPARE(rig.packets.size(), 77U);
        QCOMPARE(counts.stray, 1U);
        QCOMPARE(counts.lost, 0U);
    }

    static void aPacketAfterItsBlockIsLate() {
        Rig rig({8});
        rig.send(0, 50);
        rig.send(51, 100);
        rig.send(50, 51);
        const Counts counts = rig.finish();
        QVERIFY(rig.isSound && !rig.packets.contains({0, 50}));
        QCOMPARE(counts.late, 1U);
        QCOMPARE(counts.lost, 1U);
    }

    static void aSlowConsumerLosesWholeBlocksAndReadsNothingStale() {
        Rig rig({8});
        rig.send(0, 79);
        rig.offer(0, 79);
        const SharedBlock held = rig.acquisition->take({});
        for (std::int64_t index = 80; index < 8000; ++index) {
            if (index % 13 != 0) {
                rig.offer(0, index);
            }
        }
        const Counts counts = rig.finish();
        rig.inspect(*held);
        QVERIFY(rig.isSound);
        QCOMPARE(held->number, 9);
        QVERIFY(counts.droppedBlocks > 900);
        QCOMPARE(counts.droppedBlocks + rig.blocks.size() + 1, 1000U);
        QCOMPARE(rig.blocks.back().sequence, 999);
        QCOMPARE(rig.blocks[9].sequence, 10 + static_cast<std::int64_t>(counts.droppedBlocks));
    }

    static void anOutageIsAGapAndARestartABreak() {
        Rig rig({8});
        rig.send(800, 1600);
        rig.now += 2s;
        rig.send(17'600, 18'400);
        rig.now += 1s;
        rig.send(0, 80);
        const Counts counts = rig.finish();
        QVERIFY(rig.isSound);
        QCOMPARE(rig.packets.size(), 1680U);
        QCOMPARE(counts.lost, 16'000U);
        QCOMPARE(counts.breaks, 1U);
        QCOMPARE(rig.blocks[100].sequence, 2100);
        QCOMPARE(rig.blocks[200].sequence, 2200);
        QCOMPARE(std::ranges::count(rig.blocks, true, &Block::followsBreak), 1);
        QVERIFY(rig.blocks[200].followsBreak);
    }

    static void aJumpWithoutAPauseCostsNoPacket() {
        for (const std::int64_t next : {0, 8'000'000}) {
            Rig rig({8});
            // Fifty milliseconds are then 42 packets, which the smallest ring has room for.
            const auto sendSlowly = [&](std::int64_t first) {
                for (std::int64_t index = first; index < first + 400; ++index) {
                    rig.now += 1200us;
                    rig.send(index, index + 1);
                }
            };
            sendSlowly(80'000);
            rig.offer(0, 555'555);
            sendSlowly(next);
            const Counts counts = rig.finish();
            QVERIFY(rig.isSound);
            QCOMPARE(rig.packets.size(), 800U);
            QCOMPARE(counts.stray, 1U);
            QCOMPARE(counts.breaks, 1U);
            QCOMPARE(counts.lost + counts.droppedBlocks, 0U);
        }
    }

    static void aSilentLaneIsLostAndHoldsNothingUp() {
        Rig rig({8, 8});
        rig.send(0, 20);
        QVERIFY(rig.blocks.empty());
        rig.now += 1s;
        rig.send(20, 21);
        QCOMPARE(rig.blocks.size(), 2U);
        rig.send(21, 800);
        QCOMPARE(rig.finish().lost, 800U);
        QVERIFY(rig.isSound && rig.packets.size() == 800);
        QCOMPARE(rig.acquisition->state().silentLanes, std::vector{1});
    }

    static void independentLanesCountOnTheirOwnUpToTheLimit() {
        Rig rig({4, 6}, true, 30);
        for (std::int64_t i = 0; !rig.acquisition->hasEnded(); ++i) {
            rig.offer(0, 400 + i);
            rig.offer(1, 6'000'000 + i);
            rig.consume();
        }
        const Counts counts = rig.finish();
        QVERIFY(rig.isSound);
        QCOMPARE(rig.blocks.size(), 60U);
        QCOMPARE(rig.packets.size(), 30U * (4 + 6));
        QCOMPARE(counts.lost + counts.stray, 0U);
    }

    static void latenciesGiveTheirQuantiles() {
        Latencies latencies;
        for (int i = 1; i <= 1000; ++i) {
            latencies.add(i * 1e-6);
        }
        CW_COMPARE_NEAR(latencies.quantile(0.5), 500e-6, 5e-6);
        CW_COMPARE_NEAR(latencies.quantile(0.99), 990e-6, 10e-6);
    }
};

} // namespace

CW_TEST_SUITE(AcquisitionTest)
#include "acquisition_test.moc"
