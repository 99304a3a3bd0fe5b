#pragma once

#include "core/burst/live/packet_spectra.hpp"
#include "core/stream/intake.hpp"

#include <future>

namespace cw::burst {

/// A block with its spectra. Neither outlasts the call that it is passed to.
struct Unpacked {
    const stream::Block* block = nullptr;
    /// Counts from the stream's first block, through any gaps.
    std::int64_t first = 0;
    std::span<const float> spectra;
    /// When sample 0 was taken, in Unix seconds.
    double start = 0;
};

inline double mjdOf(double unixSeconds) {
    constexpr double unixEpoch = 40587;
    return unixEpoch + unixSeconds / secondsPerDay;
}

/// Takes a scenario's packets and turns them into spectra, on a thread and a back end of its own,
/// so that nothing that the search does holds up the ring.
class Unpacker {
public:
    /// Both are called on its thread: `take` for each block, and `end` last, whatever happens.
    struct Sink {
        std::function<void(const Unpacked&, const std::stop_token&)> take;
        std::function<void()> end;
    };

    /// Starts receiving, so make it last. The setup outlives it. Throws InputError.
    Unpacker(const Scenario& scenario, const PacketSetup& packets, const RunContext& context,
             Sink sink);
    ~Unpacker();

    /// Whether the stream has ended, by the time that `wait` has passed. Throws what ended it.
    [[nodiscard]] bool hasEnded(std::chrono::milliseconds wait = {}) const;

    [[nodiscard]] stream::Intake& intake() { return intake_; }
    /// With the start and the length of what has come.
    [[nodiscard]] SourceInfo soFar(SourceInfo info) const;
    /// As Unpacked has it. NaN before the first block.
    [[nodiscard]] double start() const { return start_; }
    /// Warns if times may be wrong.
    void addWarnings(Report& report) const;

private:
    void work();
    std::int64_t placeOf(const stream::Block& block);

    const PacketSetup* packets_;
    Sink sink_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> follower_;
    RunContext context_;
    std::unique_ptr<BlockSpectrometer> spectrometer_;
    Buffer<float> spectra_;
    /// The blocks that breaks have passed over, and the last block's counts.
    std::int64_t jumped_ = 0;
    std::int64_t number_ = 0;
    std::int64_t sequence_ = 0;
    std::atomic<double> start_ = NAN;
    std::atomic<std::int64_t> end_ = 0;
    /// The first sample after a break whose length is not known, or 0.
    std::atomic<std::int64_t> untimed_ = 0;
    stream::Intake intake_;
    std::shared_future<void> thread_;
};

} // namespace cw::burst
