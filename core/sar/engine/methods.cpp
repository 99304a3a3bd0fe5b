#include "core/sar/engine/methods.hpp"

#include "core/sar/engine/compression_plan.hpp"
#include "core/sar/engine/row_former.hpp"
#include "core/sar/engine/tile_former.hpp"
#include "core/sar/omegak/omega_k.hpp"

namespace cw::sar {
namespace {

/// Below this error, in decibels, the polynomials of tiles are too rough.
constexpr double tileError = -61;

/// Close to an antenna, or with very coarse pixels, tiles find every range in double.
bool tilesNeedDouble(const Collection& collection, const FocusSettings& settings) {
    const PulseBlock pulses = settings.pulsesOf(collection);
    const Look look = lookOf(collection, 0, pulses.first + pulses.count / 2);
    const ImageGrid& grid = settings.grid;
    const Tiling tiling = planTiles(
        grid, {.turnsPerMetre = collection.frequency.middle() / speedOfLight}, {&look, 1});
    const Vec3 center = grid.surface.at(grid.x.middle(), grid.y.middle());
    return std::min(distance(look.tx, center), distance(look.rx, center)) < tiling.safeRange;
}

/// Whether facets are small enough for float at any distance.
bool facetsSuitFloat(const Collection& collection, const FacetMap& facets) {
    const RowLayout layout = rowLayoutOf(collection);
    const double radius = length(facets.typicalHalf({}));
    return radius * layout.turnsPerMetre < 400 && radius * layout.binsPerMetre < 100;
}

} // namespace

std::unique_ptr<Recipe> planImage(const Collection& collection, const FocusSettings& settings,
                                  const RunContext& context, double sourceSeconds) {
    if (settings.method == Method::omegaK) {
        return planOmegaK(collection, settings);
    }
    FacetMap facets(settings, context);
    const bool slowTiles = !settings.ground && tilesNeedDouble(collection, settings);
    const bool hasTiles = !settings.ground && collection.beams.empty() &&
                          settings.tolerance >= tileError &&
                          !(slowTiles && facetsSuitFloat(collection, facets));
    FactorPlan plan = planDraping(collection, settings, facets);
    const double tilesOverDraping = slowTiles ? 5 : 0.55;
    const double exactSeconds = plan.seconds * (hasTiles ? tilesOverDraping : 1);
    std::optional<FactorPlan> factors;
    if (settings.method == Method::factorized) {
        factors =
            planFactors(collection, settings, facets, std::numeric_limits<double>::infinity());
    } else if (settings.method == Method::automatic && settings.grid.pixels() > smallImagePixels) {
        factors = planFactors(collection, settings, facets, 0.8 * exactSeconds);
    }
    if (!factors && hasTiles) {
        return planTiled(collection, settings);
    }
    return planRows(collection, settings, std::move(facets),
                    std::move(factors).value_or(std::move(plan)), sourceSeconds);
}

} // namespace cw::sar
