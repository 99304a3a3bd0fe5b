#include "core/burst/detection/cutout_pass.hpp"
#include "core/burst/detection/measurement.hpp"
#include "core/burst/detection/period.hpp"
#include "core/burst/files/recording.hpp"
#include "core/burst/model/simulation.hpp"
#include "tests/core/burst/detection/searching.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/memory_source.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;

namespace {

/// Settings are separated by spaces.
Scenario smallStudy(const QString& settings) {
    std::vector<std::string> all{"telescope.channels=128", "telescope.sample_time=1ms",
                                 "telescope.duration=12", "search.max_dm=600"};
    for (const QString& setting : settings.split(' ', Qt::SkipEmptyParts)) {
        all.push_back(setting.toStdString());
    }
    return test::burstScenario(all);
}

Refined found(const Scenario& scenario) {
    return test::findBursts(Setup(scenario), test::contextFor(test::backends().back())).refined;
}

Scenario recording(const char* name) {
    return adoptRecording({test::dataFolder() / "burst" / name})
        .value_or(Scenario(fields().schema));
}

} // namespace

class RefinementTest : public QObject {
    Q_OBJECT

private slots:
    static void placesABurst() {
        const Setup setup(smallStudy("burst=1 burst.1.time=4.0962 burst.1.dm=345.6 burst.1.snr=60 "
                                     "burst.1.width=21ms burst.1.shape=boxcar"));
        for (const auto& backend : test::backends()) {
            const auto candidates =
                test::findBursts(setup, test::contextFor(backend), 1).refined.candidates;
            QCOMPARE(candidates.size(), 1U);
            const Candidate& burst = candidates.front();
            CW_COMPARE_NEAR(burst.snr, 60, 4);
            CW_COMPARE_NEAR(burst.dm, 345.6, 2);
            CW_COMPARE_NEAR(burst.time, 4.0962, 1.5e-3);
            CW_COMPARE_NEAR(burst.width, 21e-3, 2.1e-3);
            for (const int blockTiles : {2, 5}) {
                const auto again = test::findBursts(setup, test::contextFor(backend), blockTiles)
                                       .refined.candidates;
                QCOMPARE(again.size(), 1U);
                CW_COMPARE_NEAR(again.front().snr, burst.snr, 1e-3);
                CW_COMPARE_NEAR(again.front().dm, burst.dm, 1e-3);
                QCOMPARE(again.front().members, burst.members);
            }
        }
    }

    static void givesOneCandidateABurst_data() {
        QTest::addColumn<QString>("settings");
        QTest::newRow("narrow") << "burst.1.width=1ms";
        QTest::newRow("wide") << "burst.1.width=40ms";
        QTest::newRow("scattered") << "burst.1.scattering=30ms";
        QTest::newRow("a sixth of the band") << "burst.1.subband_width=60MHz";
        QTest::newRow("steep") << "burst.1.spectral_index=-8";
    }

    static void givesOneCandidateABurst() {
        QFETCH(const QString, settings);
        for (const int snr : {12, 100, 1000, 10000}) {
            const Refined refined = found(smallStudy(
                QString("burst=1 burst.1.time=5 burst.1.dm=400 burst.1.snr=%1 ").arg(snr) +
                settings));
            QCOMPARE(refined.candidates.size(), 1U);
            // The brightest can exceed largestCleaned.
            CW_COMPARE_NEAR(refined.candidates.front().snr, snr,
                            (snr > 1000 ? 0.5 : 0.1) * snr + 2);
            CW_COMPARE_NEAR(refined.candidates.front().time, 5.01, 0.03);
        }
    }

    static void findsAFaintBurstBesideABrightOne() {
        const Refined refined = found(smallStudy(
            "burst=3 burst.dm=400 burst.width=3ms burst.1.time=5 burst.1.snr=100 burst.2.time=5.15 "
            "burst.2.snr=16 burst.3.time=4.8 burst.3.snr=16"));
        QCOMPARE(refined.candidates.size(), 3U);
        CW_COMPARE_NEAR(refined.candidates[1].snr, 16, 4);
        CW_COMPARE_NEAR(refined.candidates[2].snr, 16, 4);
    }

    /// The search reports one boxcar in 64 samples.
    static void findsBurstsThatShareACell() {
        const Refined refined = found(
            smallStudy("burst=3 burst.dm=100 burst.width=1ms burst.1.time=5 burst.2.time=5.02 "
                       "burst.3.time=5.04"));
        std::vector<double> times(refined.candidates.size());
        std::ranges::transform(refined.candidates, times.begin(), &Candidate::time);
        std::ranges::sort(times);
        QCOMPARE(times.size(), 3U);
        for (int burst = 0; burst < 3; ++burst) {
            CW_COMPARE_NEAR(times[burst], 5 + 0.02 * burst, 1e-3);
        }
    }

    /// One sample in each channel, also where the sweep within a channel should have smeared it.
    static void recoversAnUnresolvedBurst() {
        constexpr int channels = 128;
        constexpr double snr = 100;
        const Band band = evenBand(1.2e9, 1.6e9, channels, 1e-3);
        const SearchPlan plan = planSearch(band, 8192, {.highestDm = 2000, .zeroDm = true});
        const RunContext context = test::contextFor(test::backends().back());
        for (const double dm : {30.0, 222.0, 1900.0}) {
            std::vector<float> values = test::valuesOf(*simulate({.band = band, .samples = 8192}));
            for (int channel = 0; channel < channels; ++channel) {
                values[(2048 + std::llround(band.delay(dm, channel))) * channels + channel] +=
                    static_cast<float>(simulatedNoise * snr / std::sqrt(channels));
            }
            const std::vector<Candidate> guess{{20, dm + 0.3, 2.048, 3e-3}};
            const Refined refined =
                refine(test::MemorySource(band, values), {.clip = false, .highestDm = 2000}, plan,
                       guess, 7, context);
            QCOMPARE(refined.candidates.size(), 1U);
            CW_COMPARE_NEAR(refined.candidates.front().snr, snr, 6);
            CW_COMPARE_NEAR(refined.candidates.front().dm, dm, 0.2);
            CW_COMPARE_NEAR(refined.candidates.front().width, 1e-3, 1e-9);
        }
    }

    static void findsEachPulseOfAPulsar() {
        // The bright one raises the noise that the cleaning measures in each channel.
        for (const auto& [snr, tolerance] : {std::pair(20, 0.1), {300, 0.5}}) {
            const double share = tolerance;
            const Setup setup(smallStudy(QString("pulsar=1 pulsar.1.period=0.2137 pulsar.1.dm=100 "
                                                 "pulsar.1.width=6ms pulsar.1.snr=%1")
                                             .arg(snr)));
            const auto candidates =
                test::findBursts(setup, test::contextFor(test::backends().back()))
                    .refined.candidates;
            const std::vector<TruePulse> truth = setup.truth();
            QVERIFY(candidates.size() <= truth.size());
            for (const TruePulse& pulse : truth) {
                QVERIFY(!pulse.isWhole || std::ranges::any_of(candidates, [&](const Candidate& c) {
                    return std::abs(c.time - pulse.time) < pulse.width &&
                           std::abs(c.snr - pulse.snr) < share * pulse.snr + 4;
                }));
            }
            CW_COMPARE_NEAR(findPulseTrain(candidates, setup.band()).value_or(Periodicity{}).period,
                            0.2137, 1e-5);
        }
    }

    static void dropsWhatIsUndispersed_data() {
        QTest::addColumn<QString>("settings");
        QTest::newRow("unfiltered") << "clean.zero_dm=false";
        QTest::newRow("below the range") << "clean.zero_dm=false search.min_dm=30";
        QTest::newRow("half of the band")
            << "interference.1.bandwidth=200MHz interference.1.frequency=1.5GHz clean.clip=false";
    }

    static void dropsWhatIsUndispersed() {
        QFETCH(const QString, settings);
        const Refined refined = found(smallStudy(
            "burst=1 burst.1.time=5.5 burst.1.dm=60 interference=1 interference.1.type=periodic "
            "interference.1.period=2 interference.1.time=0.7 interference.1.width=8ms "
            "interference.1.strength=2 " +
            settings));
        QCOMPARE(refined.candidates.size(), 1U);
        CW_COMPARE_NEAR(refined.candidates.front().dm, 60, 2);
        QVERIFY(refined.undispersed >= 6);
    }

    static void keepsWhatNoDmWouldDisperse() {
        const Refined refined =
            found(smallStudy("clean.zero_dm=false telescope.drift=0 search.max_dm=5 burst=1 "
                             "burst.1.dm=1 burst.1.width=30ms"));
        QCOMPARE(refined.candidates.size(), 1U);
        CW_COMPARE_NEAR(refined.candidates.front().snr, 20, 4);
    }

    /// At a fixed place, noise has to come out with a variance of 1.
    static void knowsItsNoise() {
        const Band band = evenBand(1.2e9, 1.6e9, 64, 1e-3);
        const auto source = simulate({.band = band, .samples = 1 << 17});
        const CleanSettings cleaning{.patches{{0, 1 << 17, 10, 35}}};
        const RunContext context = test::contextFor(test::backends().back());
        for (const auto& [dm, width] :
             {std::pair(1.0, 1.0), {3.0, 4.5}, {20.0, 8.0}, {900.0, 1.0}}) {
            const std::vector<CutoutRequest> requests{{dm, 0, 120'000, 1, 2}};
            const RowFilter rows(gatherCutouts(*source, cleaning, requests, context).front(), band,
                                 {true});
            Filter filter{Weighting::matched, 100.3, 0.4, width};
            const double kept = rows.kept(filter);
            double squares = 0;
            constexpr int count = 4000;
            for (int i = 0; i < count; ++i, filter.time += 29) {
                squares += std::pow(rows.sum(filter).snr(), 2) / kept;
            }
            CW_COMPARE_NEAR(squares / count, 1, 0.08);
        }
    }

    static void makesFewCandidatesOfNoise() {
        const Setup setup(smallStudy("telescope.duration=200 search.snr=5.2"));
        const auto count =
            static_cast<double>(test::findBursts(setup, test::contextFor(test::backends().back()))
                                    .refined.candidates.size());
        QVERIFY(count > setup.falseAlarms(5.2) / 2);
        CW_VERIFY_BELOW(count, 2 * setup.falseAlarms(5.2));
    }

    static void findsFrb180417() {
        CW_REQUIRE_DATA();
        for (const char* name : {"28.fil", "28.fits"}) {
            const Refined refined = found(recording(name));
            QCOMPARE(refined.candidates.size(), 1U);
            const Candidate& burst = refined.candidates.front();
            CW_COMPARE_NEAR(burst.snr, 17.5, 1.5);
            CW_COMPARE_NEAR(burst.dm, 474.5, 1.5);
            CW_COMPARE_NEAR(burst.time, 2.0289, 7e-4);
            CW_COMPARE_NEAR(burst.width, 2 * 1.26646875e-3, 1e-6);
        }
    }

    static void findsNothingStrongAtParkes() {
        CW_REQUIRE_DATA();
        for (const char* name :
             {"parkes_1bit.fil", "parkes_4bit.fil", "parkes_8bit_1.fil", "parkes_4bit.sf"}) {
            // The lower threshold gives clusters from which to climb onto the slow interference.
            for (const char* threshold : {"search.snr=auto", "search.snr=5.5"}) {
                Scenario scenario = recording(name);
                applyAssignment(scenario, threshold);
                QVERIFY(std::ranges::all_of(found(scenario).candidates,
                                            [](const Candidate& one) { return one.snr < 9; }));
            }
        }
    }

    static void timesARealPulsar() {
        CW_REQUIRE_DATA();
        const Setup setup(recording("GBT_J1807-0847.tim"));
        const auto candidates =
            test::findBursts(setup, test::contextFor(test::backends().back())).refined.candidates;
        const double sampleTime = setup.band().sampleTime;
        // Against the samples more than 50 from any pulse, it is 68.2 over the whole series and
        // 70.5 within a second.
        CW_COMPARE_NEAR(candidates.at(0).snr, 69, 2);
        CW_COMPARE_NEAR(candidates.at(0).time / sampleTime, 121342 + 7.5, 1);
        CW_COMPARE_NEAR(candidates.at(0).width / sampleTime, 16, 1.1);
        QCOMPARE(candidates.at(0).dm, setup.info().observation.dm.value_or(-1));
        CW_COMPARE_NEAR(findPulseTrain(candidates, setup.band()).value_or(Periodicity{}).period,
                        0.16371, 1.6e-4);
    }
};

CW_TEST_SUITE(RefinementTest)
#include "refinement_test.moc"
