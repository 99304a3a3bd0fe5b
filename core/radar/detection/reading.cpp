#include "core/radar/detection/reading.hpp"

namespace cw::radar {
namespace {

double square(double x) {
    return x * x;
}

/// The weighted mean of something about each vote.
template <class Value>
double meanOf(std::span<const Vote> votes, double Contact::* doubt, const Value& valueOf) {
    double sum = 0;
    double weights = 0;
    for (const Vote& vote : votes) {
        const double weight = 1 / square(vote.contact->*doubt);
        sum += weight * valueOf(vote);
        weights += weight;
    }
    return sum / weights;
}

/// A target's power fluctuates, so it counts for little.
double differenceInPower(const Vote& a, const Vote& b) {
    return std::min(square(toDecibels(a.contact->snr() / b.contact->snr()) / 10), 4.0);
}

} // namespace

double disagreementOf(const Vote& a, const Vote& b) {
    const Contact& p = *a.contact;
    const Contact& q = *b.contact;
    const double time = b.time - a.time;
    const double inRange = square(b.range - a.range - 0.5 * (a.velocity + b.velocity) * time) /
                           (square(p.rangeDoubt) + square(q.rangeDoubt));
    if (inRange > square(agreementGate)) {
        return HUGE_VAL;
    }
    const double acceleration = 0.5 * (p.sighting.acceleration + q.sighting.acceleration);
    const double inVelocity = square(b.velocity - a.velocity - acceleration * time) /
                              (square(p.velocityDoubt) + square(q.velocityDoubt) +
                               square(0.5 * (p.accelerationDoubt + q.accelerationDoubt) * time));
    return inVelocity > square(agreementGate) ? HUGE_VAL
                                              : inRange + inVelocity + differenceInPower(a, b);
}

Reading::Reading(const Design& design, std::vector<Vote> someVotes) : votes(std::move(someVotes)) {
    // A line through the velocities, whose slope is drawn towards what the bursts themselves show.
    const auto byVelocity = [&](const auto& valueOf) {
        return meanOf(votes, &Contact::velocityDoubt, valueOf);
    };
    const double meanTime = byVelocity([](const Vote& v) { return v.time; });
    const double meanVelocity = byVelocity([](const Vote& v) { return v.velocity; });
    const double expected =
        byVelocity([](const Vote& v) { return v.contact->sighting.acceleration; });
    const double doubt = byVelocity([](const Vote& v) { return v.contact->accelerationDoubt; });
    double moment = expected / square(doubt);
    double inertia = 1 / square(doubt);
    for (const Vote& vote : votes) {
        const double weight = (vote.time - meanTime) / square(vote.contact->velocityDoubt);
        moment += weight * (vote.velocity - meanVelocity);
        inertia += weight * (vote.time - meanTime);
    }
    acceleration = moment / inertia;
    velocity = meanVelocity - acceleration * meanTime;
    const auto rangeAtMiddle = [&](const Vote& v) {
        return v.range - (velocity + 0.5 * acceleration * v.time) * v.time;
    };
    range = meanOf(votes, &Contact::rangeDoubt, rangeAtMiddle);

    cost = square((acceleration - expected) / doubt);
    for (const Vote& vote : votes) {
        cost += square((vote.velocity - velocity - acceleration * vote.time) /
                       vote.contact->velocityDoubt) +
                square((rangeAtMiddle(vote) - range) / vote.contact->rangeDoubt) +
                differenceInPower(vote, votes.front());
    }
    // Of readings that fit alike, the one with the fewest folds is the likeliest.
    const Sighting& first = votes.front().contact->sighting;
    cost += std::log1p(std::max(range, 0.0) / design.rangeFold(first.burst)) +
            std::log1p(std::abs(velocity - likelyVelocity(design, first)) /
                       design.bursts[first.burst].velocityFold());
}

} // namespace cw::radar
