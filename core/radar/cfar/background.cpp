#include "core/radar/cfar/background.hpp"

#include "core/base/scalar_lanes.hpp"

#include <algorithm>
#include <numeric>

namespace cw::radar {
namespace {

using namespace scalar;
#include "core/radar/engine/cfar-inl.hpp"

/// The powers in the windows of some cells.
class Windows {
public:
    Windows(const ChainPlan& plan, std::span<const Cell> cells, const PowerReader& read)
        : plan_(&plan) {
        const int reach = plan_->cfar.window.dopplerReach;
        std::vector<Run> lines;
        for (const Cell& cell : cells) {
            for (int offset = -reach; offset <= reach; ++offset) {
                lines.push_back(lineOf(cell, offset));
            }
        }
        std::ranges::sort(lines, {}, &Run::first);
        std::vector<Cell> wanted;
        for (const Run& line : lines) {
            Cell next = line.first;
            if (!runs_.empty() && next <= runs_.back().end()) {
                next = runs_.back().end();
            } else {
                runs_.push_back({next, 0, wanted.size()});
            }
            for (; next < line.end(); ++next.range) {
                wanted.push_back(next);
                ++runs_.back().count;
            }
        }
        powers_ = read(wanted);
    }

    /// The window's row that is `offset` from the cell's, as far as it lies within the map.
    [[nodiscard]] std::span<const float> row(const Cell& cell, int offset) const {
        const Run line = lineOf(cell, offset);
        const Run& run = *std::prev(std::ranges::upper_bound(runs_, line.first, {}, &Run::first));
        return std::span(powers_).subspan(run.start + line.first.range - run.first.range,
                                          line.count);
    }

private:
    struct Run {
        Cell first;
        int count = 0;
        std::size_t start = 0;

        [[nodiscard]] Cell end() const { return {first.map, first.doppler, first.range + count}; }
    };

    [[nodiscard]] Run lineOf(const Cell& cell, int offset) const {
        const int reach = plan_->cfar.window.rangeReach;
        const int first = std::max(cell.range - reach, 0);
        return {{cell.map, wrap(cell.doppler + offset, plan_->dopplers), first},
                std::min(cell.range + reach + 1, plan_->ranges) - first};
    }

    const ChainPlan* plan_;
    std::vector<Run> runs_;
    std::vector<float> powers_;
};

/// Uses up the halves.
float statisticOf(const CfarPlan& cfar, int range, std::vector<float>& before,
                  const std::vector<float>& after) {
    if (cfar.method == CfarMethod::orderedStatistic) {
        before.insert(before.end(), after.begin(), after.end());
        const auto ranked = before.begin() + cfar.rank[range] - 1;
        std::ranges::nth_element(before, ranked);
        return *ranked;
    }
    return averagedStatistic(cfar.method, std::reduce(before.begin(), before.end()),
                             cfar.beforeWeight[range], std::reduce(after.begin(), after.end()),
                             cfar.afterWeight[range]);
}

} // namespace

std::vector<Background> backgroundsOf(const Chain& chain, std::span<const Cell> cells) {
    return backgroundsOf(chain.plan(), cells,
                         [&](std::span<const Cell> wanted) { return chain.powers(wanted); });
}

std::vector<Background> backgroundsOf(const ChainPlan& plan, std::span<const Cell> cells,
                                      const PowerReader& read) {
    if (cells.empty()) {
        return {};
    }
    const CfarPlan& cfar = plan.cfar;
    const CfarWindow& window = cfar.window;
    const Windows windows(plan, cells, read);
    std::vector<Background> backgrounds;
    std::vector<float> before;
    std::vector<float> after;
    for (const Cell& cell : cells) {
        const int centre = std::min(cell.range, window.rangeReach);
        before.clear();
        after.clear();
        for (int offset = -window.dopplerReach; offset <= window.dopplerReach; ++offset) {
            const std::span<const float> row = windows.row(cell, offset);
            const bool guarded = std::abs(offset) <= window.dopplerGuard;
            const int split = offset < 0 ? centre + 1 : centre;
            const int end = guarded ? std::max(centre - window.rangeGuard, 0) : split;
            const int start = guarded ? centre + window.rangeGuard + 1 : split;
            before.insert(before.end(), row.begin(), row.begin() + end);
            after.insert(after.end(),
                         row.begin() + std::min<std::ptrdiff_t>(start, std::ssize(row)), row.end());
        }
        const float statistic = statisticOf(cfar, cell.range, before, after);
        const int at = cfar.rowClass[cell.doppler] * plan.ranges + cell.range;
        backgrounds.push_back({windows.row(cell, 0)[centre], statistic * cfar.factor[at],
                               statistic * cfar.meanFactor[at]});
    }
    return backgrounds;
}

} // namespace cw::radar
