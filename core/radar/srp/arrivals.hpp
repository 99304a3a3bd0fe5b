#pragma once

#include "core/radar/files/outputs.hpp"
#include "core/radar/run/setup.hpp"
#include "core/stream/intake.hpp"

namespace cw::radar {

/// A stream's frames, one at a time and with their gaps mended. Its feeds give the present frame,
/// whichever they are asked for, and that stays after the end.
class Arrivals final : public Source {
public:
    /// The setup has a protocol. Both outlive this.
    Arrivals(const Setup& setup, const RunContext& context) : setup_(setup), context_(context) {}

    [[nodiscard]] const Sensor& sensor() const override { return setup_.design.sensor; }
    [[nodiscard]] std::size_t bytesPerStream() const override;
    [[nodiscard]] std::unique_ptr<Feed> open(Backend& backend) const override;

    /// Begins to receive. Throws InputError.
    void start(const Scenario& scenario);
    /// Waits for the next frame that can be processed, and gives its number, or nothing at the end.
    /// It calls `meanwhile` several times a second. Throws Cancelled.
    std::optional<std::size_t> next(const std::function<void()>& meanwhile);
    [[nodiscard]] std::span<const Gap> gaps() const { return present_.gaps; }
    /// Ends the present frame's latency.
    void markDone() { intake_->markReady(*present_.block); }

    [[nodiscard]] std::optional<double> progress() const;
    [[nodiscard]] Report standing();
    /// Adds the totals and warnings. Throws InputError if no frame could be processed.
    void close(Report& report);

private:
    class Unpacker;

    struct Frame {
        stream::SharedBlock block;
        std::vector<Gap> gaps{};
        /// One for each gap.
        std::vector<std::vector<Complex>> patches{};
    };

    [[nodiscard]] std::optional<Frame> mended(stream::SharedBlock block) const;
    void addCounts(Report& report) const;

    const Setup& setup_;
    const RunContext& context_;
    std::unique_ptr<stream::Intake> intake_;
    Frame present_;
    /// Those that have passed, with the ones that never came.
    std::size_t frames_ = 0;
    std::size_t processed_ = 0;
    std::size_t mendedPackets_ = 0;
};

} // namespace cw::radar
