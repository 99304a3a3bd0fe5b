#pragma once

#include "core/run/kind.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/sar/simulation.hpp"

#include <variant>

namespace cw::sar {

struct Job {
    std::variant<const Simulation*, CubeReader*> source;
    /// Without it the cube is only passed to `onSamples`.
    std::optional<FocusSettings> focus{};
    /// Labels for the frames and the finished images.
    RasterInfo imageInfo{};
    /// Receives every block in order. Calls to it and to the reader overlap the computing on
    /// another thread, but never each other.
    std::function<void(PulseBlock, std::span<const Complex>)> onSamples{};
};

struct Images {
    /// Each image is scaled so that a unit point gives 1, whatever the windows.
    std::shared_ptr<const Raster> sum;
    /// [receiver][transmitter], when they are kept.
    std::vector<std::shared_ptr<const Raster>> pairs;
    /// The one that was used.
    Method method = Method::exact;
};

/// Streams the cube through its stages in blocks of pulses. Uses the context's back end, memory,
/// stop token and callbacks. Throws Cancelled, or InputError if the memory cannot hold the job.
Images process(const Job& job, const RunContext& context);

/// What each pulse adds to the job's image at some points near its ground, as [pair][pulse][point]
/// over the pulses that the job focuses. It forms no image, and throws as `process` does.
std::vector<Complex> probe(const Job& job, std::span<const Vec3> points, const RunContext& context);

} // namespace cw::sar
