#include "core/burst/files/recording.hpp"
#include "core/burst/live/spectra_recorder.hpp"
#include "core/burst/live/stream_search.hpp"
#include "core/burst/live/waterfall.hpp"
#include "tests/core/burst/detection/searching.hpp"
#include "tests/support/burst_runs.hpp"
#include "tests/support/memory_source.hpp"
#include "tests/support/radar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <random>
#include <thread>

using namespace cw;
using namespace cw::test;
using burst::Candidate;
using burst::tileSamples;

namespace {

/// 64 channels of 1 ms, in which DM 1000 sweeps for 4.9 s.
Scenario survey(std::string_view assignments) {
    return with(smallSurvey("telescope.duration=60 telescope.sample_type=float32 "
                            "telescope.bottom=700MHz telescope.top=1100MHz "
                            "search.max_dm=1000 search.max_width=0.5 search.snr=7.5"),
                assignments);
}

/// May spoil the block that begins at a sample, and tells whether it comes at all.
using Damage = std::function<bool(std::int64_t first, std::span<float> spectra)>;

/// A simulation's spectra, put through the search of a stream.
struct Streamed {
    static constexpr std::int64_t block = 100;

    explicit Streamed(const Scenario& scenario, bool waits = true, RunContext given = sarContext())
        : setup(scenario), values(valuesOf(*setup.source)), context(std::move(given)),
          schedule(setup, waits ? 0 : 8), history(setup.info().layout, schedule.keptTiles(), waits),
          overview(setup.info(), 0, setup.search.highestDm, *context.backend) {
        search = std::make_unique<burst::StreamSearch>(
            setup, schedule, history, overview, context,
            [this](std::span<const Candidate> candidates, const burst::Source& spectra) {
                for (const Candidate& one : candidates) {
                    found.push_back(one);
                    reported.push_back(static_cast<double>(spectra.info().samples) / 1000);
                }
            });
    }

    /// They are added `later` samples after their own places.
    void feed(std::int64_t first, std::int64_t end, const Damage& damage = {},
              std::int64_t later = 0) {
        const std::int64_t channels = setup.band().channels();
        for (; first < end; first += block) {
            const std::span spectra = std::span(values).subspan(first * channels, block * channels);
            if (!damage || damage(first, spectra)) {
                history.add(first + later, std::as_bytes(spectra), {});
            }
        }
    }

    void searchWhile(const std::function<void()>& feeding) {
        const std::jthread feeder([&] {
            feeding();
            history.close();
        });
        while (search->advance()) {
        }
    }

    void searchAll(const Damage& damage = {}) {
        searchWhile([&] { feed(0, setup.info().samples, damage); });
    }

    burst::Setup setup;
    std::vector<float> values;
    RunContext context;
    burst::Schedule schedule;
    burst::SpectrumHistory history;
    burst::Overview overview;
    std::unique_ptr<burst::StreamSearch> search;
    std::vector<Candidate> found;
    /// For each, the seconds of the stream that had been read.
    std::vector<double> reported;
};

const std::string pulsar = "pulsar.1.period=2.3 pulsar.1.time=0.5 pulsar.1.dm=300 "
                           "pulsar.1.width=8ms pulsar.1.snr=30 pulsar.1.variation=0 ";

double meanSnr(std::span<const Candidate> found) {
    double sum = 0;
    for (const Candidate& one : found) {
        sum += one.snr;
    }
    return sum / static_cast<double>(found.size());
}

bool areAllOfThePulsar(std::span<const Candidate> found) {
    return std::ranges::all_of(found, [](const Candidate& one) {
        return std::abs(std::remainder(one.time - 0.5, 2.3)) < 0.03 && std::abs(one.dm - 300) < 6;
    });
}

} // namespace

class StreamSearchTest : public QObject {
    Q_OBJECT

private slots:
    static void findsWhatTheSearchOfARecordingFinds_data() {
        QTest::addColumn<QString>("sky");
        QTest::newRow("pulsar") << pulsar.c_str();
        QTest::newRow("wings of bright bursts")
            << "burst.1.time=9 burst.1.dm=950 burst.1.snr=400 burst.1.width=10ms "
               "burst.2.time=24 burst.2.dm=60 burst.2.snr=400 burst.2.width=4ms "
               "burst.3.time=41 burst.3.dm=500 burst.3.snr=150 burst.3.subband_width=80MHz "
               "burst.3.subband_center=1000MHz burst.3.width=6ms";
        QTest::newRow("wide, faint and at both ends")
            << "burst.1.time=-0.2 burst.1.dm=700 burst.1.snr=30 burst.1.width=20ms "
               "burst.2.time=15 burst.2.dm=900 burst.2.snr=14 burst.2.width=0.4s "
               "burst.3.time=32.768 burst.3.dm=100 burst.3.snr=11 burst.3.width=2ms "
               "burst.4.time=58 burst.4.dm=600 burst.4.snr=30 burst.4.width=20ms";
    }

    static void findsWhatTheSearchOfARecordingFinds() {
        QFETCH(const QString, sky);
        for (const auto& backend : backends()) {
            Streamed streamed(survey(sky.toStdString()), true, contextFor(backend));
            std::vector<Candidate> expected =
                findBursts(streamed.setup, contextFor(backend)).refined.candidates;
            std::ranges::sort(expected, burst::isEarlier);
            streamed.searchAll();
            QVERIFY(expected.size() >= 3);
            QCOMPARE(streamed.found.size(), expected.size());
            for (std::size_t i = 0; i < expected.size(); ++i) {
                const Candidate& found = streamed.found[i];
                CW_COMPARE_NEAR(found.time, expected[i].time, expected[i].width / 2);
                CW_COMPARE_NEAR(found.snr / expected[i].snr, 1, 0.05);
                CW_VERIFY_BELOW(streamed.reported[i] - found.time,
                                static_cast<double>(streamed.schedule.delay()) / 1000);
            }
        }
    }

    static void aPeekGivesTheHitsOfTilesThatAreNotYetFull() {
        const burst::Setup setup(survey("burst.1.time=3 burst.1.dm=900 burst.1.snr=25 "
                                        "burst.1.width=0.4s"));
        for (const auto& backend : backends()) {
            const auto best = [&](bool peeks, int tiles) {
                burst::CleanStream cleaned(*setup.source, setup.clean, *backend, 0, 29, 1);
                burst::Search search(setup.plan(), *backend, 1, 6);
                burst::Hit strongest;
                for (int tile = 1; tile <= tiles; ++tile) {
                    std::vector<burst::Hit> hits = search.push(cleaned.next(search.input()));
                    if (peeks) {
                        std::ranges::copy(search.peek(), std::back_inserter(hits));
                    }
                    hits.push_back(strongest);
                    strongest = std::ranges::max(hits, {}, &burst::Hit::snr);
                }
                return strongest;
            };
            const burst::Hit early = best(true, 5);
            CW_COMPARE_NEAR(early.sample, 3000, 200);
            CW_COMPARE_NEAR(early.snr, 22, 4);
            CW_VERIFY_BELOW(best(false, 5).snr, 0.7 * early.snr);
        }
    }

    static void lossCostsWhatTheoryExpectsAndGivesNothingFalse() {
        Streamed whole(survey(pulsar));
        whole.searchAll();
        const auto lose = [](std::span<float> spectra, int lane) {
            for (std::size_t i = 0; i < spectra.size(); ++i) {
                spectra[i] = std::cmp_equal(i % 64 / 16, lane) ? NAN : spectra[i];
            }
            return true;
        };
        std::mt19937 random(1);
        const std::vector<std::pair<double, Damage>> cases{
            {0.99,
             [&](auto, auto spectra) { return lose(spectra, static_cast<int>(random() % 100)); }},
            {0.95, [&](auto, auto) { return random() % 20 != 0; }},
            {0.75, [&](auto, auto spectra) { return lose(spectra, 1); }},
            {0.875, [&](auto first, auto spectra) {
                 return lose(spectra, first / 10'000 % 2 == 0 ? 2 : -1);
             }}};
        for (const auto& [kept, damage] : cases) {
            Streamed damaged(survey(pulsar));
            damaged.searchAll(damage);
            QCOMPARE(damaged.found.size(), whole.found.size());
            QVERIFY(areAllOfThePulsar(damaged.found));
            CW_COMPARE_NEAR(meanSnr(damaged.found) / meanSnr(whole.found), std::sqrt(kept), 0.03);
        }
    }

    static void gapsOfSecondsLoseOnlyThePulsesInThem() {
        Streamed streamed(survey(pulsar));
        // Each holds two whole sweeps and no part of another.
        streamed.searchAll([](std::int64_t first, auto) {
            return first < 11'500 || (first >= 16'100 && first < 34'500) || first >= 39'100;
        });
        QCOMPARE(streamed.found.size(), 26 - 4);
        QVERIFY(areAllOfThePulsar(streamed.found));
    }

    static void noiseGivesNothingHoweverItIsCutUp() {
        Streamed streamed(survey("search.snr=auto"));
        std::mt19937 random(2);
        bool comes = true;
        streamed.searchAll([&](auto, auto) { return comes = comes != (random() % 12 == 0); });
        QVERIFY(streamed.found.empty());
    }

    static void aPauseOfAYearTakesNeitherTimeNorMemory_data() {
        QTest::addColumn<int>("place");
        // At all but the first, a hit on a wing is measured, and a smeared filter grows over it.
        for (const int place : {0, 700, 1000, 1600}) {
            QTest::addRow("%d into a tile", place) << place;
        }
    }

    static void aPauseOfAYearTakesNeitherTimeNorMemory() {
        QFETCH(const int, place);
        // Whole periods.
        std::int64_t year = std::int64_t{6695} * 2300 * tileSamples;
        while (year % tileSamples != place) {
            year += 2300;
        }
        Streamed streamed(survey(pulsar));
        streamed.searchWhile([&] {
            streamed.feed(0, 29'900);
            streamed.feed(29'900, 60'000, {}, year);
        });
        QCOMPARE(streamed.found.size(), 26);
        QVERIFY(areAllOfThePulsar(streamed.found));
        const burst::Sightings none;
        CW_COMPARE_NEAR(streamed.overview.spectrogram(none)->info().x.values.last(),
                        year / 1000.0 + 60, 5);
    }

    static void aSearchThatIsOutrunSkipsToThePresentAndCountsWhatItLeft() {
        Streamed streamed(survey(pulsar + "telescope.duration=150"), false);
        streamed.feed(0, 120'000);
        QVERIFY(streamed.search->advance());
        const std::int64_t dropped = streamed.history.extent().dropped;
        QCOMPARE(dropped, (120'000 / tileSamples - streamed.schedule.aheadTiles) * tileSamples);
        for (std::int64_t first = 120'000; first < 150'000; first += 2000) {
            streamed.feed(first, first + 2000);
            QVERIFY(streamed.search->advance());
        }
        streamed.searchWhile([] {});
        QCOMPARE(streamed.history.extent().dropped, dropped);
        QVERIFY(areAllOfThePulsar(streamed.found));
        // From 115.5 s on.
        QCOMPARE(streamed.found.size(), 15);
    }

    static void aSilenceBringsOutWhatWasWaitingAndNothingComesTwice() {
        Streamed streamed(survey(pulsar + "search.max_dm=320 search.max_width=30ms"), false);
        streamed.feed(0, 6800);
        // Each waits a tenth of a second, and the silence has to last 3 s.
        for (int turn = 0; turn < 200 && streamed.found.size() < 3; ++turn) {
            QVERIFY(streamed.search->advance());
        }
        QCOMPARE(streamed.found.size(), 3);
        streamed.feed(6800, 13'700);
        streamed.searchWhile([] {});
        QCOMPARE(streamed.found.size(), 6);
        QVERIFY(areAllOfThePulsar(streamed.found));
    }

    static void whatHasLeftTheHistoryReadsAsLost() {
        burst::SpectrumHistory history({burst::SampleType::uint8, 1}, 2, false);
        history.add(0, std::vector(std::size_t{2} * tileSamples, std::byte{1}), {});
        history.add(2 * tileSamples + 10, std::vector(5, std::byte{2}), {});
        std::vector read(std::size_t{3} * tileSamples, std::byte{9});
        history.read(0, read);
        std::vector<std::byte> expected(read.size());
        std::fill_n(expected.begin() + tileSamples, tileSamples, std::byte{1});
        std::fill_n(expected.end() - tileSamples + 10, 5, std::byte{2});
        QVERIFY(read == expected);
        QCOMPARE(history.extent().dropped, tileSamples);
    }

    static void theWaterfallRollsOnInUnitsOfTheNoise() {
        const burst::Setup setup(survey("telescope.duration=10"));
        std::vector<float> values = valuesOf(*setup.source);
        for (std::size_t sample = 9000; sample < 9004; ++sample) {
            values[sample * 64 + setup.info().layout.placeOf(0)] += 1000;
        }
        burst::Waterfall waterfall(setup.info(), 4096);
        waterfall.add(0, values);
        const auto frame =
            waterfall.frame({.found = {{.snr = 9, .time = 8}, {.snr = 9, .time = 2}}});
        CW_COMPARE_NEAR(frame->info().x.values.last(), 10, 0.004);
        QCOMPARE(frame->info().markers.size(), 1);
        CW_COMPARE_NEAR(findPeak(*frame).x, 9.0015, 0.001);
        CW_COMPARE_NEAR(findPeak(*frame).y, setup.band().frequencies.front(), 1e6);
        std::vector<Complex> cells = frame->values();
        const auto inside = std::ranges::count_if(cells, [](Complex z) { return std::abs(z) < 1; });
        CW_COMPARE_NEAR(1.0 * inside / std::ssize(cells), 0.683, 0.01);
    }

    static void aBusyDiskLeavesZerosThatAreCounted() {
        const Scratch scratch;
        const burst::SourceInfo info{evenBand(1024, 1e9, 1e5, 1e-3),
                                     {burst::SampleType::float32, 1024}};
        const std::vector<float> spectra(std::size_t{8} * 1024, 1);
        burst::SpectraRecorder recorder(scratch / "a.fil", info, false, 1);
        std::int64_t end = 16;
        for (; end < 1000 || (recorder.skipped() == 0 && end < 100'000); end += 8) {
            recorder.add(end, std::as_bytes(std::span(spectra)), 60000.5);
        }
        QVERIFY(recorder.skipped() > 0);
        recorder.commit();
        const auto read = burst::openRecording(burst::recordingScenario({scratch / "a.fil"}));
        QCOMPARE(read->info().samples, end);
        QCOMPARE(read->info().observation.startMjd, 60000.5);
        QCOMPARE(std::ranges::count(valuesOf(*read), 1.0F), (end - 16 - recorder.skipped()) * 1024);
    }
};

CW_TEST_SUITE(StreamSearchTest)
#include "stream_search_test.moc"
