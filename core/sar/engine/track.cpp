#include "core/sar/engine/track.hpp"

#include "core/signal/smoothing_spline.hpp"

#include <algorithm>
#include <numeric>

namespace cw::sar {
namespace {

/// A step of so many usual ones starts another pass.
constexpr double jump = 32;
constexpr std::size_t checkedSamples = 128;

/// Fills the unit interval evenly, in as many dimensions as there are primes here.
double scattered(std::size_t index, std::size_t dimension) {
    constexpr std::array<double, 6> primes{2, 3, 5, 7, 11, 13};
    const double x = std::sqrt(primes[dimension]) * static_cast<double>(index + 1);
    return x - std::floor(x);
}

template <class T>
std::vector<Vec3> gather(const std::vector<T>& items, Vec3 T::* member) {
    std::vector<Vec3> values(items.size());
    std::ranges::transform(items, values.begin(), [&](const T& item) { return item.*member; });
    return values;
}

/// Gives `to` the smooth course of a member of `from`, and returns how far each of those is from
/// it.
template <class T>
std::vector<Vec3> follow(const SmoothingSpline& spline, const std::vector<T>& from,
                         std::vector<T>& to, Vec3 T::* member) {
    std::vector<Vec3> strays = gather(from, member);
    const std::vector<Vec3> curve = spline.fit(strays);
    for (std::size_t i = 0; i < to.size(); ++i) {
        to[i].*member = curve[i];
    }
    return strays;
}

/// The mean square of the phase that the looks' straying from their smooth course adds.
double strayError(const LookTrack& track, const std::array<std::vector<Vec3>, 2>& strays,
                  const Audience& audience) {
    double sum = 0;
    for (std::size_t q = 0; q < track.looks.size(); ++q) {
        Vec3 tilt;
        for (const auto& [station, stray] :
             {std::pair(track.looks[q].tx, strays[0][q]), {track.looks[q].rx, strays[1][q]}}) {
            const Vec3 sight = station - audience.image.center;
            const double inverse = 1 / dot(sight, sight);
            tilt = tilt + std::sqrt(inverse) * (stray - dot(stray, sight) * inverse * sight);
        }
        const Vec3 paths{tilt.x * audience.half.x, tilt.y * audience.half.y,
                         tilt.z * audience.half.z};
        sum += dot(paths, paths) / 3;
    }
    return std::pow(twoPi * audience.mostTurns, 2) * sum / static_cast<double>(track.looks.size());
}

/// The relative power of the error with which the merged looks give a measured one's kernel.
double sampledError(const LookTrack& track, const MergedTrack& merged, const Audience& audience) {
    double missed = 0;
    double wanted = 0;
    // Most draws may fall outside the beam.
    for (std::size_t draw = 0, taken = 0; taken < checkedSamples && draw < 64 * checkedSamples;
         ++draw) {
        const auto pick = [&](std::size_t dimension, std::size_t count) {
            return static_cast<std::size_t>(scattered(draw, dimension) *
                                            static_cast<double>(count));
        };
        const auto side = [&](std::size_t dimension) { return 2 * scattered(draw, dimension) - 1; };
        const std::size_t q = pick(0, track.looks.size());
        const auto& [center, half] = audience.regions[pick(1, audience.regions.size())];
        const Vec3 point = center + Vec3{side(2) * half.x, side(3) * half.y, side(4) * half.z};
        const double radians =
            twoPi * std::lerp(audience.fewestTurns, audience.mostTurns, scattered(draw, 5));
        const auto kernel = [&, center = center](const LookTrack& of, std::size_t index) {
            const Look& look = of.looks[index];
            const double path = (distance(look.tx, point) - distance(look.tx, center)) +
                                (distance(look.rx, point) - distance(look.rx, center));
            return std::polar(of.beams.empty() ? 1 : of.beams[index].weight(point - look.rx),
                              radians * path);
        };
        std::complex<double> miss = kernel(track, q);
        if (miss == 0.0) {
            continue;
        }
        wanted += std::norm(miss);
        for (int tap = 0; tap < mergeTaps; ++tap) {
            miss -= double{merged.weights[q].taps[tap]} * kernel(merged, merged.firstTaps[q] + tap);
        }
        missed += std::norm(miss);
        ++taken;
    }
    return wanted > 0 ? missed / wanted : 0;
}

/// Returns the power of its error as well.
std::pair<MergedTrack, double> mergeEvery(double spacing, const LookTrack& track,
                                          const Audience& audience, const MergeFilter& filter) {
    constexpr int lead = mergeTaps / 2 - 1;
    const double start = track.travel.front();
    const auto steps = static_cast<std::size_t>((track.travel.back() - start) / spacing);
    const Axis knots{start - lead * spacing, spacing, steps + mergeTaps};
    MergedTrack merged;
    for (std::size_t i = 0; i < knots.count; ++i) {
        merged.travel.push_back(knots.at(i));
    }
    for (const double travel : track.travel) {
        const double at = (travel - start) / spacing;
        merged.firstTaps.push_back(static_cast<int>(at));
        merged.weights.push_back(filter.weightsAt(at - merged.firstTaps.back()));
    }
    const SmoothingSpline spline(knots, track.travel);
    merged.looks.resize(knots.count);
    const std::array strays{follow(spline, track.looks, merged.looks, &Look::tx),
                            follow(spline, track.looks, merged.looks, &Look::rx)};
    if (!track.beams.empty()) {
        merged.beams.resize(knots.count);
        for (const auto member : {&Beam::boresight, &Beam::along, &Beam::across}) {
            follow(spline, track.beams, merged.beams, member);
        }
    }
    const double error =
        strayError(track, strays, audience) + sampledError(track, merged, audience);
    return {std::move(merged), error};
}

/// The travel from one edge of the beam to the other, as a point of the image sees it.
double dwellOf(const LookTrack& track, const Cuboid& image) {
    double fastest = 0;
    const auto stride = divideUp<std::size_t>(track.beams.size(), 64);
    for (std::size_t q = 0; q + stride < track.beams.size(); q += stride) {
        const Vec3 point = track.looks[q].rx +
                           distance(track.looks[q].rx, image.center) * track.beams[q].boresight;
        const Vec3 sight = unit(point - track.looks[q + stride].rx);
        const Beam& next = track.beams[q + stride];
        fastest = std::max(fastest, std::hypot(dot(next.along, sight), dot(next.across, sight)) /
                                        (track.travel[q + stride] - track.travel[q]));
    }
    return 2 / fastest;
}

} // namespace

Vec3 LookTrack::slopes(const Cuboid& image, std::size_t stride) const {
    Vec3 steepest;
    for (std::size_t q = 0; q < looks.size(); q += stride) {
        Vec3 sum;
        for (const Vec3& station : {looks[q].tx, looks[q].rx}) {
            const Vec3 sight = Cuboid::magnitudes(station - image.center);
            const Vec3 most = sight + image.half;
            const Vec3 least = Cuboid::highest(sight - image.half, {});
            const double square = dot(least, least) + 1e-30;
            const auto cosine = [&](double far, double near) {
                return far / std::sqrt(far * far + std::max(square - near * near, 1e-30));
            };
            sum = sum +
                  Vec3{cosine(most.x, least.x), cosine(most.y, least.y), cosine(most.z, least.z)};
        }
        steepest = Cuboid::highest(steepest, sum);
    }
    return steepest;
}

Vec3 LookTrack::turning(const Cuboid& image) const {
    constexpr std::size_t samples = 16;
    const auto stride = divideUp<std::size_t>(looks.size(), 256);
    Vec3 fastest;
    for (std::size_t sample = 0; sample <= samples && looks.size() > stride; ++sample) {
        const std::size_t q = sample * (looks.size() - 1 - stride) / samples;
        const Look& one = looks[q];
        const Look& next = looks[q + stride];
        const double moved = travel[q + stride] - travel[q];
        if (!(moved > 0)) {
            continue;
        }
        // The image's corners, and its points nearest to the stations.
        constexpr double far = 1e12;
        for (const Vec3& towards :
             {Vec3{far, far, 0}, {far, -far, 0}, {-far, far, 0}, {-far, -far, 0}, one.tx, one.rx}) {
            const Vec3 point = Cuboid::lowest(Cuboid::highest(towards, image.center - image.half),
                                              image.center + image.half);
            const auto direction = [&](Vec3 station) {
                return (1 / (distance(point, station) + 1e-30)) * (point - station);
            };
            const Vec3 change =
                direction(next.tx) - direction(one.tx) + direction(next.rx) - direction(one.rx);
            fastest = Cuboid::highest(fastest, (1 / moved) * Cuboid::magnitudes(change));
        }
    }
    return fastest;
}

std::vector<std::size_t> focusedPairs(const Collection& collection, const FocusSettings& settings) {
    std::vector<std::size_t> pairs;
    for (std::size_t pair = 0; pair < collection.pairs(); ++pair) {
        if (const std::size_t n = pair % collection.transmitters;
            settings.onlyTransmitter.value_or(n) == n) {
            pairs.push_back(pair);
        }
    }
    return pairs;
}

Look lookOf(const Collection& collection, std::size_t pair, std::size_t pulse) {
    const Collection& c = collection;
    const std::size_t received = pair / c.transmitters * c.pulses + pulse;
    return {c.txPosition[pair % c.transmitters * c.pulses + pulse], c.rxPosition[received], 0,
            c.referenceDelay[received] * speedOfLight};
}

Look movedTo(const Surface& surface, Look look) {
    look.tx = movedTo(surface, look.tx);
    look.rx = movedTo(surface, look.rx);
    return look;
}

std::vector<TrackPass> passesOf(const Collection& collection, const FocusSettings& settings) {
    const PulseBlock pulses = settings.pulsesOf(collection);
    const Surface& surface = settings.grid.surface;
    std::vector<TrackPass> passes;
    std::vector<double> steps(pulses.count);
    for (const std::size_t pair : focusedPairs(collection, settings)) {
        for (std::size_t i = 1; i < pulses.count; ++i) {
            const Look one = lookOf(collection, pair, pulses.first + i - 1);
            const Look next = lookOf(collection, pair, pulses.first + i);
            steps[i] = distance(one.tx, next.tx) + distance(one.rx, next.rx);
        }
        const double usual =
            std::reduce(steps.begin(), steps.end()) / static_cast<double>(pulses.count);
        for (std::size_t i = 0, q = pulses.first; i < pulses.count; ++i, ++q) {
            if (i == 0 || steps[i] > jump * usual ||
                std::ranges::binary_search(collection.apertureStarts, q)) {
                passes.push_back({pair, {q, 0}, {}});
            }
            LookTrack& track = passes.back().measured;
            ++passes.back().pulses.count;
            track.travel.push_back(track.travel.empty() ? 0 : track.travel.back() + steps[i]);
            track.looks.push_back(movedTo(surface, lookOf(collection, pair, q)));
            if (!collection.beams.empty()) {
                track.beams.push_back(turnedTo(
                    surface,
                    collection.beams[pair / collection.transmitters * collection.pulses + q]));
            }
        }
    }
    return passes;
}

std::optional<MergedTrack> mergeTrack(const LookTrack& track, const Audience& audience,
                                      const MergeFilter& filter, double error) {
    const double length = track.travel.back() - track.travel.front();
    const double cycles = audience.mostTurns * dot(track.turning(audience.image), audience.half);
    // Merged looks far past the ends would follow no real path, and a beam's edge needs several.
    double spacing =
        length > 0
            ? std::min({filter.edge() / cycles, length / 3, dwellOf(track, audience.image) / 24})
            : 1;
    for (int attempt = 0; attempt < 4; ++attempt, spacing *= 0.75) {
        if (!(length < 4 * spacing * static_cast<double>(track.looks.size() + mergeTaps))) {
            break;
        }
        if (auto [merged, power] = mergeEvery(spacing, track, audience, filter);
            power <= error * error) {
            return std::move(merged);
        }
    }
    return std::nullopt;
}

} // namespace cw::sar
