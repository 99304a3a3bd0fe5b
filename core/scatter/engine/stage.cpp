#include "core/scatter/engine/stage.hpp"

#include "core/base/error.hpp"
#include "core/base/recent.hpp"
#include "core/scatter/engine/kernels.hpp"
#include "core/scatter/engine/scalar_lanes.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::scatter {
namespace {

constexpr double mostRays = 2e10;
constexpr double mostWavelengths = 1e5;

/// It does not keep the world alive, and no later world is taken for it.
struct WorldKey {
    std::weak_ptr<const World> world;

    bool operator==(const WorldKey& other) const {
        return !world.owner_before(other.world) && !other.world.owner_before(world);
    }
};

template <class Make, class Content = std::invoke_result_t<Make, const World&>>
std::shared_ptr<const Content> kept(const std::shared_ptr<const World>& world, Make make) {
    static Recent<Content, WorldKey> last(1);
    return last.get({world}, [&] { return make(*world); }, [](const Content&) { return 1; });
}

Complex permittivityOf(const Material& material, double frequency) {
    return material.isConductor ? Complex() : Complex(material.permittivity(frequency));
}

/// A body of few wavelengths still needs enough pieces to outline its shadows.
double grainOf(const World& world, const Tracing& tracing, double longest, double leastPieces) {
    const double area = estimateArea(world);
    return (area > 0 ? std::min(longest, std::sqrt(4 * area / leastPieces)) : longest) /
           tracing.density;
}

} // namespace

ResidentPanels::ResidentPanels(Panels panels, Backend& backend)
    : host_(std::move(panels)), panels_(host_.panels, backend), starts_(host_.starts, backend) {}

Tubes ResidentPanels::tubes() const {
    return {panels_.data(), starts_.data(), static_cast<std::int32_t>(host_.panels.size())};
}

Stage::Stage(std::shared_ptr<const World> world, const Tracing& tracing,
             std::shared_ptr<Backend> backend, const std::stop_token& stop)
    : world_(std::move(world)), tracing_(tracing), backend_(std::move(backend)),
      tracer_(backend_->scatterKernels().tracer()),
      tree_(kept(world_, [&](const World& all) { return treeOf(all, stop); })),
      edges_(tracing.hasEdges
                 ? kept(world_, [&](const World& all) { return edgesOf(all, *tree_, stop); })
                 : std::make_shared<const std::vector<Edge>>()),
      nodes_(tree_->nodes, *backend_), facets_(tree_->facets, *backend_),
      permittivities_(backend_->allocate<Complex>(world_->materials.size())) {
    scene_.nodes = nodes_.data();
    scene_.facets = facets_.data();
    scene_.permittivities = permittivities_.data();
    scene_.hasGround = world_->ground.has_value();
    scene_.hasDielectrics = (world_->ground && !world_->ground->material.isConductor) ||
                            std::ranges::any_of(world_->triangles, [&](const Triangle& triangle) {
                                return !world_->materials[triangle.material].isConductor;
                            });
    scene_.tolerance = tree_->tolerance;
    scene_.bounces = tracing.bounces;
}

const Scene& Stage::sceneAt(double frequency) {
    std::vector<Complex> values;
    values.reserve(world_->materials.size());
    for (const Material& material : world_->materials) {
        values.push_back(permittivityOf(material, frequency));
    }
    backend_->copy(permittivities_.data(), values.data(), values.size());
    if (const std::optional<Ground>& ground = world_->ground) {
        scene_.groundPermittivity = permittivityOf(ground->material, frequency);
    }
    return scene_;
}

Wave Stage::planeWave(Vec3 toSource, const std::array<Vec3, 2>& axes, int legs) const {
    if (world_->ground && toSource.z < -1e-9) {
        throw InputError(
            fmt::format("a direction with theta {:.6g} deg lies under the ground; keep "
                        "theta within 90 deg, or take the ground away",
                        Aspect::toward(toSource).theta / degree));
    }
    Wave wave{narrowed(toSource), {}, legs, false};
    for (std::size_t p = 0; p < axes.size(); ++p) {
        auto field = scalar::joined(narrowed(axes[p]), Float3{});
        if (legs > 0) {
            const Complex ground = scene_.groundPermittivity;
            field = scalar::reflected(field, narrowed(-toSource), Float3{0, 0, 1},
                                      scalar::reflectionOf<float>({ground.real(), ground.imag()},
                                                                  std::max(wave.place.z, 1e-6F)));
        }
        wave.fields[p] = {
            {field.x.re, field.x.im}, {field.y.re, field.y.im}, {field.z.re, field.z.im}};
    }
    wave.place.z *= legs > 0 ? -1 : 1;
    return wave;
}

Wave Stage::waveOf(const Aspect& aspect, int legs) const {
    return planeWave(aspect.outward(), {aspect.vertical(), aspect.horizontal()}, legs);
}

Wave Stage::waveOf(const Source& source, int legs) const {
    if (!source.isDipole) {
        return planeWave(source.place, {source.axis, {}}, legs);
    }
    const Float3 axis = narrowed(source.axis);
    Wave wave{narrowed(source.place - tree_->origin), {{{axis.x, axis.y, axis.z}, {}}}, legs, true};
    wave.place.z *= legs > 0 ? -1 : 1;
    return wave;
}

std::vector<std::uint8_t> Stage::lit(const Wave& wave, std::span<const Float3> points) const {
    std::vector<std::uint8_t> result(points.size());
    if (!points.empty()) {
        const Resident<Float3> places(points, *backend_);
        const auto flags = backend_->allocate<std::uint8_t>(points.size());
        tracer_->see(
            {scene_, wave, places.data(), static_cast<std::int32_t>(points.size()), flags.data()});
        backend_->copy(result.data(), flags.data(), result.size());
    }
    return result;
}

void Stage::requireWithinLimits(double size, double frequency) const {
    if (const double across = 2 * tree_->radius * frequency / speedOfLight;
        across > mostWavelengths) {
        throw InputError(fmt::format(
            "the bodies span {}, which is {:.3g} wavelengths, and the limit is {:g}; check their "
            "scale and places, or lower the frequency",
            formatFigure(2 * tree_->radius, "m"), across, mostWavelengths));
    }
    if (const double rays = estimatePieces(*world_, size); rays > mostRays) {
        throw InputError(fmt::format(
            "the bodies span {} and need {:.2g} rays a direction, and the limit is {:g}; check "
            "their scale, or lower the frequency or rays.density",
            formatFigure(world_->bounds.diagonal(), "m"), rays, mostRays));
    }
}

double echoGrain(const World& world, const Tracing& tracing, double frequency) {
    // On a few large faces the pieces line up with the borders of beams, so their errors add up.
    // Such faces also merge well, so more pieces cost little.
    constexpr std::size_t fewTriangles = 64;
    return grainOf(world, tracing, 0.7 * speedOfLight / frequency,
                   world.triangles.size() <= fewTriangles ? 500000 : 20000);
}

double currentGrain(const World& world, const Tracing& tracing, double frequency) {
    return grainOf(world, tracing, 0.3 * speedOfLight / frequency, 2000);
}

} // namespace cw::scatter
