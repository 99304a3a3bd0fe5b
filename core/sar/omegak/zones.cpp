#include "core/sar/omegak/zones.hpp"

#include "core/signal/fft.hpp"
#include "core/signal/linear_system.hpp"

#include <bit>
#include <limits>

namespace cw::sar {
namespace {

/// With six taps, an interpolation then errs by about 1e-4.
constexpr double oversampling = 1.5;
/// Lagrange's polynomials need more, but no deconvolution, which a stack of depths cannot have.
constexpr double stackOversampling = 3.5;
/// Past the widest angle that pixels need, in Fresnel lengths: what is kept whole, what fades, and
/// how far the faded kernel still reaches.
constexpr double keptMargin = 2.5;
constexpr double fadingMargin = 6;
constexpr double reachMargin = 2;
/// Stationary phase holds to 1 % while the widest angle is this many turns short of grazing.
constexpr double fewestTurnsFromGrazing = 8;
/// Up to here, replicas cost no more than the NUFFT.
constexpr double fewDepths = 2;
/// A stack is slow, and is shown in pieces of this many depths.
constexpr int mostStacked = 64;
constexpr double largestSize = 1 << 22;
constexpr double mostRows = 1 << 28;

int limited(double count, double limit = largestSize) {
    if (!(std::abs(count) <= limit)) {
        refuseOmegaK("cannot span an image so many steps or wavelengths across");
    }
    return static_cast<int>(count);
}

int fastSize(double least) {
    return static_cast<int>(fastFftSize(limited(std::ceil(least))));
}

NufftKernel kernelFor(double points, double occupied) {
    return {spreadTaps, std::min(points / occupied, 2.5)};
}

/// The polynomial that equals a function at `terms` nodes.
std::array<float, spreadTerms> polynomialThrough(int terms, auto nodeAt, auto function) {
    std::vector<double> powers;
    std::vector<double> values;
    for (int node = 0; node < terms; ++node) {
        for (int power = 0; power < terms; ++power) {
            powers.push_back(std::pow(nodeAt(node), power));
        }
        values.push_back(function(nodeAt(node)));
    }
    std::array<float, spreadTerms> coefficients{};
    std::ranges::copy(solve(powers, values, terms), coefficients.begin());
    return coefficients;
}

TapPolynomials lagrangeTaps() {
    const auto nodeAt = [](int tap) { return tap - 0.5 * (spreadTaps - 1); };
    TapPolynomials taps{};
    for (int tap = 0; tap < spreadTaps; ++tap) {
        taps[tap] = polynomialThrough(spreadTaps, nodeAt,
                                      [&](double x) { return x == nodeAt(tap) ? 1 : 0; });
    }
    return taps;
}

Cells cellsBetween(Interval metres, double perMetre, double carrier, const TapPolynomials& taps) {
    return {metres.low - 0.5 * spreadTaps / perMetre,
            perMetre,
            limited(std::ceil(metres.width() * perMetre)) + spreadTaps + 1,
            true,
            carrier,
            taps};
}

/// Those of an even extent that lie within an interval. There may be none.
Cells cellsOn(const Extent& extent, Interval metres) {
    constexpr double slack = 1e-3;
    const double first = std::ceil((metres.low - extent.metres.low) / extent.spacing - slack);
    const double last = std::floor((metres.high - extent.metres.low) / extent.spacing + slack);
    return {extent.metres.low + first * extent.spacing, 1 / extent.spacing,
            limited(last - first + 1)};
}

/// Prefers a period that is a quick transform both in steps and in pixels, since those then need no
/// interpolation.
LateralPlan planLateral(const ScanView& view, int axis, double period, Interval wavenumbers) {
    const Extent& pixels = view.lateral[axis];
    const double step = view.steps[axis];
    const int least = fastSize(period / step);
    LateralPlan plan{.size = least, .inverseSize = 0, .cells = {}, .fade = {}};
    for (int size = least; pixels.spacing > 0 && size <= 1.3 * least; size = fastSize(size + 1)) {
        const double cells = std::rint(size * step / pixels.spacing);
        if (std::abs(cells * pixels.spacing - size * step) <= view.negligible && cells >= 1 &&
            cells <= std::min(largestSize, 4 * wavenumbers.width() * size * step) &&
            fastSize(cells) == cells) {
            plan.size = size;
            plan.inverseSize = static_cast<int>(cells);
            plan.cells = cellsOn(pixels, pixels.metres);
            break;
        }
    }
    plan.period = plan.size * step;
    plan.firstRow = limited(std::floor(wavenumbers.low * plan.period), mostRows);
    plan.rows = limited(std::ceil(wavenumbers.high * plan.period) - plan.firstRow + 1);
    if (plan.inverseSize == 0) {
        plan.inverseSize = fastSize(oversampling * plan.rows);
        plan.carrierRow = plan.firstRow + plan.rows / 2;
        plan.cells = cellsBetween(pixels.metres, plan.inverseSize / plan.period,
                                  plan.carrierRow / plan.period,
                                  tapPolynomials(kernelFor(plan.inverseSize, plan.rows)));
    }
    return plan;
}

Fade fadeBetween(Interval kept, Interval ends) {
    return {static_cast<float>(ends.low), static_cast<float>(ends.high),
            static_cast<float>(1 / (kept.low - ends.low)),
            static_cast<float>(1 / (ends.high - kept.high))};
}

/// The least and the most of a function that is monotonic in each of its arguments.
Interval overCorners(Interval a, Interval b, auto function) {
    const auto [low, high] = std::minmax({function(a.low, b.low), function(a.low, b.high),
                                          function(a.high, b.low), function(a.high, b.high)});
    return {low, high};
}

Interval bandOf(const ScanView& view) {
    return {view.wavenumber.start, view.wavenumber.last()};
}

bool isStationary(const ScanView& view, double depth) {
    const double sideways = std::hypot(view.offsets(0).mostMagnitude(),
                                       view.axes() == 2 ? view.offsets(1).mostMagnitude() : 0);
    const double range = std::hypot(sideways, depth);
    // What a zone leaves of the path that the separation adds: its change with depth, and the next
    // order.
    const double apart = dot(view.aperture.separation, view.aperture.separation);
    const double sine = std::min(sideways / range, 0.62);
    const double skew = 2 * view.separation[2] * std::hypot(view.separation[0], view.separation[1]);
    const double path = sine * (apart * sine + std::abs(skew)) / (24 * depth) +
                        apart * apart / (128 * depth * depth * depth);
    return view.wavenumber.start * (range - sideways) >= fewestTurnsFromGrazing &&
           path * view.wavenumber.last() < 0.004;
}

/// Where stacking ends.
double firstStationaryDepth(const ScanView& view) {
    Interval depths = view.depth.metres;
    if (depths.low > 0 && isStationary(view, depths.low)) {
        return depths.low;
    }
    for (int halving = 0; halving < 20; ++halving) {
        (isStationary(view, depths.middle()) ? depths.high : depths.low) = depths.middle();
    }
    return depths.high;
}

LateralPlan planReplica(const ScanView& view, int axis, Interval depths) {
    const Interval needed = view.offsets(axis);
    const double half = 0.5 * std::abs(view.separation[axis]);
    // One antenna may stand nearer than their middle, and the other further off.
    const double lead = 0.5 * std::abs(view.separation[2]);
    depths = {std::max(depths.low - lead, 0.0), depths.high + lead};
    const auto wavenumbersOver = [&](double margin) {
        Interval sines =
            overCorners({needed.low - margin - half, needed.high + margin + half}, depths,
                        [](double x, double depth) { return std::sin(std::atan2(x, depth)); });
        if (view.axes() == 2) {
            // Positions to the side see the same offset at a narrower angle.
            sines = {std::min(sines.low, 0.0), std::max(sines.high, 0.0)};
        }
        return overCorners(sines, bandOf(view), std::multiplies());
    };
    // A fade widens the spectrum by three turns over its length. This length needs the fewest rows.
    const double margin =
        std::min(needed.width(), std::sqrt(3 * needed.width() / wavenumbersOver(0).width()));
    // Within a wavelength or two, waves that die away with depth count too.
    const double top = view.wavenumber.last();
    const double extra = 3 / margin + std::min(std::hypot(top, 0.7 / depths.low) - top, top / 2);
    const Interval wavenumbers = wavenumbersOver(margin);
    LateralPlan plan = planLateral(view, axis, needed.width() + 2 * margin,
                                   {wavenumbers.low - extra, wavenumbers.high + extra});
    const int samples = fastSize(plan.rows);
    plan.fade = fadeBetween(needed, {needed.low - margin, needed.high + margin});
    plan.offsets = {needed.low - margin, plan.period / samples, static_cast<std::size_t>(samples)};
    return plan;
}

Zone stackedZone(const ScanView& view, Interval depths) {
    Zone zone;
    zone.isStacked = true;
    for (int axis = 0; axis < view.axes(); ++axis) {
        zone.lateral[axis] = planReplica(view, axis, depths);
    }
    const double top = view.wavenumber.last();
    const bool isEven = view.depth.spacing > 0;
    zone.depths = isEven && depths.width() / view.depth.spacing <=
                                depths.width() * stackOversampling * top + spreadTaps
                      ? cellsOn(view.depth, depths)
                      : cellsBetween(depths, stackOversampling * top, top / 2, lagrangeTaps());
    return zone;
}

/// The tangents of the angles of view along one axis.
struct Tangents {
    Interval kept;
    /// Where the fades end, and where the faded kernel does.
    Interval ends;
    Interval reach;
};

std::array<Tangents, 2> tangentsFor(const ScanView& view, Interval depths) {
    std::array<Interval, 2> needed;
    for (int axis = 0; axis < view.axes(); ++axis) {
        needed[axis] = overCorners(view.offsets(axis), depths, std::divides());
    }
    std::array<Tangents, 2> tangents;
    for (int axis = 0; axis < view.axes(); ++axis) {
        const auto fresnelLength = [&](double tangent) {
            const double secant = std::hypot(1, tangent, needed[1 - axis].mostMagnitude());
            return std::sqrt((1 + tangent * tangent) * secant /
                             (twoPi * view.wavenumber.start * depths.low));
        };
        const auto widened = [&, own = needed[axis]](double margin) {
            return Interval{own.low - margin * fresnelLength(own.low),
                            own.high + margin * fresnelLength(own.high)};
        };
        tangents[axis] = {widened(keptMargin), widened(keptMargin + fadingMargin),
                          widened(keptMargin + fadingMargin + reachMargin)};
    }
    return tangents;
}

/// Fills in the depths and the NUFFT's grid, once the depth wavenumbers are known.
void planDepths(const ScanView& view, Interval depths, Zone& zone) {
    Stolt& stolt = zone.stolt;
    if (view.depth.spacing > 0 && zone.recession == 0) {
        zone.depths = cellsOn(view.depth, depths);
    } else {
        // Float must tell the wavenumbers apart.
        const Interval band{std::min(stolt.lowest, 0.999 * stolt.highest), stolt.highest};
        const NufftKernel kernel = kernelFor(oversampling, 1);
        zone.depths = cellsBetween(depths, oversampling * band.width(), band.middle(),
                                   tapPolynomials(kernel));
        stolt.carrier = static_cast<float>(band.middle());
        stolt.perHalfBand = static_cast<float>(2 / band.width());
        stolt.emphasis = polynomialThrough(
            spreadTerms, [](int node) { return 0.5 * std::cos(pi * (node + 0.5) / spreadTerms); },
            [&](double x) { return 1 / kernel.response(std::sqrt(x + 0.5) / (2 * oversampling)); });
    }
    stolt.depths = zone.depths.count;
    stolt.cells = static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::max(32.0, oversampling * stolt.depths))));
    stolt.taps = tapPolynomials(kernelFor(stolt.cells, std::max(stolt.depths, 1)));
    const int middle = stolt.depths / 2;
    stolt.reference = zone.depths.start + middle / zone.depths.perMetre;
    stolt.cellsPerWavenumber = stolt.cells / zone.depths.perMetre;
    const double first =
        (stolt.lowest - zone.depths.carrier) * stolt.cellsPerWavenumber - 0.5 * (spreadTaps - 1);
    stolt.cellOffset = first - stolt.lowest * stolt.cellsPerWavenumber -
                       stolt.cells * std::floor((first - 1) / stolt.cells);
    // Float must count the cells.
    limited(stolt.highest * stolt.cellsPerWavenumber + stolt.cellOffset, 2 * largestSize - 2);
    // Stationary phase adds an eighth of a turn for each axis of the scan.
    stolt.turns = 0.125 * view.axes() - zone.depths.carrier * middle / zone.depths.perMetre;
}

Zone nufftZone(const ScanView& view, Interval plainDepths) {
    Zone zone;
    const double apart = std::hypot(view.separation[0], view.separation[1]);
    zone.recession =
        apart * apart / (8 * plainDepths.low) > view.negligible ? apart * apart / 4 : 0;
    const Interval depths{std::sqrt(plainDepths.low * plainDepths.low + zone.recession),
                          std::sqrt(plainDepths.high * plainDepths.high + zone.recession)};
    const double typicalDepth = 2 / (1 / depths.low + 1 / depths.high);
    const std::array<Tangents, 2> tangents = tangentsFor(view, depths);
    Stolt& stolt = zone.stolt;
    for (int axis = 0; axis < view.axes(); ++axis) {
        const Tangents& own = tangents[axis];
        // No copy of the kernel, a period away, may reach the offsets that pixels need.
        const Interval reach = overCorners(own.reach, depths, std::multiplies());
        const Interval needed = view.offsets(axis);
        const Interval sines =
            overCorners(own.ends, {0, tangents[1 - axis].ends.mostMagnitude()},
                        [](double t, double other) { return t / std::hypot(1, t, other); });
        zone.lateral[axis] =
            planLateral(view, axis, std::max(reach.high - needed.low, needed.high - reach.low),
                        overCorners(sines, bandOf(view), std::multiplies()));
        stolt.fades[axis] = fadeBetween(own.kept, own.ends);
    }
    std::ranges::transform(view.separation, stolt.separation.begin(), [&](double metres) {
        return static_cast<float>(metres / std::sqrt(8 * typicalDepth));
    });
    stolt.lateral = {zone.lateral[0].wavenumbers(), zone.lateral[1].wavenumbers()};
    stolt.isPlanar = view.axes() == 2;
    // Hankel's expansion for a line; for a plane the two terms are exact.
    stolt.nearness = static_cast<float>((stolt.isPlanar ? 1 : 3.0 / 8) / (twoPi * typicalDepth));
    const auto& [u, v] = tangents;
    // Rows are too far apart to sample the spectrum of a wave longer than the period.
    stolt.lowest = std::max(view.wavenumber.start * (1 - 1e-9) /
                                std::hypot(1, u.ends.mostMagnitude(), v.ends.mostMagnitude()),
                            std::min(1 / zone.lateral[0].period, view.wavenumber.start / 2));
    stolt.highest = view.wavenumber.last() * (1 + 1e-9) /
                    std::hypot(1, u.ends.leastMagnitude(), v.ends.leastMagnitude());
    planDepths(view, depths, zone);
    return zone;
}

/// Adds the zone of some depths, or several if it would have too many.
void addZones(const ScanView& view, Interval depths, Zone (*plan)(const ScanView&, Interval),
              int mostDepths, std::vector<Zone>& zones) {
    const Zone whole = plan(view, depths);
    const int pieces = std::max(divideUp(whole.depths.count, mostDepths), 1);
    const auto edge = [&](int piece) {
        return piece == pieces ? depths.high : depths.low + depths.width() * piece / pieces;
    };
    for (int piece = 0; piece < pieces; ++piece) {
        Zone zone = pieces == 1 ? whole : plan(view, {edge(piece), edge(piece + 1)});
        limited(static_cast<double>(zone.lateral[0].rows) * zone.lateral[1].rows, mostRows);
        if (zone.depths.count > 0) {
            zone.squaredDepths = {zones.empty() ? 0 : zones.back().squaredDepths[1],
                                  std::pow(edge(piece + 1), 2)};
            zones.push_back(zone);
        }
    }
}

} // namespace

std::vector<Complex> LateralPlan::rowWeights(bool isStacked) const {
    // A replica's transform is a sum over its samples, where the NUFFT's filter is an integral.
    const double scale = 1 / (isStacked ? static_cast<double>(offsets.count) : period);
    const double turnsPerRow = (cells.start - offsets.start) / period;
    const NufftKernel kernel = kernelFor(cells.isInterpolated ? inverseSize : 2 * rows, rows);
    const std::complex<double> step = std::polar(1.0, twoPi * turnsPerRow);
    std::complex<double> phasor = std::polar(scale, twoPi * turnsPerRow * firstRow);
    std::vector<Complex> weights(rows);
    for (int row = 0; row < rows; ++row, phasor *= step) {
        const double cycles = static_cast<double>(firstRow + row - carrierRow) / inverseSize;
        weights[row] = Complex(cells.isInterpolated ? phasor / kernel.response(cycles) : phasor);
    }
    return weights;
}

std::vector<float> Zone::depthGains() const {
    const NufftKernel kernel = kernelFor(stolt.cells, stolt.depths);
    const int middle = stolt.depths / 2;
    std::vector<float> gains(stolt.depths);
    for (int i = 0; i < stolt.depths; ++i) {
        const double depth = depths.isInterpolated ? 1 : depths.start + i / depths.perMetre;
        gains[i] =
            static_cast<float>((stolt.isPlanar ? depth : std::sqrt(depth)) /
                               kernel.response(static_cast<double>(i - middle) / stolt.cells));
    }
    return gains;
}

std::vector<Zone> planZones(const ScanView& view, int mostDepths) {
    const Interval all = view.depth.metres;
    const bool isFew =
        view.depth.spacing > 0 && all.width() < (fewDepths - 0.5) * view.depth.spacing;
    const bool stacksAll = isFew || all.high == 0 || !isStationary(view, all.high);
    const double start = stacksAll ? all.high : firstStationaryDepth(view);
    std::vector<Zone> zones;
    if (stacksAll || start > all.low) {
        addZones(view, {all.low, start}, stackedZone, std::min(mostDepths, mostStacked), zones);
    }
    const double octaves = stacksAll ? 0 : std::log2(all.high / start);
    const int count = stacksAll ? 0 : std::max(static_cast<int>(std::ceil(octaves)), 1);
    const auto edge = [&](int i) {
        return i == count ? all.high : start * std::exp2(octaves * i / count);
    };
    for (int i = 0; i < count; ++i) {
        addZones(view, {edge(i), edge(i + 1)}, nufftZone, mostDepths, zones);
    }
    zones.back().squaredDepths[1] = std::numeric_limits<double>::infinity();
    return zones;
}

} // namespace cw::sar
