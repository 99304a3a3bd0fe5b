#include "core/scatter/engine/solver.hpp"

#include "core/run/blocks.hpp"
#include "core/scatter/engine/band_nodes.hpp"
#include "core/scatter/engine/far_field.hpp"
#include "core/scatter/engine/near_field.hpp"

#include <algorithm>

namespace cw::scatter {

struct Solver::State {
    std::shared_ptr<const World> world;
    Tracing tracing;
    std::shared_ptr<Backend> backend;
    std::optional<Stage> made{};
    Pieces pieces{};

    /// Made by the first call, whose context can stop that.
    Stage& stage(const RunContext& context) {
        return made ? *made : made.emplace(world, tracing, backend, context.stop);
    }
};

Solver::Solver(std::shared_ptr<const World> world, const Tracing& tracing,
               std::shared_ptr<Backend> backend)
    : state_(std::make_unique<State>(std::move(world), tracing, std::move(backend))) {}

Solver::~Solver() = default;

Echoes Solver::monostatic(std::span<const Aspect> aspects, const Axis& frequencies,
                          const RunContext& context, const OnEchoes& onEchoes) {
    std::vector<AspectPair> all(aspects.size());
    std::ranges::transform(aspects, all.begin(),
                           [](const Aspect& aspect) { return AspectPair{aspect, aspect}; });
    return pairs(all, frequencies, context, onEchoes);
}

Echoes Solver::pairs(std::span<const AspectPair> pairs, const Axis& frequencies,
                     const RunContext& context, const OnEchoes& onEchoes) {
    return farField(state_->stage(context), state_->pieces, Geometry::pairs, pairs, frequencies,
                    context, onEchoes);
}

Echoes Solver::bistatic(const Aspect& transmitter, std::span<const Aspect> receivers,
                        const Axis& frequencies, const RunContext& context,
                        const OnEchoes& onEchoes) {
    std::vector<AspectPair> all(receivers.size());
    std::ranges::transform(receivers, all.begin(),
                           [&](const Aspect& aspect) { return AspectPair{transmitter, aspect}; });
    return farField(state_->stage(context), state_->pieces, Geometry::bistatic, all, frequencies,
                    context, onEchoes);
}

void Solver::currents(const Source& source, double frequency, const RunContext& context,
                      const OnCurrents& onCurrents) {
    induceCurrents(state_->stage(context), source, frequency, context, onCurrents);
}

std::vector<RayPath> Solver::sampleRays(const Source& source, std::size_t count,
                                        const RunContext& context) {
    return rayPathsOf(state_->stage(context), source, count);
}

std::vector<std::uint8_t> Solver::lit(const Source& source, std::span<const Vec3> points,
                                      const RunContext& context) {
    const Stage& stage = state_->stage(context);
    std::vector<Float3> local(points.size());
    std::ranges::transform(points, local.begin(),
                           [&](Vec3 point) { return narrowed(point - stage.tree().origin); });
    return stage.lit(stage.waveOf(source, 0), local);
}

double countRays(const World& world, const Tracing& tracing, double frequency) {
    return estimatePieces(world, echoGrain(world, tracing, frequency));
}

double countCurrents(const World& world, const Tracing& tracing, double frequency) {
    // About half of a body is lit, and some of that again after a bounce.
    return (world.ground ? 1.2 : 0.6) *
           estimatePieces(world, currentGrain(world, tracing, frequency));
}

Cost costOfEchoes(const World& world, const Tracing& tracing, double transmitters, double receivers,
                  const Axis& frequencies) {
    const double highest = std::max(frequencies.start, frequencies.last());
    const double rays = estimateMergedPieces(world, echoGrain(world, tracing, highest));
    const double images = world.ground ? 2 : 1;
    const double edges = tracing.hasEdges ? 10 * std::sqrt(rays) : 0;
    const auto count = static_cast<double>(frequencies.count);
    const auto costWith = [&](double samples) {
        const PieceCost cost = PieceCost::of(images * receivers * samples);
        return splitCost(1e-6 * static_cast<double>(world.triangles.size()) +
                             5e-8 * transmitters * receivers * count *
                                 static_cast<double>(tracing.orders()),
                         transmitters * images * (rays * cost.surface + edges * cost.edge));
    };
    // Large faces merge into pieces that are too deep for nodes.
    const bool isFine = rays < 100 * static_cast<double>(world.triangles.size());
    return {costWith(isFine ? nodesForBand(count) : count).coreSeconds, costWith(count).gpuSeconds};
}

} // namespace cw::scatter
