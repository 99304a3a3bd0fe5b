#include "app/bench/lunar_sums.hpp"
#include "tests/core/lunar/lunar_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;
using lunar::Stokes;

namespace {

bool anywhere(double /*x*/, double /*y*/) {
    return true;
}

std::vector<Complex> withoutVoids(std::vector<Complex> pixels) {
    std::ranges::replace_if(pixels, [](Complex value) { return std::isnan(value.real()); }, 0.0F);
    return pixels;
}

/// Hills some hundreds of metres high, on a map with a seam at 180°.
class Hills final : public sar::Elevation {
public:
    [[nodiscard]] maps::Point locate(Geodetic place) const override {
        return {place.longitude, place.latitude};
    }
    [[nodiscard]] double heightAt(maps::Point point) const override {
        return 300 * std::sin(900 * point.x) * std::cos(700 * point.y);
    }
};

} // namespace

class ProcessorTest : public QObject {
    Q_OBJECT

private slots:
    static void theGroundFollowsItsModelEvenAcrossASeamAndAPole() {
        const auto hills = std::make_shared<Hills>();
        for (const Vec3 middle : {Vec3{1, -1, 0.7}, Vec3{-1, 0, 0.3}, Vec3{1e-5, 0, 1}}) {
            const lunar::TrackProjection projection(middle, {0.3, 1, 0.2});
            const Axis x = Axis::around(3, 4, 60);
            const Axis y = Axis::around(7, 20, 50);
            std::vector<Vec3> places(x.count * y.count);
            lunar::TrackGround(projection, hills, 0).place(x, y, places);
            for (std::size_t i = 0; i < places.size(); ++i) {
                const Geodetic place = toGeodetic(lunarSphere, places[i]);
                CW_COMPARE_NEAR(place.height, hills->height(place.latitude, place.longitude), 1e-4);
                CW_COMPARE_NEAR(projection.toMap(places[i]).x, x.at(i % x.count), 1e-6);
                CW_COMPARE_NEAR(projection.toMap(places[i]).y, y.at(i / x.count), 1e-6);
            }
        }
    }

    static void imagesMatchTheDirectSum() {
        for (const auto& backend : backends()) {
            for (const char* settings :
                 {"image.method=exact", "receiver.squint=30",
                  "image.method=factorized receiver.beam_along=2 station.pulse_interval=1.6ms "
                  "image.spacing_along=4 image.spacing_across=20",
                  "errors.missing_pulses=0.2 image.spacing_along=4 image.spacing_across=20"}) {
                const Scenario scenario = smallLunar(settings);
                const lunar::Collect collect(scenario, lunar::fields().collect);
                const lunar::Processor processor(scenario, collect);
                const double error = bench::lunarError(
                    processor, {0, processor.grid().x.pixels.count}, 100, contextFor(backend));
                QVERIFY2(error < 1.5e-3, qPrintable(QString("%1: %2").arg(settings).arg(error)));
            }
        }
    }

    static void evenGroundIsAsBrightEverywhereAsItsBackscatter() {
        for (const auto& backend : backends()) {
            const Mosaic map(smallLunar("collect.duration=5 receiver.beam_across=8 "
                                        "scene.backscatter=-12 scene.patch_area=4000"),
                             contextFor(backend));
            const auto level = [&](const auto& wanted) { return toDecibels(map.mean(wanted).s1); };
            CW_COMPARE_NEAR(level(anywhere), -12, 0.15);
            const auto share = [](const Axis& axis, double value) {
                return (value - axis.start) / (axis.last() - axis.start);
            };
            for (const double from : {0.0, 0.2, 0.4, 0.6, 0.8}) {
                const auto within = [&](double at) { return at >= from && at <= from + 0.2; };
                CW_COMPARE_NEAR(
                    level([&](double, double y) { return within(share(map.y.cells(), y)); }), -12,
                    0.3);
            }
            // The ends have only part of an aperture.
            const double end = map.x.cells().last() - 250;
            CW_COMPARE_NEAR(level([&](double x, double) { return std::abs(x) > end; }), -12, 0.5);
        }
    }

    static void groundOutsideTheBeamHasNoData() {
        const Mosaic map(smallLunar("image.height=240"), sarContext());
        QVERIFY(map.mean([](double, double y) { return std::abs(y) < 2000; }).hasData());
        QVERIFY(!map.mean([](double, double y) { return std::abs(y) > 3500; }).hasData());
        QVERIFY(std::isnan(map.pixels.front().real()));
        QVERIFY(!Mosaic(smallLunar("image.center_x=50km"), sarContext()).mean(anywhere).hasData());
    }

    static void polarisationsFollowTheory() {
        // A mirror reverses the sense of a circular wave, so that V leads H by a quarter turn.
        const Stokes mirror = Stokes::of({3, 4}, Complex(3, 4) * Complex(0, 1));
        QCOMPARE(mirror.s1, 50.0F);
        QCOMPARE(mirror.s4, 50.0F);
        QCOMPARE(mirror.ratio(), 0.0F);
        QCOMPARE(Stokes::of(2, 0).s2, 4.0F);
        QCOMPARE(Stokes::of(1, 1).s3, 2.0F);

        const auto meanOf = [](const char* scene) {
            return Mosaic(smallLunar(scene), sarContext()).mean(anywhere);
        };
        CW_VERIFY_BELOW(meanOf("scene.surface=blank point=1 point.bounce=odd").ratio(), 1e-3);
        CW_VERIFY_BELOW(1e3, meanOf("scene.surface=blank point=1 point.bounce=even").ratio());
        const Stokes rough = meanOf("scene.cpr=1");
        CW_COMPARE_NEAR(rough.ratio(), 1, 0.07);
        CW_VERIFY_BELOW(std::hypot(rough.s2, rough.s3, rough.s4), 0.05 * rough.s1);
        CW_COMPARE_NEAR(meanOf("scene.cpr=0.25").ratio(), 0.25, 0.02);
    }

    static void memoryChangesNothingButRounding() {
        const Scenario scenario = smallLunar("collect.duration=4 image.method=exact "
                                             "image.spacing_along=4 image.spacing_across=20");
        for (const auto& backend : backends()) {
            const Mosaic whole(scenario, contextFor(backend));
            const Mosaic cut(scenario, contextFor(backend, 16 << 20));
            CW_VERIFY_BELOW(whole.strips + 3, cut.strips);
            CW_VERIFY_BELOW(relativeError(withoutVoids(cut.pixels), withoutVoids(whole.pixels)),
                            1e-3);
            for (std::size_t i = 0; i < whole.cells.size(); ++i) {
                QCOMPARE(cut.cells[i].hasData(), whole.cells[i].hasData());
                QVERIFY(!(std::abs(cut.cells[i].s1 / whole.cells[i].s1 - 1) > 2e-3));
            }
        }
        CW_VERIFY_CONTAINS(refusal([&] { Mosaic(scenario, contextFor(backends()[0], 100'000)); }),
                           "--memory allows");
    }
};

CW_TEST_SUITE(ProcessorTest)
#include "processor_test.moc"
