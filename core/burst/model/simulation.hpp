#pragma once

#include "core/burst/model/sky.hpp"
#include "core/burst/source.hpp"

#include <memory>

namespace cw::burst {

/// Power that is not dispersed. Times are in seconds and frequencies in hertz.
struct Interference {
    enum class Type { line, impulse, random, periodic };

    Type type = Type::line;
    /// What it adds to a sample that it fills, in deviations of the noise.
    double strength = 5;
    /// The middle of its band at time 0. With 0, the middle of the telescope's.
    double frequency = 0;
    /// With 0, a line is a pure tone and the others fill the telescope's band.
    double bandwidth = 0;
    /// A line's change of frequency in a second.
    double drift = 0;
    /// The deviation of a line's power from sample to sample, over its mean.
    double fluctuation = 0.3;
    /// The chance that a line is on, drawn anew after each `period`.
    double duty = 1;
    /// Also from one periodic impulse to the next, and the mean of that for random ones.
    double period = 1;
    /// The centre of the impulse, or of one of the periodic ones.
    double time = 0;
    double width = 1e-3;
};

/// A channel's mean and the deviation of its Gaussian noise, where its gain is 1.
inline constexpr float simulatedLevel = 64;
inline constexpr float simulatedNoise = 8;

/// A receiver's gain across its band.
enum class Bandpass { flat, lBand, nenufar, chime };

struct Simulation {
    Band band{};
    std::int64_t samples = 0;
    Sky sky{};
    std::vector<Interference> interference{};
    /// 8-bit samples are rounded, and saturate 24 deviations above the mean.
    SampleType type = SampleType::uint8;
    Bandpass bandpass = Bandpass::flat;
    /// The share by which the gain of all channels wanders up and down, and the seconds between its
    /// turns.
    double drift = 0;
    double driftTime = 60;
    /// Without noise, all else keeps its size.
    bool noise = true;
    /// Of the noise, the drift and the interference. The sky has its own.
    std::uint64_t seed = 1;
    Observation observation{};
};

/// Channels of equal width between two edges.
Band evenBand(double bottom, double top, int channels, double sampleTime);

/// It computes each stretch when that is read, on the threads of the reader's TBB arena.
std::shared_ptr<const Source> simulate(Simulation simulation);

} // namespace cw::burst
