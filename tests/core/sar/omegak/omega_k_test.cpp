#include "core/cpu/cpu_backend.hpp"
#include "tests/support/rail_scans.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <numeric>

using namespace cw;
using namespace cw::test;

namespace {

struct Peak {
    std::size_t index = 0;
    Complex value;
    /// At half power, in pixels.
    std::array<double, 2> widths{};
};

Peak peakOf(const Raster& image) {
    const std::vector<Complex> values = image.values();
    const auto top = std::ranges::max_element(values, {}, powerOf);
    const auto reach = [&](std::ptrdiff_t stride) {
        std::ptrdiff_t i = 1;
        while (powerOf(top[i * stride]) > powerOf(*top) / 2) {
            ++i;
        }
        const double outer = powerOf(top[i * stride]);
        return static_cast<double>(i) -
               (powerOf(*top) / 2 - outer) / (powerOf(top[(i - 1) * stride]) - outer);
    };
    const auto width = static_cast<std::ptrdiff_t>(image.width());
    return {static_cast<std::size_t>(top - values.begin()),
            *top,
            {reach(1) + reach(-1), reach(width) + reach(-width)}};
}

/// The samples whose plain sum is the image with these settings.
std::vector<Complex> weighted(const std::vector<Complex>& samples, const sar::Collection& c,
                              const sar::FocusSettings& settings) {
    const sar::PulseBlock pulses = settings.pulsesOf(c);
    const std::vector<double> azimuth = taperWeights(settings.azimuthWindow, pulses.count);
    const std::vector<double> range = sar::rangeWeights(c, settings.rangeWindow);
    double plainEnergy = 0;
    double energy = 0;
    for (std::size_t k = 0; k < range.size(); ++k) {
        plainEnergy += static_cast<double>(c.pulses) * powerOf(c.waveform[k]);
        energy += std::reduce(azimuth.begin(), azimuth.end()) * range[k] * powerOf(c.waveform[k]);
    }
    std::vector<Complex> result(samples.size());
    for (std::size_t q = pulses.first; q < pulses.first + pulses.count; ++q) {
        for (std::size_t k = 0; k < range.size(); ++k) {
            const double gain = azimuth[q - pulses.first] * range[k] * plainEnergy / energy;
            result[q * range.size() + k] =
                samples[q * range.size() + k] * Complex(std::polar(gain, settings.corrections[q]));
        }
    }
    return result;
}

RailSetup changed(RailSetup setup, const std::function<void(RailSetup&)>& change) {
    change(setup);
    return setup;
}

} // namespace

class OmegaKTest : public QObject {
    Q_OBJECT

private slots:
    static void equalsTheDirectSum_data() {
        QTest::addColumn<RailSetup>("setup");
        QTest::addColumn<double>("limit");
        const auto row = [](const char* name, const RailSetup& setup, double limit = -55) {
            QTest::newRow(name) << setup << limit;
        };
        const auto pixels = [](double middle, double spacing, std::size_t count) {
            return Axis::around(middle, spacing, count);
        };
        row("a rail in a chamber", {});
        row("pixels on the steps", {.x = pixels(0, 0.015, 81), .y = pixels(0, 0.015, 70)});
        row("along y, backwards, on the far side", {.middle = {3, 0.3, 0}, .step = {0, -0.01, 0}});
        row("above the pixels", {.middle = {0.2, -2, 1.5}});
        row("over the pixels", {.middle = {0, 0.1, 1.5}});
        row("oblique and tilted", {.middle = {1.5, -2.5, 0.4}, .step = {0.012, 0.008, 0.001}});
        row("steps of two wavelengths", {.step = {0.06, 0, 0}, .columns = 31});
        row("coarse pixels", {.x = pixels(0, 0.12, 16), .y = pixels(0, 0.17, 12)});
        row("fine pixels", {.x = pixels(0.3, 2e-4, 40), .y = pixels(0, 2e-4, 50)}, -45);
        row("beyond the rail's end", {.x = pixels(2.5, 0.011, 100)});
        row("deeper than the frequencies allow", {.y = pixels(3, 0.03, 350)});
        for (const std::size_t count : {20U, 150U, 600U, 2500U, 5000U, 24000U}) {
            row(qPrintable(QString("%1 depths").arg(count)),
                {.middle = {0, -100, 0},
                 .step = {0.15, 0, 0},
                 .columns = 12,
                 .frequency = {8e9, 1e6, 1300},
                 .x = pixels(0, 0.15, 4),
                 .y = pixels(0, 0.002, count)},
                -50);
        }
        row("across the rail", {.middle = {0, -0.3, 0}, .y = pixels(0, 0.021, 120)});
        row("mirrored in the rail", {.middle = {0, -0.21, 0}, .y = pixels(0, 0.007, 120)}, -50);
        row("far away", {.middle = {0, -300, 0}, .x = pixels(4, 1, 20)});
        row("from orbit", {.middle = {0, -450e3, 600e3},
                           .step = {20, 0, 0},
                           .frequency = {9.6e9, 1e6, 64},
                           .x = pixels(0, 2, 64),
                           .y = pixels(0, 2, 64)});
        row("antennas apart", {.separation = {0.12, 0.01, 0.1}});
        row("antennas apart, above", {.middle = {0, -2, 1.5}, .separation = {0, 0.08, 0}});
        row("a long wave, close by",
            {.middle = {0, -0.6, 0}, .separation = {0.1, 0, 0}, .frequency = {0.5e9, 25e6, 101}});
        row("from zero hertz", {.frequency = {0, 100e6, 101}});
        row("from zero hertz, close by", {.middle = {0, -0.6, 0}, .frequency = {0, 20e6, 301}});
        row("only a few frequencies from zero", {.frequency = {0, 1e9, 9}});
        row("antennas far apart in depth", {.separation = {0, 1, 0}});
        row("antennas askew", {.separation = {0.2, 0.2, 0}}, -45);
        row("antennas askew, close by",
            {.middle = {0, -0.7, 0}, .separation = {0.1, 0.1, 0}, .frequency = {0.5e9, 25e6, 101}});
        row("one frequency", {.frequency = {10e9, 1e6, 1}});
        row("one pixel", {.x = pixels(0.1, 1, 1), .y = pixels(0, 1, 1)});
        row("two pulses", {.columns = 2});
        row("a raster", rasterSetup());
        row("a serpentine along y", changed(rasterSetup(), [](RailSetup& setup) {
                setup.step = {0, -0.006, 0};
                setup.rowStep = {0.006, 0, 0};
                setup.isSerpentine = true;
            }));
        row("a turned raster, with antennas apart", changed(rasterSetup(), [](RailSetup& setup) {
                setup.step = {0.004, 0.003, 0};
                setup.rowStep = {-0.006, 0.008, 0};
                setup.separation = {0.05, 0.02, 0};
            }));
        row("an upright raster", changed(rasterSetup(), [](RailSetup& setup) {
                setup.middle = {0, -0.6, 0.05};
                setup.rowStep = {0, 0, 0.01};
            }));
    }

    static void equalsTheDirectSum() {
        QFETCH(const RailSetup, setup);
        QFETCH(const double, limit);
        const sar::Collection collection = setup.collection();
        const std::vector<Complex> samples = noiseFor(collection);
        const DirectPixels expected(collection, samples, setup.settings().grid);
        for (const auto& backend : backends()) {
            const double error = expected.errorOf(
                *focus(collection, samples, setup.settings(), contextFor(backend)));
            qInfo("%s: %.1f dB", backend->name().c_str(), error);
            CW_VERIFY_BELOW(error, limit);
        }
    }

    static void agreesOnEveryInstructionSet() {
        const RailSetup setup{.middle = {0, -0.9, 0}, .columns = 60, .frequency = {8e9, 4e7, 43}};
        const sar::Collection collection = setup.collection();
        const std::vector<Complex> samples = noiseFor(collection);
        const DirectPixels expected(collection, samples, setup.settings().grid);
        onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            CW_VERIFY_BELOW(expected.errorOf(
                                *focus(collection, samples, setup.settings(), contextFor(backend))),
                            -40);
        });
    }

    static void focusesNearPointsAsBackprojectionDoes_data() {
        QTest::addColumn<RailSetup>("setup");
        const Axis fine = Axis::around(0, 0.004, 300);
        QTest::newRow("a rail") << RailSetup{.x = fine, .y = fine};
        QTest::newRow("a rail, close and raised")
            << RailSetup{.middle = {-1, 0, 0.5}, .step = {0, 0.01, 0}, .x = fine, .y = fine};
        QTest::newRow("a raster") << rasterSetup();
    }

    static void focusesNearPointsAsBackprojectionDoes() {
        QFETCH(const RailSetup, setup);
        const sar::Collection collection = setup.collection();
        sar::FocusSettings exact = setup.settings();
        exact.method = sar::Method::exact;
        for (const std::size_t eighths : {1U, 4U, 7U}) {
            const std::vector<Complex> samples =
                echoOf(collection, {setup.x.at(setup.x.count * eighths / 8),
                                    setup.y.at(setup.y.count * eighths / 8), 0});
            const Peak expected =
                peakOf(*focus(collection, samples, exact, contextFor(backends().front())));
            for (const auto& backend : backends()) {
                const Peak actual =
                    peakOf(*focus(collection, samples, setup.settings(), contextFor(backend)));
                QCOMPARE(actual.index, expected.index);
                CW_VERIFY_BELOW(std::abs(actual.value - Complex(1)), 0.01);
                CW_COMPARE_NEAR(actual.widths[0] / expected.widths[0], 1, 0.01);
                CW_COMPARE_NEAR(actual.widths[1] / expected.widths[1], 1, 0.01);
            }
        }
    }

    static void leavesNoGhostOfAPointOutsideTheImage() {
        const RailSetup setup{.step = {0.005, 0, 0}, .columns = 361};
        const sar::Collection collection = setup.collection();
        for (const double x : {-5.0, -3.0, 1.805, 3.61, 4.5}) {
            const auto image = focus(collection, echoOf(collection, {x, 0, 0}), setup.settings(),
                                     contextFor(backends().back()));
            CW_VERIFY_BELOW(image->peak(), 0.005);
        }
    }

    static void appliesWindowsWaveformsAndCorrections() {
        for (const RailSetup& setup : {RailSetup{}, rasterSetup()}) {
            sar::Collection collection = setup.collection();
            const Random random(1, "weights");
            for (std::size_t k = 0; k < collection.waveform.size(); ++k) {
                collection.waveform[k] =
                    Complex(std::polar(3 + random.uniform(k), 0.1 * static_cast<double>(k * k)));
            }
            std::ranges::fill(collection.referenceDelay, 0);
            sar::FocusSettings settings = setup.settings();
            settings.rangeWindow = Taper::taylor;
            settings.azimuthWindow = Taper::hann;
            settings.pulses = {{17, 80}};
            for (std::size_t q = 0; q < collection.pulses; ++q) {
                settings.corrections.push_back(6 * random.uniform(q));
            }
            const std::vector<Complex> samples = noiseFor(collection);
            const DirectPixels expected(collection, weighted(samples, collection, settings),
                                        settings.grid);
            for (const auto& backend : backends()) {
                CW_VERIFY_BELOW(
                    expected.errorOf(*focus(collection, samples, settings, contextFor(backend))),
                    -55);
            }
        }
    }

    static void givesManySlices() {
        for (const RailSetup& setup : {rasterSetup(), RailSetup{.middle = {0, -2, 1}}}) {
            const sar::Collection collection = setup.collection();
            const std::vector<Complex> samples = noiseFor(collection);
            const sar::FocusSettings settings = setup.settings();
            const Axis heights{0.15, -0.02, 24};
            MemoryCube cube(collection, samples);
            for (const auto& backend : backends()) {
                const auto slices = sar::focusSlices(cube, settings, heights, labelsFor(settings),
                                                     contextFor(backend));
                QCOMPARE(slices.size(), heights.count);
                for (const std::size_t i : {0U, 9U, 23U}) {
                    const DirectPixels expected(collection, samples, settings.grid, heights.at(i));
                    CW_VERIFY_BELOW(expected.errorOf(*slices[i]), -55);
                }
            }
        }
    }

    static void worksInLittleMemory() {
        const RailSetup setup{.frequency = {8e9, 5e6, 801}, .y = Axis::around(0, 0.004, 300)};
        const sar::Collection collection = setup.collection();
        const std::vector<Complex> samples = noiseFor(collection);
        const sar::FocusSettings settings = setup.settings();
        const DirectPixels expected(collection, samples, settings.grid);
        const auto least =
            static_cast<std::size_t>(sar::planOmegaK(collection, settings)->demand().fixedBytes);
        for (const auto& backend : backends()) {
            const RunContext tight = contextFor(backend, least + 100'000);
            CW_VERIFY_BELOW(expected.errorOf(*focus(collection, samples, settings, tight)), -45);
            const RunContext tooTight = contextFor(backend, least / 2);
            CW_VERIFY_CONTAINS(refusal([&] { focus(collection, samples, settings, tooTight); }),
                               "--memory");
        }
    }

    static void reportsProgressAndStops() {
        const RailSetup setup{.middle = {0, -0.3, 0}, .frequency = {8e9, 5e6, 801}};
        const sar::Collection collection = setup.collection();
        const std::vector<Complex> samples = noiseFor(collection);
        RunContext context = contextFor(cpu::open(1));
        std::vector<double> shares;
        context.onProgress = [&](double done) { shares.push_back(done); };
        focus(collection, samples, setup.settings(), context);
        QVERIFY(std::ranges::is_sorted(shares));
        QCOMPARE(shares.back(), 1.0);

        std::stop_source stop;
        context.stop = stop.get_token();
        context.onProgress = [&](double done) {
            if (done > 0.2 && done < 0.9) {
                stop.request_stop();
            }
        };
        CW_VERIFY_CONTAINS(
            refusal<Cancelled>([&] { focus(collection, samples, setup.settings(), context); }),
            "interrupted");
    }

    static void allowsForRoundedPositions() {
        const RailSetup setup;
        sar::Collection collection = setup.collection();
        const Random random(1, "positions");
        for (std::size_t q = 0; q < collection.pulses; ++q) {
            const Complex off = 8e-5F * random.complexNormal(q);
            collection.txPosition[q] = collection.txPosition[q] + Vec3{off.real(), off.imag(), 0};
        }
        collection.rxPosition = collection.txPosition;
        const std::vector<Complex> samples = noiseFor(collection);
        const DirectPixels expected(collection, samples, setup.settings().grid);
        CW_VERIFY_BELOW(expected.errorOf(*focus(collection, samples, setup.settings(),
                                                contextFor(backends().front()))),
                        -45);
    }

    static void namesWhatItCannotFocus() {
        const auto refusalOf = [](const auto& spoil) {
            sar::Collection collection = RailSetup().collection();
            sar::FocusSettings settings = RailSetup().settings();
            spoil(collection, settings);
            return refusal([&] { sar::planOmegaK(collection, settings); });
        };
        const QString uneven = refusalOf([](sar::Collection& c, auto&) {
            c.txPosition[40].y += 0.002;
            c.rxPosition = c.txPosition;
        });
        CW_VERIFY_CONTAINS(uneven, "pulse 41 is 2");
        CW_VERIFY_CONTAINS(uneven, "--method factorized");
        CW_VERIFY_CONTAINS(refusalOf([](sar::Collection& c, auto&) {
                               std::ranges::fill(c.txPosition, Vec3{0, -3, 0});
                           }),
                           "move together");
        CW_VERIFY_CONTAINS(refusalOf([](sar::Collection& c, auto&) {
                               std::ranges::fill(c.txPosition, Vec3{0, -3, 0});
                               c.rxPosition = c.txPosition;
                           }),
                           "an antenna that moves");
        CW_VERIFY_CONTAINS(
            refusalOf([](sar::Collection& c, auto&) {
                c = RailSetup{.middle = {0, 0, 0.2}, .separation = {0, 0.1, 0}}.collection();
            }),
            "closer together");
        CW_VERIFY_CONTAINS(refusalOf([](sar::Collection& c, auto&) { c.receivers = 2; }),
                           "one receiver");
        CW_VERIFY_CONTAINS(refusalOf([](sar::Collection& c, auto&) { c.beams.resize(c.pulses); }),
                           "beam");
        CW_VERIFY_CONTAINS(
            refusalOf([](auto&, sar::FocusSettings& s) { s.grid.surface.body = wgs84; }), "plane");
        CW_VERIFY_CONTAINS(refusalOf([](auto&, sar::FocusSettings& s) { s.grid.x.step = 1e4; }),
                           "cannot span");
    }
};

CW_TEST_SUITE(OmegaKTest)
#include "omega_k_test.moc"
