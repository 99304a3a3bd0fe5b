#include "core/sar/engine/methods.hpp"

#include "core/sar/engine/compression_plan.hpp"
#include "core/sar/engine/row_former.hpp"
#include "core/sar/engine/tile_former.hpp"
#include "core/sar/omegak/omega_k.hpp"

namespace cw::sar {

std::unique_ptr<Recipe> planImage(const Collection& collection, const FocusSettings& settings,
                                  const RunContext& context, double sourceSeconds) {
    if (settings.method == Method::omegaK) {
        return planOmegaK(collection, settings);
    }
    const bool hasTiles = !settings.ground && collection.beams.empty();
    FacetMap facets(settings, context);
    FactorPlan plan = planDraping(collection, settings, facets);
    // Tiles take this share of the time that draping does.
    const double exactSeconds = plan.seconds * (hasTiles ? 0.55 : 1);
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
