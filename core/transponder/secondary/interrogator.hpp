#pragma once

#include "core/transponder/reply.hpp"

#include <optional>

namespace cw::transponder {

enum class Question { identity, altitude, allCall };

/// A rotating radar that asks at a steady rate. Angles are radians, clockwise from north.
struct Interrogator {
    /// Interrogation n leaves at first + n * period, in seconds from the first sample. That is its
    /// pulse P3, or for an all-call its phase reversal.
    double first = 0;
    double period = 4e-3;
    /// Interrogation n asks pattern[n % size].
    std::vector<Question> pattern{Question::identity, Question::altitude};
    /// Where the antenna points at time 0, and the seconds of one turn.
    double azimuth = 0;
    double turn = 4;
    /// Of the sum pattern, between its half-power points.
    double beamwidth = 0.042;

    /// From 0 to below 2 pi.
    [[nodiscard]] double azimuthAt(double time) const;
    /// What interrogation n asks, also for one before the first sample.
    [[nodiscard]] Question questionOf(std::int64_t n) const;
};

/// From an interrogation's arrival to its reply, in seconds.
double turnaround(Question question);

/// Voltage gains, relative to the sum's peak. The three are in phase, and may be negative.
struct Gains {
    double sum = 0;
    double difference = 0;
    double control = 0;
};

/// For a direction that lies `angle` clockwise of where the antenna points.
Gains gainsAt(const Interrogator& interrogator, double angle);

/// The angle within the main lobe at which difference / sum is `ratio`.
double angleOfRatio(const Interrogator& interrogator, double ratio);

/// The same direction, from 0 to below 2 pi.
double compassAngle(double angle);

} // namespace cw::transponder
