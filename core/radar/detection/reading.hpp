#pragma once

#include "core/radar/detection/beams.hpp"

namespace cw::radar {

/// A contact with some folds added to its range and velocity.
struct Vote {
    const Contact* contact;
    /// Of its burst's middle, from the frame's.
    double time;
    /// At that time.
    double range;
    double velocity;

    [[nodiscard]] std::size_t burst() const { return contact->sighting.burst; }
};

/// How far two votes disagree, in squared doubts; infinite if they cannot be of one target.
double disagreementOf(const Vote& a, const Vote& b);

/// Votes, each from another burst, read as a single target, and the motion that fits them best.
struct Reading {
    Reading(const Design& design, std::vector<Vote> someVotes);

    std::vector<Vote> votes;
    /// At the middle of the frame.
    double range = 0;
    double velocity = 0;
    double acceleration = 0;
    /// About twice the negative logarithm of its likelihood.
    double cost = 0;

    /// The better reading is the greater.
    bool operator<(const Reading& other) const {
        return std::tuple(votes.size(), other.cost, other.votes.front().contact) <
               std::tuple(other.votes.size(), cost, votes.front().contact);
    }
};

/// In doubts: how far two bursts may disagree about one target.
inline constexpr double agreementGate = 3;

} // namespace cw::radar
