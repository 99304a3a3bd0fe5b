#include "core/base/error.hpp"
#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/detection/cutout_pass.hpp"
#include "core/burst/model/simulation.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <atomic>
#include <random>

using namespace cw;
using namespace cw::burst;

namespace {

constexpr int channels = 21;
constexpr int samples = 5 * tileSamples;

Band testBand() {
    return evenBand(40e6, 85e6, channels, 5e-3);
}

/// [channel][sample], with some masked.
std::vector<Half> cleanedNoise() {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    std::vector<Half> values(std::size_t{channels} * samples);
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = toHalf(i / samples == 4 || i % 1000 < 90 ? 0 : normal(random));
    }
    return values;
}

Cutout directSum(const std::vector<Half>& values, const Band& band, const CutoutRequest& request) {
    const int rows = (channels + request.channelsPerRow - 1) / request.channelsPerRow;
    std::vector<double> sums(static_cast<std::size_t>(rows) * request.columns);
    std::vector<float> counts(sums.size());
    for (int channel = 0; channel < channels; ++channel) {
        const std::int64_t first = request.first + std::llround(band.delay(request.dm, channel));
        for (std::int64_t t = std::max<std::int64_t>(first, 0); t < samples; ++t) {
            const std::int64_t column = (t - first) / request.samplesPerColumn;
            if (column >= request.columns) {
                break;
            }
            const float value = toFloat(values[std::int64_t{channel} * samples + t]);
            const std::size_t cell =
                std::int64_t{channel} / request.channelsPerRow * request.columns + column;
            sums[cell] += value;
            counts[cell] += value != 0 ? 1 : 0;
        }
    }
    return {request, rows, {sums.begin(), sums.end()}, counts};
}

double largestDifference(const Cutout& one, const Cutout& other) {
    double most = one.counts == other.counts ? 0 : HUGE_VAL;
    for (int row = 0; row < one.rows; ++row) {
        for (int column = 0; column < one.request.columns; ++column) {
            most = std::max<double>(most, std::abs(one.at(row, column) - other.at(row, column)));
        }
    }
    return most;
}

/// Through a ring, so that blocks wrap.
std::vector<Cutout> gatherInBlocks(const std::vector<Half>& values, Backend& backend,
                                   const std::vector<CutoutRequest>& requests, int blockTiles) {
    Gatherer gatherer(testBand(), backend);
    std::vector<OpenCutout> open(requests.size());
    std::ranges::transform(requests, open.begin(),
                           [&](const CutoutRequest& request) { return gatherer.open(request); });
    const int pitch = (blockTiles + 1) * tileSamples;
    const Buffer<Half> ring = backend.allocate<Half>(std::size_t{channels} * pitch);
    for (int first = 0; first < samples; first += blockTiles * tileSamples) {
        const ChannelRows rows{ring.data(), pitch, (first + 2 * tileSamples) % pitch};
        const int count = std::min(blockTiles * tileSamples, samples - first);
        for (int channel = 0; channel < channels; ++channel) {
            for (int t = 0; t < count; t += tileSamples) {
                backend.copy(rows.at(channel, t), &values[channel * samples + first + t],
                             tileSamples);
            }
        }
        gatherer.add(open, rows, first, count);
    }
    std::vector<Cutout> cutouts(open.size());
    std::ranges::transform(open, cutouts.begin(),
                           [&](const OpenCutout& cutout) { return gatherer.fetch(cutout); });
    return cutouts;
}

class CountingSource final : public Source {
public:
    explicit CountingSource(const Simulation& simulation) : source_(simulate(simulation)) {}

    [[nodiscard]] const SourceInfo& info() const override { return source_->info(); }
    void read(std::int64_t first, std::span<std::byte> spectra) const override {
        spectraRead += spectra.size() / info().layout.bytes();
        source_->read(first, spectra);
    }

    mutable std::atomic<std::size_t> spectraRead = 0;

private:
    std::shared_ptr<const Source> source_;
};

} // namespace

class CutoutTest : public QObject {
    Q_OBJECT

private slots:
    static void matchesADirectSum() {
        const std::vector<Half> values = cleanedNoise();
        const std::vector<CutoutRequest> requests{
            {0, 0, samples, 1, 1},    {3.3, 2000, 301, 1, 4},   {12.5, -700, 900, 3, 5},
            {7, 1000, 100, 37, 1},    {40, -9000, 9, 2500, 21}, {0, 0, 2, 1 << 29, 8},
            {-2, 9000, 257, 16, 100}, {1, 90000, 10, 1, 1},     {1e5, -5, 5, 2, 2}};
        std::vector<Cutout> expected(requests.size());
        std::ranges::transform(requests, expected.begin(), [&](const CutoutRequest& request) {
            return directSum(values, testBand(), request);
        });
        test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            for (const int blockTiles : {1, 2, 5}) {
                const auto cutouts = gatherInBlocks(values, *backend, requests, blockTiles);
                for (std::size_t i = 0; i < requests.size(); ++i) {
                    CW_VERIFY_BELOW(largestDifference(cutouts[i], expected[i]), 1e-4);
                }
            }
        });
    }

    static void readsOnlyWhatIsTouched() {
        const Band band = evenBand(1.2e9, 1.6e9, 64, 1e-3);
        const Pulse pulse{.time = 5000, .dm = 300, .width = 8e-3, .snr = 80};
        for (const auto& backend : test::backends()) {
            const CountingSource source({.band = band, .samples = 1 << 24, .sky{{pulse}}});
            const std::vector<CutoutRequest> requests{
                {300, 5'000'000 - 404, 100, 8, 64}, {0, 100, 64, 4, 1}, {0, -500, 10, 1, 1}};
            RunContext context = test::contextFor(backend);
            double progress = 0;
            context.onProgress = [&](double fraction) { progress = fraction; };
            const std::vector<Cutout> cutouts = gatherCutouts(source, {}, requests, context);
            QCOMPARE(std::ranges::max_element(cutouts[0].sums) - cutouts[0].sums.begin(), 50);
            CW_COMPARE_NEAR(cutouts[0].at(0, 50), 75, 10);
            double squares = 0;
            for (int cell = 0; cell < 64 * 64; ++cell) {
                squares += std::pow(cutouts[1].at(cell / 64, cell % 64), 2);
            }
            CW_COMPARE_NEAR(squares / (64 * 64), 1, 0.08);
            QCOMPARE(std::ranges::max(cutouts[2].counts), 0.0F);
            CW_VERIFY_BELOW(source.spectraRead.load(), 100'000U);
            QCOMPARE(progress, 1.0);
        }
    }

    static void takesMorePassesInLittleMemory() {
        const Simulation simulation{.band = testBand(), .samples = samples};
        std::vector<CutoutRequest> requests(60);
        for (int i = 0; i < std::ssize(requests); ++i) {
            requests[i] = {i % 2 * 10.0, std::int64_t{i} * 150, 500, 1, 1};
        }
        for (const auto& backend : test::backends()) {
            const CountingSource once(simulation);
            const CountingSource often(simulation);
            const Demand demand = cleaningDemand(once.info(), {});
            const auto little =
                static_cast<std::size_t>(demand.fixedBytes + demand.bytesPerItem) + (1 << 20);
            const auto roomy = gatherCutouts(once, {}, requests, test::contextFor(backend));
            const auto tight =
                gatherCutouts(often, {}, requests, test::contextFor(backend, little));
            QVERIFY(often.spectraRead > 2 * once.spectraRead);
            for (std::size_t i = 0; i < requests.size(); ++i) {
                QVERIFY(std::ranges::max(roomy[i].counts) > 0);
                CW_VERIFY_BELOW(largestDifference(roomy[i], tight[i]), 1e-4);
            }
        }
    }

    static void stops() {
        std::stop_source stop;
        RunContext context = test::contextFor(test::backends().front());
        context.stop = stop.get_token();
        context.onProgress = [&](double) { stop.request_stop(); };
        const std::vector<CutoutRequest> requests{{0, 0, 1000, 1 << 20, 1}};
        const auto source = simulate({.band = testBand(), .samples = 1 << 30});
        QVERIFY_THROWS_EXCEPTION(Cancelled, gatherCutouts(*source, {}, requests, context));
    }
};

CW_TEST_SUITE(CutoutTest)
#include "cutout_test.moc"
