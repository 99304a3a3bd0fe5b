#include "core/cpu/patch_strips.hpp"

#include <algorithm>
#include <numeric>

namespace cw::cpu {

sar::Patches patchesInStrips(const sar::EchoPlan& plan) {
    // In a narrower strip, a patch would often wait for the last one's sum in the same cell.
    constexpr double cellsInStrip = 64;
    const sar::Patches& given = plan.patches;
    const std::size_t first = std::max(given.movers(), given.shaded);
    // Cells repeat, and so may strips.
    const auto strips = static_cast<std::size_t>(std::ceil(plan.scale.period / cellsInStrip));
    std::vector<std::uint32_t> stripOf(given.size());
    std::vector<std::size_t> next(strips + 1);
    next[0] = first;
    for (std::size_t i = first; i < given.size(); ++i) {
        const double cell = 2 * plan.scale.cellsPerMetre *
                            distance({given.x[i], given.y[i], given.z[i]}, plan.viewpoint);
        stripOf[i] =
            static_cast<std::uint32_t>(static_cast<std::size_t>(cell / cellsInStrip) % strips);
        ++next[stripOf[i] + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    sar::Patches sorted = given;
    for (std::size_t i = first; i < given.size(); ++i) {
        const std::size_t place = next[stripOf[i]]++;
        sorted.x[place] = given.x[i];
        sorted.y[place] = given.y[i];
        sorted.z[place] = given.z[i];
        sorted.reflectivity[place] = given.reflectivity[i];
    }
    return sorted;
}

} // namespace cw::cpu
