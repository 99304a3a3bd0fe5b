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
    /// lower it. It is NaN if fewer than half came. Give it the blocks in their order.
    virtual void apply(const stream::Block& block, float* spectra) = 0;
};

/// From `stream`, `rsp` and `voltage` of a scenario, its parset, or the first packets of its files.
/// It opens no socket, and any thread may use it. With the defaults of `rsp`, a simulation is
/// NenuFAR at 9.6 Gbit/s: 16 bits of four beams on the sub-bands 4*230..421, whose power is
/// averaged into 3072 channels. `rsp.lanes` and `rsp.beamlets` make it smaller. The layout has only
/// the lanes that hold the chosen beams.
class PacketSetup {
public:
    explicit PacketSetup(const Scenario& scenario);
    ~PacketSetup();

    [[nodiscard]] std::shared_ptr<const stream::Protocol> protocol() const;
    /// `samples` is 0 where the end is not known, and there is no start time. Unless it is sent
    /// over loopback, a simulation without a duration ends once it holds the sky.
    [[nodiscard]] const SourceInfo& info() const;
    [[nodiscard]] int spectraPerBlock() const;
    /// In each beamlet.
    [[nodiscard]] int fineChannels() const;
    /// The time of a block's first spectrum, which is its middle, in Unix seconds.
    [[nodiscard]] double timeOf(std::int64_t blockNumber) const;

    /// The back end outlives it, and serves nothing else meanwhile.
    [[nodiscard]] std::unique_ptr<BlockSpectrometer> spectrometer(Backend& backend) const;
    /// Noise with the scenario's bursts and pulsars, with a source for each lane. It begins with a
    /// block, whose first spectrum is time 0 of the pulses, and ends with info().samples.
    [[nodiscard]] stream::PacketSources simulate() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

/// Enough to send the packets of these files on, which needs no frequencies.
std::shared_ptr<const stream::Protocol> protocolOfFiles(const std::vector<std::string>& files);

} // namespace cw::burst
