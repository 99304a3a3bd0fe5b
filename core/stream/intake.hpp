#pragma once

// A scenario's stream, as a kind sees it: blocks in order, and figures of how they came.

#include "core/run/kind.hpp"
#include "core/stream/block.hpp"
#include "core/stream/fields.hpp"
#include "core/stream/protocol.hpp"

namespace cw::stream {

/// The scenario's simulation, with a source for each port, without loss and in order.
using Simulate = std::function<PacketSources()>;

/// Adds the rate, the packets a second and the ring to a check. It opens no socket. Throws
/// FieldError for what cannot be listened on or read.
void checkStream(Report& report, const Scenario& scenario, const Fields& f,
                 const Protocol& protocol);

/// For Kind::packets: the scenario's files if it names any, and else its simulation.
PacketSources packetsOf(const Scenario& scenario, const Fields& f,
                        const std::shared_ptr<const Protocol>& protocol, const Simulate& simulate);

/// What a run that takes packets can also write: all of them, as they came.
Format packetFormat();
/// The context's datasets, less those that an Intake writes.
std::vector<std::filesystem::path> otherDatasets(const RunContext& context);

class Intake {
public:
    /// Starts receiving, so make it last. It takes the ring from the context's back end, records to
    /// those of its datasets that are of packetFormat(), and follows its `stop` and `finish`.
    /// Throws InputError.
    Intake(const Scenario& scenario, const Fields& f, std::shared_ptr<const Protocol> protocol,
           const Simulate& simulate, const RunContext& context);
    ~Intake();

    /// Waits for the next block, and gives null at the end. One thread calls it at a time, and
    /// holds no more than three blocks. Meanwhile it calls `whileWaiting` ten times a second.
    /// Throws Cancelled.
    SharedBlock next(const std::function<void()>& whileWaiting = {});
    /// Counts the time since a block's last packet as its latency. Call it once the block has been
    /// unpacked. Gives that time in seconds, or NaN unless the stream is live.
    double markReady(const Block& block);

    /// For a Bulletin: the present rate, loss, ring fill and latency. Any thread may call it.
    [[nodiscard]] Report standing();
    /// From 0 to 1, or nothing if no end is known. Any thread may call it.
    [[nodiscard]] std::optional<double> progress() const;
    /// Stops receiving, completes the recording, and adds the totals and warnings to the report.
    /// Throws InputError, with the likely cause, if not one packet was of use.
    void close(Report& report);

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace cw::stream
