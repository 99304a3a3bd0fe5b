#include "core/cpu/highway.hpp"
#include "core/cpu/scatter_kernels.hpp"
#include "core/cpu/workers.hpp"
#include "core/scatter/chebyshev.hpp"
#include "core/scatter/engine/band_nodes.hpp"
#include "core/scatter/engine/tracer.hpp"

#include <atomic>
#include <cstring>
#include <ranges>
#include <span>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/scatter_tracer.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
// After the lanes.
#include "core/cpu/scatter_lanes-inl.hpp"
// After those.
#include "core/scatter/engine/all_rays-inl.hpp"
// After the rays.
#include "core/cpu/scatter_sums-inl.hpp"

using scatter::EchoJob;
using scatter::Look;
using scatter::partsOfEcho;
using scatter::Range;

constexpr std::int64_t piecesOfTask = 4096;
constexpr std::int64_t edgesOfTask = 1024;

/// A structure of lanes, whose lanes are read and written as the same structure of floats.
template <class Lanes>
class Transposed {
public:
    template <class Scalars>
    void set(int lane, const Scalars& value) {
        const auto floats = std::bit_cast<std::array<float, members>>(value);
        for (std::size_t i = 0; i < members; ++i) {
            values_[i][lane] = floats[i];
        }
    }

    /// From `lane` on.
    template <class Scalars>
    void fill(int lane, const Scalars& value) {
        const auto floats = std::bit_cast<std::array<float, members>>(value);
        const auto kept = hn::FirstN(FloatTag(), lane);
        for (std::size_t i = 0; i < members; ++i) {
            float* row = values_[i].data();
            store(hn::IfThenElse(kept, load(row), splat<Floats>(floats[i])), row);
        }
    }

    template <class Scalars>
    [[nodiscard]] Scalars get(int lane) const {
        std::array<float, members> floats;
        for (std::size_t i = 0; i < members; ++i) {
            floats[i] = values_[i][lane];
        }
        return std::bit_cast<Scalars>(floats);
    }

    void take(const Lanes& from) { std::memcpy(values_.data(), &from, sizeof from); }
    void give(Lanes& to) const { std::memcpy(static_cast<void*>(&to), values_.data(), sizeof to); }

private:
    static constexpr std::size_t members = sizeof(Lanes) / sizeof(Floats);

    alignas(64) std::array<std::array<float, lanes>, members> values_{};
};

/// 1 in the first lanes, and 0 in the rest.
CW_INLINE Floats firstLanes(std::int64_t count) {
    return selectBelow(hn::Iota(FloatTag(), 0), splat<Floats>(count), splat<Floats>(1),
                       splat<Floats>(0));
}

template <class V>
struct Aim {
    PanelOf<V> panel;
    Phasor<V> permittivity;
    /// Of the piece in its panel and of the tube in its task, less the lane's.
    V index;
    V tube;
};

/// Fills packets with the pieces that may face the wave, and gives `follow` each and its lanes.
template <class Follow>
void aimAt(const Scene& scene, const scatter::Tubes& tubes, const scatter::Wave& wave, Range pieces,
           Follow follow) {
    const auto [first, end] = pieces;
    Transposed<Aim<Floats>> packet;
    int filled = 0;
    std::int32_t p = tubes.panelOf(first, 0, tubes.panelCount);
    for (std::int64_t piece = first; piece < end || filled > 0;) {
        while (piece < end && filled < lanes) {
            const scatter::Panel& panel = tubes.panels[p];
            const Float3 n = panel.shape.normal;
            const Float3 s = wave.place;
            std::int64_t next = std::min(tubes.starts[p + 1], end);
            if (wave.isDipole || panel.shape.hasBack > 0 || n.x * s.x + n.y * s.y + n.z * s.z > 0) {
                next = std::min<std::int64_t>(next, piece + lanes - filled);
                const Complex permittivity = scene.permittivities[panel.material];
                packet.fill(filled, Aim<float>{panel.shape,
                                               {permittivity.real(), permittivity.imag()},
                                               static_cast<float>(piece - tubes.starts[p] - filled),
                                               static_cast<float>(piece - first - filled)});
                filled += static_cast<int>(next - piece);
            }
            piece = next;
            p += piece == tubes.starts[p + 1] ? 1 : 0;
        }
        if (filled > 0) {
            Aim<Floats> aim;
            packet.give(aim);
            const Floats isWanted = firstLanes(filled);
            const Floats lane = hn::Iota(FloatTag(), 0);
            aim.index = (aim.index + lane) * isWanted;
            aim.tube = aim.tube + lane;
            follow(aim, isWanted);
            filled = 0;
        }
    }
}

template <bool HasDielectrics>
struct FollowEchoes {
    EchoSink<HasDielectrics, Floats, LaneSums> sink;

    void operator()(const Aim<Floats>& aim, Floats isWanted) const {
        followTubes<2, HasDielectrics>(sink.job->scene, sink.look->wave, aim.panel,
                                       aim.permittivity, aim.index, isWanted, sink);
    }
};

void addSurface(const EchoJob& job, const Look& look, Range pieces, LaneSums& sums) {
    if (job.scene.hasDielectrics) {
        aimAt(job.scene, job.tubes, look.wave, pieces, FollowEchoes<true>{{&job, &look, &sums}});
    } else {
        aimAt(job.scene, job.tubes, look.wave, pieces, FollowEchoes<false>{{&job, &look, &sums}});
    }
}

/// The last value fills the lanes that are over.
template <class Lanes, class Scalars>
CW_INLINE void gather(const Scalars* values, std::int64_t count, Lanes& to) {
    Transposed<Lanes> packet;
    for (int lane = 0; lane < lanes; ++lane) {
        packet.set(lane, values[std::min<std::int64_t>(lane, count - 1)]);
    }
    packet.give(to);
}

void addEdges(const EchoJob& job, const Look& look, Range edges, LaneSums& sums) {
    for (std::int64_t first = edges.first; first < edges.end; first += lanes) {
        scatter::EdgePieceOf<Floats> edge;
        gather(job.edges + first, edges.end - first, edge);
        addEdgeEchoes(job, look, edge, firstLanes(edges.end - first), sums);
    }
}

struct SpotList {
    const scatter::SpotJob* job;
    std::int64_t firstTube;
    Floats tube;

    void append(const SpotOf<Floats>& spots, Floats mask, int order) const {
        Transposed<SpotOf<Floats>> packet;
        packet.take(spots);
        std::array<float, lanes> tubes;
        store(where(mask, tube, splat<Floats>(-1)), tubes.data());
        const auto count = hn::CountTrue(FloatTag(), splat<Floats>(0) < mask);
        scatter::Spot* out =
            job->spots + std::atomic_ref(*job->count).fetch_add(count, std::memory_order_relaxed);
        for (int lane = 0; lane < lanes; ++lane) {
            if (tubes[lane] >= 0) {
                const auto spot = packet.get<SpotOf<float>>(lane);
                *out++ = {spot.footprint, spot.electric, spot.magnetic,
                          static_cast<std::uint32_t>(firstTube + std::lrint(tubes[lane])),
                          static_cast<std::uint32_t>(order)};
            }
        }
    }
};

struct FollowSpots {
    const scatter::SpotJob* job;
    std::int64_t firstTube;

    void operator()(const Aim<Floats>& aim, Floats isWanted) const {
        SpotSink<Floats, SpotList> sink{{job, firstTube, aim.tube}};
        if (job->scene.hasDielectrics) {
            followTubes<1, true>(job->scene, job->wave, aim.panel, aim.permittivity, aim.index,
                                 isWanted, sink);
        } else {
            followTubes<1, false>(job->scene, job->wave, aim.panel, aim.permittivity, aim.index,
                                  isWanted, sink);
        }
    }
};

void seeSome(const scatter::SightJob& job, std::int64_t task) {
    const auto [start, end] = Range{0, job.count}.run(task, edgesOfTask);
    for (std::int64_t first = start; first < end; first += lanes) {
        Vector<Floats> places;
        gather(job.points + first, end - first, places);
        std::array<float, lanes> sight;
        store(sightOf<true>(job.scene, job.wave, places, splat<Floats>(1)), sight.data());
        for (std::int64_t i = first; i < std::min<std::int64_t>(first + lanes, end); ++i) {
            job.lit[i] = sight[i - first] > 0 ? 1 : 0;
        }
    }
}

class Tracer final : public scatter::Tracer {
public:
    explicit Tracer(tbb::task_arena& arena) : arena_(&arena) {}

    void addEchoes(const EchoJob& job) override {
        const Band band(job);
        const int slots = job.slotOf(job.rows, 0);
        const std::int64_t surfaceTasks = divideUp(job.mostPieces, piecesOfTask);
        const std::int64_t tasks = surfaceTasks + divideUp(job.mostEdges, edgesOfTask);
        // The looks at one part of the body come together, while its boxes are in the cache.
        cpu::Workers(*arena_, LaneSums::scratchFor(band, slots))
            .run(tasks * job.lookCount, cyclesOfTask, [&](std::ptrdiff_t index, float* scratch) {
                const Look& look = job.looks[index % job.lookCount];
                const scatter::Share& share = job.shares[index % job.lookCount];
                LaneSums sums(band, slots, scratch);
                if (const std::int64_t task = index / job.lookCount; task < surfaceTasks) {
                    addSurface(job, look, share.pieces.run(task, piecesOfTask), sums);
                } else {
                    addEdges(job, look, share.edges.run(task - surfaceTasks, edgesOfTask), sums);
                }
                sums.addTo(job.sums + std::ptrdiff_t{job.slotOf(look.firstRow, 0)} * partsOfEcho,
                           job.scale);
            });
    }

    void addSpots(const scatter::SpotJob& job) override {
        cpu::Workers(*arena_, 0)
            .run(divideUp(job.pieces.size(), piecesOfTask), cyclesOfTask,
                 [&](std::ptrdiff_t task, float* /*scratch*/) {
                     aimAt(job.scene, job.tubes, job.wave, job.pieces.run(task, piecesOfTask),
                           FollowSpots{&job, task * piecesOfTask});
                 });
    }

    void see(const scatter::SightJob& job) override {
        cpu::Workers(*arena_, 0)
            .run(divideUp<std::int64_t>(job.count, edgesOfTask), cyclesOfTask,
                 [&](std::ptrdiff_t task, float* /*scratch*/) { seeSome(job, task); });
    }

private:
    static constexpr double cyclesOfTask = 1e5;

    tbb::task_arena* arena_;
};

std::unique_ptr<scatter::Tracer> makeTracer(tbb::task_arena& arena) {
    return std::make_unique<Tracer>(arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeTracer);

std::unique_ptr<scatter::Tracer> cpu::makeTracer(tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeTracer)(arena);
}

} // namespace cw
#endif
