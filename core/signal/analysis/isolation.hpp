#pragma once

#include "core/run/report.hpp"
#include "core/signal/analysis/pulse.hpp"

#include <functional>

namespace cw {

/// How well the matched filter of one pulse rejects another of the same energy, in decibels. Both
/// are infinite for pulses that share no frequency.
struct Isolation {
    /// The peak of the wanted output over that of the unwanted one.
    double peak = 0;
    /// The same for their energies, which is what counts over a wide scene. The wanted energy is
    /// the geometric mean of the two pulses' own.
    double integrated = 0;
};

struct CrossCorrelation {
    /// Over the delay of the first pulse's echo in the second's filter, in decibels below a matched
    /// peak. It is empty for pulses that share no frequency.
    Curve curve;
    /// The isolations, beside theory where there is one.
    std::vector<Figure> figures;
};

/// Of two pulses on one grid.
CrossCorrelation crossCorrelate(const Pulse& a, const Pulse& b, std::string label);

/// Calls `found` once for each pair with a < b, from several threads. Throws Cancelled.
void isolateEveryPair(std::span<const Pulse> pulses,
                      const std::function<void(std::size_t a, std::size_t b, Isolation)>& found,
                      const std::stop_token& stop = {});

} // namespace cw
