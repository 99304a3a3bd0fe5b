#pragma once

#include "core/base/backend.hpp"
#include "core/base/random.hpp"
#include "core/sar/engine/kernels.hpp"

namespace cw::radar {

/// The echo of a cloud of equal patches along the line of sight, from the SAR's synthesizer. The
/// patches drift at random within their cells, so snapshots at random times are independent, and
/// no snapshot needs a new scene.
class Speckle {
public:
    /// The patches in each of so many cells: enough that their sum is nearly Gaussian.
    static std::size_t patchesPerCell(std::size_t cells);
    /// What the back end holds for each snapshot of this length, with the snapshot.
    static std::size_t bytesPerSnapshot(std::size_t length);

    /// Cell i has the mean power powers[i], and lies from firstDelay + i samples to the next. A
    /// snapshot is `spectrum` times the sum over patches of their amplitude times
    /// exp(-j 2 pi k delay / length). The back end outlives this.
    Speckle(std::span<const double> powers, double firstDelay, std::vector<Complex> spectrum,
            const Random& random, Backend& backend);
    Speckle(const Speckle&) = delete;
    Speckle& operator=(const Speckle&) = delete;

    /// One snapshot for each time, which is from 0 to 1. `snapshots` is device memory.
    void draw(std::span<const double> times, Complex* snapshots);

private:
    sar::Simulation cloud_;
    sar::EchoPlan plan_;
    std::unique_ptr<sar::Synthesizer> synthesizer_;
};

} // namespace cw::radar
