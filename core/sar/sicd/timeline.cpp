#include "core/sar/sicd/timeline.hpp"

#include "core/sar/model/support.hpp"

#include <fmt/format.h>

namespace cw::sar::sicd {
namespace {

using namespace std::chrono_literals;

constexpr Instant assumedStart = std::chrono::sys_days(2000y / std::chrono::January / 1);
constexpr double lowestOrbit = 100e3;
constexpr double orbitalSpeed = 7500;
constexpr double airSpeed = 100;
/// An antenna that receives its own echo has moved no faster than this meanwhile.
constexpr double fastestPlatform = 9000;
constexpr std::size_t mostFittedPulses = 1025;

std::vector<Vec3> meanPath(const std::vector<Vec3>& stations, std::size_t pulses,
                           PulseBlock block) {
    std::vector<Vec3> path(block.count);
    const double share = static_cast<double>(pulses) / static_cast<double>(stations.size());
    for (std::size_t first = block.first; first < stations.size(); first += pulses) {
        for (std::size_t q = 0; q < block.count; ++q) {
            path[q] = path[q] + share * stations[first + q];
        }
    }
    return path;
}

/// Empty unless they are known and ascend.
std::vector<double> knownTimes(const Subject& subject, PulseBlock block) {
    const std::vector<double>& recorded = subject.collection.circumstances.time;
    const std::vector<double>& all =
        recorded.empty() && subject.simulation != nullptr ? subject.simulation->time : recorded;
    if (all.size() != subject.collection.pulses) {
        return {};
    }
    const auto times = std::span(all).subspan(block.first, block.count);
    return std::ranges::is_sorted(times) ? std::vector(times.begin(), times.end())
                                         : std::vector<double>();
}

/// Any steady speed gives the same contours on the ground.
std::vector<double> timesAtSpeed(const std::vector<Vec3>& tx, const std::vector<Vec3>& rx,
                                 double speed) {
    std::vector<double> times(tx.size());
    for (std::size_t q = 1; q < times.size(); ++q) {
        const double moved = std::max(distance(tx[q], tx[q - 1]), distance(rx[q], rx[q - 1]));
        times[q] = times[q - 1] + moved / speed;
    }
    return times;
}

/// Positions with their times.
struct Track {
    std::vector<double> times;
    std::vector<Vec3> positions;

    void add(double time, Vec3 position) {
        times.push_back(time);
        positions.push_back(position);
    }
};

/// The standard's angles divide by each platform's speed, so one at rest gets a nanometre a second.
void stir(std::vector<Vec3>& path, const std::vector<Vec3>& reference) {
    if (path[1] == Vec3{}) {
        path[1] = 1e-9 * unit(reference[1]);
    }
}

Paths fitPaths(const std::vector<double>& sent, const std::vector<Vec3>& tx,
               const std::vector<Vec3>& rx, Vec3 center) {
    Track out;
    Track back;
    Track middle;
    Track bisector;
    bool isBistatic = false;
    for (const std::size_t q : samplePulses(sent.size(), mostFittedPulses)) {
        const double outward = distance(tx[q], center);
        const double path = outward + distance(rx[q], center);
        isBistatic = isBistatic || distance(tx[q], rx[q]) > fastestPlatform * path / speedOfLight;
        out.add(sent[q], tx[q]);
        back.add(sent[q] + path / speedOfLight, rx[q]);
        const double met = sent[q] + outward / speedOfLight;
        middle.add(met, 0.5 * (tx[q] + rx[q]));
        bisector.add(met, center + path / 2 * unit(unit(tx[q] - center) + unit(rx[q] - center)));
    }
    const auto fit = [](const Track& track) { return fitPath(track.times, track.positions); };
    if (!isBistatic) {
        return {fit(middle)};
    }
    Paths paths{fit(bisector), fit(out), fit(back), {center}};
    stir(paths.transmitter, paths.reference);
    stir(paths.receiver, paths.reference);
    return paths;
}

} // namespace

std::vector<PulseBlock> focusedApertures(const Subject& subject) {
    const PulseBlock all = subject.settings.pulsesOf(subject.collection);
    std::vector<PulseBlock> apertures{all};
    for (const std::size_t start : subject.collection.apertureStarts) {
        if (start > all.first && start < all.first + all.count) {
            apertures.back().count = start - apertures.back().first;
            apertures.push_back({start, all.first + all.count - start});
        }
    }
    return apertures;
}

std::optional<Timeline> timelineOf(const Subject& subject, Vec3 center) {
    const Collection& collection = subject.collection;
    Timeline line{collection.circumstances.start.value_or(assumedStart),
                  std::ranges::max(focusedApertures(subject), {}, &PulseBlock::count)};
    const std::vector<Vec3> tx = meanPath(collection.txPosition, collection.pulses, line.pulses);
    const std::vector<Vec3> rx = meanPath(collection.rxPosition, collection.pulses, line.pulses);
    const double speed =
        toGeodetic(wgs84, rx.front()).height > lowestOrbit ? orbitalSpeed : airSpeed;
    std::vector<double> sent = timesAtSpeed(tx, rx, speed);
    if (!(sent.back() > 0)) {
        return std::nullopt;
    }
    if (const auto known = knownTimes(subject, line.pulses);
        !known.empty() && known.back() > known.front()) {
        sent = known;
    } else {
        line.assumption = fmt::format("Pulse times assume a speed of {} m/s. ", speed);
    }
    if (!collection.circumstances.start) {
        line.assumption += "The date is not known.";
    }

    // Polynomials lose their digits far from time 0.
    const double skipped = std::floor(sent.front() * 1e3) / 1e3;
    line.start = collection.circumstances.start ? later(line.start, skipped) : line.start;
    for (std::size_t q = 0; q < sent.size(); ++q) {
        sent[q] -= skipped;
        line.time.push_back(sent[q] + distance(tx[q], center) / speedOfLight);
    }
    line.end = line.time.back() + distance(rx.back(), center) / speedOfLight;
    line.paths = fitPaths(sent, tx, rx, center);
    return line;
}

} // namespace cw::sar::sicd
