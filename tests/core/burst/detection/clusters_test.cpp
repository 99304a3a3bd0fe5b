#include "core/burst/detection/clusters.hpp"

#include "core/burst/model/simulation.hpp"
#include "tests/support/burst_engine.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::burst;

namespace {

Band lBand() {
    return evenBand(1.2e9, 1.6e9, 128, 1e-3);
}

struct Put {
    double dm = 0;
    double sample = 0;
    double width = 0;
    double snr = 0;
};

std::vector<Hit> hitsOf(const std::vector<Put>& bursts) {
    test::Waterfall data(lBand(), 3 * tileSamples);
    data.addNoise();
    for (const Put& burst : bursts) {
        data.addBurst(burst.dm, burst.sample, burst.width,
                      burst.snr * std::sqrt(burst.width / data.band.channels()));
    }
    const SearchPlan plan = planSearch(data.band, data.samples, {.highestDm = 600, .widest = 700});
    return data.search(plan, *test::backends().front(), 1, 6.5F);
}

Clusters clustersOf(std::span<const Hit> hits, const ClusterLimits& limits = {}) {
    Clusterer clusterer(lBand(), limits);
    for (; !hits.empty(); hits = hits.subspan(std::min<std::size_t>(hits.size(), 777))) {
        clusterer.add(hits.first(std::min<std::size_t>(hits.size(), 777)));
    }
    return clusterer.clusters();
}

bool has(const Clusters& clusters, const Put& burst) {
    return std::ranges::any_of(clusters.strongest, [&](const Candidate& cluster) {
        return std::abs(cluster.time / lBand().sampleTime - burst.sample) < burst.width &&
               std::abs(lBand().sweep(cluster.dm - burst.dm)) < 2 * burst.width;
    });
}

std::vector<std::array<double, 4>> peaksOf(const Clusters& clusters) {
    std::vector<std::array<double, 4>> peaks;
    peaks.reserve(clusters.strongest.size());
    for (const Candidate& cluster : clusters.strongest) {
        peaks.push_back({cluster.snr, cluster.dm, cluster.time, cluster.width});
    }
    return peaks;
}

} // namespace

class ClustersTest : public QObject {
    Q_OBJECT

private slots:
    static void joinsABowTie() {
        for (const double snr : {10, 100, 1000, 10000}) {
            for (const double width : {4, 60}) {
                const Put burst{300, 2048, width, snr};
                const std::vector<Hit> hits = hitsOf({burst});
                const Clusters clusters = clustersOf(hits);
                QCOMPARE(clusters.strongest.size(), 1U);
                QVERIFY(has(clusters, burst));
                const Candidate& cluster = clusters.strongest.front();
                QCOMPARE(cluster.snr, double{test::strongest(hits).snr});
                QCOMPARE(cluster.members, std::ssize(hits));
                QVERIFY(cluster.firstSample < 2048 && cluster.lastSample > 2048);
                QCOMPARE(clusters.lostBelow, 0.0);
            }
        }
    }

    static void keepsFaintBurstsBesideABrightOne() {
        // The last lies in a wing.
        const std::vector<Put> bursts{
            {300, 2000, 4, 300}, {300, 2060, 4, 12}, {300, 1960, 4, 12}, {100, 2120, 4, 35}};
        const Clusters clusters = clustersOf(hitsOf(bursts));
        QCOMPARE(clusters.strongest.size(), bursts.size());
        for (const Put& burst : bursts) {
            QVERIFY(has(clusters, burst));
        }
    }

    static void keepsEachPulseOfAPulsarInAnyOrder() {
        std::vector<Put> pulses(30);
        for (int i = 0; i < std::ssize(pulses); ++i) {
            pulses[i] = {200, 500 + 151.3 * i, 8, i % 3 == 0 ? 150.0 : 20};
        }
        std::vector<Hit> hits = hitsOf(pulses);
        const Clusters clusters = clustersOf(hits);
        for (const Put& pulse : pulses) {
            QVERIFY(has(clusters, pulse));
        }
        CW_VERIFY_BELOW(clusters.strongest.size(), pulses.size() + 4);
        std::ranges::shuffle(hits, std::mt19937(1));
        const Clusters shuffled = clustersOf(hits);
        QCOMPARE(peaksOf(shuffled), peaksOf(clusters));
        QVERIFY(std::ranges::equal(shuffled.strongest, clusters.strongest, {}, &Candidate::members,
                                   &Candidate::members));
    }

    static void keepsTheStrongestOfAStorm() {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> uniform;
        std::vector<Hit> hits(200'000);
        for (Hit& hit : hits) {
            hit = {static_cast<float>(6 - 3 * std::log(uniform(random))), 600 * uniform(random),
                   1e7 * uniform(random), 1 << (random() % 8)};
        }
        for (const ClusterLimits limits : {ClusterLimits{2000, 5000}, ClusterLimits{20000, 500}}) {
            const Clusters clusters = clustersOf(hits, limits);
            const std::size_t limit = std::min(limits.cells, limits.clusters);
            QCOMPARE(clusters.hits, hits.size());
            QVERIFY(clusters.strongest.size() <= limit);
            QVERIFY(clusters.strongest.size() > limit * 9 / 10);
            QCOMPARE(clusters.strongest.front().snr, double{test::strongest(hits).snr});
            CW_COMPARE_NEAR(clusters.lostBelow, 6 + 3 * std::log(2e5 / static_cast<double>(limit)),
                            0.5);
            std::ranges::reverse(hits);
            QCOMPARE(peaksOf(clustersOf(hits, limits)), peaksOf(clusters));
        }
    }
};

CW_TEST_SUITE(ClustersTest)
#include "clusters_test.moc"
