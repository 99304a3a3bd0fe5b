#include "core/sar/engine/row_former.hpp"

#include "core/sar/engine/image_set.hpp"
#include "core/sar/engine/row_store.hpp"
#include "core/sar/engine/stages.hpp"

#include <utility>

namespace cw::sar {
namespace {

constexpr double mebibyte = 1 << 20;
/// The most that the first frame should add to a run.
constexpr double patientSeconds = 0.15;
/// What the host takes to hand a device one pass of a span.
constexpr double launchSeconds = 0.3e-3;

class RowRecipe final : public DivisibleRecipe {
public:
    RowRecipe(const Collection& of, const FocusSettings& with, FacetMap map, FactorPlan factors,
              double source)
        : DivisibleRecipe(of, with), collection(of), settings(with), facets(std::move(map)),
          plan(std::move(factors)), compression(of, with,
                                                rowSampling(facets.whole(), with.grid.surface,
                                                            plan.margin, plan.levels.size())),
          pulses(with.pulsesOf(of)),
          pulseSeconds(source + demandOf(compression, of.pairs()).secondsPerItem) {}

    [[nodiscard]] Method method() const override {
        return plan.levels.empty() ? Method::exact : Method::factorized;
    }

    [[nodiscard]] bool isSlowToShow(const Backend& backend) const override {
        return plan.secondsPerSpan > patientSeconds * backend.cores();
    }

    [[nodiscard]] Demand demand() const override {
        Demand demand{ImageSet::bytesFor(collection, settings) + FacetMap::bytesFor(settings),
                      bytesPerPulse()};
        return demand += demandOf(compression, collection.pairs());
    }

    [[nodiscard]] std::vector<StageCost> stages() const override {
        const auto rowsOf = [](RegionShape shape) { return std::size_t{facetSide} * shape.down; };
        const std::size_t strip =
            plan.levels.empty() ? facetSide : rowsOf(plan.levels.back().shape);
        std::vector<StageCost> all{{roundUp(settings.grid.y.count, strip),
                                    static_cast<double>(pulses.count) *
                                        demandOf(compression, collection.pairs()).secondsPerItem}};
        double draping = plan.seconds - plan.secondsPerSpan;
        // The share of a level's looks that reach past the ends of a stretch.
        double overhang = 0;
        for (std::size_t i = 0; i < plan.levels.size(); ++i) {
            const RegionLevel& level = plan.levels[i];
            all.push_back({rowsOf(level.shape), level.seconds, overhang * level.seconds});
            draping -= level.seconds;
            overhang = mergeTaps / static_cast<double>(plan.passes.front().levels[i].looks.size());
        }
        all.push_back({strip, draping, plan.secondsPerSpan});
        return all;
    }

    [[nodiscard]] std::unique_ptr<Former> startOn(Portion portion, const RunContext& context,
                                                  std::size_t mostPulses,
                                                  double spareBytes) const override;

    /// A pulse's rows, and its share of one region's at each level.
    [[nodiscard]] double bytesPerPulse() const {
        double bytes = RowStore::bytesPerPulse(compression, collection);
        const TrackPass& pass = plan.passes.front();
        for (std::size_t level = 0; level < plan.levels.size(); ++level) {
            bytes += static_cast<double>(pass.levels[level].looks.size() *
                                         plan.levels[level].layout.floats() * sizeof(float)) /
                     static_cast<double>(pass.pulses.count);
        }
        return bytes;
    }

    const Collection& collection;
    const FocusSettings& settings;
    FacetMap facets;
    FactorPlan plan;
    CompressionPlan compression;
    PulseBlock pulses;
    /// On one nominal core, to supply a pulse and make its rows.
    double pulseSeconds;
};

/// Gathers the rows of many blocks before it adds them, since each span has a fixed cost. The plan
/// is that of the whole aperture, so the image does not depend on the spans beyond rounding.
class RowFormer final : public Former {
public:
    RowFormer(const RowRecipe& recipe, Portion portion, const RunContext& context,
              std::size_t mostPulses, double spareBytes)
        : recipe_(recipe), pulses_(portion.pulses), backend_(*context.backend),
          mostPulses_(mostPulses),
          showsFirstBlock_(context.onFrame && !recipe.isSlowToShow(backend_)),
          store_(recipe.compression, recipe.collection, recipe.settings, backend_,
                 chooseSpan(context, spareBytes)),
          factorizer_(recipe.plan, recipe.facets, portion.rows, backend_,
                      std::min(2 * mebibyte * backend_.cores(), spareBytes / 16)),
          images_(recipe.compression, recipe.collection, recipe.settings, portion.rows.count,
                  backend_) {}

    void add(PulseBlock block, const Complex* samples, const Tick& tick) override {
        store_.add(block, samples);
        done_ += recipe_.pulseSeconds * static_cast<double>(block.count);
        const bool isLast = block.first + block.count == pulses_.first + pulses_.count;
        if (isLast || store_.room() < mostPulses_ || std::exchange(showsFirstBlock_, false)) {
            addSpan(tick);
        }
        backend_.finish();
        tick(isLast ? 1 : progress());
    }

    [[nodiscard]] std::shared_ptr<const Raster> sum(const RasterInfo& info) const override {
        return std::exchange(hasNews_, false) ? images_.sum(info, added_) : nullptr;
    }

    std::vector<std::shared_ptr<const Raster>> finish(const RasterInfo& info) override {
        return images_.finish(info);
    }

private:
    [[nodiscard]] std::size_t chooseSpan(const RunContext& context, double spareBytes) const {
        const auto pulses = static_cast<double>(pulses_.count);
        // Spans whose fixed cost is this share of their time.
        const double share = context.onFrame ? 0.25 : 0.02;
        const double perPulse =
            recipe_.pulseSeconds + (recipe_.plan.seconds - recipe_.plan.secondsPerSpan) /
                                       static_cast<double>(recipe_.pulses.count);
        const double fitting =
            static_cast<double>(mostPulses_) + 0.75 * spareBytes / recipe_.bytesPerPulse();
        const double launches = backend_.sharesHostMemory()
                                    ? 0
                                    : launchSeconds * backend_.cores() *
                                          static_cast<double>(recipe_.plan.passes.size());
        const double wanted =
            std::min((recipe_.plan.secondsPerSpan + launches) / (share * perPulse), pulses);
        // Spans of equal length leave no short one at the end.
        const double even = pulses / std::floor(pulses / wanted) + static_cast<double>(mostPulses_);
        return std::max(mostPulses_,
                        static_cast<std::size_t>(
                            std::min({pulses + static_cast<double>(mostPulses_), even, fitting})));
    }

    [[nodiscard]] double progress() const {
        return std::min(0.999,
                        done_ / (recipe_.pulseSeconds * static_cast<double>(recipe_.pulses.count) +
                                 recipe_.plan.seconds));
    }

    void addSpan(const Tick& tick) {
        const FactorPlan& plan = recipe_.plan;
        const PulseBlock span = store_.held();
        const double perLook =
            plan.seconds /
            static_cast<double>(recipe_.pulses.count *
                                focusedPairs(recipe_.collection, recipe_.settings).size());
        added_ = span.first + span.count;
        hasNews_ = false;
        double lastTick = done_;
        for (const TrackPass& pass : plan.passes) {
            if (const MeasuredRows rows = store_.rowsOf(pass.pair, pass.pulses);
                !rows.looks.empty()) {
                factorizer_.add(pass, rows, images_.of(pass.pair), [&](double share) {
                    done_ += share * perLook * static_cast<double>(rows.looks.size());
                    // A device is left to run on until it has a block's worth to do.
                    if (backend_.sharesHostMemory() ||
                        done_ - lastTick > blockSeconds * backend_.cores()) {
                        backend_.finish();
                        lastTick = done_;
                        tick(progress());
                    }
                });
            }
        }
        store_.clear();
        hasNews_ = true;
    }

    const RowRecipe& recipe_;
    PulseBlock pulses_;
    Backend& backend_;
    std::size_t mostPulses_;
    bool showsFirstBlock_;
    RowStore store_;
    Factorizer factorizer_;
    ImageSet images_;
    /// In the nominal seconds of the plan.
    double done_ = 0;
    std::size_t added_ = 0;
    /// Whether the images have changed since a frame was made of them.
    mutable bool hasNews_ = false;
};

std::unique_ptr<Former> RowRecipe::startOn(Portion portion, const RunContext& context,
                                           std::size_t mostPulses, double spareBytes) const {
    return std::make_unique<RowFormer>(*this, portion, context, mostPulses, spareBytes);
}

} // namespace

std::unique_ptr<Recipe> planRows(const Collection& collection, const FocusSettings& settings,
                                 FacetMap facets, FactorPlan plan, double sourceSeconds) {
    return std::make_unique<RowRecipe>(collection, settings, std::move(facets), std::move(plan),
                                       sourceSeconds);
}

} // namespace cw::sar
