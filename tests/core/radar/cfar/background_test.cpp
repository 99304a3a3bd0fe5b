#include "core/radar/cfar/background.hpp"
#include "tests/core/radar/cfar/noise_bench.hpp"
#include "tests/support/suite.hpp"

#include <set>

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

ChainPlan planOf(const std::string& method) {
    const Scenario scenario =
        radarScenario(QString("cfar.pfa=0.05 cfar.range_training=4 cfar.doppler_training=1 "
                              "processing.mti=two-pulse cfar.method=") +
                      method.c_str());
    return designProcessing(scenario, chirpSensor(16)).bursts.front().plan;
}

std::vector<Cell> allCells(const ChainPlan& plan, int maps) {
    std::vector<Cell> cells;
    for (int row = 0; row < maps * plan.dopplers; ++row) {
        for (int range = 0; range < plan.ranges; ++range) {
            cells.push_back({row / plan.dopplers, row % plan.dopplers, range});
        }
    }
    return cells;
}

} // namespace

class BackgroundTest : public QObject {
    Q_OBJECT

private slots:
    static void agreesWithTheKernelsAndIsUnbiased() {
        constexpr int maps = 40;
        for (const std::string& method : fields().cfar.method.choices) {
            const ChainPlan plan = planOf(method);
            const std::vector<Cell> cells = allCells(plan, maps);
            for (const auto& backend : backends()) {
                const Processed processed(plan, *backend,
                                          whiteNoise(maps * plan.samplesPerStream()));
                const std::vector<Background> backgrounds = backgroundsOf(processed.chain, cells);
                double powers = 0;
                double means = 0;
                for (std::size_t i = 0; i < cells.size(); ++i) {
                    const Background& background = backgrounds[i];
                    if (std::abs(background.power / background.threshold - 1) > 1e-4) {
                        QCOMPARE(background.power > background.threshold,
                                 std::ranges::binary_search(processed.crossings, cells[i]));
                    }
                    powers += background.power;
                    means += background.mean;
                }
                CW_COMPARE_NEAR(means / powers, 1, 0.015);
            }
        }
    }

    static void readsOnceAndNoCellTwice() {
        const ChainPlan plan = planOf("cell-averaging");
        std::vector<Cell> cross;
        for (const Cell& cell : allCells(plan, 1)) {
            if (cell.doppler == 0 || cell.range == 50) {
                cross.push_back(cell);
            }
        }
        std::vector<Cell> asked;
        int reads = 0;
        const auto backgrounds = backgroundsOf(plan, cross, [&](std::span<const Cell> cells) {
            ++reads;
            asked.assign(cells.begin(), cells.end());
            return std::vector(cells.size(), 2.0F);
        });
        QCOMPARE(reads, 1);
        QCOMPARE(std::set(asked.begin(), asked.end()).size(), asked.size());
        const int height = 2 * plan.cfar.window.dopplerReach + 1;
        const int width = 2 * plan.cfar.window.rangeReach + 1;
        QCOMPARE(std::ssize(asked), height * plan.ranges + width * (plan.dopplers - height));
        CW_COMPARE_NEAR(backgrounds.front().mean, 2, 1e-3);
    }
};

CW_TEST_SUITE(BackgroundTest)
#include "background_test.moc"
