#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace cw::transponder {

/// A Mode S pulse of amplitude 1 as the video shows it: cut to the video's band, and so spilling
/// into the samples beside it.
class PulseModel {
public:
    /// The most samples that a pulse reaches.
    static constexpr int width = 8;

    /// What a pulse's matched filter gives for the pulse itself, and for those 1, 2 and 3 chips
    /// away.
    using Overlap = std::array<float, 4>;

    /// For one place of a pulse's centre between two samples.
    struct Phase {
        /// Its matched filter, with each weight twice, for the two parts of a sample.
        alignas(16) std::array<float, 2UL * width> weights{};
        /// The mean over a reply that starts at this phase.
        Overlap overlap{};
        /// Its samples, from width / 2 - 1 before the one that its centre follows.
        std::array<float, width> shape{};
    };

    /// A place in the video, in 2^-32 of a sample.
    using Place = std::int64_t;

    explicit PulseModel(double rate);

    /// So many samples from its centre.
    [[nodiscard]] float at(double samples) const;
    /// Of the matched filter, which starts taps / 2 - 1 samples before `sampleOf` the centre.
    [[nodiscard]] int taps() const { return taps_; }
    /// In samples.
    [[nodiscard]] double chip() const { return chip_; }
    [[nodiscard]] Place chipStep() const { return chipStep_; }

    static Place placeOf(double samples) {
        return static_cast<Place>((samples + 0.5 / phases) * 0x1p32);
    }
    static std::ptrdiff_t sampleOf(Place place) { return place >> 32; }
    [[nodiscard]] const Phase& phaseOf(Place place) const {
        return phases_[static_cast<std::uint32_t>(place) >> (32 - phaseBits)];
    }

private:
    static constexpr int phaseBits = 6;
    static constexpr int phases = 1 << phaseBits;

    [[nodiscard]] double edgeAt(double samples) const;

    double chip_;
    Place chipStep_;
    int taps_;
    /// The response to a step, at each phase of `width` samples.
    std::vector<double> edge_;
    std::array<Phase, phases> phases_{};
};

} // namespace cw::transponder
