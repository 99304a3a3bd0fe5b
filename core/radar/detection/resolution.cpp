#include "core/radar/design/point_response.hpp"
#include "core/radar/detection/beams.hpp"

#include <queue>

namespace cw::radar {
namespace {

/// In doubts: how far two bursts may disagree about one target.
constexpr double gate = 3;

/// A contact with the folds that a reading gives it, referred to the middle of the frame.
struct Vote {
    std::size_t contact;
    double range;
    double velocity;
    double misfit;
};

/// One way to read some contacts, each from another burst, as a single target.
struct Reading {
    std::vector<Vote> votes;
    double cost = 0;

    /// The better reading is the greater.
    bool operator<(const Reading& other) const {
        return std::tuple(votes.size(), other.cost, other.votes.front().contact) <
               std::tuple(other.votes.size(), cost, votes.front().contact);
    }
};

double square(double x) {
    return x * x;
}

/// Finds the ranges and velocities on which the bursts of a frame agree.
class Resolver {
public:
    Resolver(const Design& design, std::size_t frame, std::vector<Contact> contacts)
        : design_(design), search_(design.search), frame_(frame), contacts_(std::move(contacts)) {
        const Sensor& sensor = design.sensor;
        middle_ = middleOfFrame(sensor, frame);
        for (std::size_t burst = 0; burst < sensor.bursts(); ++burst) {
            times_.push_back(sensor.middleOf(frame, burst) - middle_);
        }
        if (sensor.beamAzimuths.size() > 1) {
            const auto [least, greatest] = std::ranges::minmax(sensor.beamAzimuths);
            beamSpacing_ = (greatest - least) / static_cast<double>(sensor.beamAzimuths.size() - 1);
        }
    }

    std::vector<Detection> resolve() {
        std::priority_queue<Reading> readings;
        if (times_.size() > 1) {
            unfoldRanges();
            for (const Place& seed : places_) {
                addReadings(seed, readings);
            }
        }
        std::vector<bool> used(contacts_.size());
        std::vector<Detection> detections;
        while (!readings.empty()) {
            Reading reading = readings.top();
            readings.pop();
            // One that has lost a contact to a better reading competes again without it.
            if (std::erase_if(reading.votes, [&](const Vote& v) { return used[v.contact]; }) > 0) {
                offer(std::move(reading.votes), readings);
                continue;
            }
            for (const Vote& vote : reading.votes) {
                used[vote.contact] = true;
            }
            detections.push_back(detectionOf(reading.votes));
        }
        for (std::size_t i = 0; search_.minBursts == 1 && i < contacts_.size(); ++i) {
            if (!used[i]) {
                const Sighting& alone = contacts_[i].sighting;
                detections.push_back(detectionOf({voteOf(i, 0, likelyVelocity(design_, alone))}));
            }
        }
        return detections;
    }

private:
    /// A contact with some folds of range, as if it were at rest.
    struct Place {
        std::size_t burst;
        double range;
        std::size_t contact;
        double folds;

        [[nodiscard]] auto key() const { return std::pair(burst, range); }
    };

    void unfoldRanges() {
        for (std::size_t i = 0; i < contacts_.size(); ++i) {
            const Sighting& sighting = contacts_[i].sighting;
            const double range = uncoupledRange(design_, sighting, 0);
            const double fold = design_.rangeFold(sighting.burst);
            widestDoubt_ = std::max(widestDoubt_, contacts_[i].rangeDoubt);
            places_.push_back({sighting.burst, range, i, 0});
            for (int n = 1; std::isfinite(fold) && sighting.range + n * fold <= search_.maxRange;
                 ++n) {
                places_.push_back({sighting.burst, range + n * fold, i, n * fold});
            }
        }
        std::ranges::stable_sort(places_, {}, &Place::key);
    }

    /// `velocity` is that at the middle of the contact's burst.
    [[nodiscard]] Vote voteOf(std::size_t contact, double folds, double velocity) const {
        const Sighting& sighting = contacts_[contact].sighting;
        const double time = times_[sighting.burst];
        const double middleVelocity = velocity - sighting.acceleration * time;
        return {contact,
                uncoupledRange(design_, sighting, velocity) + folds -
                    0.5 * (velocity + middleVelocity) * time,
                middleVelocity, 0};
    }

    /// The velocities that a contact may have: those sought, and for the bank near its hypothesis.
    [[nodiscard]] std::pair<double, double> velocitiesOf(const Sighting& sighting) const {
        const BurstDesign& burst = design_.bursts[sighting.burst];
        if (!burst.plan.usesBank()) {
            return {search_.minVelocity - burst.response->row,
                    search_.maxVelocity + burst.response->row};
        }
        const double doubt = std::max(6 * burst.response->velocityReach, search_.velocities.step);
        return {
            std::min(sighting.velocity, std::max(sighting.velocity - doubt,
                                                 search_.minVelocity - search_.velocities.step)) -
                burst.response->row,
            std::max(sighting.velocity, std::min(sighting.velocity + doubt,
                                                 search_.maxVelocity + search_.velocities.step)) +
                burst.response->row};
    }

    /// Another burst's vote for the same target as a first vote, if it has one.
    [[nodiscard]] std::optional<Vote> seconding(const Vote& first, const Place& place) const {
        const Contact& a = contacts_[first.contact];
        const Contact& b = contacts_[place.contact];
        const BurstDesign& burst = design_.bursts[place.burst];
        const double expected = first.velocity + b.sighting.acceleration * times_[place.burst];
        const double fold = burst.velocityFold();
        Vote vote =
            voteOf(place.contact, place.folds,
                   b.sighting.velocity + fold * std::rint((expected - b.sighting.velocity) / fold));
        // An acceleration too small to widen a peak still moves it from burst to burst.
        const double burstsApart =
            std::abs(times_[place.burst] - times_[a.sighting.burst]) / burst.response->duration();
        const double drift =
            burstsApart * (0.25 * fold / burst.plan.pulses +
                           0.75 * (a.sighting.velocitySpread + b.sighting.velocitySpread));
        const double inVelocity =
            square(vote.velocity - first.velocity) /
            (square(a.velocityDoubt) + square(b.velocityDoubt) + square(drift));
        const double inRange =
            square(vote.range - first.range) / (square(a.rangeDoubt) + square(b.rangeDoubt));
        if (inVelocity > square(gate) || inRange > square(gate) ||
            std::abs(a.azimuth - b.azimuth) > 1.5 * beamSpacing_) {
            return {};
        }
        vote.misfit =
            inRange + inVelocity + std::min(square(toDecibels(a.snr() / b.snr()) / 10), 4.0);
        return vote;
    }

    /// The places in later bursts that some velocity of the span could join to a seed.
    [[nodiscard]] std::vector<const Place*> neighboursOf(const Place& seed, double least,
                                                         double greatest) const {
        const double coupling = design_.bursts[seed.burst].coupling;
        const double slack = gate * std::hypot(contacts_[seed.contact].rangeDoubt, widestDoubt_) +
                             std::abs(coupling) * design_.bursts[seed.burst].velocityFold();
        std::vector<const Place*> neighbours;
        for (std::size_t burst = seed.burst + 1; burst < times_.size(); ++burst) {
            const double time = times_[burst] - times_[seed.burst];
            const std::pair last(burst, seed.range + greatest * time + slack);
            for (auto place = std::ranges::lower_bound(
                     places_, std::pair(burst, seed.range + least * time - slack), {}, &Place::key);
                 place != places_.end() && place->key() < last; ++place) {
                neighbours.push_back(&*place);
            }
        }
        return neighbours;
    }

    /// For each fold of a seed's velocity, the seed with the best match from each later burst.
    void addReadings(const Place& seed, std::priority_queue<Reading>& readings) const {
        const Sighting& sighting = contacts_[seed.contact].sighting;
        const auto [least, greatest] = velocitiesOf(sighting);
        const std::vector<const Place*> neighbours = neighboursOf(seed, least, greatest);
        const double fold = design_.bursts[seed.burst].velocityFold();
        std::vector<Vote> votes;
        for (auto n = static_cast<int>(std::ceil((least - sighting.velocity) / fold));
             !neighbours.empty() && sighting.velocity + n * fold <= greatest; ++n) {
            votes.assign(1, voteOf(seed.contact, seed.folds, sighting.velocity + n * fold));
            for (const Place* place : neighbours) {
                const std::optional<Vote> vote = seconding(votes.front(), *place);
                if (vote && contacts_[votes.back().contact].sighting.burst != place->burst) {
                    votes.push_back(*vote);
                } else if (vote && vote->misfit < votes.back().misfit) {
                    votes.back() = *vote;
                }
            }
            offer(votes, readings);
        }
    }

    void offer(const std::vector<Vote>& votes, std::priority_queue<Reading>& readings) const {
        if (votes.size() < std::max<std::size_t>(search_.minBursts, 2)) {
            return;
        }
        // Of readings that fit alike, the one with the fewest folds is the likeliest.
        const Vote& first = votes.front();
        const Sighting& sighting = contacts_[first.contact].sighting;
        double cost = std::log1p(std::max(first.range, 0.0) / design_.rangeFold(sighting.burst)) +
                      std::log1p(std::abs(first.velocity - likelyVelocity(design_, sighting)) /
                                 design_.bursts[sighting.burst].velocityFold());
        for (const Vote& vote : votes) {
            cost += vote.misfit;
        }
        readings.push({votes, cost});
    }

    [[nodiscard]] Detection detectionOf(const std::vector<Vote>& votes) const {
        Detection detection{.frame = frame_, .time = middle_, .sightings = {}};
        double weights = 0;
        for (const Vote& vote : votes) {
            weights += 1 / square(contacts_[vote.contact].rangeDoubt);
        }
        double snr = 0;
        for (const Vote& vote : votes) {
            const Contact& contact = contacts_[vote.contact];
            const double weight = 1 / (square(contact.rangeDoubt) * weights);
            detection.range += weight * vote.range;
            detection.velocity += weight * vote.velocity;
            detection.acceleration += weight * contact.sighting.acceleration;
            detection.azimuth += weight * contact.azimuth;
            snr += contact.snr() / static_cast<double>(votes.size());
            detection.sightings.push_back(contact.sighting);
        }
        detection.range = std::max(detection.range, 0.0);
        detection.snr = toDecibels(snr);
        std::ranges::stable_sort(detection.sightings, std::greater(), &Sighting::power);
        return detection;
    }

    const Design& design_;
    const Search& search_;
    std::size_t frame_;
    std::vector<Contact> contacts_;
    double middle_ = 0;
    /// Of each burst's middle, from the frame's.
    std::vector<double> times_;
    double beamSpacing_ = 0;
    std::vector<Place> places_;
    double widestDoubt_ = 0;
};

} // namespace

double middleOfFrame(const Sensor& sensor, std::size_t frame) {
    const auto lastPulse = static_cast<double>(sensor.pulses - 1);
    return 0.5 *
           (sensor.timeOf(frame, 0, 0) + sensor.timeOf(frame, sensor.bursts() - 1, lastPulse));
}

std::vector<Detection> resolveFrame(const Design& design, std::span<const Sighting> sightings) {
    if (sightings.empty()) {
        return {};
    }
    std::vector<Detection> detections =
        Resolver(design, sightings.front().frame, joinBeams(design, sightings)).resolve();
    std::ranges::stable_sort(detections, std::greater(), &Detection::snr);
    return detections;
}

} // namespace cw::radar
