#pragma once

#include "core/lunar/model/collect.hpp"
#include "core/lunar/signal/segment.hpp"

#include <map>

namespace cw::lunar {

/// Turns continuous samples into pulses, in segments at fixed places. Each depends only on its own
/// samples and on the lock, so no order of reading changes it. It serves one thread at a time.
class Recovery {
public:
    /// The geometry and the samples outlive it. `source` names them in messages. Unless it
    /// `follows` the direct signal, it trusts both clocks.
    Recovery(const Geometry& geometry, Samples& samples, const EchoWindow& window, bool follows,
             std::string source);

    /// As Collect's.
    [[nodiscard]] std::unique_ptr<Pulses> pulses(double from, double to, const RunContext& context);
    [[nodiscard]] Report report() const;
    /// What report() rests on, packed for adopt() in another process.
    [[nodiscard]] std::string findings() const;
    void adopt(std::string_view findings);

private:
    [[nodiscard]] SampleRange ownRange(std::int64_t segment) const;
    /// With the neighbours that smoothing needs, and their echoes.
    [[nodiscard]] SampleRange wideRange(std::int64_t segment) const;
    void lockOn(const RunContext& context);
    [[nodiscard]] Segment recover(std::int64_t segment) const;
    void recoverAll(std::span<const std::int64_t> segments, const RunContext& context);

    const Geometry* geometry_;
    Samples* samples_;
    EchoWindow window_;
    bool follows_;
    std::string source_;
    std::int64_t segmentSamples_;
    std::int64_t marginSamples_;
    std::int64_t segmentCount_;
    Lock lock_;
    /// Null until there is a lock.
    std::unique_ptr<EchoCutter> cutter_;
    std::map<std::int64_t, std::shared_ptr<const Segment>> held_;
    std::map<std::int64_t, Tally> tallies_;
};

} // namespace cw::lunar
