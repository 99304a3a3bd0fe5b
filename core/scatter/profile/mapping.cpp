#include "core/scatter/profile/mapping.hpp"

#include "core/io/packing.hpp"
#include "core/run/progress.hpp"
#include "core/run/team.hpp"
#include "core/scatter/profile/field_maps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

namespace cw::scatter {
namespace {

/// By the model of costs: what a coarse map should take, and what a first frame may.
constexpr double sketchSeconds = 0.1;
constexpr double firstFrameSeconds = 0.3;
/// With more, the host's loops would be slow to cancel.
constexpr std::size_t mostObserversInBand = 1 << 20;
/// A band must pass between processes.
constexpr std::size_t mostBytesInBand = 255 << 20;
/// A tree of boxes for more takes longer to build than a first frame may.
constexpr std::size_t quickTriangles = 200'000;

std::size_t currentBytes(const RunContext& context) {
    constexpr double most = 64 << 20;
    return static_cast<std::size_t>(std::min(most, budgetOf(*context.backend, context.memory) / 8));
}

std::size_t rowsInBand(const Profile& profile, std::size_t heldMaps, const RunContext& context) {
    const double maps = static_cast<double>(heldMaps) + (context.onFrame ? heldFrames + 1 : 0);
    const std::size_t mapBytes = profile.plane.count() * sizeof(Complex);
    const std::size_t rowBytes = profile.plane.x.count * profile.layers() * sizeof(Vector<Complex>);
    // A lot of currents on its way from the rays, and lists of them that grow by doubling.
    const double each =
        countCurrents(*profile.world, profile.tracing, std::ranges::max(profile.frequencies));
    const double lot = std::min(each, 0x1p19) * sizeof(Current);
    const double held =
        std::min(each * static_cast<double>(profile.sources.size() * sizeof(Current)),
                 static_cast<double>(currentBytes(context)));
    // On its way between processes, a band is also packed and unpacked.
    const Demand demand{maps * static_cast<double>(mapBytes) + 5 * lot + 2 * held,
                        static_cast<double>(rowBytes) * (context.team ? 3 : 1)};
    const std::size_t fitting = itemsInMemory(demand, *context.backend, context.memory,
                                              "the plane's grid or the frequency");
    const std::size_t most =
        std::min(mostObserversInBand / profile.plane.x.count, mostBytesInBand / rowBytes);
    // A team must agree on the bands, whatever memory each process finds free.
    return context.team && context.memory == 0 ? most : std::min(fitting, most);
}

/// One observer for each square of `stride` by `stride`.
Plane thinned(Plane plane, std::size_t stride) {
    for (Axis* axis : {&plane.x, &plane.y}) {
        *axis = {axis->at(std::min(stride, axis->count) / 2),
                 axis->step * static_cast<double>(stride), divideUp(axis->count, stride)};
    }
    return plane;
}

} // namespace

Mapping::Mapping(const Profile& profile, bool scatters, std::size_t heldMaps,
                 const RunContext& context)
    : profile_(&profile), scatters_(scatters), solver_(profile, currentBytes(context)),
      rowsInBand_(rowsInBand(profile, heldMaps, context)) {}

Maps Mapping::map(const Excitation& excitation, const Layers& layers,
                  std::span<const std::unique_ptr<FieldFile>> files, const RunContext& context) {
    const Plane& plane = profile_->plane;
    Cells cells(layers.size());
    if (context.onFrame && scatters_) {
        cells.front() = sketch(excitation, layers.front(), partOf(context, 0, 0));
    }
    const bool isSketched = !cells.front().empty();
    const auto share = [&](std::size_t row) {
        return static_cast<double>(row) / static_cast<double>(plane.y.count);
    };
    for (std::size_t first = 0; first < plane.y.count; first += rowsInBand_) {
        const Plane band = bandAt(first);
        const FieldSolver::OnFinished show = [&](const LayeredField& field, const PixelRect& rect) {
            fill(field[layers.front()], first, rect, cells.front());
            offerFrame(excitation, layers.front(), cells.front(), context);
        };
        const LayeredField& field = solver_.solve(
            excitation, band, scatters_, partOf(context, share(first), share(first + band.y.count)),
            isSketched ? show : nullptr);
        keep(excitation, layers, first, field, files, context, cells);
    }
    return mapsOf(excitation, layers, std::move(cells));
}

void Mapping::share(const Layers& layers, const Wanted& wanted,
                    std::span<const std::unique_ptr<FieldFile>> files, const RunContext& context,
                    const OnMaps& onMaps) {
    const std::vector<Excitation> excitations = profile_->excitations();
    const std::size_t each = bands();
    Parts parts;
    parts.plan = fmt::format("layers {} of {} fields, in bands of {} rows", fmt::join(layers, ","),
                             excitations.size(), std::min(rowsInBand_, profile_->plane.y.count));
    parts.count = excitations.size() * each;
    parts.compute = [&](std::size_t part, const RunContext& own) {
        const LayeredField& field = solver_.solve(
            excitations[part / each], bandAt(part % each * rowsInBand_), scatters_, own);
        Transfer<Packer> out;
        const std::size_t induced = currents();
        out(induced);
        std::ranges::for_each(layers, [&](std::size_t layer) { out(field[layer]); });
        return std::move(out.stream.bytes);
    };
    LayeredField field(profile_->layers());
    Cells cells;
    parts.take = [&](std::size_t part, std::string_view bytes) {
        Transfer<Unpacker> in{{bytes}};
        std::size_t induced = 0;
        in(induced);
        std::ranges::for_each(layers, [&](std::size_t layer) { in(field[layer]); });
        const Excitation& excitation = excitations[part / each];
        const Layers mapped = wanted();
        cells.resize(mapped.size());
        keep(excitation, mapped, part % each * rowsInBand_, field, files, context, cells);
        if ((part + 1) % each == 0) {
            onMaps(excitation, mapsOf(excitation, mapped, std::exchange(cells, {})), induced);
        }
    };
    context.team->share(parts, context);
}

std::size_t Mapping::bands() const {
    return divideUp(profile_->plane.y.count, rowsInBand_);
}

Plane Mapping::bandAt(std::size_t firstRow) const {
    Plane band = profile_->plane;
    band.y = {band.y.at(firstRow), band.y.step, std::min(rowsInBand_, band.y.count - firstRow)};
    return band;
}

void Mapping::fill(const ElectricField& field, std::size_t firstRow, const PixelRect& rect,
                   std::vector<Complex>& cells) const {
    const std::size_t columns = profile_->plane.x.count;
    cells.resize(profile_->plane.count());
    tbb::parallel_for(rect.y, rect.y + rect.height, [&](std::size_t row) {
        const std::size_t start = row * columns + rect.x;
        project(std::span(field).subspan(start, rect.width), profile_->component,
                std::span(cells).subspan(firstRow * columns + start));
    });
}

void Mapping::keep(const Excitation& excitation, const Layers& layers, std::size_t firstRow,
                   const LayeredField& field, std::span<const std::unique_ptr<FieldFile>> files,
                   const RunContext& context, Cells& cells) {
    const Plane band = bandAt(firstRow);
    for (std::size_t i = 0; i < layers.size(); ++i) {
        throwIfStopped(context);
        fill(field[layers[i]], firstRow, {0, 0, band.x.count, band.y.count}, cells[i]);
    }
    offerFrame(excitation, layers.front(), cells.front(), context);
    for (const auto& file : files) {
        file->write(excitation, firstRow, field, context);
    }
}

Maps Mapping::mapsOf(const Excitation& excitation, const Layers& layers, Cells cells) const {
    Maps maps;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        maps.push_back(makeMap(*profile_, excitation, layers[i], std::move(cells[i])));
    }
    return maps;
}

std::vector<Complex> Mapping::sketch(const Excitation& excitation, std::size_t layer,
                                     const RunContext& context) {
    const Plane& plane = profile_->plane;
    const auto secondsAt = [&](std::size_t stride) {
        return profile_->cost(excitation, thinned(plane, stride)).seconds(context.backend->name());
    };
    const bool isIntricate = profile_->world->triangles.size() > quickTriangles;
    if (secondsAt(1) < sketchSeconds && !isIntricate && rowsInBand_ >= plane.y.count) {
        return {};
    }
    std::size_t finest = 3;
    while (thinned(plane, finest).count() > 1 << 16) {
        ++finest;
    }
    std::size_t stride = finest;
    while (secondsAt(stride) > sketchSeconds && thinned(plane, stride).count() > 1 << 10) {
        ++stride;
    }
    // Where even a coarse map is slow, the sources' own field stands in until then.
    const bool isSlow = secondsAt(stride) > firstFrameSeconds;
    std::vector<Complex> cells;
    if (isSlow || isIntricate) {
        cells = coarseCells(excitation, layer, finest, false, context);
    }
    if (!isSlow || secondsAt(stride) < secondsAt(1) / 4) {
        cells = coarseCells(excitation, layer, stride, true, context);
    }
    return cells;
}

std::vector<Complex> Mapping::coarseCells(const Excitation& excitation, std::size_t layer,
                                          std::size_t stride, bool scatters,
                                          const RunContext& context) {
    const Plane& plane = profile_->plane;
    const Plane coarse = thinned(plane, stride);
    std::vector<Complex> few(coarse.count());
    project(solver_.solve(excitation, coarse, scatters, context)[layer], profile_->component, few);
    std::vector<Complex> cells(plane.count());
    tbb::parallel_for(std::size_t{0}, plane.y.count, [&](std::size_t row) {
        for (std::size_t column = 0; column < plane.x.count; ++column) {
            cells[row * plane.x.count + column] =
                few[row / stride * coarse.x.count + column / stride];
        }
    });
    offerFrame(excitation, layer, cells, context);
    return cells;
}

void Mapping::offerFrame(const Excitation& excitation, std::size_t layer,
                         const std::vector<Complex>& cells, const RunContext& context) {
    pacer_.offer(context, [&] { return makeMap(*profile_, excitation, layer, cells); });
}

} // namespace cw::scatter
