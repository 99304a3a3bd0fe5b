#include "core/radar/detection/clutter.hpp"

#include "core/radar/design/point_response.hpp"
#include "core/radar/detection/patches.hpp"

namespace cw::radar {
namespace {

/// Read on each side of a peak. They are about half a main lobe apart.
constexpr int sideCells = 40;
/// The share of them that the ridge's level is read above. Other targets may fill the rest.
constexpr double quantile = 0.6;

/// What Rayleigh speckle exceeds at the false-alarm rate, over a mean that is read from both sides.
double speckleFactor(const ChainPlan& plan) {
    constexpr double cells = 0.75 * sideCells;
    return cells * (std::pow(plan.cfar.falseAlarmRate, -1 / cells) - 1);
}

/// The columns between the cells. A short code's are so far apart that its own sidelobes, which
/// look like a ridge, fill too few of them.
double pitchOf(const RangeDesign& range, double factor) {
    const double sidelobes = range.detunedEnvelope.reach(1 / std::sqrt(factor));
    return std::max({1.0, range.lobe.halfWidth(), sidelobes / ((1 - quantile) * sideCells)});
}

/// The mean power of speckle that has these powers, of which those beyond the map are negative.
/// It is 0 unless it stands `least` above the noise, or further for a side that is cut short.
double levelOf(std::span<float> side, double noise, double least) {
    const auto count = std::ranges::count_if(side, [](float power) { return power >= 0; });
    // Even a side that the map cuts short has room for another target.
    const auto ranked =
        side.end() - std::max(std::lround((1 - quantile) * static_cast<double>(count)), 7L);
    std::ranges::nth_element(side, ranked);
    const double level = std::max(*ranked, 0.0F) / -std::log(1 - quantile);
    return (level - noise) * static_cast<double>(count) >= least * sideCells ? level : 0;
}

} // namespace

std::vector<Peak> withoutClutter(const BurstDesign& burst, const Chain& chain,
                                 std::span<const Peak> peaks, double faintest) {
    const PointResponse& response = *burst.response;
    const double factor = speckleFactor(burst.plan);
    const double pitch = pitchOf(*response.range, factor);
    std::vector<Cell> cells;
    cells.reserve(peaks.size() * 2 * sideCells);
    for (const Peak& peak : peaks) {
        const double guard = response.range->lobe.firstNull() + 2 * peak.columnSpread + 0.5;
        for (const int direction : {-1, 1}) {
            for (int k = 0; k < sideCells; ++k) {
                cells.emplace_back(peak.cell).range +=
                    direction * static_cast<int>(guard + k * pitch);
            }
        }
    }
    std::vector<float> powers = chain.powers(cells);
    std::vector<double> levels(peaks.size());
    forEachIndex(peaks.size(), 256, [&](std::size_t i) {
        const std::span<float> row =
            std::span(powers).subspan(2 * i * sideCells, std::size_t{2} * sideCells);
        // The greater side holds where the ridge ends.
        const double noise = peaks[i].noise * peaks[i].noise;
        levels[i] = std::max(levelOf(row.first(sideCells), noise, (faintest - 1) * noise),
                             levelOf(row.last(sideCells), noise, (faintest - 1) * noise));
    });
    std::vector<Peak> kept;
    for (std::size_t i = 0; i < peaks.size(); ++i) {
        const double noise = peaks[i].noise * peaks[i].noise;
        const double threshold =
            std::pow(response.threshold, 2) * noise + factor * (levels[i] - noise);
        if (levels[i] == 0 || std::pow(peaks[i].amplitude, 2) > threshold) {
            kept.push_back(peaks[i]);
        }
    }
    return kept;
}

} // namespace cw::radar
