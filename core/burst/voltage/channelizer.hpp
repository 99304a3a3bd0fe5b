#pragma once

// A filter bank by fast convolution. A segment of a coarse channel is transformed once. Each fine
// channel takes its bins, multiplies them by its window and its own chirp, and transforms them
// back. A chirp delays nothing at its channel's centre, so the delays between channels remain, and
// segments overlap only by the sweep within one fine channel.

#include "core/burst/voltage/spectrometer_plan.hpp"
#include "core/cpu/long_fft.hpp"

#include <mutex>

namespace cw::burst {

class Channelizer {
public:
    /// What one thread works in.
    struct Workspace {
        AlignedVector<Complex> voltages, spectra, response, bins, fine;
    };

    /// The voltages and the plan outlive it.
    Channelizer(const Voltages& voltages, const SpectrometerPlan& plan);

    /// Groups of coarse channels are read together.
    [[nodiscard]] int groups() const { return divideUp(info_.channels(), groupChannels_); }
    [[nodiscard]] std::size_t workspaceBytes() const;

    /// Adds a group's power to a piece, which is [channel of the band][spectrum].
    void add(std::int64_t piece, int group, Workspace& work, float* power) const;

private:
    /// The kept samples of a segment: the first, counted from its piece's, and how many.
    struct Kept {
        std::int64_t first = 0;
        int count = 0;
    };

    void read(const VoltageRows& rows) const;
    void addSegment(Complex* voltages, int coarse, Kept kept, Workspace& work, float* power) const;
    void makeUpForHoles(std::int64_t piece, int coarse, float* power) const;
    void filter(const Complex* spectrum, int fine, const Complex* response, Complex* bins) const;

    const Voltages& voltages_;
    const VoltageInfo& info_;
    const SpectrometerPlan& plan_;
    /// Rows of a segment lie this far apart, so that they do not share a set of the cache.
    std::ptrdiff_t pitch_;
    int groupChannels_;
    /// The bins by which a fine channel reaches past each of its edges.
    int skirt_;
    /// For each coarse channel, the band's channel at its top.
    std::vector<int> tops_;
    /// Making these can take a second, which checking a scenario must not.
    mutable std::once_flag planned_;
    mutable std::unique_ptr<const cpu::LongFft> forward_, inverse_;
    mutable std::vector<Complex> window_;
};

} // namespace cw::burst
