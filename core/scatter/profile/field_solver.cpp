#include "core/scatter/profile/field_solver.hpp"

#include "core/run/blocks.hpp"
#include "core/run/progress.hpp"
#include "core/scatter/profile/condensing.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <utility>

namespace cw::scatter {
namespace {

std::size_t countOf(const Currents& currents) {
    return currents.surface.size() + currents.edges.size();
}

Vector<Complex> sumOf(const Vector<Complex>& a, const Vector<Complex>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

} // namespace

FieldSolver::FieldSolver(const Profile& profile, std::size_t currentBytes)
    : profile_(&profile), mostHeld_(currentBytes / sizeof(Current)), field_(profile.layers()) {}

const LayeredField& FieldSolver::solve(const Excitation& excitation, const Plane& plane,
                                       bool scatters, const RunContext& context,
                                       const OnFinished& onFinished) {
    tbb::parallel_for_each(field_, [&](ElectricField& layer) {
        throwIfStopped(context);
        layer.assign(plane.count(), {});
    });
    for (const Source& source : profile_->sourcesIn(excitation)) {
        throwIfStopped(context);
        addIncident(source, profile_->frequencies[excitation.frequency], profile_->world->ground,
                    plane, field_[incidentLayer], partOf(context, 0, 0));
    }
    const OnObservers tell = [&](const PixelRect& rect) {
        for (std::size_t row = rect.y; row < rect.y + rect.height; ++row) {
            addUp(row * plane.x.count + rect.x, rect.width);
        }
        onFinished(field_, rect);
    };
    if (scatters && !profile_->world->triangles.empty()) {
        scatter(excitation, plane, context, onFinished ? tell : nullptr);
    }
    tbb::parallel_for(std::size_t{0}, plane.y.count,
                      [&](std::size_t row) { addUp(row * plane.x.count, plane.x.count); });
    return field_;
}

void FieldSolver::addUp(std::size_t first, std::size_t count) {
    const auto run = [&](std::size_t layer) {
        return std::span(field_[layer]).subspan(first, count);
    };
    const std::span scattered = run(scatteredLayer);
    if (profile_->tracing.splits) {
        std::ranges::copy(run(edgesLayer), scattered.begin());
        for (std::size_t layer = edgesLayer + 1; layer < field_.size(); ++layer) {
            std::ranges::transform(scattered, run(layer), scattered.begin(), sumOf);
        }
    }
    std::ranges::transform(scattered, run(incidentLayer), run(totalLayer).begin(), sumOf);
}

void FieldSolver::scatter(const Excitation& excitation, const Plane& plane,
                          const RunContext& context, const OnObservers& onObservers) {
    if (whole_ == excitation) {
        radiateHeld(plane, context, onObservers);
        return;
    }
    if (!solver_) {
        solver_ = std::make_unique<Solver>(profile_->world, profile_->tracing, context.backend);
    }
    whole_.reset();
    held_.clear();
    induced_ = 0;
    bool isWhole = true;
    double radiated = 0;
    const std::span<const Source> sources = profile_->sourcesIn(excitation);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const auto take = [&](const Currents& lot, double done) {
            hold(lot);
            induced_ += countOf(lot);
            if (heldCount() <= mostHeld_) {
                return;
            }
            condenseHeld(context);
            if (2 * heldCount() > mostHeld_) {
                isWhole = false;
                const double share =
                    (static_cast<double>(i) + done) / static_cast<double>(sources.size());
                radiateHeld(plane, partOf(context, std::exchange(radiated, share), share), {});
                held_.clear();
            }
        };
        solver_->currents(sources[i], profile_->frequencies[excitation.frequency], context, take);
    }
    condenseHeld(context);
    radiateHeld(plane, partOf(context, radiated, 1), onObservers);
    if (isWhole) {
        whole_ = excitation;
    }
}

Currents& FieldSolver::heldFor(std::size_t layer, const Currents& lot) {
    const auto found = std::ranges::find_if(held_, [&](const Share& share) {
        return share.layer == layer && share.currents.origin == lot.origin;
    });
    return found != held_.end()
               ? found->currents
               : held_.emplace_back(Share{layer, {lot.frequency, lot.origin}}).currents;
}

void FieldSolver::hold(const Currents& lot) {
    const auto layerOf = [&](std::size_t order) {
        return profile_->tracing.splits ? edgesLayer + order : scatteredLayer;
    };
    for (const Current& current : lot.surface) {
        heldFor(layerOf(current.order), lot).surface.push_back(current);
    }
    for (const EdgeCurrent& current : lot.edges) {
        heldFor(layerOf(0), lot).edges.push_back(current);
    }
}

void FieldSolver::condenseHeld(const RunContext& context) {
    if (profile_->plane.count() >= fewestObserversToCondense) {
        for (Share& share : held_) {
            throwIfStopped(context);
            condense(share.currents, profile_->tracing.density);
        }
    }
}

std::size_t FieldSolver::heldCount() const {
    std::size_t count = 0;
    for (const Share& share : held_) {
        count += countOf(share.currents);
    }
    return count;
}

void FieldSolver::radiateHeld(const Plane& plane, const RunContext& context,
                              const OnObservers& onObservers) {
    // Observers are finished only by the last share, so that is the largest.
    std::ranges::sort(held_, {}, [](const Share& share) {
        return std::pair(countOf(share.currents), share.layer);
    });
    const auto all = static_cast<double>(heldCount());
    double done = 0;
    for (const Share& share : held_) {
        const double before =
            std::exchange(done, done + static_cast<double>(countOf(share.currents)));
        radiate(share.currents, profile_->world->ground, plane, field_.at(share.layer),
                partOf(context, before / all, done / all),
                &share == &held_.back() ? onObservers : nullptr);
    }
}

} // namespace cw::scatter
