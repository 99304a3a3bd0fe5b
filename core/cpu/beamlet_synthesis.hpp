#pragma once

#include "core/cpu/lane_fft.hpp"
#include "core/signal/fft.hpp"

#include <cstdint>

namespace cw::cpu {

/// Gaussian noise in the beamlets of one lane of RSP_CEP, with a spectrum that can change from
/// frame to frame. Each frame is the transform of as many independent bins.
class BeamletSynthesizer {
public:
    /// The beamlets that are worked on together.
    static constexpr int group = 16;

    struct Settings {
        int bits = 8;
        int beamlets = 0;
        /// In bytes.
        int toNextBeamlet = 0;
        /// A power of two. Bin 0 lies on the upper edge, or on the lower if `mirrored`.
        int bins = 0;
        bool mirrored = false;
        /// Of each number, where there is no excess.
        float deviation = 0;
        std::uint64_t key = 0;
    };

    explicit BeamletSynthesizer(const Settings& settings);

    /// Makes every beamlet white again.
    void clear();
    /// The power of a beamlet's bins above that of white noise, `group` apart. It counts once the
    /// beamlet is marked.
    [[nodiscard]] float* excessOf(int beamlet) {
        return &excess_[static_cast<std::size_t>(beamlet / group) * settings_.bins * group +
                        beamlet % group];
    }
    void markShaped(int beamlet) { shaped_[beamlet / group] = 1; }

    /// Writes `bins` samples, each from its row on. The noise depends only on the key and `frame`.
    void make(std::int64_t frame, std::byte* const* rows);

private:
    Settings settings_;
    LaneFft fft_;
    /// [group][bin][beamlet]
    AlignedVector<float> excess_;
    std::vector<std::uint8_t> shaped_;
    AlignedVector<float> scratch_;
};

} // namespace cw::cpu
