#include "app/bench/radar_sums.hpp"
#include "core/base/random.hpp"
#include "core/cpu/cpu_backend.hpp"
#include "core/radar/engine/chain.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <bit>

using namespace cw;
using radar::Cell;
using radar::ChainPlan;

namespace {

/// A chain whose filters and samples are random.
struct Shape {
    int pulses = 3;
    int ranges = 70;
    int taps = 1;
    int filters = 1;
    /// With a beat size, the taps are the samples.
    int beatSize = 0;
    /// The least that the FFT allows, if 0.
    int dopplers = 0;
    int bankTaps = 0;
    int groups = 1;
    int mostOffset = 5;
    int canceller = 0;
    int looks = 1;
    int sets = 1;
    float amplitude = 1;
};

std::vector<Complex> noise(std::size_t count, double amplitude, std::uint32_t item) {
    const Random random(1, "noise", item);
    std::vector<Complex> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = static_cast<float>(amplitude) * random.complexNormal(i);
    }
    return values;
}

std::vector<float> gains(std::size_t count, std::uint32_t item) {
    const Random random(1, "gains", item);
    std::vector<float> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = static_cast<float>(0.5 + random.uniform(i));
    }
    return values;
}

radar::FilterGroup groupOf(const Shape& shape, const ChainPlan& plan, int index) {
    const std::size_t each = std::size_t{1} * shape.pulses * shape.bankTaps;
    radar::FilterGroup group{(index + 1) % shape.filters,
                             {},
                             noise(each * plan.dopplers, 1 / std::sqrt(each), 10 + index),
                             gains(shape.ranges, 10 + index)};
    const Random random(1, "offsets", index);
    for (int q = 0; q < shape.pulses; ++q) {
        // The first pulse keeps the map from being empty.
        const double share = q == 0 ? 0 : 2 * random.uniform(q) - 1;
        group.offsets.push_back(static_cast<int>(share * shape.mostOffset) - shape.bankTaps / 2);
    }
    return group;
}

ChainPlan planOf(const Shape& shape) {
    ChainPlan plan;
    plan.pulses = shape.pulses;
    plan.ranges = shape.ranges;
    plan.samples = shape.beatSize > 0 ? shape.taps : shape.ranges + shape.taps - 1;
    plan.dopplers = shape.dopplers > 0
                        ? shape.dopplers
                        : static_cast<int>(std::bit_ceil<unsigned>(std::max(shape.pulses, 2)));
    plan.looks = shape.looks;
    plan.cancellerOrder = shape.canceller;
    plan.range = {shape.taps,
                  noise(std::size_t{1} * shape.taps * shape.filters, 1 / std::sqrt(shape.taps), 1),
                  shape.beatSize};
    plan.bank.taps = shape.bankTaps;
    for (int group = 0; shape.bankTaps > 0 && group < shape.groups; ++group) {
        plan.bank.groups.push_back(groupOf(shape, plan, group));
    }
    if (!plan.usesBank()) {
        plan.fft = {gains(plan.pulses, 1), gains(plan.dopplers, 2)};
    }
    // A cell crosses if it has eight times the mean of its two neighbours in range.
    plan.cfar.window.rangeReach = 1;
    plan.cfar.rowClass.assign(plan.dopplers, 0);
    plan.cfar.factor.assign(plan.ranges, 8);
    plan.cfar.beforeWeight.assign(plan.ranges, 0.5F);
    plan.cfar.afterWeight.assign(plan.ranges, 0.5F);
    plan.cfar.rank.assign(plan.ranges, 1);
    return plan;
}

std::vector<Cell> process(radar::Chain& chain, Backend& backend, std::span<const Complex> samples) {
    const Buffer<Complex> buffer = backend.allocate<Complex>(samples.size());
    backend.copy(buffer.data(), samples.data(), samples.size());
    return chain.process(buffer.data(),
                         static_cast<int>(samples.size() / chain.plan().samplesPerStream()));
}

struct Reference {
    std::vector<Cell> cells;
    std::vector<double> powers;

    void addColumns(const ChainPlan& plan, const Complex* samples, int map, int first, int count) {
        const Complex* set =
            samples + plan.samplesPerStream() * plan.looks * (map / plan.hypotheses());
        for (const double power :
             bench::directMap(plan, set, map % plan.hypotheses(), first, count)) {
            powers.push_back(power);
        }
        for (int i = 0; i < plan.dopplers * count; ++i) {
            cells.push_back({map, i / count, first + i % count});
        }
    }

    [[nodiscard]] double errorOf(const radar::Chain& chain) const {
        const std::vector<float> actual = chain.powers(cells);
        bench::RelativeError error;
        for (std::size_t i = 0; i < actual.size(); ++i) {
            error.add(actual[i], powers[i]);
        }
        return error.value();
    }
};

/// Every cell where that is quick, and otherwise columns spread from one end to the other.
Reference referenceOf(const ChainPlan& plan, const std::vector<Complex>& samples, int maps) {
    constexpr double mostProducts = 1e6;
    const double column = 1.0 * maps * plan.looks * plan.pulses *
                          (plan.range.taps + plan.dopplers * std::max(plan.bank.taps, 1));
    const int columns = static_cast<int>(std::max(mostProducts / column, 2.0));
    Reference reference;
    for (int map = 0; map < maps; ++map) {
        if (columns >= plan.ranges) {
            reference.addColumns(plan, samples.data(), map, 0, plan.ranges);
        }
        for (int i = 0; columns < plan.ranges && i < columns; ++i) {
            reference.addColumns(plan, samples.data(), map, i * (plan.ranges - 1) / (columns - 1),
                                 1);
        }
    }
    return reference;
}

/// On CUDA the bank works in half precision.
double toleranceOf(const ChainPlan& plan, const Backend& backend) {
    return plan.usesBank() && !backend.sharesHostMemory() ? 1e-3 : 1e-5;
}

void checkAgainstDirectSums(const Shape& shape) {
    const ChainPlan plan = planOf(shape);
    const int streams = shape.sets * shape.looks;
    const std::vector<Complex> samples =
        noise(streams * plan.samplesPerStream(), shape.amplitude, 2);
    const Reference reference = referenceOf(plan, samples, shape.sets * plan.hypotheses());
    test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
        radar::Chain chain(plan, *backend, streams + shape.looks, false);
        // Nothing of an earlier block may linger.
        const std::vector<Complex> spoilt(samples.size() + shape.looks * plan.samplesPerStream(),
                                          {NAN, NAN});
        process(chain, *backend, spoilt);
        process(chain, *backend, samples);
        QCOMPARE(chain.maps(), shape.sets * plan.hypotheses());
        CW_VERIFY_BELOW(reference.errorOf(chain), toleranceOf(plan, *backend));
    });
}

void addRow(const char* name, const Shape& shape) {
    QTest::newRow(name) << shape;
}

void addBothDopplerFilters() {
    QTest::addColumn<Shape>("shape");
    addRow("FFT", {.pulses = 16, .ranges = 601, .taps = 20, .filters = 2, .sets = 2});
    addRow("bank", {.pulses = 9,
                    .ranges = 601,
                    .taps = 20,
                    .dopplers = 21,
                    .bankTaps = 5,
                    .groups = 2,
                    .sets = 2});
}

} // namespace

Q_DECLARE_METATYPE(Shape)

class ChainTest : public QObject {
    Q_OBJECT

private slots:
    static void matchesDirectSums_data() {
        QTest::addColumn<Shape>("shape");
        addRow("one cell", {.pulses = 1, .ranges = 1});
        addRow("one tap, three filters", {.pulses = 2, .ranges = 333, .filters = 3, .sets = 2});
        addRow("two taps", {.ranges = 1531, .taps = 2});
        addRow("taps fill the samples", {.ranges = 1, .taps = 257, .filters = 2});
        addRow("taps fill a segment", {.ranges = 3, .taps = 256});
        addRow("one full segment", {.pulses = 1, .ranges = 244, .taps = 13});
        addRow("a range past a segment", {.pulses = 1, .ranges = 245, .taps = 13});
        addRow("five filters", {.pulses = 2, .ranges = 5000, .taps = 750, .filters = 5});
        addRow("1000 taps", {.pulses = 1, .ranges = 8001, .taps = 1000, .sets = 3});
        addRow("6000 taps", {.pulses = 2, .ranges = 30011, .taps = 6000});
        addRow("dechirped, one sample", {.ranges = 1, .beatSize = 1});
        addRow("dechirped", {.pulses = 5, .ranges = 128, .taps = 128, .beatSize = 128, .sets = 2});
        addRow("dechirped, padded", {.ranges = 301, .taps = 99, .beatSize = 640});
        addRow("dechirped, prime", {.ranges = 50, .taps = 101, .beatSize = 101, .looks = 2});
        for (int dopplers = 2; dopplers <= 8192; dopplers *= 2) {
            QTest::addRow("%d Dopplers", dopplers)
                << Shape{.pulses = std::min(dopplers - 1, 19), .ranges = 17, .dopplers = dopplers};
        }
        addRow("65536 Dopplers", {.ranges = 2, .dopplers = 65536});
        addRow("128 pulses", {.pulses = 128, .ranges = 33});
        addRow("1000 pulses", {.pulses = 1000, .ranges = 1});
        addRow("looks", {.pulses = 7, .taps = 9, .filters = 2, .looks = 3, .sets = 2});
        addRow("canceller", {.pulses = 2, .ranges = 2100, .filters = 2, .canceller = 1, .sets = 2});
        addRow("third-order canceller", {.pulses = 11, .taps = 4, .canceller = 3, .looks = 2});
        addRow("tiny", {.taps = 30, .amplitude = 1e-14F});
        addRow("huge", {.taps = 30, .amplitude = 1e15F});
    }
    static void matchesDirectSums() {
        QFETCH(const Shape, shape);
        checkAgainstDirectSums(shape);
    }

    static void bankMatchesDirectSums_data() {
        QTest::addColumn<Shape>("shape");
        addRow("one cell", {.pulses = 1, .ranges = 1, .dopplers = 1, .bankTaps = 1});
        addRow("more taps than ranges", {.pulses = 2, .ranges = 5, .dopplers = 3, .bankTaps = 32});
        for (const int taps : {1, 2, 7, 11, 16, 17, 31, 32}) {
            QTest::addRow("%d taps", taps)
                << Shape{.ranges = 131, .dopplers = 17, .bankTaps = taps};
            QTest::addRow("%d taps, long", taps)
                << Shape{.pulses = 2, .ranges = 3301, .dopplers = 2, .bankTaps = taps};
        }
        addRow("the paper's", {.pulses = 40, .ranges = 900, .dopplers = 128, .bankTaps = 11});
        addRow("many pulses", {.pulses = 301, .ranges = 20, .dopplers = 5, .bankTaps = 3});
        addRow("many Dopplers", {.ranges = 20, .dopplers = 1025, .bankTaps = 3});
        addRow("offsets past the ends", {.pulses = 17, .bankTaps = 6, .mostOffset = 100});
        addRow("offsets far past the ends", {.pulses = 9, .bankTaps = 6, .mostOffset = 30000});
        addRow("groups", {.taps = 5, .filters = 3, .bankTaps = 4, .groups = 5, .sets = 3});
        addRow("looks",
               {.ranges = 999, .filters = 2, .bankTaps = 4, .groups = 2, .looks = 3, .sets = 2});
        addRow("canceller", {.pulses = 6, .bankTaps = 4, .canceller = 2});
        addRow("dechirped", {.taps = 64, .beatSize = 128, .bankTaps = 3});
        addRow("tiny", {.bankTaps = 8, .amplitude = 1e-14F});
        addRow("huge", {.bankTaps = 8, .amplitude = 1e15F});
    }
    static void bankMatchesDirectSums() { matchesDirectSums(); }

    static void processesMoreStreamsThanFitTheCache() {
        checkAgainstDirectSums({.pulses = 8, .ranges = 40000, .looks = 2, .sets = 2});
        checkAgainstDirectSums(
            {.pulses = 8, .ranges = 40000, .dopplers = 2, .bankTaps = 2, .groups = 2, .sets = 2});
    }

    static void keepsTheNoiseFarFromAStrongEcho_data() { addBothDopplerFilters(); }
    static void keepsTheNoiseFarFromAStrongEcho() {
        QFETCH(const Shape, shape);
        const ChainPlan plan = planOf(shape);
        std::vector<Complex> samples = noise(plan.samplesPerStream(), 1, 2);
        for (std::size_t q = 0; q < std::size_t{1} * plan.pulses; ++q) {
            samples[q * plan.samples + 40] = 1e6;
        }
        Reference echo;
        echo.addColumns(plan, samples.data(), 0, 20, 20);
        Reference quiet;
        quiet.addColumns(plan, samples.data(), 0, 300, 20);
        test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            radar::Chain chain(plan, *backend, 1, false);
            process(chain, *backend, samples);
            CW_VERIFY_BELOW(echo.errorOf(chain), toleranceOf(plan, *backend));
            // The echo is 120 dB up, so its rounding errors may reach a few per cent of the noise.
            CW_VERIFY_BELOW(quiet.errorOf(chain), 0.05);
        });
    }

    static void findsNothingInSilence_data() { addBothDopplerFilters(); }
    static void findsNothingInSilence() {
        QFETCH(const Shape, shape);
        const ChainPlan plan = planOf(shape);
        test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            radar::Chain chain(plan, *backend, 1, true);
            QVERIFY(
                process(chain, *backend, std::vector<Complex>(plan.samplesPerStream())).empty());
            QVERIFY(std::ranges::all_of(chain.levels(1), [](float level) { return level < -300; }));
        });
    }

    static void showsOneMapInEveryForm_data() { addBothDopplerFilters(); }
    static void showsOneMapInEveryForm() {
        QFETCH(const Shape, shape);
        const ChainPlan plan = planOf(shape);
        const std::vector<Complex> samples = noise(2 * plan.samplesPerStream(), 1, 2);
        Reference map;
        map.addColumns(plan, samples.data(), 3, 0, plan.ranges);
        RasterInfo info;
        info.x.values.count = plan.ranges;
        info.y.values.count = plan.dopplers;
        test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            radar::Chain chain(plan, *backend, 2, true);
            const std::vector<Cell> crossings = process(chain, *backend, samples);
            QVERIFY(std::ranges::is_sorted(crossings) && crossings == chain.detect());
            const std::vector<float> powers = chain.powers(map.cells);
            const std::vector<float> levels = chain.levels(3);
            const std::vector<Complex> amplitudes = chain.snapshot(3, info)->values();
            QCOMPARE(levels.size(), powers.size());
            for (std::size_t i = 0; i < powers.size(); ++i) {
                CW_COMPARE_NEAR(levels[i], toDecibels(powers[i]), 1e-4);
                CW_COMPARE_NEAR(powerOf(amplitudes[i]), powers[i], 1e-6 * powers[i]);
                const int range = map.cells[i].range;
                const float sum =
                    (range > 0 ? powers[i - 1] : 0) + (range + 1 < plan.ranges ? powers[i + 1] : 0);
                QCOMPARE(std::ranges::binary_search(crossings, map.cells[i]), powers[i] > 4 * sum);
            }
        });
    }

    static void doesNotDependOnThreads_data() { addBothDopplerFilters(); }
    static void doesNotDependOnThreads() {
        QFETCH(Shape, shape);
        shape.ranges = 5000;
        const ChainPlan plan = planOf(shape);
        const std::vector<Complex> samples = noise(plan.samplesPerStream(), 1, 2);
        const auto resultOn = [&](int threads) {
            const std::shared_ptr<Backend> backend = cpu::open(threads);
            radar::Chain chain(plan, *backend, 1, true);
            const std::vector<Cell> crossings = process(chain, *backend, samples);
            return std::pair{crossings, chain.levels(1)};
        };
        QVERIFY(resultOn(1) == resultOn(0));
    }
};

CW_TEST_SUITE(ChainTest)
#include "chain_test.moc"
