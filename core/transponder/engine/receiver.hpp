#pragma once

#include "core/base/backend.hpp"
#include "core/transponder/reply.hpp"
#include "core/transponder/signal.hpp"

#include <functional>

namespace cw::transponder {

/// The replies that get a trace.
enum class Traces {
    none,
    strongest, ///< at least each one that is stronger than all before it
    all
};

struct ReceiverSettings {
    bool modeS = true;
    bool modeAc = true;
    /// The most bits of a Mode S message that may be repaired: 0, 1 or 2.
    int repair = 1;
    /// The S/N that a Mode A/C reply's pulses need, in decibels. 0 leaves the choice to it.
    double modeAcSnr = 0;
    Traces traces = Traces::none;
    /// In hertz, if the signal fills only that much of its band. 0 stands for all of it.
    double bandwidth = 0;
};

/// Turns samples into replies. They do not depend on how the samples are cut into blocks.
class Receiver {
public:
    /// The back end outlives it. `memory` is the run's. Throws InputError.
    Receiver(const SignalInfo& signal, const ReceiverSettings& settings, Backend& backend,
             std::size_t memory);
    ~Receiver();

    /// Where the next stored samples are to be written.
    [[nodiscard]] std::span<std::byte> input();
    /// Takes that many of them, and gives the replies that are now complete, in the order of time.
    /// One of its threads does `meanwhile`, which must leave the receiver alone.
    std::vector<Reply> push(std::size_t samples, const std::function<void()>& meanwhile = [] {});
    /// Those that are left after the last samples.
    std::vector<Reply> drain();
    /// The latest level of the noise, in decibels of full scale.
    [[nodiscard]] double noiseLevel() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace cw::transponder
