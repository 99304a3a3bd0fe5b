#include "core/lunar/focus/lighting.hpp"

#include <tbb/parallel_for.h>

namespace cw::lunar {
namespace {

// Each of these three errs by about 1e-4 of the gain, and by more where that is weak.
constexpr double bundlesInDwell = 80;
constexpr double nodesInReach = 32;
constexpr double nodesInSwath = 96;
/// How far along the track a metre of height can move the beam's edge, at a grazing look.
constexpr double shiftPerHeight = 4;

double weightAt(const Sight& sight, Vec3 place) {
    return sight.beam.weight(place - sight.rx);
}

/// The last time, going from `inside` to `limit`, at which the beam holds a place.
double timeOfLeaving(const Collect& collect, Vec3 place, double inside, double limit) {
    for (int halving = 0; halving < 24; ++halving) {
        const double middle = 0.5 * (inside + limit);
        (weightAt(collect.sight(middle), place) > 0 ? inside : limit) = middle;
    }
    return limit;
}

/// Pulses that are near enough in time to be taken as one.
struct Bundle {
    Sight sight;
    double pulses = 0;
};

std::vector<Bundle> bundlesOf(const Collect& collect, std::span<const Sight> sights, double time) {
    std::vector<Bundle> bundles;
    for (std::size_t q = 0; q < sights.size();) {
        const double index = std::floor(sights[q].time / time);
        double sum = 0;
        double count = 0;
        for (; q < sights.size() && std::floor(sights[q].time / time) == index; ++q) {
            sum += sights[q].time;
            ++count;
        }
        bundles.push_back({collect.sight(sum / count), count});
    }
    return bundles;
}

/// The band that would pass as much of a distributed target with even weights, in hertz.
double noiseBandwidth(const sar::Collection& collection, Taper window) {
    const std::vector<double> taper = sar::rangeWeights(collection, window);
    double sum = 0;
    double squares = 0;
    for (std::size_t k = 0; k < taper.size(); ++k) {
        const double weight = taper[k] * powerOf(collection.waveform[k]);
        sum += weight;
        squares += weight * weight;
    }
    return collection.frequency.step * sum * sum / squares;
}

/// By Parseval's theorem, the area that a pixel sums is one over that of its spatial frequencies.
/// `scale` is carrier x bandwidth x pulse interval / c².
Gain gainAt(Vec3 place, std::span<const Bundle> bundles, double scale) {
    double sum = 0;
    double squares = 0;
    double pulses = 0;
    const Sight* first = nullptr;
    const Sight* last = nullptr;
    for (const auto& [sight, count] : bundles) {
        if (const double weight = weightAt(sight, place); weight > 0) {
            const double share = weight * sight.gain(place);
            sum += count * share;
            squares += count * share * share;
            pulses += count;
            last = &sight;
            first = first != nullptr ? first : last;
        }
    }
    if (first == last) {
        return {};
    }
    const auto gradient = [&](const Sight& s) { return unit(place - s.tx) + unit(place - s.rx); };
    const double swept = std::abs(dot(unit(place), cross(gradient(*first), gradient(*last)))) /
                         (last->time - first->time);
    return {static_cast<float>(sum), static_cast<float>(scale * swept * sum * sum / squares),
            static_cast<float>(pulses)};
}

std::size_t strideFor(double metres, const Axis& pixels) {
    return static_cast<std::size_t>(std::max(metres / pixels.step, 1.0));
}

} // namespace

Sweep::Sweep(const Collect& collect, const TrackProjection& projection) {
    const double duration = collect.duration();
    const Vec3 aim = collect.sight(duration / 2).aim;
    dwell = timeOfLeaving(collect, aim, duration / 2, duration) -
            timeOfLeaving(collect, aim, duration / 2, 0);
    const auto along = [&](double time) { return projection.toMap(collect.sight(time).aim).x; };
    length = std::abs(along(duration) - along(0));
    const auto [near, far] = collect.swath(duration / 2);
    width = distance(near, far);
    constexpr int steps = 16;
    for (int step = 0; step <= steps; ++step) {
        const double time = duration * step / steps;
        const double middle = along(time);
        for (const Vec3 edge : collect.footprint(time)) {
            reach = std::max(reach, std::abs(projection.toMap(edge).x - middle));
        }
    }
}

Lighting::Lighting(const Collect& collect, const TrackGrid& grid)
    : collect_(&collect), grid_(&grid), sweep_(collect, grid.projection()),
      bundleTime_(std::max(collect.pulseInterval(), sweep_.dwell / bundlesInDwell)) {
    const Vec3 middle = collect.sight(collect.duration() / 2).aim;
    const Axis times{bundleTime_ / 2, bundleTime_,
                     static_cast<std::size_t>(std::ceil(collect.duration() / bundleTime_))};
    for (std::size_t bundle = 0; bundle < times.count; ++bundle) {
        const Sight& sight = sights_.emplace_back(collect.sight(times.at(bundle)));
        aimsAlong_.push_back(grid.projection().toMap(sight.aim).x);
        fullGain_ +=
            weightAt(sight, middle) * sight.gain(middle) * bundleTime_ / collect.pulseInterval();
    }
}

Lattice Lighting::latticeOf(Columns columns) const {
    const Axis& x = grid_->x.pixels;
    const Axis& y = grid_->y.pixels;
    // Squint lengthens the reach, but not the way that a point takes through the beam.
    const double beam =
        std::max(sweep_.length * sweep_.dwell / collect_->duration() / 2, sweep_.reach / 8);
    Lattice lattice{strideFor(beam / nodesInReach, x), strideFor(sweep_.width / nodesInSwath, y)};
    lattice.firstColumn = columns.first / lattice.strideX * lattice.strideX;
    lattice.width = (columns.end() - 1 - lattice.firstColumn) / lattice.strideX + 2;
    const std::size_t height = (y.count - 1) / lattice.strideY + 2;
    lattice.places.resize(lattice.width * height);
    const Axis along{x.at(lattice.firstColumn), x.step * static_cast<double>(lattice.strideX),
                     lattice.width};
    tbb::parallel_for(std::size_t{0}, height, [&](std::size_t j) {
        grid_->ground->place(along, {y.at(j * lattice.strideY), 1, 1},
                             std::span(lattice.places).subspan(j * lattice.width, lattice.width));
    });
    return lattice;
}

TimeSpan Lighting::spanLighting(std::span<const Vec3> places) const {
    const double level = TrackProjection::radius + collect_->groundHeight();
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    for (const Vec3 place : places) {
        const double x = grid_->projection().toMap(place).x;
        const double reach = 1.1 * sweep_.reach + shiftPerHeight * std::abs(length(place) - level);
        least = std::min(least, x - reach);
        most = std::max(most, x + reach);
    }
    const auto lights = [&](std::size_t bundle) {
        return aimsAlong_[bundle] >= least && aimsAlong_[bundle] <= most &&
               std::ranges::any_of(places,
                                   [&](Vec3 p) { return weightAt(sights_[bundle], p) > 0; });
    };
    std::size_t first = 0;
    std::size_t end = sights_.size();
    while (first < end && !lights(first)) {
        ++first;
    }
    if (first == end) {
        return {};
    }
    while (!lights(end - 1)) {
        --end;
    }
    // The beam's edge may cross a place in the bundle before, or after.
    return {bundleTime_ * (static_cast<double>(first) - 1),
            bundleTime_ * static_cast<double>(end + 1)};
}

std::vector<Gain> Lighting::gains(std::span<const Vec3> places, const Pulses& pulses,
                                  Taper rangeWindow) const {
    const std::vector<Bundle> bundles = bundlesOf(*collect_, pulses.sights(), bundleTime_);
    const double scale = collect_->carrier() * noiseBandwidth(pulses.collection(), rangeWindow) *
                         collect_->pulseInterval() / (speedOfLight * speedOfLight);
    std::vector<Gain> gains(places.size());
    // A long strip has many more bundles than light any few neighbouring places.
    constexpr std::size_t neighbours = 8;
    tbb::parallel_for(std::size_t{0}, places.size(), neighbours, [&](std::size_t first) {
        const auto near = places.subspan(first, std::min(neighbours, places.size() - first));
        const auto [from, to] = spanLighting(near);
        const auto timeOf = [](const Bundle& bundle) { return bundle.sight.time; };
        const std::span lit(std::ranges::lower_bound(bundles, from, {}, timeOf),
                            std::ranges::lower_bound(bundles, to, {}, timeOf));
        for (std::size_t i = 0; i < near.size(); ++i) {
            gains[first + i] = gainAt(near[i], lit, scale);
        }
    });
    return gains;
}

} // namespace cw::lunar
