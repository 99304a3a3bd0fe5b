#pragma once

// One burst of a simulation as plain numbers. Each sample is
//     noise + gate (the targets' echoes + the jammer + the clutter).

#include "core/radar/sensor.hpp"

#include <cmath>
#include <cstdint>

namespace cw::radar {

/// Along the line of sight, at time 0 and positive away.
struct Course {
    double range = 0;
    double velocity = 0;
    double acceleration = 0;

    [[nodiscard]] CW_HOST_DEVICE double rangeAt(double time) const {
        return range + (velocity + 0.5 * acceleration * time) * time;
    }
    [[nodiscard]] CW_HOST_DEVICE double velocityAt(double time) const {
        return velocity + acceleration * time;
    }
};

/// The pulse is tabulated at this many delays within a sample. Between them a straight line errs by
/// less than 1e-3.
inline constexpr int tableSteps = 32;
/// Zeros after each row that a kernel reads in whole vectors.
inline constexpr int rowPadding = 16;
/// The consecutive pulses whose clutter is made of the same snapshots.
inline constexpr int clutterGroup = 8;

struct BurstTiming {
    int pulses = 0;
    int samples = 0;
    double sampleRate = 0;
    double carrier = 0;
    /// As Sensor::slope.
    double slope = 0;
    double framePeriod = 0;
    /// From the start of a frame to the burst's first pulse, and from there to the next.
    double start = 0;
    double interval = 0;
    /// From the start of a pulse to its first sample, and to its middle.
    double firstDelay = 0;
    double middle = 0;
    /// A row of the table holds `span` values, of which `lead` come before the pulse starts.
    int lead = 0;
    int span = 0;

    [[nodiscard]] CW_HOST_DEVICE int tableStride() const { return span + rowPadding; }
    [[nodiscard]] CW_HOST_DEVICE double timeOf(std::size_t frame, int pulse) const {
        return static_cast<double>(frame) * framePeriod + start + pulse * interval;
    }
    /// The pulses that leave while an echo from this range is on its way.
    [[nodiscard]] CW_HOST_DEVICE double foldsOf(double range) const {
        return slope > 0 ? 0 : std::floor(2 * range / (speedOfLight * interval));
    }
};

/// One target's echo in one pulse. Sample first + i gets the table's value at offset + i, blended
/// with that of the next row, at a phase of turns + i step. Phases count 2^-32 of a turn, so that
/// they wrap round exactly.
struct Arrival {
    int first = 0;
    int offset = 0;
    float blend = 0;
    std::uint32_t turns = 0;
    std::uint32_t step = 0;
};

CW_INLINE std::uint32_t fixedTurns(double turns) {
    return static_cast<std::uint32_t>(
        static_cast<std::int64_t>((turns - std::floor(turns)) * 0x1p32));
}

/// The beat of a dechirped echo, to first order about the middle of the samples.
CW_INLINE Arrival traceBeat(const BurstTiming& burst, const Course& course, double time) {
    const double middle = time + burst.middle;
    const double hit = middle - course.rangeAt(middle) / speedOfLight;
    const double delay = 2 * course.rangeAt(hit) / speedOfLight;
    const double beat = burst.slope * delay;
    if (beat <= 0 || beat >= burst.sampleRate) {
        return {burst.samples};
    }
    const double doppler = (burst.carrier - beat) * 2 * course.velocityAt(hit) / speedOfLight;
    const double step = (beat + doppler) / burst.sampleRate;
    const double turns = (burst.carrier - beat / 2) * delay - step * 0.5 * (burst.samples - 1);
    return {0, 0, 0, fixedTurns(turns), fixedTurns(step)};
}

/// The echo that arrives after the pulse that leaves at `time`, which may be that of an earlier
/// pulse. One that misses the samples begins past the last.
CW_INLINE Arrival trace(const BurstTiming& burst, const Course& course, double time) {
    if (burst.slope > 0) {
        return traceBeat(burst, course, time);
    }
    const double roughRange = course.rangeAt(time);
    const double earlier = burst.foldsOf(roughRange) * burst.interval;
    const double hit = time - earlier + burst.middle + roughRange / speedOfLight;
    const double delay = 2 * course.rangeAt(hit) / speedOfLight;
    const double position = (delay - earlier - burst.firstDelay) * burst.sampleRate - burst.lead;
    if (roughRange <= 0 || position <= -burst.span || position >= burst.samples) {
        return {burst.samples};
    }
    const double first = std::ceil(position);
    const double steps = (first - position) * tableSteps;
    const int row = steps < tableSteps ? static_cast<int>(steps) : tableSteps - 1;
    const double step =
        -2 * course.velocityAt(hit) / speedOfLight * burst.carrier / burst.sampleRate;
    const double fromMiddle = first - position - burst.lead - burst.middle * burst.sampleRate;
    return {static_cast<int>(first), row * burst.tableStride(), static_cast<float>(steps - row),
            fixedTurns(step * fromMiddle - burst.carrier * delay), fixedTurns(step)};
}

/// What sets one row's noise apart from every other's.
struct RowNoise {
    std::uint64_t thermalKey = 0;
    std::uint64_t jammerKey = 0;
    int beam = 0;
    int pulse = 0;
    float jammerAmplitude = 0;
};

inline constexpr std::size_t mostBursts = 16;
inline constexpr std::size_t mostBeams = 64;

/// What is added to the keys of a burst's noise. Its beams take the numbers that follow.
CW_INLINE std::uint64_t burstNumber(std::size_t frame, std::size_t burst) {
    return (frame * mostBursts + burst) * mostBeams;
}

struct ReceiverPlan {
    BurstTiming timing;
    std::vector<Course> targets;
    /// [step][value], for steps from 0 to tableSteps: the pulse, that much of a sample later.
    std::vector<Complex> table;
    /// [sample], padded: 0 while the transmitter is on, and otherwise 1.
    std::vector<float> gate;

    /// Clutter passes from one snapshot of speckle to the next. A pulse has speckleSign[sample]
    /// times the sum over terms t of
    ///     termWeights[pulse][t] speckle[termSnapshots[pulse / clutterGroup][t]][sample].
    int snapshots = 0;
    int terms = 0;
    /// At least the samples.
    int speckleLength = 0;
    std::vector<int> termSnapshots;
    std::vector<Complex> termWeights;
    /// [sample], padded.
    std::vector<float> speckleSign;

    /// [beam]. Its sign is that of the beam's lobe.
    std::vector<float> jammerAmplitude;
    std::uint64_t thermalKey = 0;
    std::uint64_t jammerKey = 0;

    /// Whether speckle comes as spectra, whose inverse transforms are its samples.
    [[nodiscard]] bool transformsSpeckle() const { return snapshots > 0 && timing.slope == 0; }
};

class Receiver {
public:
    virtual ~Receiver() = default;
    /// `amplitudes` is host memory, as [stream][target]. `speckle` is device memory, as
    /// [snapshot][stream][speckleLength] and padded at its end; it may be overwritten.
    virtual void receive(const Block& block, std::span<const Complex> amplitudes, Complex* speckle,
                         Complex* samples) = 0;
};

} // namespace cw::radar
