#include "core/sar/omegak/omega_k.hpp"

#include "core/base/error.hpp"
#include "core/sar/engine/kernels.hpp"
#include "core/sar/engine/upload.hpp"
#include "core/sar/omegak/migration.hpp"

#include <numeric>

namespace cw::sar {
namespace {

/// Of the whole work, for the progress.
constexpr double intakeShare = 0.1;
constexpr double sampleSeconds = 1.5e-9;
/// To save memory, the depths are cut into no more pieces than this, since each repeats much work.
constexpr int mostPieces = 8;

class OmegaK final : public Recipe {
public:
    OmegaK(const Collection& collection, const FocusSettings& settings, const Axis& heights)
        : view(collection, settings, heights), focused(settings.pulsesOf(collection)),
          keepsPair(settings.keepPairs) {
        weighPulses(collection, settings);
        weighFrequencies(collection, settings.rangeWindow);

        plans_.emplace_back(view, 1 << 30);
        int depths = 0;
        for (const Zone& zone : plans_.front().zones) {
            depths = std::max(depths, zone.depths.count);
        }
        for (int columns = std::max(depths, plans_.front().slab) / 2;
             columns >= std::max(depths / mostPieces, rowAlignment); columns /= 2) {
            if (MigrationPlan plan(view, columns); plan.bytes() < plans_.back().bytes()) {
                plans_.push_back(std::move(plan));
            }
        }
    }

    [[nodiscard]] Method method() const override { return Method::omegaK; }

    [[nodiscard]] Demand demand() const override {
        const auto [width, height, count] = view.pixels.counts;
        // The running images, and as much again for the finished ones.
        const double images = (keepsPair ? 3.0 : 2.0) * width * height * count;
        return {plans_.back().bytes() + images * sizeof(Complex), 0,
                sampleSeconds * static_cast<double>(view.wavenumber.count)};
    }

    [[nodiscard]] std::unique_ptr<Former> start(const RunContext& context, std::size_t mostPulses,
                                                double spareBytes) const override;

    /// The quickest that fits.
    [[nodiscard]] const MigrationPlan& planWithin(double spareBytes) const {
        return *std::ranges::find_if(plans_, [&](const MigrationPlan& plan) {
            return plan.bytes() <= plans_.back().bytes() + std::max(spareBytes, 0.0);
        });
    }

    ScanView view;
    PulseBlock focused;
    bool keepsPair;
    std::vector<PulseIntake> pulses;
    std::vector<Complex> filter;
    /// What a unit point gives, from the frequencies up to each.
    std::vector<double> shares;

private:
    void weighPulses(const Collection& collection, const FocusSettings& settings) {
        const std::vector<double> weights =
            azimuthWeights(collection, focused, settings.azimuthWindow);
        const double total = std::reduce(weights.begin(), weights.end());
        for (std::size_t i = 0; i < focused.count; ++i) {
            const std::size_t q = focused.first + i;
            const double stray = distance(phaseCenter(collection, q), view.center) -
                                 distance(view.aperture.positionOf(q), view.center);
            const double delay = 2 * stray / speedOfLight - collection.referenceDelay[q];
            const double correction = settings.corrections.empty() ? 0 : settings.corrections[q];
            pulses.push_back(
                {{delay * collection.frequency.start + correction / twoPi,
                  delay * collection.frequency.step, static_cast<float>(weights[i] / total)},
                 view.aperture.placeOf(q)});
        }
    }

    void weighFrequencies(const Collection& collection, Taper window) {
        const std::vector<double> weights = rangeWeights(collection, window);
        double energy = 0;
        for (std::size_t k = 0; k < weights.size(); ++k) {
            energy += weights[k] * powerOf(collection.waveform[k]);
            shares.push_back(energy);
        }
        if (!(energy > 0)) {
            throw InputError(
                "the waveform is zero at every frequency, so there is nothing to focus");
        }
        filter.resize(roundUp<std::size_t>(weights.size(), rowAlignment));
        for (std::size_t k = 0; k < weights.size(); ++k) {
            shares[k] /= energy;
            filter[k] = Complex(weights[k] / energy *
                                std::conj(std::complex<double>(collection.waveform[k])));
        }
    }

    /// From the quickest to the smallest.
    std::vector<MigrationPlan> plans_;
};

class OmegaKFormer final : public Former {
public:
    OmegaKFormer(const OmegaK& recipe, Backend& backend, double spareBytes)
        : recipe_(recipe), backend_(backend), pulses_(upload(std::span(recipe.pulses), backend)),
          filter_(upload(std::span(recipe.filter), backend)),
          migration_(recipe.view, recipe.planWithin(spareBytes), backend) {
        if (recipe.focused.count < recipe.view.aperture.pulses.count) {
            migration_.clearCube();
        }
    }

    void add(PulseBlock block, const Complex* samples, const Tick& tick) override {
        const PulseBlock focused = recipe_.focused;
        const std::size_t first = std::max(block.first, focused.first);
        const std::size_t end = std::min(block.first + block.count, focused.first + focused.count);
        if (first < end) {
            const std::size_t frequencies = recipe_.view.wavenumber.count;
            migration_.migrator().take({samples + (first - block.first) * frequencies,
                                        pulses_.data() + (first - focused.first),
                                        static_cast<int>(end - first), filter_.data(),
                                        static_cast<int>(frequencies), migration_.cube()});
            const std::size_t taken = end - focused.first;
            done_ = intakeShare * static_cast<double>(taken) / static_cast<double>(focused.count);
            if (taken == focused.count) {
                migration_.run([&](double done) { tick(std::lerp(intakeShare, 1.0, done)); });
                done_ = 1;
            }
        }
        tick(done_);
    }

    [[nodiscard]] std::shared_ptr<const Raster> sum(const RasterInfo& info) const override {
        return image(info, 0);
    }

    [[nodiscard]] std::vector<std::shared_ptr<const Raster>>
    finish(const RasterInfo& info) override {
        std::vector images{sum(info)};
        if (recipe_.keepsPair) {
            RasterInfo labels = info;
            labels.title += ", " + pairName(0, 0);
            images.push_back(sum(labels));
        }
        return images;
    }

    [[nodiscard]] std::shared_ptr<const Raster> image(const RasterInfo& info,
                                                      std::size_t index) const {
        const int shown = migration_.frequenciesShown();
        const double share = shown > 0 ? recipe_.shares[shown - 1] : 0;
        if (share == 0) {
            return nullptr;
        }
        const auto& counts = recipe_.view.pixels.counts;
        return backend_.sarKernels().snapshot(info,
                                              migration_.images() + index * counts[0] * counts[1],
                                              1, static_cast<float>(1 / share));
    }

private:
    const OmegaK& recipe_;
    Backend& backend_;
    Buffer<PulseIntake> pulses_;
    Buffer<Complex> filter_;
    Migration migration_;
    double done_ = 0;
};

std::unique_ptr<Former> OmegaK::start(const RunContext& context, std::size_t /*mostPulses*/,
                                      double spareBytes) const {
    return std::make_unique<OmegaKFormer>(*this, *context.backend, spareBytes);
}

} // namespace

std::unique_ptr<Recipe> planOmegaK(const Collection& collection, const FocusSettings& settings) {
    return std::make_unique<OmegaK>(collection, settings, Axis{0, 1, 1});
}

std::vector<std::shared_ptr<const Raster>> focusSlices(CubeReader& cube,
                                                       const FocusSettings& settings,
                                                       const Axis& heights, const RasterInfo& info,
                                                       const RunContext& context) {
    Backend& backend = *context.backend;
    const OmegaK recipe(cube.collection(), settings, heights);
    const std::size_t frequencies = cube.collection().frequency.count;
    Demand demand = recipe.demand();
    // A block on the host, and one on the device.
    demand.bytesPerItem += 2.0 * sizeof(Complex) * static_cast<double>(frequencies);
    const std::size_t perBlock =
        std::min({itemsPerBlock(demand, backend, context.memory, "the volume"),
                  divideUp(recipe.focused.count, std::size_t{16}),
                  divideUp(largestFileBlock, frequencies * sizeof(Complex))});
    OmegaKFormer former(recipe, backend,
                        budgetOf(backend, context.memory) - demand.fixedBytes -
                            demand.bytesPerItem * static_cast<double>(perBlock));

    const auto host = backend.allocate<Complex>(perBlock * frequencies, Memory::host);
    const auto device = backend.allocate<Complex>(host.size());
    const std::size_t end = recipe.focused.first + recipe.focused.count;
    for (std::size_t first = recipe.focused.first; first < end; first += perBlock) {
        const PulseBlock block{first, std::min(perBlock, end - first)};
        cube.read(block, host.first(block.count * frequencies));
        backend.copy(device.data(), host.data(), block.count * frequencies);
        former.add(block, device.data(), [&](double done) {
            throwIfStopped(context);
            if (context.onProgress) {
                context.onProgress(done);
            }
        });
    }
    std::vector<std::shared_ptr<const Raster>> images;
    for (std::size_t index = 0; index < heights.count; ++index) {
        throwIfStopped(context);
        images.push_back(former.image(info, index));
    }
    return images;
}

} // namespace cw::sar
