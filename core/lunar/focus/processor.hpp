#pragma once

#include "core/lunar/focus/strip.hpp"

namespace cw::lunar {

/// Who takes the strips. Each comes in order, and any of these may be empty.
struct StripTakers {
    /// Has the pulses that light a strip, and the back end, on the thread of the run.
    std::function<void(Columns, Pulses&)> lit{};
    /// On another thread, while the next strip is focused.
    std::function<void(const Strip&)> store{};
    /// After that, on the thread of the run.
    std::function<void(const Strip&)> show{};
};

/// Focuses a collect onto its grid in strips. It refers to its collect.
class Processor {
public:
    /// Throws FieldError.
    Processor(const Scenario& scenario, const Collect& collect);
    Processor(const Processor&) = delete;
    Processor& operator=(const Processor&) = delete;
    ~Processor() = default;

    [[nodiscard]] const Collect& collect() const { return *collect_; }
    [[nodiscard]] const TrackGrid& grid() const { return grid_; }
    [[nodiscard]] const Lighting& lighting() const { return lighting_; }
    /// For both polarisations on some pixels of the map.
    [[nodiscard]] sar::FocusSettings settingsFor(const Axis& x, const Axis& y) const;

    /// Takes all of `context.memory`, and reports progress. Throws Cancelled, after storing the
    /// strip that was finished, or InputError.
    void focus(Columns columns, bool keepPixels, const StripTakers& takers,
               const RunContext& context) const;

private:
    class Pass;

    const Collect* collect_;
    TrackGrid grid_;
    Lighting lighting_;
    sar::FocusSettings settings_;
    double leastGain_;
};

/// About how often a pulse adds to a pixel over a whole grid, in both polarisations.
double pixelPulsesOf(const Collect& collect, const TrackGrid& grid, const Sweep& sweep);

/// What one of those takes on one nominal core.
inline constexpr double pixelPulseSeconds = 0.2e-9;

} // namespace cw::lunar
