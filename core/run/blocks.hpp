#pragma once

// What the pipelines of all kinds share: the size of blocks, stopping and the pace of frames.

#include "core/run/kind.hpp"

#include <chrono>

namespace cw {

/// Short enough for smooth progress, a quick cancel, and display watchdogs.
inline constexpr double blockSeconds = 0.04;
/// Pinning host memory is slow, and files are no faster in larger pieces.
inline constexpr std::size_t largestFileBlock = std::size_t{64} << 20;
/// Frames in the hands of the window: one drawn, one waiting.
inline constexpr double heldFrames = 2;

/// What a stage needs, to size blocks by. A block holds whole items, such as pulses.
struct Demand {
    double fixedBytes = 0;
    double bytesPerItem = 0;
    /// On one nominal core. A model and not a clock, so that blocks are the same in every run.
    double secondsPerItem = 0;

    Demand& operator+=(const Demand& other);
};

/// The bytes that a run may hold: `memory`, or most of what is free if that is 0 or more.
double budgetOf(Backend& backend, std::size_t memory);

/// How many items fit `memory` (0 for no limit but the machine's). Throws InputError if not even
/// one does; `smaller` names what the user could make smaller.
std::size_t itemsInMemory(const Demand& demand, Backend& backend, std::size_t memory,
                          std::string_view smaller);

/// The most items in a block that also takes only some tens of milliseconds.
std::size_t itemsPerBlock(const Demand& demand, Backend& backend, std::size_t memory,
                          std::string_view smaller);

/// From the seconds that one nominal core takes for the host's work and for the kernels.
Cost splitCost(double host, double kernels);

void throwIfStopped(const RunContext& context);

/// Passes frames to a context's `onFrame`: the first at once, and then as often as is affordable.
class FramePacer {
public:
    /// Calls `make` only if a frame is due. It may have none to give.
    void offer(const RunContext& context,
               const std::function<std::shared_ptr<const Raster>()>& make);

private:
    std::chrono::steady_clock::time_point next_;
};

/// Times a run.
class Stopwatch {
public:
    [[nodiscard]] Figure figure() const;

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace cw
