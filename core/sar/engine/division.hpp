#pragma once

// How a job is cut for several processes. Each stretch of pulses costs another image to send and to
// add, and each band of rows costs another pass over the cube. A model finds the best of both.

#include "core/sar/engine/portion.hpp"

namespace cw::sar {

struct Workload {
    std::size_t pulses = 0;
    /// Of reading or simulating them all, on a nominal core.
    double sourceSeconds = 0;
    /// Zero unless the leader needs the samples.
    std::size_t bytesPerPulse = 0;
    /// Zero without an image.
    std::size_t rows = 0;
    std::size_t bytesPerRow = 0;
    /// Each one's strips are whole strips of the last.
    std::vector<StageCost> stages{};
};

struct Piece {
    Portion portion;
    bool sendsSamples = false;
};

/// Those that send samples come in the order of their pulses. Empty if pieces of `mostBytes` cannot
/// hold the work. It depends on nothing but its arguments, so every process finds the same.
std::vector<Piece> divideWork(const Workload& work, std::size_t processes, std::size_t mostBytes);

} // namespace cw::sar
