#include "core/radar/design/point_response.hpp"
#include "core/radar/detection/reading.hpp"

#include <queue>

namespace cw::radar {
namespace {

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
            if (std::erase_if(reading.votes, [&](const Vote& v) {
                    return used[v.contact - contacts_.data()];
                }) > 0) {
                offer(reading.votes, readings);
                continue;
            }
            for (const Vote& vote : reading.votes) {
                used[vote.contact - contacts_.data()] = true;
            }
            detections.push_back(detectionOf(reading));
        }
        for (std::size_t i = 0; search_.minBursts == 1 && i < contacts_.size(); ++i) {
            if (!used[i]) {
                const Sighting& alone = contacts_[i].sighting;
                detections.push_back(
                    detectionOf({design_, {voteOf(i, 0, likelyVelocity(design_, alone))}}));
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
        std::ranges::sort(places_, {},
                          [](const Place& p) { return std::pair(p.key(), p.contact); });
    }

    [[nodiscard]] Vote voteOf(std::size_t contact, double rangeFolds, double velocity) const {
        const Sighting& sighting = contacts_[contact].sighting;
        return {&contacts_[contact], times_[sighting.burst],
                uncoupledRange(design_, sighting, velocity) + rangeFolds, velocity};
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

    /// A place's vote for the velocity that is nearest to a first vote's.
    [[nodiscard]] Vote seconding(const Vote& first, const Place& place) const {
        const Sighting& sighting = contacts_[place.contact].sighting;
        const double expected =
            first.velocity + sighting.acceleration * (times_[place.burst] - first.time);
        const double fold = design_.bursts[place.burst].velocityFold();
        return voteOf(place.contact, place.folds,
                      sighting.velocity + fold * std::rint((expected - sighting.velocity) / fold));
    }

    /// The places in later bursts that some velocity of the span could join to a seed.
    [[nodiscard]] std::vector<const Place*> neighboursOf(const Place& seed, double least,
                                                         double greatest) const {
        const double coupling = design_.bursts[seed.burst].coupling;
        const double slack =
            agreementGate * std::hypot(contacts_[seed.contact].rangeDoubt, widestDoubt_) +
            std::abs(coupling) * design_.bursts[seed.burst].velocityFold();
        std::vector<const Place*> neighbours;
        for (std::size_t burst = seed.burst + 1; burst < times_.size(); ++burst) {
            const double time = times_[burst] - times_[seed.burst];
            const std::pair last(burst, seed.range + greatest * time + slack);
            for (auto place = std::ranges::lower_bound(
                     places_, std::pair(burst, seed.range + least * time - slack), {}, &Place::key);
                 place != places_.end() && place->key() < last; ++place) {
                // Azimuths that are not known compare false.
                if (!(std::abs(contacts_[place->contact].azimuth -
                               contacts_[seed.contact].azimuth) > 1.5 * beamSpacing_)) {
                    neighbours.push_back(&*place);
                }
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
                const Vote vote = seconding(votes.front(), *place);
                const double disagreement = disagreementOf(votes.front(), vote);
                if (std::isfinite(disagreement) && votes.back().burst() != vote.burst()) {
                    votes.push_back(vote);
                } else if (std::isfinite(disagreement) &&
                           disagreement < disagreementOf(votes.front(), votes.back())) {
                    votes.back() = vote;
                }
            }
            offer(votes, readings);
        }
    }

    void offer(const std::vector<Vote>& votes, std::priority_queue<Reading>& readings) const {
        if (votes.size() >= std::max<std::size_t>(search_.minBursts, 2)) {
            readings.emplace(design_, votes);
        }
    }

    [[nodiscard]] Detection detectionOf(const Reading& reading) const {
        Detection detection{frame_,
                            middle_,
                            std::max(reading.range, 0.0),
                            reading.velocity,
                            reading.acceleration,
                            0,
                            0,
                            {}};
        double snr = 0;
        for (const Vote& vote : reading.votes) {
            snr += vote.contact->snr();
            detection.azimuth += vote.contact->snr() * vote.contact->azimuth;
            detection.sightings.push_back(vote.contact->sighting);
        }
        detection.azimuth /= snr;
        detection.snr = toDecibels(snr / static_cast<double>(reading.votes.size()));
        std::ranges::sort(detection.sightings, {},
                          [](const Sighting& s) { return std::pair(-s.power, s.burst); });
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
    std::ranges::sort(detections, {},
                      [](const Detection& d) { return std::tuple(-d.snr, d.range, d.velocity); });
    return detections;
}

} // namespace cw::radar
