#pragma once

#include "core/burst/band.hpp"
#include "core/burst/detection/candidate.hpp"

#include <optional>
#include <span>

namespace cw::burst {

/// Pulses at one dispersion measure that keep time.
struct Periodicity {
    /// Seconds, as seen at the telescope, and its standard error.
    double period = 0;
    double periodError = 0;
    /// The median of its pulses.
    double dm = 0;
    /// The candidates that belong to it, as ascending indices.
    std::vector<std::size_t> pulses{};
    /// The decimal logarithm of the chance that random times would keep time as well.
    double logChance = 0;
};

/// The most significant train, if its chance is below 1 in 1000.
std::optional<Periodicity> findPulseTrain(std::span<const Candidate> candidates, const Band& band);

} // namespace cw::burst
