#include "core/run/team.hpp"

#include "core/base/numbers.hpp"

namespace cw {

std::vector<Share> sharesOf(const Team& team, std::size_t items, std::size_t most,
                            std::size_t grain, std::size_t each) {
    const std::size_t grains = divideUp(items, grain);
    const std::size_t needed = divideUp(grains, std::max<std::size_t>(most / grain, 1));
    const std::size_t rounds = std::max(each, divideUp(needed, team.size()));
    const std::size_t count = std::min(grains, rounds * team.size());
    std::vector<Share> shares;
    for (std::size_t share = 0; share < count; ++share) {
        const std::size_t first = grains * share / count * grain;
        shares.push_back({first, std::min(items, grains * (share + 1) / count * grain) - first});
    }
    return shares;
}

} // namespace cw
