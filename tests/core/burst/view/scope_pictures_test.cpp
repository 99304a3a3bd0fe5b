#include "core/burst/view/scope.hpp"

#include "core/base/error.hpp"
#include "core/burst/view/spectrogram.hpp"
#include "tests/core/burst/view/scenes.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <thread>

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

namespace {

/// A spectrogram by direct sums, from nothing but its axes.
std::vector<Complex> directly(const RasterInfo& info, const CleanedWhole& cleaned, const Band& band,
                              double dm) {
    const Axis& x = info.x.values;
    const Axis& y = info.y.values;
    const std::int64_t width = std::llround(x.step / band.sampleTime);
    std::vector<double> sums(x.count * y.count);
    std::vector<double> counts(sums.size());
    for (int channel = 0; channel < band.channels(); ++channel) {
        const std::size_t row = std::lround((band.frequencies[channel] - y.start) / y.step);
        for (std::size_t column = 0; column < x.count; ++column) {
            const std::int64_t first =
                std::llround((x.at(column) - x.step / 2) / band.sampleTime + 0.5) +
                std::llround(band.delay(dm, channel));
            for (std::int64_t sample = first; sample < first + width; ++sample) {
                const double value = cleaned.at(channel, sample);
                sums.at(row * x.count + column) += value;
                counts.at(row * x.count + column) += value != 0 ? 1 : 0;
            }
        }
    }
    std::vector<Complex> values;
    values.reserve(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
        values.emplace_back(counts[i] > 0 ? sums[i] / std::sqrt(counts[i]) : 0);
    }
    return values;
}

double errorOf(const Raster& raster, const CleanedWhole& cleaned, const Band& band, double dm) {
    return relativeError(raster.values(), directly(raster.info(), cleaned, band, dm));
}

} // namespace

class ScopePicturesTest : public QObject {
    Q_OBJECT

private slots:
    static void spectrogramsAreDirectSums() {
        const auto source = simulate(lBandSky(9000, {sharpPulse(2, 300, 4e-3, 30)}));
        const Band& band = source->info().band;
        const CleanSettings settings{.masked = {3, 20, 21, 22, 23}, .highestDm = 500};
        for (const auto& backend : backends()) {
            const CleanedWhole cleaned(*source, settings, *backend);
            const Scope scope(source, settings);
            // Across the start, within, with a ragged last row, and across the end.
            for (const Aim& aim : {Aim{.time = 0.1, .span = 0.5, .dm = 40, .rows = 64},
                                   Aim{.time = 2, .span = 1, .dm = 300, .rows = 16},
                                   Aim{.time = 5, .span = 2, .dm = 77.7, .rows = 13},
                                   Aim{.time = 8.9, .span = 1, .dm = 450, .rows = 1}}) {
                const Pictures pictures = scope.show(aim, {}, contextFor(backend));
                CW_VERIFY_BELOW(errorOf(*pictures.dedispersed, cleaned, band, aim.dm), 1e-3);
                CW_VERIFY_BELOW(errorOf(*pictures.raw, cleaned, band, 0), 1e-3);
                QVERIFY(pictures.raw->height() <= static_cast<std::size_t>(aim.rows));
                CW_COMPARE_NEAR(pictures.raw->info().x.values.middle(), aim.time, 5e-3);
            }
        }
    }

    static void decimatedSamplesGiveTheSameSums() {
        const auto source = simulate(lBandSky(100'000));
        onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            const CleanedWhole cleaned(*source, {}, *backend);
            for (const int columns : {1024, 8}) {
                const Pictures pictures = Scope(source, {})
                                              .show({.time = 50, .span = 120, .columns = columns},
                                                    {}, contextFor(backend));
                CW_VERIFY_BELOW(errorOf(*pictures.raw, cleaned, source->info().band, 0), 0.01);
            }
        });
    }

    static void everyPictureShowsTheBurstWhereItIs() {
        const auto source = std::make_shared<WatchedSource>(
            lBandSky(9000, {sharpPulse(4.0015, 200, 8e-3, 40)}), 10'000);
        const Candidate truth{40, 200, 14.0015, 8e-3};
        for (const auto& backend : backends()) {
            const Scope scope(source, {.zeroDm = false, .masked = {5}, .highestDm = 1000});
            const auto show = [&](double dm) {
                return scope.show({.time = 14.05, .span = 0.5, .dm = dm, .rows = 16},
                                  {{truth}, {truth, {0, 200, 17}}}, contextFor(backend));
            };
            const Pictures right = show(200);
            CW_COMPARE_NEAR(right.peak.snr, 40, 4);
            CW_COMPARE_NEAR(right.peak.time, truth.time, 1e-3);
            CW_COMPARE_NEAR(right.peak.width, truth.width, 2e-3);
            QCOMPARE(std::ranges::max(right.series.curves.at(0).y), right.peak.snr);
            const std::vector<double>& spectrum = right.spectrum.curves.at(0).y;
            CW_COMPARE_NEAR(std::reduce(spectrum.begin(), spectrum.end()) / 4, right.peak.snr, 0.5);
            QCOMPARE(right.bandpass.curves.at(1).x,
                     std::vector{source->info().band.frequencies[5]});
            CW_COMPARE_NEAR(right.bandpass.curves.at(0).y.at(0), simulatedLevel, 1);

            // At a wrong DM the plane still leads to the right one.
            const Pictures wrong = show(140);
            CW_VERIFY_BELOW(wrong.peak.snr, 20);
            const HighestCell highest = highestCell(*wrong.plane);
            CW_COMPARE_NEAR(highest.y, 200, 4);
            CW_COMPARE_NEAR(highest.x, truth.time, 0.02);
            for (const auto& raster : {right.raw, right.dedispersed, wrong.dedispersed}) {
                const RasterInfo& info = raster->info();
                QCOMPARE(info.markers.size(), 2U);
                const auto [x, y] = info.markers.front().place;
                Complex cell;
                raster->read({static_cast<std::size_t>(
                                  std::lround((x - info.x.values.start) / info.x.values.step)),
                              static_cast<std::size_t>(
                                  std::lround((y - info.y.values.start) / info.y.values.step)),
                              1, 1},
                             {&cell, 1});
                CW_VERIFY_BELOW(0.5, cell.real());
            }
        }
    }

    static void theUncleanedPictureKeepsInterference() {
        Simulation simulation = lBandSky(9000);
        simulation.interference = {
            {.type = Interference::Type::impulse, .strength = 10, .time = 4, .width = 3e-3}};
        const Scope scope(simulate(simulation), {.highestDm = 500});
        for (const auto& backend : backends()) {
            const auto meanAtImpulse = [&](bool cleaned) {
                return columnMean(*scope
                                       .show({.time = 4, .span = 0.2, .cleaned = cleaned}, {},
                                             contextFor(backend))
                                       .raw,
                                  4);
            };
            CW_COMPARE_NEAR(meanAtImpulse(false), 10, 1.5);
            CW_COMPARE_NEAR(meanAtImpulse(true), 0, 0.5);
        }
    }

    static void scrollingReadsEachSampleOnceAndAnotherDmReadsNone() {
        constexpr std::int64_t samples = 400'000;
        const auto source = std::make_shared<WatchedSource>(lBandSky(samples));
        const Band& band = source->info().band;
        for (const auto& backend : backends()) {
            const CleanedWhole cleaned(*source, {}, *backend);
            const Scope scope(source, {});
            const RunContext context = contextFor(backend, 8 << 20); // the ring wraps
            Aim aim{.time = 0, .span = 1, .dm = 500, .rows = 4};
            source->spectraRead = 0;
            for (int step = 0; step < 36; ++step) {
                aim.time += 11;
                CW_VERIFY_BELOW(
                    errorOf(*scope.show(aim, {}, context).dedispersed, cleaned, band, 500), 1e-3);
            }
            CW_VERIFY_BELOW(source->spectraRead.load(), 1.1 * samples);
            const std::int64_t read = source->spectraRead;
            aim.dm = 123;
            CW_VERIFY_BELOW(errorOf(*scope.show(aim, {}, context).dedispersed, cleaned, band, 123),
                            1e-3);
            QCOMPARE(source->spectraRead.load(), read);

            // Going back starts new streams, whose levels differ a little.
            aim.span = 4;
            aim.columns = 1024;
            for (int step = 0; step < 60; ++step) {
                aim.time -= 3.5;
                CW_VERIFY_BELOW(
                    errorOf(*scope.show(aim, {}, context).dedispersed, cleaned, band, 123), 0.15);
            }
        }
    }

    static void followsASweepOfHalfAnHourInLittleMemory() {
        Simulation simulation{evenBand(40e6, 85e6, 64, 0.005), 420'000};
        simulation.sky.bursts = {sharpPulse(30, 1000, 0.32, 30)};
        simulation.sky.bursts.front().smeared = false;
        const auto source = simulate(simulation);
        CW_VERIFY_BELOW(1900, source->info().band.sweep(1000) * 0.005);
        for (const auto& backend : backends()) {
            const Pictures pictures =
                Scope(source, {.zeroDm = false, .highestDm = 1000})
                    .show({.time = 30, .span = 10, .dm = 1000, .wholeSweep = true}, {},
                          contextFor(backend, 64 << 20));
            CW_COMPARE_NEAR(pictures.peak.snr, 29, 4);
            CW_COMPARE_NEAR(pictures.peak.time, 30, 0.06);
            CW_VERIFY_BELOW(1950, pictures.raw->info().x.values.last());
        }
    }

    static void goesOnAfterItWasStopped() {
        const auto source = simulate(lBandSky(100'000));
        for (const auto& backend : backends()) {
            const Scope scope(source, {});
            const Aim aim{.time = 50, .span = 100};
            std::stop_source stopper;
            RunContext context = contextFor(backend);
            context.stop = stopper.get_token();
            context.onProgress = [&](double done) {
                std::ignore = done > 0.3 && stopper.request_stop();
            };
            QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = scope.show(aim, {}, context));
            QCOMPARE(scope.show(aim, {}, contextFor(backend)).raw->values(),
                     Scope(source, {}).show(aim, {}, contextFor(backend)).raw->values());
        }
    }

    static void takesAnyAimAtAnyData() {
        const RunContext context = contextFor(backends().back());
        for (const int channels : {1, 7}) {
            const Scope scope(simulate({evenBand(1e9, 1.1e9, channels, 1e-3), 10}), {});
            for (const Aim& aim :
                 {Aim{}, Aim{.time = -1e30}, Aim{.time = 1e30, .span = 1e30}, Aim{.span = -1},
                  Aim{.dm = 1e30, .wholeSweep = true}, Aim{.dm = -5, .columns = 0, .rows = -1},
                  Aim{.width = 1e30, .pulseTime = 1e30}}) {
                const Pictures pictures = scope.show(aim, {}, context);
                QVERIFY(pictures.dedispersed->survey().allFinite);
                QVERIFY(pictures.plane->survey().allFinite);
                QVERIFY(pictures.plane->info().y.values.step > 0);
            }
            QVERIFY_THROWS_EXCEPTION(InputError,
                                     std::ignore = scope.show({.time = NAN}, {}, context));
        }
    }

    static void threadsTakeTurns() {
        const Scope scope(simulate(lBandSky(9000)), {});
        const RunContext context = contextFor(backends().back());
        const Aim aim{.time = 1, .dm = 50};
        const std::vector<Complex> expected = scope.show(aim, {}, context).dedispersed->values();
        const std::jthread other([&](const std::stop_token& stop) {
            for (int i = 0; i < 20 && !stop.stop_requested(); ++i) {
                std::ignore = scope.show({.time = 0.5, .dm = 200}, {}, context);
                scope.forget();
            }
        });
        for (int i = 0; i < 10; ++i) {
            QCOMPARE(scope.show(aim, {}, context).dedispersed->values(), expected);
        }
    }

    static void aGapInTheBandStaysOpen() {
        Band band = evenBand(1000e6, 1016e6, 16, 1e-3);
        band.frequencies.erase(band.frequencies.begin() + 4, band.frequencies.begin() + 12);
        const Subbands subbands(band, 8, 128);
        QCOMPARE(subbands.frequencies, (Axis{1001e6, 2e6, 8}));
        QCOMPARE(subbands.edges, (std::vector{0, 2, 4, 4, 4, 4, 4, 6, 8}));
    }
};

CW_TEST_SUITE(ScopePicturesTest)
#include "scope_pictures_test.moc"
