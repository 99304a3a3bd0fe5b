#include "core/sar/engine/tile_former.hpp"

#include "core/sar/engine/image_set.hpp"
#include "core/sar/engine/stages.hpp"

namespace cw::sar {
namespace {

class TileFormer final : public Former {
public:
    TileFormer(const CompressionPlan& plan, const Collection& collection,
               const FocusSettings& settings, Portion portion, Backend& backend,
               std::size_t mostPulses)
        : plan_(plan),
          grid_{settings.grid.surface, settings.grid.x, portion.rows.of(settings.grid.y)},
          pulses_(portion.pulses), kernels_(backend.sarKernels()), backend_(backend),
          compressor_(kernels_.compressor(plan)),
          profiles_(
              backend.allocate<float>(mostPulses * collection.pairs() * plan.layout.floats())),
          images_(plan, collection, settings, portion.rows.count, backend) {}

    void add(PulseBlock block, const Complex* samples, const Tick& tick) override {
        const LookBlock all = plan_.block(block);
        compressor_->compress(samples, all.sources, profiles_.data());
        const std::size_t perImage = all.looks.size() / images_.count();
        for (std::size_t image = 0; image < images_.count(); ++image) {
            const auto looks = std::span(all.looks).subspan(image * perImage, perImage);
            kernels_.backproject(planTiles(grid_, plan_.layout, looks), looks,
                                 profiles_.data() + image * perImage * plan_.layout.floats(),
                                 images_.of(image));
        }
        next_ = block.first + block.count;
        backend_.finish();
        tick(static_cast<double>(next_ - pulses_.first) / static_cast<double>(pulses_.count));
    }

    [[nodiscard]] std::shared_ptr<const Raster> sum(const RasterInfo& info) const override {
        return images_.sum(info, next_);
    }

    std::vector<std::shared_ptr<const Raster>> finish(const RasterInfo& info) override {
        return images_.finish(info);
    }

private:
    const CompressionPlan& plan_;
    ImageGrid grid_;
    PulseBlock pulses_;
    Kernels& kernels_;
    Backend& backend_;
    std::unique_ptr<Compressor> compressor_;
    Buffer<float> profiles_;
    ImageSet images_;
    std::size_t next_ = 0;
};

class TileRecipe final : public DivisibleRecipe {
public:
    TileRecipe(const Collection& collection, const FocusSettings& settings)
        : DivisibleRecipe(collection, settings), collection_(collection), settings_(settings),
          plan_(collection, settings, profileSampling(settings.grid)) {}

    [[nodiscard]] Method method() const override { return Method::exact; }

    [[nodiscard]] Demand demand() const override {
        Demand demand{ImageSet::bytesFor(collection_, settings_)};
        demand += demandOf(plan_, collection_.pairs());
        return demand += demandOf(settings_.grid, plan_.layout, collection_.pairs());
    }

    [[nodiscard]] std::vector<StageCost> stages() const override {
        const auto pulses = static_cast<double>(settings_.pulsesOf(collection_).count);
        const std::size_t pairs = collection_.pairs();
        return {{roundUp<std::size_t>(settings_.grid.y.count, tileRows),
                 pulses * demandOf(plan_, pairs).secondsPerItem},
                {tileRows, pulses * demandOf(settings_.grid, plan_.layout, pairs).secondsPerItem}};
    }

    [[nodiscard]] std::unique_ptr<Former> startOn(Portion portion, const RunContext& context,
                                                  std::size_t mostPulses,
                                                  double /*spareBytes*/) const override {
        return std::make_unique<TileFormer>(plan_, collection_, settings_, portion,
                                            *context.backend, mostPulses);
    }

private:
    const Collection& collection_;
    const FocusSettings& settings_;
    CompressionPlan plan_;
};

} // namespace

std::unique_ptr<Recipe> planTiled(const Collection& collection, const FocusSettings& settings) {
    return std::make_unique<TileRecipe>(collection, settings);
}

} // namespace cw::sar
