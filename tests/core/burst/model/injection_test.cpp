#include "core/burst/model/injection.hpp"
#include "tests/core/burst/model/spectra.hpp"
#include "tests/support/memory_source.hpp"
#include "tests/support/suite.hpp"

#include <random>
#include <thread>

using namespace cw::burst;
using namespace cw::test;

namespace {

constexpr std::size_t channels = 48;
constexpr std::size_t samples = 6000;
const Band band = cw::burst::evenBand(1200e6, 1600e6, channels, 1e-3);

/// `value` takes a sample, a channel and a standard normal deviate.
template <class Value, class Make>
std::vector<Value> made(const Make& value) {
    std::mt19937 engine(5);
    std::normal_distribution<double> normal;
    std::vector<Value> values(samples * channels);
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = static_cast<Value>(value(i / channels, i % channels, normal(engine)));
    }
    return values;
}

/// What was added, in the band's order, over the noise that the test gave each stored channel.
template <class Noise>
std::vector<float> addedTo(const std::shared_ptr<const Source>& source, const Pulse& pulse,
                           const Noise& noise) {
    const std::vector<float> before = valuesOf(*source);
    const std::vector<float> after = valuesOf(*inject(source, {{pulse}}));
    std::vector<float> added(after.size());
    for (std::size_t i = 0; i < added.size(); ++i) {
        const std::size_t channel = i % channels;
        added[source->info().layout.ascending ? i + channels - 1 - 2 * channel : i] =
            static_cast<float>((after[i] - before[i]) / noise(channel));
    }
    return added;
}

double snrOf(const std::vector<float>& added, double dm, int live = channels) {
    return tryEveryBoxcar(dedispersed(added, band, dm), live).snr;
}

} // namespace

class InjectionTest : public QObject {
    Q_OBJECT

private slots:
    static void pulsesFollowEachChannelsNoiseDespiteInterference() {
        const auto noise = [](std::size_t channel) {
            return 1e3 * static_cast<double>(1 + channel);
        };
        const auto values = made<float>([&](std::size_t t, std::size_t channel, double z) {
            const double drift = 2e-3 * static_cast<double>(t);
            const double spell = t > 1000 && t < 1500 ? 9 : 1;
            return 1e7 + noise(channel) * (z * spell + drift + (t % 97 == 0 ? 50 : 0));
        });
        for (const bool ascending : {false, true}) {
            const auto source = std::make_shared<MemorySource>(band, values, ascending);
            CW_COMPARE_NEAR(snrOf(addedTo(source, {.time = 2, .dm = 400}, noise), 400), 20, 0.4);
        }
    }

    static void oneBitDataKeepFaintAndBrightPulses() {
        for (const auto& [threshold, ones] : {std::pair{0.0, 0.5}, {1.8808, 0.03}}) {
            const auto source = std::make_shared<MemorySource>(
                band, made<std::uint8_t>([threshold](auto, std::size_t channel, double z) {
                    // With few channels, spectra of only zeros would count as lost.
                    return (z > threshold) != (channel % 2 == 0);
                }));
            const auto noise = [ones](auto) { return std::sqrt(ones * (1 - ones)); };
            for (const double snr : {0.5, 5000.0}) {
                const Pulse pulse{.time = 1, .dm = 100, .width = 0.01, .snr = snr};
                CW_COMPARE_NEAR(snrOf(addedTo(source, pulse, noise), 100) / snr, 1, 0.04);
            }
        }
    }

    static void deadChannelsAndLostSpectraStayAsTheyAre() {
        const auto source = std::make_shared<MemorySource>(
            band, made<float>([](std::size_t t, std::size_t channel, double z) {
                if (t >= 3000) {
                    return 0.0;
                }
                return channel == 40 ? NAN : 100.1 + (channel < 12 ? 0 : z);
            }));
        source->editInfo().deadChannels = {12, 13, 14, 15};
        const auto unit = [](auto) { return 1; };
        std::vector<float> added = addedTo(source, {.time = 1, .dm = 100}, unit);
        for (std::size_t i = 0; i < 3000 * channels; ++i) {
            QCOMPARE(std::isnan(added[i]), i % channels == 40);
            QVERIFY(i % channels >= 16 || added[i] == 0);
            added[i] = std::isnan(added[i]) ? 0 : added[i];
        }
        CW_COMPARE_NEAR(snrOf(added, 100, channels - 17), 20, 0.4);
        QCOMPARE(snrOf(addedTo(source, {.time = 4, .dm = 100}, unit), 100), 0);
    }

    static void gapsFilledWithAConstantAreNeitherNoiseNorPainted() {
        constexpr std::size_t wide = 64;
        std::mt19937 engine(5);
        std::normal_distribution<float> normal(100, 1);
        std::vector<float> values(samples * wide);
        const auto isGap = [](std::size_t i) { return i / wide % 200 >= 150; };
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = isGap(i) ? 128 : normal(engine);
        }
        const Band grid = cw::burst::evenBand(1200e6, 1600e6, wide, 1e-3);
        const auto source = std::make_shared<MemorySource>(grid, values);
        const auto addedAt = [&](double time) {
            std::vector<float> added = valuesOf(*inject(source, {{{.time = time, .dm = 20}}}));
            std::ranges::transform(added, values, added.begin(), std::minus());
            return tryEveryBoxcar(dedispersed(added, grid, 20), wide).snr;
        };
        CW_COMPARE_NEAR(addedAt(1.05), 20, 0.5);
        QCOMPARE(addedAt(1.16), 0);
    }

    static void aTimeSeriesSmearsNoPulseOfItsOwnDm() {
        const Band whole = cw::burst::evenBand(1200e6, 1600e6, 1, 1e-3);
        const auto source = std::make_shared<MemorySource>(
            whole, made<float>([](auto, auto, double z) { return 3 * z; }));
        source->editInfo().observation.dm = 300;
        const Pulse pulse{.time = 1, .dm = 300, .width = 1e-4};
        CW_COMPARE_NEAR(valuesOf(*inject(source, {{pulse}}))[1000] - valuesOf(*source)[1000], 60,
                        1);
    }

    static void threadsReadTheSameInPieces() {
        const auto noise = simulate({band, samples});
        const Sky sky{.pulsars = {{{.dm = 50, .scattering = 0.02}, 0.3, 0.5}}};
        const auto source = inject(noise, sky);
        std::vector<float> pieces(samples * channels);
        std::vector<std::jthread> readers;
        for (std::int64_t first = 0; first < std::int64_t{samples}; first += 1000) {
            const std::span piece = std::span(pieces).subspan(first * channels, 1000 * channels);
            readers.emplace_back([=] { readFloats(*source, first, piece); });
        }
        readers.clear();
        QVERIFY(pieces == valuesOf(*inject(noise, sky)));
        QVERIFY(pieces != valuesOf(*noise));
        QVERIFY(inject(noise, {}) == noise);
    }
};

CW_TEST_SUITE(InjectionTest)
#include "injection_test.moc"
