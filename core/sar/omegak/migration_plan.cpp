#include "core/sar/omegak/migration_plan.hpp"

#include <algorithm>

namespace cw::sar {
namespace {

/// Where a slab costs little besides its own frequencies, larger ones are no faster.
constexpr int enoughValues = 1 << 24;
/// The longest wave sets a zone's margins, so a band wider than this ratio is planned in two parts.
constexpr double widestBand = 16;

/// Those of the low frequencies come last. They are mostly stacked, but need few depths and rows.
std::vector<Zone> zonesOfBands(const ScanView& view, int mostDepths) {
    const Axis& all = view.wavenumber;
    const auto count = static_cast<int>(all.count);
    const double below = std::ceil((all.last() / widestBand - all.start) / all.step);
    const int split =
        below > 0 ? std::min(roundUp(static_cast<int>(below), rowAlignment), count) : 0;
    std::vector<Zone> zones;
    for (const SampleRange band : {SampleRange{split, count}, SampleRange{0, split}}) {
        if (band.first == band.end) {
            continue;
        }
        ScanView part = view;
        part.wavenumber = {all.at(band.first), all.step,
                           static_cast<std::size_t>(band.end - band.first)};
        for (const Zone& zone : planZones(part, mostDepths)) {
            zones.emplace_back(zone).band = band;
        }
    }
    return zones;
}

} // namespace

std::ptrdiff_t BufferShape::pitch() const {
    // Rows a power of two apart would compete for the same few lines of a cache.
    const int aligned = roundUp(width, rowAlignment);
    return aligned % 256 == 0 ? aligned + rowAlignment : aligned;
}

MigrationPlan::MigrationPlan(const ScanView& view, int mostColumns)
    : zones(zonesOfBands(view, mostColumns)),
      cube{view.aperture.counts, static_cast<int>(view.wavenumber.count)} {
    int mostRows = 1;
    int mostDepths = 1;
    for (const Zone& zone : zones) {
        mostRows = std::max(mostRows, zone.rows());
        mostDepths = std::max(mostDepths, zone.depths.count);
        mostCells = std::max(mostCells, zone.stolt.cells);
        for (const LateralPlan& axis : zone.lateral) {
            longestPass = std::max(
                {longestPass, axis.size, axis.inverseSize, static_cast<int>(axis.offsets.count)});
        }
    }
    const int widest =
        std::min(mostColumns, std::max({enoughValues / mostRows, 3 * mostDepths, 64}));
    slab = roundUp(divideUp(cube.width, divideUp(cube.width, widest)), rowAlignment);
}

BufferShape MigrationPlan::shapeOf(const Zone& zone, Role role) const {
    if (role != spectrum && !zone.isStacked) {
        return {};
    }
    const bool holdsDepths = role == (zone.isStacked ? sums : spectrum);
    BufferShape shape{{}, std::max(role == sums ? 0 : slab, holdsDepths ? zone.depths.count : 0)};
    for (int axis = 0; axis < 2; ++axis) {
        const LateralPlan& lateral = zone.lateral[axis];
        const int inputs =
            role == replica ? static_cast<int>(lateral.offsets.count) : cube.rows[axis];
        shape.rows[axis] = std::max(
            {lateral.rows, role == sums ? 0 : inputs, holdsDepths ? lateral.cells.count : 0});
    }
    return shape;
}

std::size_t MigrationPlan::valuesFor(Role role) const {
    std::size_t most = 0;
    for (const Zone& zone : zones) {
        most = std::max(most, shapeOf(zone, role).values());
    }
    return most;
}

double MigrationPlan::bytes() const {
    // A device's transforms pass through a scratch no larger than twice the sheet. A thread's hold
    // a strip of columns.
    const std::size_t scratch = std::max(std::min(2 * valuesFor(spectrum), mostMigrationScratch),
                                         std::size_t{4} * rowAlignment * longestPass);
    return sizeof(Complex) *
           static_cast<double>((isOneSection() ? 0 : cube.values()) + valuesFor(spectrum) +
                               valuesFor(replica) + valuesFor(sums) + scratch);
}

} // namespace cw::sar
