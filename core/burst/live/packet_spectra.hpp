#pragma once

// A burst scenario's packets, and the spectra that they give. All of it throws InputError.

#include "core/burst/source.hpp"
#include "core/run/kind.hpp"
#include "core/stream/block.hpp"
#include "core/stream/protocol.hpp"

namespace cw::burst {

/// Turns blocks into Stokes I on a back end.
class BlockSpectrometer {
public:
    virtual ~BlockSpectrometer() = default;

    /// Writes PacketSetup::spectraPerBlock spectra of floats to host memory, laid out as
    /// PacketSetup::info says. Each value is the mean of the samples that came, so loss does not
    /// lower it. It is NaN if too few came.
    virtual void apply(const stream::Block& block, float* spectra) = 0;
};

/// From `stream`, `rsp` and `voltage` of a scenario, its parset, or the first packets of its files.
/// It opens no socket, and any thread may use it.
class PacketSetup {
public:
    explicit PacketSetup(const Scenario& scenario);
    ~PacketSetup();

    [[nodiscard]] std::shared_ptr<const stream::Protocol> protocol() const;
    /// `samples` is 0 where the end is not known, and there is no start time.
    [[nodiscard]] const SourceInfo& info() const;
    [[nodiscard]] int spectraPerBlock() const;
    /// When a block begins, in Unix seconds.
    [[nodiscard]] double timeOf(std::int64_t blockNumber) const;

    /// The back end outlives it, and serves nothing else meanwhile.
    [[nodiscard]] std::unique_ptr<BlockSpectrometer> spectrometer(Backend& backend) const;
    /// Noise with the scenario's bursts and pulsars, with a source for each lane. It begins with a
    /// block, and that is time 0 of the pulses.
    [[nodiscard]] stream::PacketSources simulate() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace cw::burst
