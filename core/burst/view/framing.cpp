#include "core/burst/view/framing.hpp"

#include "core/base/error.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

constexpr int planeSteps = 128;
/// The plane shifts the cut-out's rows, so it needs enough of them to follow a sweep.
constexpr int leastParts = 128;
constexpr int fewestColumns = 8;
constexpr int mostColumns = 8192;
constexpr int mostRows = 1024;
// Beyond any recording, and within the range of the integers.
constexpr double mostSamples = 1e15;
constexpr double mostPerColumn = 1 << 30;
constexpr double mostDm = 1e6;
constexpr double slack = 1 - 1e-9;

int powerOfTwoAbove(double least) {
    return static_cast<int>(
        std::exp2(std::ceil(std::log2(std::clamp(least * slack, 1.0, mostPerColumn)))));
}

/// Up to `reach` on each side of `dm`, but neither below 0 nor above `highest`.
Axis dmsAround(double dm, double reach, double highest) {
    const double below = std::min(reach, dm);
    const double step = (below + std::min(reach, highest - dm)) / planeSteps;
    return {dm - std::floor(below / step / slack) * step, step, planeSteps + 1};
}

} // namespace

Framing::Framing(const Aim& aim, const SourceInfo& info, double highestDm, int leastSamples)
    : source(&info), dm(std::clamp(aim.dm, 0.0, mostDm)),
      subbands(info.band, std::clamp(aim.rows, 1, mostRows), leastParts) {
    if (!std::isfinite(aim.time + aim.span + aim.dm + aim.width)) {
        throw InputError("a picture needs a finite time, span, DM and width");
    }
    const Band& band = info.band;
    const double samples = std::clamp(aim.span / band.sampleTime, 1.0, mostSamples);
    const int most = std::clamp(aim.columns, fewestColumns, mostColumns);
    samplesPerColumn = std::max(leastSamples, powerOfTwoAbove(samples / most));
    columns = static_cast<int>(
        std::clamp<double>(std::ceil(samples * slack / samplesPerColumn), fewestColumns, most));
    const double middle =
        std::clamp((aim.time - info.startTime()) / band.sampleTime, -mostSamples, mostSamples) +
        0.5;
    first = std::llround(middle / samplesPerColumn - columns / 2.0) * samplesPerColumn;
    if (aim.width > 0) {
        boxcar = static_cast<int>(std::clamp<double>(
            std::round(aim.width / band.sampleTime / samplesPerColumn), 1, widest()));
    }

    // The plane's outermost rows smear a burst over most of the way from the middle to an edge.
    const double columnsPerDm = band.sweep(1) / samplesPerColumn;
    dms = columnsPerDm > 0 ? dmsAround(dm, 0.4 * columns / columnsPerDm,
                                       std::max({highestDm, 2 * dm, 1 / columnsPerDm}))
                           : Axis{dm, 1, 1};
    const double reach = std::max(dm - dms.start, dms.last() - dm) * columnsPerDm;
    margin = static_cast<int>(std::ceil(reach)) + widest() / 2 + 2;
}

void Framing::centreOn(double time) {
    const int width = std::max(boxcar, 1);
    first = std::llround((time - source->startTime()) / source->band.sampleTime -
                         (1.0 * width * samplesPerColumn - 1) / 2) -
            std::int64_t{columns / 2 - width / 2} * samplesPerColumn;
}

CutoutRequest Framing::dedispersed() const {
    return {dm, first - std::int64_t{margin} * samplesPerColumn, columns + 2 * margin,
            samplesPerColumn, subbands.channelsPerPart};
}

CutoutRequest Framing::raw(bool wholeSweep) const {
    CutoutRequest request{0, first, columns, samplesPerColumn, subbands.channelsPerPart};
    if (wholeSweep) {
        // In steps, so that the picture stays as it is while the DM moves a little.
        constexpr int step = 32;
        const double samples = 1.0 * columns * samplesPerColumn + source->band.sweep(dm);
        const int perColumn =
            std::max(samplesPerColumn, powerOfTwoAbove(samples / std::max(2 * columns, 512)));
        request.samplesPerColumn = perColumn;
        request.first -= wrap<std::int64_t>(first, perColumn);
        request.columns = roundUp(
            static_cast<int>(std::min<double>(samples / perColumn, 2 * mostColumns)) + 2, step);
    }
    return request;
}

Axis Framing::times() const {
    return columnTimes(*source, first, samplesPerColumn, columns);
}

} // namespace cw::burst
