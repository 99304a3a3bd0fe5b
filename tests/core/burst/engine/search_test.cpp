#include "core/base/error.hpp"
#include "core/burst/model/simulation.hpp"
#include "core/cpu/cpu_backend.hpp"
#include "tests/support/burst_engine.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <map>
#include <numeric>

using namespace cw;
using namespace cw::burst;
using test::strongest;
using test::Waterfall;

namespace {

Band lBand(int channels) {
    // Smear within a channel as in a band of 4096, sampled every 64 us.
    return evenBand(1.2e9, 1.6e9, channels, 64e-6 * 4096 / channels);
}

Band lowBand(int channels) {
    return evenBand(40e6, 85e6, channels, 5.24288e-3 * 768 / channels);
}

/// The S/N of a boxcar on the plainly dedispersed series.
double directSnr(const Waterfall& data, const Hit& hit) {
    double sum = 0;
    const auto first = std::lround(hit.sample - (hit.width - 1) / 2.0);
    for (int channel = 0; channel < data.band.channels(); ++channel) {
        const auto begin = first + std::lround(data.band.delay(hit.dm, channel));
        for (auto i = std::max(begin, 0L); i < std::min<long>(begin + hit.width, data.samples);
             ++i) {
            sum += data.values[channel][i];
        }
    }
    return sum / std::sqrt(hit.width * data.band.channels());
}

/// The weight of each (channel, lag) in a row.
using Response = std::map<std::pair<int, int>, double>;

Response responseOf(const Level& level, int channels, int row) {
    Response response{{{row, 0}, 1}};
    for (std::size_t left = level.stages.size(); left > 0; --left) {
        const Stage& stage = level.stages[left - 1];
        Response earlier;
        for (const auto& [place, weight] : response) {
            const auto found = std::ranges::lower_bound(stage.rows, place.first);
            if (place.first < channels || found == stage.rows.end() || *found != place.first) {
                earlier[place] += weight;
                continue;
            }
            for (const Term& term : stage.termsOf(found - stage.rows.begin())) {
                earlier[{term.source, place.second + term.lag}] += weight * stage.gain;
            }
        }
        response = std::move(earlier);
    }
    return response;
}

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    static void bruteForceIsTheDirectSum() {
        for (const int channels : {1, 7, 70}) {
            Waterfall data(evenBand(1.2e9, 1.6e9, channels, 1e-4), 9000);
            data.addNoise();
            const SearchPlan plan = planSearch(
                data.band, data.samples,
                {.dms = {0, 13.7, 211.3, 400.1}, .bruteForce = true, .integrate = false});
            test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
                const std::vector<Hit> hits = data.search(plan, *backend, 2, 2);
                QVERIFY(hits.size() > 300);
                // A few tiles of noise look significantly unlike it, and are corrected.
                const auto differing = std::ranges::count_if(hits, [&](const Hit& hit) {
                    return std::abs(hit.snr - directSnr(data, hit)) > 0.02;
                });
                QVERIFY(differing <= std::ssize(hits) / 10);
            });
        }
    }

    static void plannedNoiseIsThatOfTheTerms() {
        const Band band = lowBand(100);
        const SearchPlan plan =
            planSearch(band, 100000, {.highestDm = 60, .widest = 2000, .masked = {0, 5, 6, 99}});
        QVERIFY(plan.levels.size() > 3);
        for (const Level& level : plan.levels) {
            for (std::size_t i = 0; i < level.trials.size(); i += 37) {
                const Trial& trial = level.trials[i];
                const Response response = responseOf(level, band.channels(), trial.row);
                Response boxcar;
                for (const auto& [place, weight] : response) {
                    QVERIFY(place.first != 0 && place.first != 6 && place.first != 99);
                    for (int lag = 0; lag < boxcarWidth(4); ++lag) {
                        boxcar[{place.first, place.second + lag}] += weight;
                    }
                }
                double variance = 0;
                for (const auto& [place, weight] : boxcar) {
                    variance += weight * weight / level.decimation;
                }
                CW_COMPARE_NEAR(trial.noise[4] / std::sqrt(variance), 1, 1e-5);
            }
        }
    }

    static void treeKeepsTheSnrOfBruteForce() {
        for (const auto& [band, highest] : {std::pair(lBand(512), 2000.0), {lowBand(96), 100.0}}) {
            constexpr int bursts = 12;
            const int gap = 300;
            Waterfall data(band, static_cast<int>(band.sweep(highest)) + gap * (bursts + 1));
            SearchSettings settings{.highestDm = highest};
            const SearchPlan tree = planSearch(band, data.samples, settings);
            settings.bruteForce = true;
            const SearchPlan brute = planSearch(band, data.samples, settings);
            const auto dmOf = [&, top = highest](int i) { return top * std::pow(0.7, bursts - i); };
            for (int i = 1; i <= bursts; ++i) {
                data.addBurst(dmOf(i), gap * i + 0.37 * i, 1, 3);
            }
            for (const auto& backend : test::backends()) {
                const std::array all{data.search(tree, *backend, 3, 4),
                                     data.search(brute, *backend, 3, 4)};
                double mean = 0;
                for (int i = 1; i <= bursts; ++i) {
                    std::array<Hit, 2> best;
                    for (int method = 0; method < 2; ++method) {
                        for (const Hit& hit : all[method]) {
                            if (std::abs(hit.sample - gap * i) < gap / 3.0) {
                                best[method] = strongest(std::array{best[method], hit});
                            }
                        }
                    }
                    const double blur = 1.5 + band.smear(dmOf(i), band.channels() / 2) / 2;
                    CW_COMPARE_NEAR(best[0].sample, gap * i + 0.37 * i, blur);
                    CW_COMPARE_NEAR(band.sweep(best[0].dm), band.sweep(dmOf(i)), 3 * blur);
                    QVERIFY(best[0].snr > 0.87 * best[1].snr);
                    mean += best[0].snr / best[1].snr / bursts;
                }
                QVERIFY2(mean > 1 - settings.tolerance / 2 - 0.01,
                         qPrintable(QString::number(mean)));
            }
        }
    }

    static void wideBurstsAreFoundAtCoarseLevels() {
        for (const double width : {30.0, 70.0, 300.0, 1000.0, 2500.0}) {
            Waterfall data(lBand(32), 40000);
            data.addBurst(600, 20480, width, 20 * std::sqrt(width / 32));
            const SearchPlan plan =
                planSearch(data.band, data.samples, {.highestDm = 1000, .widest = 3000});
            test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
                const Hit hit = strongest(data.search(plan, *backend, 4, 7));
                QVERIFY(hit.snr > 0.85 * 20 && hit.snr < 20.1);
                CW_COMPARE_NEAR(hit.sample, 20480, width / 4);
                CW_COMPARE_NEAR(hit.width, width, width / 3);
            });
        }
    }

    static void hitsDependOnNeitherBlocksNorBackEnds() {
        Waterfall data(lowBand(48), 45000);
        data.addNoise();
        data.addBurst(150, 3 * tileSamples, 2, 60);
        data.addBurst(400, 40000, 100, 200);
        const SearchPlan plan =
            planSearch(data.band, data.samples, {.highestDm = 500, .widest = 1000, .zeroDm = true});
        const std::vector<Hit> onCpu = data.search(plan, *cpu::open(1), 1, 4);
        QVERIFY(strongest(onCpu).snr > 20);
        for (const auto& backend : test::backends()) {
            const std::vector<Hit> expected = data.search(plan, *backend, 1, 4);
            QVERIFY(20 * std::abs(std::ssize(expected) - std::ssize(onCpu)) <= std::ssize(onCpu));
            CW_COMPARE_NEAR(strongest(expected).snr / strongest(onCpu).snr, 1, 0.005);
            for (const int tiles : {3, 17, 40}) {
                QVERIFY(std::ranges::equal(data.search(plan, *backend, tiles, 4), expected,
                                           [](const Hit& a, const Hit& b) {
                                               return a.snr == b.snr && a.sample == b.sample &&
                                                      a.dm == b.dm && a.width == b.width;
                                           }));
            }
        }
    }

    static void sweepsThatLeaveTheDataAreStillFound() {
        const Band band = lBand(64);
        const double sweep = band.sweep(800);
        for (const double sample : {-0.1 * sweep, 2 * tileSamples - 0.8 * sweep}) {
            Waterfall data(band, 2 * tileSamples);
            data.addBurst(800, sample, 4, 8);
            const SearchPlan plan = planSearch(band, data.samples, {.highestDm = 1000});
            for (const auto& backend : test::backends()) {
                const Hit hit = strongest(data.search(plan, *backend, 1, 7));
                QVERIFY(hit.snr > 18);
                CW_COMPARE_NEAR(hit.sample, sample, 2);
            }
        }
    }

    static void offsetsAndRedNoiseRaiseNoFalseAlarm() {
        Waterfall data(evenBand(1.2e9, 1.6e9, 1, 1e-4), 16 * tileSamples);
        data.addNoise();
        std::vector<float>& series = data.values[0];
        float wander = 0;
        for (float& value : series) {
            wander = 0.9F * wander + 0.3F * value;
            value += 5 + wander;
        }
        series[12345] += 30;
        const SearchPlan plan = planSearch(data.band, data.samples, {});
        test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            const std::vector<Hit> hits = data.search(plan, *backend, 5, 7);
            QVERIFY(!hits.empty());
            for (const Hit& hit : hits) {
                CW_COMPARE_NEAR(hit.sample, 12345, widestBoxcar);
            }
            QCOMPARE(strongest(hits).sample, 12345.0);
        });
    }

    static void memoryIsBoundedByTheSweep() {
        const Band band = lowBand(768);
        QVERIFY(band.sweep(1000) * band.sampleTime > 1800);
        const auto bytes = [&](std::int64_t samples) {
            const Demand demand =
                searchDemand(planSearch(band, samples, {.highestDm = 1000, .widest = 2048}));
            return demand.fixedBytes + demand.bytesPerItem;
        };
        QCOMPARE(bytes(1LL << 30), bytes(1 << 20));
        CW_VERIFY_BELOW(bytes(1 << 20), 500e6);
    }

    static void impossibleSearchesAreRefused() {
        const Band band = lBand(4096);
        std::vector<int> all(band.channels());
        std::iota(all.begin(), all.end(), 0);
        QVERIFY_THROWS_EXCEPTION(InputError, planSearch(band, 1, {.highestDm = 9, .masked = all}));
        QVERIFY_THROWS_EXCEPTION(InputError, planSearch(band, 1, {.highestDm = 1e9}));
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 planSearch(band, 1, {.highestDm = 2000, .tolerance = 1e-7}));
    }
};

} // namespace

CW_TEST_SUITE(SearchTest)
#include "search_test.moc"
