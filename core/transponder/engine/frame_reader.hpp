#pragma once

#include "core/transponder/engine/claim.hpp"
#include "core/transponder/engine/mode_s_search.hpp"
#include "core/transponder/engine/receiver.hpp"
#include "core/transponder/video.hpp"

namespace cw::transponder {

/// Turns frames into replies. It serves one thread.
class FrameReader {
public:
    /// The plan and the model outlive it.
    FrameReader(const FrontPlan& plan, const PulseModel& model, const ReceiverSettings& settings);

    /// `index` counts frames from the signal's start, and `signal` holds the frame's true samples.
    /// The claims are in the order of time, and those above `traceLevel` have traces.
    std::vector<Claim> read(const VideoFrame& frame, std::int64_t index, Extent signal,
                            float traceLevel);

private:
    [[nodiscard]] Reply replyOf(const Hearing& hearing, float noise) const;
    /// Times are from the frame's start.
    [[nodiscard]] Video videoOf(const VideoFrame& frame, double from, double to) const;
    void addModeAc(const VideoFrame& frame, Extent signal, std::span<const Hearing> hearings,
                   std::vector<Claim>& claims) const;
    void measure(const VideoFrame& frame, float traceLevel, Reply& reply) const;

    const FrontPlan* plan_;
    ReceiverSettings settings_;
    ModeSSearch modeS_;
    /// Those of Mode S, and then those of Mode A/C.
    std::vector<Claim> heard_;
};

} // namespace cw::transponder
