#include "tests/core/radar/model/studies.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

class StudyTest : public QObject {
    Q_OBJECT

private slots:
    static void followsTheRadarEquation() {
        const radar::Study study = studyOf(
            "radar.carrier=3GHz radar.power=50kW radar.pulse_length=20us radar.prf=1kHz "
            "radar.pulses=10 radar.noise_figure=4 radar.losses=6 antenna.gain=34 "
            "antenna.beamwidth=2 target=3 target.range=100km target.rcs=2 target.2.azimuth=1 "
            "target.3.snr=7");
        // In decibels: 1 J, 10 pulses, the gains, the wavelength squared and 2 m², over (4 pi)³,
        // the range to the fourth, kT, the noise figure and the losses.
        const double expected = 0 + 10 + 68 - 20.006 + 3.010 - 32.976 - 200 + 203.975 - 4 - 6;
        CW_COMPARE_NEAR(toDecibels(study.exposure(0, 0, 0, 0).meanSnr), expected, 0.002);
        CW_COMPARE_NEAR(toDecibels(study.exposure(1, 0, 0, 0).meanSnr), expected - 6.02, 0.01);
        CW_COMPARE_NEAR(toDecibels(study.exposure(2, 0, 0, 0).meanSnr), 7, 1e-9);
        const Report report = study.report();
        CW_COMPARE_NEAR(figure(report, "ideal_snr"), expected, 0.002);
        CW_COMPARE_NEAR(figure(report, "reference_range"),
                        1e5 * std::pow(10, (expected - 16.01) / 40), 20);
        CW_COMPARE_NEAR(figure(report, "unambiguous_range"), 149896, 1);
        CW_COMPARE_NEAR(figure(report, "blind_speed"), 49.97, 0.01);
        CW_COMPARE_NEAR(figure(report, "blind_range"), 2998, 1);
        CW_COMPARE_NEAR(figure(report, "duty_cycle"), 2, 1e-9);
        CW_COMPARE_NEAR(figure(report, "beamwidth"), 2, 1e-9);
    }

    static void anEclipseCostsTheSquareOfWhatIsLeft() {
        const radar::Study study =
            studyOf("radar.near_range=0 radar.pulse_length=50us radar.far_range=29km target=3 "
                    "target.snr=0 target.1.range=3747 target.2.range=28.1km target.3.range=29.5km");
        CW_COMPARE_NEAR(study.exposure(0, 0, 0, 0).meanSnr, 1 / 4.0, 0.005);
        CW_COMPARE_NEAR(study.exposure(1, 0, 0, 0).meanSnr, 1 / 16.0, 0.005);
        QCOMPARE(study.exposure(2, 0, 0, 0).meanSnr, 0);
    }

    static void neighbouringBeamsCrossAtHalfPower() {
        const radar::Study study = studyOf("antenna.beams=2 target=1 target.snr=0");
        CW_COMPARE_NEAR(study.exposure(0, 0, 0, 0).meanSnr, 0.5, 0.002);
        QCOMPARE(study.sensor().beamAzimuths.at(0), -study.sensor().beamAzimuths.at(1));
    }

    static void fluctuatesAsSwerlingSays() {
        constexpr std::size_t frames = 20000;
        for (int model = 0; model <= 4; ++model) {
            const radar::Study study =
                studyOf("radar.prf=5kHz,6kHz target=2 target.snr=0 target.swerling=" +
                        std::to_string(model));
            const auto power = [&](std::size_t target, std::size_t frame, std::size_t burst) {
                return study.exposure(target, frame, burst, 0).snr;
            };
            std::vector<double> powers(frames);
            for (std::size_t frame = 0; frame < frames; ++frame) {
                powers[frame] = power(0, frame, 1);
            }
            QCOMPARE(power(0, 7, 0) == power(0, 7, 1), model != 2 && model != 4);
            QCOMPARE(power(0, 7, 0) == power(1, 7, 0), model == 0);
            for (const double x : {0.1, 0.5, 1.5, 3.0}) {
                const std::array<double, 3> tails{x < 1 ? 1.0 : 0.0, std::exp(-x),
                                                  (1 + 2 * x) * std::exp(-2 * x)};
                const auto above = std::ranges::count_if(powers, [x](double p) { return p > x; });
                CW_COMPARE_NEAR(static_cast<double>(above) / frames, tails.at((model + 1) / 2),
                                0.012);
            }
        }
    }

    static void readsOneRateOrAList() {
        const std::array schemas{&radar::fields().schema};
        for (const auto& [text, rates] : std::vector<std::pair<std::string, std::vector<double>>>{
                 {"4000", {4000}},
                 {"4.5e3", {4500}},
                 {"'4 kHz'", {4000}},
                 {"[4000, '5 kHz']", {4000, 5000}},
                 {"'4 kHz, 5 kHz'", {4000, 5000}}}) {
            const Scenario scenario = fromToml("kind = 'radar'\nradar.prf = " + text, schemas, "a");
            QCOMPARE(radar::Study(scenario).sensor().prfs, rates);
            QVERIFY(fromToml(toToml(scenario), schemas, "b") == scenario);
        }
    }

    static void sendsAPulseFromAFile() {
        const Scratch scratch;
        std::vector<Complex> chirp(240);
        for (int i = 0; i < 240; ++i) {
            chirp[i] = Complex(turned(-0.5 * 50 * std::pow((i + 0.5) / 240 - 0.5, 2)));
        }
        writeFile(scratch / "a.npy", npyOf(npyHeader("<c8", "(240,)"), bytesOf(chirp)));
        const radar::Study imported =
            studyOf("radar.waveform=file radar.waveform_rate=24MHz radar.waveform_file=" +
                    (scratch / "a.npy").string());
        CW_VERIFY_BELOW(relativeError(imported.sensor().pulse,
                                      studyOf("radar.waveform=down-chirp").sensor().pulse),
                        5e-3);
    }

    static void refusesWhatCannotWork() {
        for (const auto& [given, cause] : std::vector<std::pair<std::string, const char*>>{
                 {"radar.prf=[]", "radar.prf: has 0 values"},
                 {"radar.prf=2,500", "write thousands with no separator"},
                 {"radar.prf=5kHz,9kHz radar.pulse_length=150us", "radar.pulse_length: is longer"},
                 {"radar.pulse_length=0.1us", "radar.bandwidth: is too narrow"},
                 {"radar.sample_rate=4MHz", "radar.sample_rate: must be auto or at least"},
                 {"radar.far_range=40km", "beyond the unambiguous range of 29.98 km"},
                 {"radar.near_range=29km", "radar.near_range: must be less"},
                 {"radar.prf=1", "radar.far_range: takes"},
                 {"radar.prf=10 radar.pulses=16384", "radar.pulses: are too many"},
                 {"radar.frame_period=10ms", "shorter than the 12.8 ms"},
                 {"antenna.beams=64 antenna.spacing=5", "antenna.beams: reach 157.5 deg"},
                 {"clutter.rain=true clutter.rain_far=5km", "clutter.rain_far: must be more"},
                 {"clutter.rain=true clutter.rain_far=1000km radar.bandwidth=20GHz "
                  "radar.carrier=90GHz radar.pulse_length=1us radar.far_range=1km",
                  "too far for so wide a band"},
                 {"radar.mode=fmcw radar.far_range=1km", "misses over half of the sweep"},
                 {"radar.mode=fmcw radar.sample_rate=0.2MHz", "gives 1 samples"},
                 {"radar.mode=fmcw radar.sample_rate=1MHz radar.far_range=99", "one of the two"}}) {
            const std::string assignments = given;
            CW_VERIFY_CONTAINS(refusal<FieldError>([&] { studyOf(assignments); }), cause);
        }
    }

    static void warnsOfTargetsThatCannotBeSeenWhereTheyAre() {
        const std::string run = "radar.frames=10 radar.frame_period=10 target=3 ";
        QVERIFY(studyOf(run).report().warnings.empty());
        QVERIFY(studyOf(run + "target.range=40km radar.prf=5kHz,6kHz").report().warnings.empty());
        for (const auto& [given, cause] : std::vector<std::pair<std::string, const char*>>{
                 {"target.2.velocity=-200", "Target 2 reaches the radar"},
                 {"target.3.velocity=-900 target.3.acceleration=20", "Target 3 reaches the radar"},
                 {"radar.far_range=10km", "Target 1, like 2 more, stays outside the maps"},
                 {"target.3.velocity=200", "Target 3 gets beyond the unambiguous range"},
                 {"target.1.azimuth=-10", "Target 1 lies outside the beams"}}) {
            const Report report = studyOf(run + given).report();
            QCOMPARE(report.warnings.size(), 1U);
            CW_VERIFY_CONTAINS(QString::fromStdString(report.warnings.front()), cause);
        }
    }
};

CW_TEST_SUITE(StudyTest)
#include "study_test.moc"
