#include "core/radar/run/finds.hpp"

#include "core/radar/run/gate.hpp"

#include <tbb/parallel_for.h>

#include <utility>

namespace cw::radar {
namespace {

/// A trail ends after this many known frames without the target, or a jump of this many frames.
constexpr int mostMisses = 4;
constexpr std::size_t longestJump = 64;
/// Only the strongest of a frame are looked at, since a trail's cost grows with their square.
constexpr std::size_t mostLinked = 256;
/// False alarms seldom line up so often.
constexpr std::size_t firmTrail = 3;
/// The frames that may be the best, spread over the run.
constexpr std::size_t mostCandidates = 64;
/// A frame's leader is one of its strongest few, judged by the mean SNR of its last frames.
constexpr std::size_t mostContenders = 8;
constexpr std::size_t recentFrames = 32;

std::span<const Detection> linkable(std::span<const Detection> detections) {
    return detections.first(std::min(detections.size(), mostLinked));
}

const Detection* predecessor(const Gate& gate, const Detection& later,
                             std::span<const Detection> earlier) {
    if (earlier.empty()) {
        return nullptr;
    }
    const Gate::Hindsight expected =
        gate.lookBack(kinematicsOf(later), later.time - earlier.front().time);
    const Detection* nearest = nullptr;
    double least = 1;
    for (const Detection& one : linkable(earlier)) {
        const double distance = gate.distance(kinematicsOf(one), expected);
        if (distance < least) {
            least = distance;
            nearest = &one;
        }
    }
    return nearest;
}

/// Enough to show a hundredth of a step.
int decimalsFor(double step) {
    return std::clamp(static_cast<int>(std::ceil(1.5 - std::log10(step))), 0, 9);
}

struct Column {
    Listing::Column head;
    double (*valueOf)(const Detection&);
};

/// From 1, as the window and the titles count.
template <auto Index>
double indexOf(const Detection& detection) {
    return static_cast<double>(detection.sightings.front().*Index + 1);
}

std::vector<Column> columnsOf(const Design& design, bool manyFrames) {
    const BurstDesign& burst = design.bursts.front();
    std::vector<Column> columns{
        {{"range_m", "Range", "m", decimalsFor(burst.range.step)},
         [](const Detection& d) { return d.range; }},
        {{"velocity_m_s", "Velocity", "m/s", decimalsFor(burst.hypotheses.front().velocity.step)},
         [](const Detection& d) { return d.velocity; }},
        {{"snr_db", "SNR", "dB", 1}, [](const Detection& d) { return d.snr; }}};
    const auto add = [&](bool applies, Listing::Column head, double (*valueOf)(const Detection&)) {
        if (applies) {
            columns.push_back({std::move(head), valueOf});
        }
    };
    add(manyFrames, {"frame", "Frame", "", 0}, indexOf<&Sighting::frame>);
    add(manyFrames, {"time_s", "Time", "s", decimalsFor(design.sensor.framePeriod)},
        [](const Detection& d) { return d.time; });
    add(design.beams() > 1 && !design.sensor.beamAzimuths.empty(),
        {"azimuth_deg", "Azimuth", "deg", 2},
        [](const Detection& d) { return d.azimuth / degree; });
    add(design.beams() > 1, {"beam", "Beam", "", 0}, indexOf<&Sighting::beam>);
    add(std::ranges::any_of(burst.hypotheses,
                            [](const Hypothesis& one) { return one.acceleration != 0; }),
        {"acceleration_m_s2", "Acceleration", "m/s²", 1},
        [](const Detection& d) { return d.acceleration; });
    add(burst.hypotheses.size() > 1, {"hypothesis", "Hypothesis", "", 0},
        indexOf<&Sighting::hypothesis>);
    add(design.bursts.size() > 1, {"bursts", "Bursts", "", 0},
        [](const Detection& d) { return static_cast<double>(d.sightings.size()); });
    return columns;
}

Listing headOf(const std::vector<Column>& columns) {
    Listing listing{"Detections", {}};
    std::ranges::transform(columns, std::back_inserter(listing.columns), &Column::head);
    return listing;
}

void addRows(Listing& listing, const std::vector<Column>& columns,
             std::span<const Detection> detections) {
    for (const Detection& detection : detections) {
        std::vector<double>& row = listing.rows.emplace_back(columns.size());
        std::ranges::transform(columns, row.begin(),
                               [&](const Column& column) { return column.valueOf(detection); });
    }
}

} // namespace

Kinematics kinematicsOf(const Detection& detection) {
    return {detection.range, detection.velocity, detection.acceleration};
}

void Finds::add(std::size_t frame, std::vector<Detection> detections) {
    count_ += detections.size();
    frames_.emplace_hint(frames_.end(), frame, std::move(detections));
}

void Finds::keepLatest(std::size_t most) {
    while (frames_.size() > 1 && std::max(count_, frames_.size()) > most) {
        count_ -= frames_.begin()->second.size();
        frames_.erase(frames_.begin());
    }
}

std::span<const Detection> Finds::in(std::size_t frame) const {
    const auto found = frames_.find(frame);
    return found == frames_.end() ? std::span<const Detection>() : found->second;
}

std::vector<const Detection*> Finds::trailOf(const Design& design, const Detection& detection,
                                             std::size_t most) const {
    const Gate gate(design);
    std::vector<const Detection*> trail;
    const Detection* last = &detection;
    int misses = 0;
    for (auto frame = std::make_reverse_iterator(frames_.lower_bound(detection.frame));
         frame != frames_.rend() && trail.size() < most && misses < mostMisses &&
         last->frame - frame->first <= longestJump;
         ++frame) {
        if (const Detection* earlier = predecessor(gate, *last, frame->second)) {
            trail.push_back(last = earlier);
            misses = 0;
        } else {
            ++misses;
        }
    }
    return trail;
}

const Detection* Finds::leader(const Design& design, std::size_t frame,
                               std::optional<std::size_t> beam) const {
    const Detection* best = nullptr;
    double highest = -std::numeric_limits<double>::infinity();
    std::size_t contenders = 0;
    for (const Detection& one : in(frame)) {
        if ((beam && one.sightings.front().beam != *beam) || ++contenders > mostContenders) {
            continue;
        }
        const std::vector<const Detection*> trail = trailOf(design, one, recentFrames - 1);
        double sum = one.snr;
        for (const Detection* earlier : trail) {
            sum += earlier->snr;
        }
        if (const double mean = sum / static_cast<double>(trail.size() + 1); mean > highest) {
            highest = mean;
            best = &one;
        }
    }
    return best;
}

std::size_t Finds::bestFrame(const Design& design) const {
    std::vector<std::size_t> candidates;
    for (const auto& [frame, detections] : frames_) {
        if (!detections.empty()) {
            candidates.push_back(frame);
        }
    }
    if (candidates.empty()) {
        return frames_.empty() ? 0 : frames_.rbegin()->first;
    }
    const std::size_t stride = divideUp(candidates.size(), mostCandidates);
    const auto frameOf = [&](std::size_t i) {
        return candidates.rbegin()[static_cast<std::ptrdiff_t>(i * stride)];
    };
    std::vector<std::ptrdiff_t> trails(divideUp(candidates.size(), stride));
    tbb::parallel_for(std::size_t{0}, trails.size(), [&](std::size_t i) {
        trails[i] = std::ranges::count_if(linkable(in(frameOf(i))), [&](const Detection& one) {
            return trailOf(design, one, firmTrail).size() == firmTrail;
        });
    });
    return frameOf(std::ranges::max_element(trails) - trails.begin());
}

Listing Finds::listing(const Design& design) const {
    return latest(design, count_);
}

Listing Finds::latest(const Design& design, std::size_t most) const {
    const std::vector<Column> columns = columnsOf(design, true);
    Listing listing = headOf(columns);
    auto frame = frames_.end();
    std::size_t rows = 0;
    while (rows < std::min(most, count_)) {
        rows += (--frame)->second.size();
    }
    listing.rows.reserve(rows);
    for (std::size_t surplus = rows - std::min(rows, most); frame != frames_.end(); ++frame) {
        addRows(listing, columns, std::span(frame->second).subspan(std::exchange(surplus, 0)));
    }
    return listing;
}

Listing Finds::listing(const Design& design, std::size_t frame) const {
    const std::vector<Column> columns = columnsOf(design, false);
    Listing listing = headOf(columns);
    addRows(listing, columns, in(frame));
    return listing;
}

} // namespace cw::radar
