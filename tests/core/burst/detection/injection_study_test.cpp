// Bursts go through the simulator and a search with every default, and are held against an ideal
// boxcar on the raw data. CHIRPWRIGHT_FULL_STUDY=1 takes the whole grid and prints each burst.

#include "core/burst/detection/bow_tie.hpp"
#include "core/burst/model/telescope.hpp"
#include "tests/core/burst/detection/searching.hpp"
#include "tests/core/burst/model/spectra.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

#include <numeric>

using namespace cw;
using namespace cw::burst;

namespace {

constexpr int blockTiles = 2;
constexpr int blockSamples = blockTiles * tileSamples;
constexpr double injectedSnr = 25;

struct Injected {
    /// In samples.
    double time = 0;
    double width = 0;
    const char* shape = "";
};

/// The plainly dedispersed series about one burst.
struct Series {
    std::int64_t first = 0;
    std::vector<double> values{};
};

/// Each channel loses the level that the simulator gave it, and is scaled by its measured noise.
std::vector<Series> dedisperseRaw(Simulation simulation, double dm, std::vector<Series> all) {
    const Band band = simulation.band;
    const std::size_t channels = band.frequencies.size();
    const auto data = simulate(simulation);
    simulation.sky = {};
    simulation.noise = false;
    simulation.type = SampleType::float32;
    const auto levels = simulate(simulation);
    std::vector<double> noise(channels);
    for (std::int64_t first = 0; first < simulation.samples; first += tileSamples) {
        const std::int64_t count = std::min<std::int64_t>(tileSamples, simulation.samples - first);
        const std::vector<float> raw = test::spectraOf(*data, first, count);
        const std::vector<float> level = test::spectraOf(*levels, first, count);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            const auto at = [&](std::int64_t t) {
                return double{raw[t * channels + channel]} - level[t * channels + channel];
            };
            if (first == 0) {
                for (std::int64_t t = 0; t < count; ++t) {
                    noise[channel] += at(t) * at(t);
                }
                noise[channel] = std::sqrt(noise[channel] / static_cast<double>(count));
            }
            const std::int64_t delay = std::llround(band.delay(dm, static_cast<int>(channel)));
            for (Series& series : all) {
                const std::int64_t origin = series.first + delay - first;
                const std::int64_t end = std::min(origin + std::ssize(series.values), count);
                for (std::int64_t t = std::max<std::int64_t>(origin, 0); t < end; ++t) {
                    series.values[t - origin] += at(t) / noise[channel];
                }
            }
        }
    }
    return all;
}

/// Of every width up to 100 samples, and in steps of 1 % beyond, at every sample.
double bestBoxcar(const Series& series, int channels) {
    std::vector<double> sums(series.values.size() + 1);
    std::partial_sum(series.values.begin(), series.values.end(), sums.begin() + 1);
    double best = 0;
    for (std::size_t width = 1; width < sums.size(); width += 1 + width / 100) {
        for (std::size_t first = 0; first + width < sums.size(); ++first) {
            best = std::max(best, (sums[first + width] - sums[first]) /
                                      std::sqrt(static_cast<double>(width) * channels));
        }
    }
    return best;
}

/// Bursts at one DM share a recording. Every other one arrives on the boundary of two blocks.
std::vector<Injected> layOut(const Band& band, double dm, const std::vector<double>& widths) {
    std::vector<Injected> bursts;
    double boundary = blockSamples;
    for (const double width : widths) {
        if (band.sweep(dm) >= 10 * width) {
            // Clear of the others' zero-DM troughs, as far as those are deep.
            const double room =
                std::min(band.sweep(dm) + 2 * width, 50 * smearedWidth(band, dm, width));
            boundary += blockSamples * std::ceil((room + 1200) / blockSamples);
            const std::size_t index = bursts.size();
            bursts.push_back({index % 2 == 0 ? boundary - 0.5 : boundary + 777.13 + 0.29 * width,
                              width, index % 4 < 2 ? "gaussian" : "boxcar"});
        }
    }
    return bursts;
}

struct Grid {
    const char* preset;
    double highestDm;
    std::vector<double> dms;
    std::vector<double> widths;
};

Scenario scenarioOf(const Grid& grid, const Band& band, double dm,
                    const std::vector<Injected>& bursts) {
    const double samples = std::max(bursts.back().time + band.sweep(dm) + 2 * blockSamples,
                                    band.sweep(grid.highestDm) + 1);
    std::vector<std::string> settings{
        fmt::format("telescope.preset={}", grid.preset), fmt::format("seed={:.0f}", dm),
        fmt::format("telescope.duration={}", samples * band.sampleTime),
        fmt::format("search.max_dm={}", grid.highestDm), fmt::format("burst={}", bursts.size())};
    for (std::size_t i = 0; i < bursts.size(); ++i) {
        const auto set = [&](const char* key, auto value) {
            settings.push_back(fmt::format("burst.{}.{}={}", i + 1, key, value));
        };
        set("time", bursts[i].time * band.sampleTime);
        set("width", bursts[i].width * band.sampleTime);
        set("shape", bursts[i].shape);
        set("dm", dm);
        set("snr", injectedSnr);
    }
    return test::burstScenario(settings);
}

double snrNear(std::span<const Candidate> candidates, const Band& band, double dm,
               const Injected& burst) {
    const double width = smearedWidth(band, dm, burst.width);
    for (const Candidate& candidate : candidates) {
        if (std::abs(candidate.time / band.sampleTime - burst.time) < width + 1 &&
            std::abs(band.sweep(candidate.dm - dm)) < 2 * width + 1) {
            return candidate.snr;
        }
    }
    return 0;
}

/// Adds each burst's share of the ideal S/N, and returns the number of other candidates.
std::ptrdiff_t study(const Grid& grid, double dm, const RunContext& context, bool prints,
                     std::vector<double>& shares) {
    const Band band =
        simulationOf(test::burstScenario({fmt::format("telescope.preset={}", grid.preset)})).band;
    const std::vector<Injected> bursts = layOut(band, dm, grid.widths);
    const Scenario scenario = scenarioOf(grid, band, dm, bursts);
    std::vector<Series> series;
    for (const Injected& burst : bursts) {
        const double half = 1.5 * smearedWidth(band, dm, burst.width) + 4;
        series.push_back({std::llround(burst.time - half),
                          std::vector<double>(static_cast<std::size_t>(2 * half))});
    }
    series = dedisperseRaw(simulationOf(scenario), dm, series);
    const auto [clusters, refined] = test::findBursts(Setup(scenario), context, blockTiles);
    for (std::size_t i = 0; i < bursts.size(); ++i) {
        const double ideal = bestBoxcar(series[i], band.channels());
        shares.push_back(snrNear(refined.candidates, band, dm, bursts[i]) / ideal);
        if (prints || shares.back() < 0.85) {
            qInfo("%s, DM %g, %s of %g: ideal S/N %.1f, search %.3f, refined %.3f", grid.preset, dm,
                  bursts[i].shape, bursts[i].width, ideal,
                  snrNear(clusters.strongest, band, dm, bursts[i]) / ideal, shares.back());
        }
    }
    return std::ssize(refined.candidates) - std::ssize(bursts);
}

} // namespace

class InjectionStudyTest : public QObject {
    Q_OBJECT

private slots:
    static void recoversTheIdealSnr_data() {
        QTest::addColumn<bool>("isLow");
        QTest::newRow("L band") << false;
        QTest::newRow("40-85 MHz") << true;
    }

    static void recoversTheIdealSnr() {
        QFETCH(const bool, isLow);
        const bool isFull = qEnvironmentVariableIsSet("CHIRPWRIGHT_FULL_STUDY");
        Grid grid = isLow ? Grid{"nenufar", 30, {1, 27}, {1, 30, 1000}}
                          : Grid{"l-band", 2000, {21, 2000}, {1, 10, 300}};
        if (isFull) {
            grid.highestDm = isLow ? 300 : 2040;
            grid.dms = isLow ? std::vector<double>{1, 2.7, 8, 27, 100, 300}
                             : std::vector<double>{20, 61, 205, 610, 1000, 2000, 2040};
            grid.widths = {1, 1, 2, 2, 3, 3, 9, 9, 30, 30, 100, 100, 300, 300, 1000, 1000};
        }
        for (const auto& backend : test::backends()) {
            std::vector<double> shares;
            std::ptrdiff_t others = 0;
            for (const double dm : grid.dms) {
                others += study(grid, dm, test::contextFor(backend), isFull, shares);
            }
            std::ranges::sort(shares);
            qInfo("%s: %zu bursts, least %.3f, median %.3f, most %.3f; %td other candidates",
                  backend->name().c_str(), shares.size(), shares.front(), shares[shares.size() / 2],
                  shares.back(), others);
            QVERIFY(shares[shares.size() / 2] >= 0.95);
            QVERIFY(shares.front() >= 0.85);
            // Integrating each channel's sweep beats a boxcar, but only by so much.
            CW_VERIFY_BELOW(shares.back(), 1.4);
            QCOMPARE(others, 0);
        }
    }
};

CW_TEST_SUITE(InjectionStudyTest)
#include "injection_study_test.moc"
