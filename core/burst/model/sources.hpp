#pragma once

#include "core/burst/model/sky.hpp"
#include "core/burst/source.hpp"

#include <memory>

namespace cw {
class Scenario;
}

namespace cw::burst {

struct OpenedSource {
    /// Its warnings include those about the sky, such as a burst that is cut off.
    std::shared_ptr<const Source> source;
    /// What was simulated or injected.
    Sky sky{};

    /// A pulsar may have millions of pulses, so they are listed only on demand.
    [[nodiscard]] std::vector<TruePulse> truth() const {
        return listPulses(sky, source->info().band, source->info().samples);
    }
};

/// The simulation, recording or voltages of a scenario, with its bursts and pulsars. It reads no
/// samples yet. Throws InputError.
OpenedSource openSource(const Scenario& scenario);

} // namespace cw::burst
