#include "core/sar/omegak/aperture.hpp"

#include "core/base/error.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

/// In wavelengths. What a stray position does towards the image's centre is mended.
constexpr double mostStray = 1.0 / 50;

/// Where the track first turns, or jumps back to begin another row.
std::size_t rowLength(const Collection& collection, PulseBlock pulses) {
    const auto stepTo = [&](std::size_t i) {
        return phaseCenter(collection, pulses.first + i) -
               phaseCenter(collection, pulses.first + i - 1);
    };
    const Vec3 first = stepTo(1);
    std::size_t count = 2;
    while (count < pulses.count && dot(stepTo(count), first) > 0.4 * dot(first, first)) {
        ++count;
    }
    return pulses.count % count == 0 ? count : pulses.count;
}

/// The lattice through the scan's corners.
ScanLattice latticeThrough(const Collection& collection, PulseBlock pulses) {
    const auto at = [&](std::size_t i) { return phaseCenter(collection, pulses.first + i); };
    const std::size_t columns = rowLength(collection, pulses);
    const std::size_t rows = pulses.count / columns;
    const Vec3 step = (1 / static_cast<double>(columns - 1)) * (at(columns - 1) - at(0));
    ScanLattice aperture{
        pulses,         at(0),
        {step, Vec3{}}, {static_cast<int>(columns), static_cast<int>(rows)},
        false,          collection.rxPosition[pulses.first] - collection.txPosition[pulses.first]};
    if (rows > 1 && step != Vec3{}) {
        aperture.isSerpentine = dot(at(columns + 1) - at(columns), step) < 0;
        const Vec3 toLast = at(pulses.count - 1) - at(0);
        aperture.steps[1] = (1 / static_cast<double>(rows - 1)) *
                            (toLast - (dot(toLast, step) / dot(step, step)) * step);
    }
    return aperture;
}

/// Why the pulses do not lie on the lattice; empty if they do.
std::string misfitOf(const Collection& collection, const ScanLattice& aperture) {
    const double limit = mostStray * speedOfLight / collection.frequency.last();
    const PulseBlock pulses = aperture.pulses;
    std::size_t worst = 0;
    double stray = 0;
    for (std::size_t q = pulses.first; q < pulses.first + pulses.count; ++q) {
        if (!(distance(collection.rxPosition[q] - collection.txPosition[q], aperture.separation) <=
              2 * limit)) {
            return fmt::format("needs a transmitter and a receiver that move together, but they "
                               "have moved apart by pulse {}",
                               q + 1);
        }
        if (const double off = distance(phaseCenter(collection, q), aperture.positionOf(q));
            off > stray) {
            stray = off;
            worst = q;
        }
    }
    if (stray > limit) {
        return fmt::format("needs even steps along a straight line or over a rectangular raster, "
                           "but pulse {} is {} from its place, and {} is the most allowed",
                           worst + 1, formatFigure(stray, "m"), formatFigure(limit, "m"));
    }
    for (int axis = 0; axis < (aperture.isPlanar() ? 2 : 1); ++axis) {
        if (length(aperture.steps[axis]) * (aperture.counts[axis] - 1) <= limit) {
            return "needs an antenna that moves to a new place for each pulse";
        }
    }
    return {};
}

} // namespace

std::array<int, 2> ScanLattice::placeOf(std::size_t pulse) const {
    const auto index = static_cast<int>(pulse - pulses.first);
    const int row = index / counts[0];
    const int column = index % counts[0];
    return {isSerpentine && row % 2 == 1 ? counts[0] - 1 - column : column, row};
}

Vec3 ScanLattice::positionOf(std::size_t pulse) const {
    const auto [column, row] = placeOf(pulse);
    return origin + column * steps[0] + row * steps[1];
}

Vec3 phaseCenter(const Collection& collection, std::size_t pulse) {
    return 0.5 * (collection.txPosition[pulse] + collection.rxPosition[pulse]);
}

ScanLattice apertureOf(const Collection& collection, PulseBlock focused) {
    if (collection.pairs() != 1) {
        refuseOmegaK(fmt::format("takes one transmitter and one receiver, not {} and {}",
                                 collection.transmitters, collection.receivers));
    }
    std::string misfit = "needs at least two pulses";
    // Part of a raster, which may begin within a row, lies on the lattice of the whole.
    for (const PulseBlock pulses : {focused, PulseBlock{0, collection.pulses}}) {
        if (pulses.count >= 2) {
            const ScanLattice aperture = latticeThrough(collection, pulses);
            misfit = misfitOf(collection, aperture);
            if (misfit.empty()) {
                return aperture;
            }
        }
    }
    refuseOmegaK(misfit);
}

void refuseOmegaK(std::string_view cause) {
    throw InputError(fmt::format("omega-k {}; use --method factorized", cause));
}

} // namespace cw::sar
