#include "core/sar/engine/prober.hpp"

#include "core/sar/engine/row_store.hpp"
#include "core/sar/engine/stages.hpp"

namespace cw::sar {
namespace {

constexpr double sampleSeconds = 30e-9;

struct Probe {
    const Collection& collection;
    const FocusSettings& settings;
    /// In the image's own coordinates.
    std::vector<Vec3> points;
    CompressionPlan compression;
    std::vector<Complex>& values;
};

class Prober final : public Former {
public:
    Prober(const Probe& probe, Backend& backend, std::size_t mostPulses)
        : probe_(probe), kernels_(backend.sarKernels()),
          pulses_(probe.settings.pulsesOf(probe.collection)),
          store_(probe.compression, probe.collection, probe.settings, backend, mostPulses) {
        probe.values.assign(probe.collection.pairs() * pulses_.count * probe.points.size(), {});
    }

    void add(PulseBlock block, const Complex* samples, const Tick& tick) override {
        store_.clear();
        store_.add(block, samples);
        const Region whole;
        const std::size_t points = probe_.points.size();
        for (const std::size_t pair : focusedPairs(probe_.collection, probe_.settings)) {
            const MeasuredRows rows = store_.rowsOf(pair, pulses_);
            kernels_.probe(
                {rows.layout, rows.values, rows.looks, {&whole, 1}}, rows.beams, probe_.points,
                std::span(probe_.values)
                    .subspan((pair * pulses_.count + rows.first) * points, block.count * points));
        }
        tick(static_cast<double>(block.first + block.count - pulses_.first) /
             static_cast<double>(pulses_.count));
    }

    [[nodiscard]] std::shared_ptr<const Raster> sum(const RasterInfo& /*info*/) const override {
        return nullptr;
    }
    std::vector<std::shared_ptr<const Raster>> finish(const RasterInfo& /*info*/) override {
        return {};
    }

private:
    const Probe& probe_;
    Kernels& kernels_;
    PulseBlock pulses_;
    RowStore store_;
};

class ProbeRecipe final : public Recipe {
public:
    explicit ProbeRecipe(Probe probe) : probe_(std::move(probe)) {}

    [[nodiscard]] Method method() const override { return Method::exact; }

    [[nodiscard]] Demand demand() const override {
        const Collection& c = probe_.collection;
        const auto perPulse = static_cast<double>(c.pairs() * probe_.points.size());
        Demand demand{perPulse *
                          static_cast<double>(probe_.settings.pulsesOf(c).count * sizeof(Complex)),
                      RowStore::bytesPerPulse(probe_.compression, c), perPulse * sampleSeconds};
        return demand += demandOf(probe_.compression, c.pairs());
    }

    [[nodiscard]] std::unique_ptr<Former> start(const RunContext& context, std::size_t mostPulses,
                                                double /*spareBytes*/) const override {
        return std::make_unique<Prober>(probe_, *context.backend, mostPulses);
    }

private:
    Probe probe_;
};

} // namespace

std::unique_ptr<Recipe> planProbe(const Collection& collection, const FocusSettings& settings,
                                  std::span<const Vec3> points, std::vector<Complex>& values) {
    const Surface& surface = settings.grid.surface;
    std::vector<Vec3> moved;
    Cuboid extent{movedTo(surface, points.front()), {}};
    for (const Vec3& point : points) {
        extent = extent.united({moved.emplace_back(movedTo(surface, point)), {}});
    }
    return std::make_unique<ProbeRecipe>(Probe{
        collection,
        settings,
        std::move(moved),
        {collection, settings, rowSampling(extent, surface, tapReach(rowLayoutOf(collection)), 0)},
        values});
}

} // namespace cw::sar
