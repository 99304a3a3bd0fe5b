#include "core/sar/files/fast_time.hpp"
#include "tests/core/radar/model/studies.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

using namespace cw;
using namespace cw::test;

namespace {

constexpr double c = speedOfLight;

/// The default chirp after its ideal filter, by direct sums.
class FilteredChirp {
public:
    static constexpr double length = 10e-6;
    static constexpr double band = 5e6;

    FilteredChirp() {
        constexpr int instants = 1000;
        double power = 0;
        for (int k = 0; k < frequencies; ++k) {
            Exact sum;
            for (int i = 0; i < instants; ++i) {
                const double t = ((i + 0.5) / instants - 0.5) * length;
                sum += turned(0.5 * band / length * t * t - frequency(k) * t);
            }
            spectrum_.push_back(sum);
            power += std::norm(sum);
        }
        scale_ = std::sqrt(length * band / frequencies / power);
    }

    /// From the middle of the pulse.
    [[nodiscard]] Exact at(double time) const {
        Exact sum;
        for (int k = 0; k < frequencies; ++k) {
            sum += spectrum_[k] * turned(frequency(k) * time);
        }
        return scale_ * sum;
    }

private:
    static constexpr int frequencies = 400;
    static double frequency(int k) { return ((k + 0.5) / frequencies - 0.5) * band; }

    std::vector<Exact> spectrum_;
    double scale_;
};

/// The time that an echo took, if it arrives at `time`.
double delayOf(const radar::Study& study, double time) {
    double delay = 0;
    for (int round = 0; round < 4; ++round) {
        delay = 2 * study.truth(0, time - delay / 2).range / c;
    }
    return delay;
}

/// The samples that lie within an echo, beside what they should be for an SNR of 80 dB.
std::array<std::vector<Complex>, 2> directSum(const radar::Study& study, const radar::Block& block,
                                              std::span<const Complex> samples) {
    static const FilteredChirp chirp;
    const radar::Sensor& s = study.sensor();
    const double interval = 1 / s.prfs[block.burst];
    const double amplitude =
        1e4 / std::sqrt(meanPower(s.pulse) * static_cast<double>(s.pulse.size() * s.pulses));
    std::array<std::vector<Complex>, 2> both;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::size_t pulse = i / s.samples;
        const double since =
            2 * s.firstRange / c + static_cast<double>(i % s.samples) / s.sampleRate;
        const double delay = delayOf(
            study, s.timeOf(block.firstFrame, block.burst, static_cast<double>(pulse)) + since);
        const double within = std::remainder(since - delay - FilteredChirp::length / 2, interval);
        if (std::abs(within) < FilteredChirp::length / 2) {
            const bool heard = since > FilteredChirp::length - 1e-12 && since < interval + 1e-12;
            both[0].push_back(samples[i]);
            both[1].emplace_back(heard ? amplitude * chirp.at(within) * turned(-s.carrier * delay)
                                       : 0);
        }
    }
    return both;
}

double snrAt(const radar::Sensor& sensor, const Complex* stream, std::size_t sample) {
    Exact sum;
    for (std::size_t q = 0; q < sensor.pulses; ++q) {
        sum += compressed(sensor, stream + q * sensor.samples + sample);
    }
    return std::norm(sum) / static_cast<double>(sensor.pulses);
}

} // namespace

class EchoesTest : public QObject {
    Q_OBJECT

private slots:
    static void matchADirectSum_data() {
        QTest::addColumn<QString>("target");
        QTest::newRow("still") << "target.range=12345.6";
        QTest::newRow("migrating") << "target.range=20km target.velocity=-7km/s";
        QTest::newRow("accelerating") << "target.velocity=300 target.acceleration=-400g";
        QTest::newRow("folded") << "target.range=1234km target.velocity=2km/s";
        QTest::newRow("eclipsed by its own pulse") << "target.range=910 target.velocity=50";
        QTest::newRow("eclipsed by the next") << "target.range=24.3km target.velocity=50";
    }

    static void matchADirectSum() {
        QFETCH(const QString, target);
        const std::string radar = "radar.pulses=6 radar.prf=5kHz,6kHz radar.near_range=0 "
                                  "radar.frames=9 radar.frame_period=10ms";
        const std::string scene = "target=1 target.snr=80 " + target.toStdString();
        const radar::Block block{.burst = 1, .firstFrame = 3};
        const auto [actual, expected] =
            directSum(studyOf(radar + " " + scene), block, echoesOf(radar, scene, block));
        QVERIFY(actual.size() >= 350);
        CW_VERIFY_BELOW(relativeError(actual, expected), 4e-3);
    }

    static void matchTheSarsSynthesizer() {
        for (const char* waveform : {"down-chirp", "nonlinear-fm", "barker", "gold", "p4"}) {
            const std::string radar = fmt::format("radar.pulses=1 radar.pulse_length=14us "
                                                  "radar.near_range=10km radar.waveform={}",
                                                  waveform);
            const radar::Study study = studyOf(radar);
            const radar::Sensor& s = study.sensor();
            constexpr std::size_t size = 1024;
            sar::Simulation simulation{
                .collection = {.receivers = 1,
                               .transmitters = 1,
                               .pulses = 1,
                               .frequency = Axis::around(s.carrier, s.sampleRate / size, size),
                               .waveform = {},
                               .txPosition = {{}},
                               .rxPosition = {{}},
                               .referenceDelay = {},
                               .sceneCenter = {11e3, 0, 0}},
                .scene = {{{11007.3, 0, 0}}, {1}},
                .tx = {{}},
                .rx = {{}}};
            // Its pulse is centred on time 0, which is the middle of its samples.
            const double reference = 2 * s.firstRange / c - study.waveform().duration() / 2;
            simulation.collection.referenceDelay = {reference};
            simulation.collection.waveform =
                study.waveform().spectrum(simulation.collection.frequency);
            std::vector<Complex> expected = simulate(simulation, contextFor(backends().back()));
            sar::FastTimeTransform(size, FftSign::inverse)(expected, expected);
            const Complex scale(
                1e4 * turned(-s.carrier * reference) *
                std::sqrt(study.waveform().duration() * s.sampleRate / size / meanPower(s.pulse) /
                          static_cast<double>(s.pulse.size())));
            for (Complex& value : expected) {
                value *= scale;
            }
            const std::vector<Complex> actual =
                echoesOf(radar, "target=1 target.snr=80 target.range=11007.3");
            const std::size_t taps = s.pulse.size() - 1;
            CW_VERIFY_BELOW(relativeError(std::span(actual).subspan(41, taps),
                                          std::span(expected).subspan(size / 2 + 41, taps)),
                            2e-3);
        }
    }

    static void aChirpCouplesRangeAndDoppler() {
        // The peak moves by velocity x carrier x length / band, which is 260 m or 10 samples here.
        for (const auto& [waveform, peak] : {std::pair{"up", 30U}, std::pair{"down", 10U}}) {
            const std::string radar = fmt::format(
                "radar.pulses=1 radar.pulse_length=40us radar.carrier=10GHz radar.near_range=10km "
                "radar.waveform={}-chirp",
                waveform);
            const radar::Sensor sensor = studyOf(radar).sensor();
            const std::vector<Complex> echo =
                echoesOf(radar, "target=1 target.snr=60 target.range=10.5km target.velocity=3123");
            std::vector<double> profile(40);
            for (std::size_t i = 0; i < profile.size(); ++i) {
                profile[i] = snrAt(sensor, echo.data(), i);
            }
            QCOMPARE(std::ranges::max_element(profile) - profile.begin(), peak);
        }
    }

    static void haveTheSnrThatTheStudyStates() {
        const std::string radar = "radar.pulses=8 radar.near_range=0 radar.prf=5kHz,6kHz "
                                  "antenna.beams=2 radar.frames=5";
        const radar::Block block{.burst = 1, .firstFrame = 4, .channels = 2};
        // Eclipsed, clear, eclipsed by the next pulse, and folded.
        for (const int sample : {25, 400, 980, 2300}) {
            const std::string scene = fmt::format(
                "target=1 target.range={} target.azimuth=0.8 target.swerling=2 target.rcs=1e5",
                sample * c / 12e6);
            const radar::Study study = studyOf(fmt::format("{} {}", radar, scene));
            const radar::Sensor& s = study.sensor();
            const std::vector<Complex> echo = echoesOf(radar, scene, block);
            for (const std::size_t beam : {0U, 1U}) {
                const radar::Exposure exposure = study.exposure(0, 4, 1, beam);
                CW_COMPARE_NEAR(exposure.foldedRange, sample % 1000 * c / 12e6, 1e-6);
                CW_COMPARE_NEAR(snrAt(s, &echo[beam * s.pulses * s.samples], sample % 1000) /
                                    exposure.snr,
                                1, 1e-3);
            }
        }
    }

    static void aBeatMatchesADirectSum() {
        const std::string radar = "radar.mode=fmcw radar.carrier=77GHz radar.bandwidth=400MHz "
                                  "radar.pulse_length=25us radar.prf=32kHz radar.pulses=16 "
                                  "radar.far_range=120";
        const std::string scene =
            "target=1 target.snr=80 target.range=71.3 target.velocity=-24 target.acceleration=9";
        const radar::Study study = studyOf(radar + " " + scene);
        const radar::Sensor& s = study.sensor();
        const auto sweep = [](double t) { return (76.8e9 + 0.5 * 16e12 * t) * t; };
        std::vector<Complex> expected;
        for (std::size_t q = 0; q < s.pulses; ++q) {
            for (std::size_t n = 0; n < s.samples; ++n) {
                const double t = 2 * 120 / c + static_cast<double>(n) / s.sampleRate;
                const double delay = delayOf(study, static_cast<double>(q) / 32e3 + t);
                expected.emplace_back(1e4 / std::sqrt(s.pulses * s.samples) *
                                      turned(sweep(t) - sweep(t - delay)));
            }
        }
        CW_VERIFY_BELOW(relativeError(echoesOf(radar, scene), expected), 2e-3);
        QCOMPARE(meanPower(echoesOf(radar, "target=1 target.snr=80 target.range=121")), 0);
    }

    static void dependOnNeitherBlockNorBackEnd() {
        for (const char* mode : {"radar.near_range=9km radar.far_range=11km",
                                 "radar.mode=fmcw radar.pulse_length=150us radar.far_range=11km "
                                 "radar.bandwidth=2MHz"}) {
            const radar::Study study = studyOf(
                std::string(mode) +
                " radar.pulses=5 radar.prf=5kHz,6kHz radar.frames=9 antenna.beams=3 target=2 "
                "target.range=10km target.swerling=4 target.2.velocity=99 target.snr=30 "
                "clutter.ground=true clutter.ground_near=5km clutter.rain=true "
                "clutter.rain_rate=50 "
                "jammer.active=true jammer.jnr=20");
            const radar::Block whole{1, 2, 3, 0, 3};
            const std::vector<Complex> reference = samplesOf(study, whole, *backends().front());
            const std::size_t size = reference.size() / whole.streams();
            onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
                const std::unique_ptr<radar::Feed> feed = study.open(*backend);
                const auto part = samplesOf(*feed, study.sensor(), {1, 3, 1, 1, 2}, *backend);
                const auto all = samplesOf(*feed, study.sensor(), whole, *backend);
                CW_VERIFY_BELOW(relativeError(all, reference), 1e-4);
                CW_VERIFY_BELOW(relativeError(part, std::span(all).subspan(4 * size, 2 * size)),
                                backend->name() == "cpu" ? 1e-30 : 1e-5);
            });
        }
    }

    static void aTargetThatFliesThroughTheRadarFallsSilent() {
        const std::string radar = "radar.near_range=0 radar.pulses=4 radar.frames=3 "
                                  "radar.frame_period=1";
        const std::vector<Complex> echo =
            echoesOf(radar, "target=1 target.range=300.1 target.velocity=-300 target.rcs=1e12",
                     {.frames = 3});
        const std::size_t size = echo.size() / 3;
        QVERIFY(std::isfinite(meanPower(echo)) && meanPower(echo) > 1);
        QCOMPARE(meanPower(std::span(echo).last(size)), 0);
    }
};

CW_TEST_SUITE(EchoesTest)
#include "echoes_test.moc"
