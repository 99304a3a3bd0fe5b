#pragma once

#include "core/burst/model/log_normal.hpp"
#include "core/burst/model/patch.hpp"
#include "core/burst/model/simulation.hpp"

namespace cw::burst {

/// Adds one of a simulation's sources of interference to patches. The band outlives it.
class Interferer {
public:
    Interferer(const Simulation& simulation, std::size_t item);

    void paint(const Patch& patch) const;

private:
    /// Adds a power to the channels, as far as they lie in its band around a frequency.
    void spread(const Patch& patch, std::int64_t sample, double frequency, double power) const;
    void paintLine(const Patch& patch) const;
    void paintImpulse(const Patch& patch, double time) const;
    void paintRandomImpulses(const Patch& patch, double from, double to) const;

    Interference source_;
    const Band* band_;
    Random chance_;
    LogNormal power_;
};

} // namespace cw::burst
