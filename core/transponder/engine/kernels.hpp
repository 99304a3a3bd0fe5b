#pragma once

#include "core/transponder/engine/noise.hpp"

#include <memory>

namespace cw::transponder {

/// Consecutive frames of stored samples, in host memory.
struct Batch {
    const std::byte* stored = nullptr;
    int frames = 0;
    /// The signal's samples of video, counted from the first frame's start. Others count as 0.
    Extent signal;

    [[nodiscard]] constexpr Extent signalIn(const FrameLayout& layout, int frame) const {
        const auto within = [&](int sample) {
            return std::clamp(sample - frame * layout.hop, 0, layout.length);
        };
        return {within(signal.first), within(signal.end)};
    }
};

/// What the matched filters made of a stretch of video.
struct Findings {
    /// At each point.
    std::span<const Level> levels;
    /// The points at which a reply's first pulse may have its centre.
    std::span<const Flags> preambles;
    std::span<const Flags> brackets;
};

/// In host memory. Its video and levels hold only within the layout's reach of a flagged point.
struct VideoFrame {
    std::array<std::span<const Complex>, mostChannels> video;
    /// These two are of the sum channel, before its DC offset was taken out.
    std::span<const NoiseCell> cells;
    NoiseCell quiet;
    Findings findings;
};

/// From stored samples to the places that are worth a closer look.
class FrontEnd {
public:
    virtual ~FrontEnd() = default;

    /// The batch's samples stay as they are until its frames have been read.
    virtual void load(const Batch& batch) = 0;
    /// Any threads may call it at once. The frame lasts until the same thread's next call.
    virtual VideoFrame frame(int index) = 0;
};

/// All that a back end does in a secondary radar's receiver.
class Kernels {
public:
    virtual ~Kernels() = default;

    virtual std::unique_ptr<FrontEnd> frontEnd(const FrontPlan& plan, int mostFrames) = 0;
};

} // namespace cw::transponder
