#include "core/radar/detection/beams.hpp"

#include "core/radar/design/point_response.hpp"

#include <numeric>

namespace cw::radar {
namespace {

/// Of the strongest beam's power. Anything weaker may have come through a beam's sidelobes, which
/// are 13 dB down for an even aperture that only receives.
constexpr double beamSidelobes = 0.1;

/// The beams in the order of their azimuths.
class Fan {
public:
    explicit Fan(const Design& design) : places_(design.beams()) {
        if (design.sensor.beamAzimuths.size() != design.beams()) {
            return;
        }
        azimuths_ = design.sensor.beamAzimuths;
        std::ranges::sort(azimuths_);
        std::ranges::transform(design.sensor.beamAzimuths, places_.begin(), [&](double azimuth) {
            return static_cast<int>(std::ranges::lower_bound(azimuths_, azimuth) -
                                    azimuths_.begin());
        });
    }

    [[nodiscard]] int size() const { return static_cast<int>(places_.size()); }
    /// Channels without azimuths all have place 0.
    [[nodiscard]] int placeOf(const Sighting& sighting) const { return places_[sighting.beam]; }

    /// `powers` has one for each place, which is 0 where the beam saw nothing.
    [[nodiscard]] double azimuthAt(int place, std::span<const double> powers) const {
        if (azimuths_.empty()) {
            return NAN;
        }
        const double before = place > 0 ? powers[place - 1] / powers[place] : 0;
        const double after = place + 1 < size() ? powers[place + 1] / powers[place] : 0;
        if (before == 0 && after == 0) {
            return azimuths_[place];
        }
        const int side = after > before ? 1 : -1;
        // With one neighbour, the beams are taken to be Gaussian and to cross at half power. With
        // both, the eighth root of the power is close to a parabola for any usual pattern.
        const double share =
            before > 0 && after > 0
                ? side * turningPoint(std::pow(before, 0.125), 1, std::pow(after, 0.125))
                : 0.5 + std::log2(std::max(before, after)) / 8;
        return std::lerp(azimuths_[place], azimuths_[place + side], std::clamp(share, -0.5, 0.5));
    }

private:
    std::vector<double> azimuths_;
    std::vector<int> places_;
};

Contact contactOf(const Design& design, const Sighting& sighting, double azimuth) {
    const PointResponse& response = *design.bursts[sighting.burst].response;
    Contact contact{sighting, azimuth};
    const double share = 0.05 + 0.7 / std::sqrt(std::max(contact.snr(), 10.0));
    contact.rangeDoubt = share * std::max(response.range->lobe.halfWidth(), 1.0) * response.cell +
                         0.25 * sighting.rangeSpread;
    contact.velocityDoubt = share * std::max(response.doppler.halfWidth(), 1.0) * response.row +
                            0.1 * sighting.velocitySpread;
    // An acceleration of a bin in a burst hardly widens a peak, but few targets exceed 1.5 g.
    const double time = response.duration();
    const double unseen = std::min(response.wavelength / (2 * time * time), 15.0);
    contact.accelerationDoubt = std::max(unseen, 0.5 * design.search.accelerationMiss) +
                                1.5 * sighting.velocitySpread / time;
    return contact;
}

/// Whether a weaker sighting lies within a stronger one's main lobe.
bool coincide(const Design& design, const Sighting& strong, const Sighting& weak,
              double rangeGate) {
    const BurstDesign& burst = design.bursts[strong.burst];
    const PointResponse& response = *burst.response;
    const double velocityGate =
        1.5 * response.doppler.halfWidth() * response.row + 2 * strong.velocitySpread;
    return std::abs(uncoupledRange(design, strong, 0) - uncoupledRange(design, weak, 0)) <
               rangeGate &&
           std::abs(std::remainder(strong.velocity - weak.velocity, burst.velocityFold())) <
               velocityGate;
}

/// Adds a contact for each beam that stands out among sightings at one range and velocity. The
/// first is the strongest.
void addContacts(const Design& design, const Fan& fan, std::span<const Sighting* const> group,
                 std::vector<Contact>& contacts) {
    std::vector<double> powers(fan.size());
    for (const Sighting* sighting : group) {
        double& power = powers[fan.placeOf(*sighting)];
        power = std::max(power, sighting->power);
    }
    const int strongest = fan.placeOf(*group.front());
    for (const Sighting* sighting : group) {
        const int place = fan.placeOf(*sighting);
        const auto [first, last] = std::minmax(place, strongest);
        const bool summit = sighting->power == powers[place] &&
                            (place == 0 || powers[place - 1] < sighting->power) &&
                            (place + 1 == fan.size() || powers[place + 1] <= sighting->power);
        const bool parted = std::any_of(&powers[first], &powers[last], [&](double power) {
            return power < 0.5 * sighting->power;
        });
        if (sighting == group.front() ||
            (summit && parted && sighting->power > beamSidelobes * powers[strongest])) {
            contacts.push_back(contactOf(design, *sighting, fan.azimuthAt(place, powers)));
        }
    }
}

} // namespace

std::vector<Contact> joinBeams(const Design& design, std::span<const Sighting> sightings) {
    const Fan fan(design);
    const auto placeOf = [&](const Sighting& s) {
        return std::pair(s.burst, uncoupledRange(design, s, 0));
    };
    std::vector<Sighting> sorted(sightings.begin(), sightings.end());
    std::ranges::sort(
        sorted, {}, [&](const Sighting& s) { return std::tuple(placeOf(s), s.velocity, s.beam); });
    std::vector<std::size_t> byPower(sorted.size());
    std::iota(byPower.begin(), byPower.end(), 0);
    std::ranges::sort(byPower, {}, [&](std::size_t i) { return std::pair(-sorted[i].power, i); });

    std::vector<bool> taken(sorted.size());
    std::vector<Contact> contacts;
    for (const std::size_t i : byPower) {
        if (taken[i]) {
            continue;
        }
        taken[i] = true;
        const Sighting& strong = sorted[i];
        const PointResponse& response = *design.bursts[strong.burst].response;
        const double gate =
            1.5 * response.range->lobe.halfWidth() * response.cell + 2 * strong.rangeSpread;
        const auto [burst, range] = placeOf(strong);
        std::vector<const Sighting*> group{&strong};
        for (auto other =
                 std::ranges::lower_bound(sorted, std::pair(burst, range - gate), {}, placeOf);
             other != sorted.end() && placeOf(*other) < std::pair(burst, range + gate); ++other) {
            if (!taken[other - sorted.begin()] && other->beam != strong.beam &&
                coincide(design, strong, *other, gate)) {
                taken[other - sorted.begin()] = true;
                group.push_back(&*other);
            }
        }
        addContacts(design, fan, group, contacts);
    }
    return contacts;
}

} // namespace cw::radar
