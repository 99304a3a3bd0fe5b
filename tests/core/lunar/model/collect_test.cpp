#include "core/lunar/model/moon.hpp"
#include "core/sar/terrain/elevation.hpp"
#include "core/signal/response.hpp"
#include "tests/support/lunar_collects.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::lunar;

namespace {

using Pair = std::array<std::complex<double>, polarisations>;

/// Backprojection by direct sums, over every few pulses.
class Focus {
public:
    Focus(const Collect& collect, const RunContext& context, std::size_t stride = 1)
        : pulses_(collect.pulses(0, collect.duration(), context)),
          samples_(test::samplesOf(*pulses_)), stride_(stride) {}

    /// A point there gives its response.
    Pair operator()(Vec3 place) const {
        const sar::Collection& c = pulses_->collection();
        const std::size_t bins = c.frequency.count;
        Pair sum;
        double gain = 0;
        for (std::size_t q = 0; q < c.pulses; q += stride_) {
            const double weight = c.beams[q].weight(place - c.rxPosition[q]);
            const double delay =
                (distance(c.txPosition[q], place) + distance(c.rxPosition[q], place)) /
                    speedOfLight -
                c.referenceDelay[q];
            std::complex<double> turn = std::polar(weight, twoPi * c.frequency.start * delay);
            const std::complex<double> step = std::polar(1.0, twoPi * c.frequency.step * delay);
            for (std::size_t k = 0; k < bins && weight > 0; ++k, turn *= step) {
                const Complex filter = std::conj(c.waveform[k]) * Complex(turn);
                sum[0] += samples_[q * bins + k] * filter;
                sum[1] += samples_[(c.pulses + q) * bins + k] * filter;
            }
            gain += weight * pulses_->sights()[q].gain(place) * static_cast<double>(bins);
        }
        return {sum[0] / gain, sum[1] / gain};
    }

    [[nodiscard]] double power(Vec3 place) const {
        const Pair value = (*this)(place);
        return std::norm(value[0]) + std::norm(value[1]);
    }

    [[nodiscard]] double errorAt(const Target& target) const {
        const Pair value = (*this)(target.position);
        const std::array actual{Complex(value[0]), Complex(value[1])};
        const std::array expected{target.response.h, target.response.v};
        return test::relativeError(actual, expected);
    }

private:
    std::unique_ptr<Pulses> pulses_;
    std::vector<Complex> samples_;
    std::size_t stride_;
};

Collect collectOf(const std::vector<std::string>& assignments) {
    return {test::collectScenario(assignments), test::collectFields()};
}

std::vector<std::string> withBadClocks(std::vector<std::string> assignments) {
    assignments.insert(assignments.begin(),
                       {"collect.duration=2.8", "errors.clock_drift_ppm=12",
                        "errors.phase_wander=1500", "errors.clock_offset=-0.2345"});
    return assignments;
}

/// The mean power in the opposite and in the same circular sense.
std::array<double, 2> circularPowers(const Collect& collect, double from, double to) {
    const auto pulses = collect.pulses(from, to, test::cpuContext());
    const std::vector<Complex> samples = test::samplesOf(*pulses);
    const std::size_t half = samples.size() / 2;
    std::array<double, 2> powers{};
    for (std::size_t i = 0; i < half; ++i) {
        const Complex turned = Complex(0, 1) * samples[half + i];
        powers[0] += powerOf(samples[i] - turned) / static_cast<double>(2 * half);
        powers[1] += powerOf(samples[i] + turned) / static_cast<double>(2 * half);
    }
    return powers;
}

} // namespace

class Collects : public QObject {
    Q_OBJECT

private slots:
    static void pointsFocusToTheirResponses() {
        test::onEveryTarget([](const std::shared_ptr<Backend>& backend) {
            const Collect collect = collectOf(withBadClocks(
                {"point=3", "point.1.phase=40", "point.2.across=-6km", "point.2.bounce=even",
                 "point.2.height=1500", "point.3.across=9km", "point.3.along=300",
                 "point.3.bounce=depolarised", "errors.missing_pulses=0.05"}));
            const Focus focus(collect, test::contextFor(backend));
            const std::array sameSenseShares{0.0, 1.0, 0.5};
            for (std::size_t i = 0; i < 3; ++i) {
                const Target& target = collect.targets().at(i);
                CW_VERIFY_BELOW(focus.errorAt(target), 0.02);
                const auto [h, v] = focus(target.position);
                const double s1 = std::norm(h) + std::norm(v);
                CW_COMPARE_NEAR(s1, 1e4, 200);
                CW_COMPARE_NEAR((s1 + 2 * (h * std::conj(v)).imag()) / (2 * s1),
                                sameSenseShares.at(i), 0.01);
            }
        });
    }

    static void aPointHasThePredictedPlaceAndWidths() {
        const Collect collect = collectOf(withBadClocks({"point=1"}));
        const Focus focus(collect, test::cpuContext(), 8);
        const Vec3 place = collect.targets().front().position;
        const Vec3 along = unit(collect.sight(2).aim - collect.sight(1).aim);
        const Sight sight = collect.sight(1.4);
        const Vec3 down =
            unit(perpendicular(unit(sight.tx - place) + unit(sight.rx - place), unit(place)));
        const Vec3 across = cross(unit(place), along);
        // Range is cut along a line of equal Doppler, which slants against its gradient.
        for (const auto& [key, direction] :
             {std::pair("azimuth_resolution", along),
              std::pair("range_resolution", 1 / dot(across, down) * across)}) {
            const double predicted = test::collectFigure(collect.report(), key);
            std::vector<double> cut;
            for (int i = -30; i <= 30; ++i) {
                cut.push_back(
                    focus.power(length(place) * unit(place + i * predicted / 20 * direction)));
            }
            QCOMPARE(std::ranges::max_element(cut) - cut.begin(), 30);
            CW_COMPARE_NEAR(shapeOf(cut, 30, predicted / 20).width, predicted, 0.03 * predicted);
        }
    }

    static void aPointDefocusesWithoutRecovery() {
        const auto peakWith = [](const std::string& drift, const std::string& wander) {
            const Collect collect =
                collectOf(withBadClocks({"point=1", "recovery.enabled=false", drift, wander}));
            return Focus(collect, test::cpuContext()).power(collect.targets().front().position);
        };
        CW_COMPARE_NEAR(peakWith("errors.clock_drift_ppm=0", "errors.phase_wander=0"), 1e4, 1e3);
        CW_VERIFY_BELOW(peakWith("errors.clock_drift_ppm=0", "errors.phase_wander=1500"), 2e3);
        CW_VERIFY_BELOW(peakWith("errors.clock_drift_ppm=12", "errors.phase_wander=0"), 1e2);
    }

    static void aPointFocusesOnRaisedGroundFromASquint() {
        const Collect collect = collectOf(withBadClocks(
            {"point=1", "terrain.height=-3km", "receiver.squint=25", "collect.duration=3.4"}));
        const Target& target = collect.targets().front();
        CW_COMPARE_NEAR(length(target.position) - moonRadius, -3000, 1e-3);
        CW_VERIFY_BELOW(distance(collect.sight(1.7).aim, target.position), 0.01);
        CW_VERIFY_BELOW(Focus(collect, test::cpuContext()).errorAt(target), 0.02);
    }

    // Aristarchus lies more than a kilometre below the sphere.
    static void simulatesOnTerrain() {
        CW_REQUIRE_DATA();
        const Collect collect = collectOf(
            withBadClocks({"terrain.file=" + (test::dataFolder() / "sar/dem/ldem_4.img").string(),
                           "point.1.rcs=1e6", "point.1.across=4km", "scene.surface=uniform",
                           "scene.patch_area=100000", "scene.backscatter=-30"}));
        const Target& target = collect.targets().front();
        const Geodetic place = toGeodetic(lunarSphere, target.position);
        CW_VERIFY_BELOW(place.height, -1000);
        CW_COMPARE_NEAR(place.height, collect.elevation()->height(place.latitude, place.longitude),
                        1e-3);
        const Focus focus(collect, test::cpuContext());
        CW_VERIFY_BELOW(focus.errorAt(target), 0.03);
        CW_VERIFY_BELOW(focus.power(moonRadius * unit(target.position)), 1e3);
    }

    static void takesOutADirectSignalThatFallsOnTheEchoes() {
        const Collect collect =
            collectOf({"collect.duration=0.5", "station.pulse_interval=0.47ms",
                       "errors.thermal_noise=false", "receiver.converter=16-bit"});
        CW_COMPARE_NEAR(test::collectFigure(collect.report(), "echo_lag"), 0.47e-3, 50e-6);
        const auto [opposite, same] = circularPowers(collect, 0.1, 0.4);
        // The direct signal is as strong as the echo of this cross-section.
        const double direct = 1e-4 * 4 * pi * referenceRange * referenceRange;
        CW_VERIFY_BELOW(toDecibels((opposite + same) / direct), -35);
    }

    static void groundReturnsItsBackscatterAndRatio() {
        const Collect collect =
            collectOf({"collect.duration=0.6", "scene.surface=uniform", "scene.cpr=0.7",
                       "scene.backscatter=-12", "scene.patch_area=20000"});
        const auto [opposite, same] = circularPowers(collect, 0, 0.6);
        CW_COMPARE_NEAR(same / opposite, 0.7, 0.03);
        // The radar equation, summed over the main lobe as far across as is focused.
        const Sight sight = collect.sight(0.3);
        const Vec3 along = unit(perpendicular(sight.apertureLength, unit(sight.aim)));
        const Vec3 across = cross(unit(sight.aim), along);
        double sum = 0;
        for (int i = -50; i <= 50; ++i) {
            for (int j = -250; j <= 250; ++j) {
                const Vec3 place =
                    moonRadius * unit(sight.aim + 100.0 * i * along + 100.0 * j * across);
                const Vec3 ray = unit(place - sight.rx);
                if (std::abs(dot(ray, sight.apertureLength)) < 1 &&
                    std::abs(dot(ray, sight.beam.across)) < 1) {
                    sum += std::pow(sight.gain(place), 2) * 1e4;
                }
            }
        }
        CW_COMPARE_NEAR(toDecibels((opposite + same) / sum), -12, 0.3);
    }

    static void aSpanIsTheSameWhateverWasReadBefore() {
        const std::vector<std::string> assignments{"collect.duration=4", "scene.surface=cratered",
                                                   "scene.patch_area=200000",
                                                   "errors.missing_pulses=0.01"};
        RunContext frugal = test::cpuContext();
        frugal.memory = 20 << 20;
        const auto alone = collectOf(assignments).pulses(2.4, 3.5, frugal);
        const Collect collect = collectOf(assignments);
        const auto start = collect.pulses(0, 2.4, test::cpuContext());
        const auto end = collect.pulses(3.5, 4, test::cpuContext());
        const auto after = collect.pulses(2.4, 3.5, test::cpuContext());
        QVERIFY(test::samplesOf(*alone) == test::samplesOf(*after));
        QVERIFY(alone->collection().referenceDelay == after->collection().referenceDelay);

        const Report report = collect.recovery();
        const double heard = test::collectFigure(report, "pulses_heard");
        QCOMPARE(static_cast<double>(start->sights().size() + after->sights().size() +
                                     end->sights().size()),
                 heard);
        CW_COMPARE_NEAR(heard + test::collectFigure(report, "pulses_missing"), 2499, 1);
        QVERIFY(collect.pulses(5, 6, test::cpuContext())->sights().empty());
    }

    static void stopsWhenAsked() {
        const std::stop_source source;
        RunContext context = test::cpuContext();
        context.stop = source.get_token();
        context.onProgress = [&](double share) {
            if (share > 0) {
                source.request_stop();
            }
        };
        const Collect collect = collectOf({"collect.duration=600"});
        QCOMPARE(test::refusal<Cancelled>([&] { return collect.pulses(0, 600, context); }),
                 "interrupted");
    }
};

CW_TEST_SUITE(Collects)
#include "collect_test.moc"
