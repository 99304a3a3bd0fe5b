#include "core/scan/scan.hpp"

#include "core/scan/fields.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::scan {
namespace {

class Reader final : public sar::CubeReader {
public:
    Reader(const Scan& scan, double depth, bool tapered)
        : scan_(&scan), collection_(scan.setup().collection(depth)), tapered_(tapered) {}

    [[nodiscard]] const sar::Collection& collection() const override { return collection_; }

    void read(sar::PulseBlock block, std::span<Complex> samples) override {
        const std::size_t length = collection_.frequency.count;
        tbb::parallel_for(block.first, block.first + block.count, [&](std::size_t q) {
            const std::span<Complex> sweep = samples.subspan((q - block.first) * length, length);
            scan_->sweeps().read(scan_->setup().layout().sweep[q], sweep);
            if (tapered_) {
                const float weight = scan_->weights()[q];
                std::ranges::for_each(sweep, [&](Complex& sample) { sample *= weight; });
            }
        });
    }

private:
    const Scan* scan_;
    sar::Collection collection_;
    bool tapered_;
};

std::vector<float> weightsOverPlane(const Layout& layout, Taper taper) {
    const std::vector<double> window = taperWeights(taper, 4096);
    const auto weightAt = [&](double place, double low, double high) {
        const double share = (place - low + layout.step / 2) / (high - low + layout.step);
        return window[std::lround(share * static_cast<double>(window.size() - 1))];
    };
    const sar::Bounds& e = layout.extent;
    std::vector<float> weights;
    weights.reserve(layout.position.size());
    for (const Vec3 at : layout.position) {
        weights.push_back(
            static_cast<float>(weightAt(at.x, e.left, e.right) * weightAt(at.y, e.bottom, e.top)));
    }
    const auto mean = static_cast<float>(std::accumulate(weights.begin(), weights.end(), 0.0) /
                                         static_cast<double>(weights.size()));
    std::ranges::for_each(weights, [&](float& weight) { weight /= mean; });
    return weights;
}

RunContext withoutBytes(RunContext context, std::size_t bytes) {
    if (context.memory > 0 && context.memory <= bytes) {
        throw InputError(fmt::format("a scan is held whole, and this one takes {}; raise --memory",
                                     formatFigure(static_cast<double>(bytes), "B")));
    }
    context.memory -= context.memory > 0 ? bytes : 0;
    return context;
}

} // namespace

Scan::Scan(const Scenario& scenario, const RunContext& context)
    : setup_(scenario, context.stop),
      sweeps_(setup_.recorded() ? setup_.recorded() : simulate(context)) {
    if (const Taper taper = setup_.settings().azimuthWindow;
        setup_.layout().isPlanar && taper != Taper::none) {
        weights_ = weightsOverPlane(setup_.layout(), taper);
    }
}

std::optional<sar::Simulation> Scan::simulation(double depth) const {
    if (setup_.recorded()) {
        return std::nullopt;
    }
    const Scenario& scenario = setup_.scenario();
    sar::Simulation model;
    model.collection = setup_.collection(depth);
    model.scene = sceneOf(scenario, setup_.layout(), model.collection.frequency);
    for (Vec3& position : model.scene.position) {
        position.z += setup_.layout().isPlanar ? depth : 0;
    }
    for (std::size_t q = 0; q < model.collection.pulses; ++q) {
        model.tx.push_back({model.collection.txPosition[q]});
        model.rx.push_back({model.collection.rxPosition[q]});
    }
    model.noisePower = powerOfLevel(scenario, fields().disturbance.noise);
    model.seed = static_cast<std::uint64_t>(scenario.integer(fields().seed));
    return model;
}

std::shared_ptr<const Sweeps> Scan::simulate(const RunContext& context) const {
    const Axis& frequency = setup_.frequency();
    const std::size_t size = setup_.layout().position.size() * frequency.count;
    RunContext quiet = withoutBytes(context, size * sizeof(Complex));
    quiet.onProgress = nullptr;

    const auto made = std::make_shared<Recording>(Recording{.source = "the simulation"});
    made->length = frequency.count;
    made->samples.reserve(size);
    for (std::size_t k = 0; k < frequency.count; ++k) {
        made->frequency.push_back(frequency.at(k));
    }
    const std::vector<Complex> clutter = clutterOf(setup_.scenario(), frequency);
    const std::optional<sar::Simulation> model = simulation(setup_.echoes().strongest);
    sar::Job job{model ? &*model : nullptr};
    job.onSamples = [&](sar::PulseBlock /*block*/, std::span<const Complex> samples) {
        for (std::size_t i = 0; i < samples.size(); ++i) {
            made->samples.push_back(samples[i] + clutter[i % clutter.size()]);
        }
    };
    sar::process(job, quiet);
    return std::make_shared<const Sweeps>(setup_.scenario(), made, nullptr);
}

sar::FocusSettings Scan::settings() const {
    sar::FocusSettings settings = setup_.settings();
    settings.azimuthWindow = tapersSamples() ? Taper::none : settings.azimuthWindow;
    return settings;
}

std::unique_ptr<sar::CubeReader> Scan::reader(double depth, bool tapered) const {
    return std::make_unique<Reader>(*this, depth, tapered && tapersSamples());
}

RasterInfo Scan::imageInfo(double depth) const {
    const sar::ImageGrid& grid = setup_.settings().grid;
    const std::string reference = setup_.recorded() ? "a unit point" : "1 m²";
    if (setup_.layout().isPlanar) {
        return {"Slice at a depth of " + formatFigure(depth, "m"),
                {"x", "m", grid.x},
                {"y", "m", grid.y},
                reference,
                {}};
    }
    return {"Image of the scan",
            {refractiveIndex(setup_.scenario()) > 1 ? "Depth x" : "Range x", "m", grid.x},
            {"Along the rail y", "m", grid.y},
            reference,
            {{"rail", 0, 1}, {"look", 1, 0}}};
}

RunContext Scan::remainderOf(RunContext context) const {
    return withoutBytes(std::move(context), sweeps_->bytes());
}

} // namespace cw::scan
