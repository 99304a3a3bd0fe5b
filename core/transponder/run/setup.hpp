#pragma once

#include "core/transponder/engine/receiver.hpp"
#include "core/transponder/files/recording.hpp"
#include "core/transponder/messages/cpr.hpp"
#include "core/transponder/model/simulation.hpp"
#include "core/transponder/traffic.hpp"

namespace cw::transponder {

/// Where the antenna stands, if that is known. Throws FieldError.
std::optional<LatLon> receiverOf(const Scenario& scenario);

/// What a scenario asks for. It has a simulation or a recording.
struct Setup {
    /// Takes nothing from a pipe. Throws InputError.
    explicit Setup(const Scenario& scenario);

    /// Takes the rate that the samples showed, or else the commonest with a warning.
    void settleRate(std::optional<double> found);
    /// In seconds; NaN for a pipe.
    [[nodiscard]] double duration() const;
    [[nodiscard]] Report report() const;

    std::optional<Simulation> simulation;
    std::optional<Recording> recording;
    /// Its rate is 0 while a pipe's is unknown.
    SignalInfo signal;
    /// Whether the rate was neither stated nor found.
    bool isRateAssumed = false;
    ReceiverSettings settings;
    std::optional<LatLon> receiver;
    std::optional<Interrogator> interrogator;
    std::optional<double> planRange;
};

/// The simulated aircraft as they are at `time`, with their trails.
std::vector<Aircraft> trueAircraft(const Simulation& simulation, double time);

} // namespace cw::transponder
