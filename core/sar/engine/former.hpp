#pragma once

// What the pipeline asks of a method of forming images.

#include "core/run/blocks.hpp"
#include "core/sar/engine/portion.hpp"

namespace cw::sar {

/// Turns blocks of samples into images that stay on the back end.
class Former {
public:
    /// Takes the share of the whole work that is done. It may ask for `sum`, or throw Cancelled.
    using Tick = std::function<void(double done)>;

    virtual ~Former() = default;

    /// `samples` is device memory, which holds them until the call returns and the back end has
    /// finished. Blocks come in order, and the images are complete after the last. It ticks at its
    /// end, and every few tens of milliseconds before.
    virtual void add(PulseBlock block, const Complex* samples, const Tick& tick) = 0;
    /// The image so far, scaled so that a unit point already gives 1; null while there is none.
    [[nodiscard]] virtual std::shared_ptr<const Raster> sum(const RasterInfo& info) const = 0;
    /// After the last block: the sum, and then each pair's image if those are kept.
    [[nodiscard]] virtual std::vector<std::shared_ptr<const Raster>>
    finish(const RasterInfo& info) = 0;
};

/// A method's plan for one image. It refers to its collection and settings, and outlives its
/// former.
class Recipe {
public:
    virtual ~Recipe() = default;

    [[nodiscard]] virtual Method method() const = 0;
    /// With a pulse for an item.
    [[nodiscard]] virtual Demand demand() const = 0;
    /// Whether its first frame takes so long that a coarse one should come before.
    [[nodiscard]] virtual bool isSlowToShow(const Backend& /*backend*/) const { return false; }
    /// `spareBytes` is the memory that the demand leaves over.
    [[nodiscard]] virtual std::unique_ptr<Former>
    start(const RunContext& context, std::size_t mostPulses, double spareBytes) const = 0;
};

/// One that can also form a portion of its image. The portions add up to the whole, to rounding.
class DivisibleRecipe : public Recipe {
public:
    DivisibleRecipe(const Collection& collection, const FocusSettings& settings)
        : whole_(wholeOf(collection, settings)) {}

    /// A band must begin with one of the last stage's strips.
    [[nodiscard]] virtual std::vector<StageCost> stages() const = 0;
    [[nodiscard]] virtual std::unique_ptr<Former> startOn(Portion portion,
                                                          const RunContext& context,
                                                          std::size_t mostPulses,
                                                          double spareBytes) const = 0;
    [[nodiscard]] std::unique_ptr<Former> start(const RunContext& context, std::size_t mostPulses,
                                                double spareBytes) const final {
        return startOn(whole_, context, mostPulses, spareBytes);
    }

private:
    Portion whole_;
};

} // namespace cw::sar
