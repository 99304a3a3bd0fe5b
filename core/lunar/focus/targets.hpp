#pragma once

#include "core/lunar/focus/processor.hpp"

namespace cw::lunar {

/// Measures a simulation's points beside theory. The grid is too coarse for that, so each gets a
/// small fine image of its own, on the same ground. It refers to its processor.
class TargetMeter {
public:
    explicit TargetMeter(const Processor& processor);

    /// Takes the points in these columns, from the pulses that light them.
    void measureWithin(Columns columns, Pulses& pulses, const RunContext& context);
    /// The points measured so far, packed for adopt() in another process.
    [[nodiscard]] std::string findings() const;
    void adopt(std::string_view findings);
    /// All of them, with their plots. It reads the pulses of those that are still to do.
    [[nodiscard]] std::vector<Measurement> finish(const RunContext& context);

private:
    [[nodiscard]] maps::Point placeOf(std::size_t index) const;

    const Processor* processor_;
    std::vector<std::optional<Measurement>> done_;
};

} // namespace cw::lunar
