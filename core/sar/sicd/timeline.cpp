#include "core/sar/sicd/timeline.hpp"

#include "core/sar/cphd/pulse_times.hpp"
#include "core/sar/model/support.hpp"

namespace cw::sar::sicd {
namespace {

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

bool moves(const std::vector<Vec3>& path) {
    return std::ranges::adjacent_find(path, std::not_equal_to{}) != path.end();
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

std::optional<Timeline> timelineOf(const Subject& subject, Vec3 center) {
    const Collection& collection = subject.collection;
    const PulseBlock pulses = std::ranges::max(
        aperturesOf(collection, subject.settings.pulsesOf(collection)), {}, &PulseBlock::count);
    const std::vector<Vec3> tx = meanPath(collection.txPosition, collection.pulses, pulses);
    const std::vector<Vec3> rx = meanPath(collection.rxPosition, collection.pulses, pulses);
    if (!moves(tx) && !moves(rx)) {
        return std::nullopt;
    }
    const auto [start, sent, assumption] = pulseTimesOf(subject, pulses);
    Timeline line{.start = start, .pulses = pulses, .assumption = assumption};
    for (std::size_t q = 0; q < sent.size(); ++q) {
        line.time.push_back(sent[q] + distance(tx[q], center) / speedOfLight);
    }
    line.end = line.time.back() + distance(rx.back(), center) / speedOfLight;
    line.paths = fitPaths(sent, tx, rx, center);
    return line;
}

} // namespace cw::sar::sicd
