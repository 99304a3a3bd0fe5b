#pragma once

// A trend in phase moves an image along the track, and phases alone cannot tell it from the scene's
// true place. How each point's range changes over the aperture can, since no phase error alters it.

#include "core/sar/focus_settings.hpp"
#include "core/sar/refocus/bright_points.hpp"
#include "core/sar/refocus/phase_gradient.hpp"

namespace cw::sar {

/// Histories are probed with it. Its main lobe is wide, and close to a Gaussian.
inline constexpr Taper probeWindow = Taper::hamming;

/// The histories of some points, and of gates just before and behind each in range.
struct GatedHistories {
    std::vector<History> points;
    std::vector<History> early;
    std::vector<History> late;
};

class RangeWalk {
public:
    RangeWalk(const Collection& collection, const FocusSettings& settings);

    /// The centre of the band, in radians for each metre of path.
    [[nodiscard]] double wavenumber() const { return wavenumber_; }
    [[nodiscard]] const Separation& separation() const { return separation_; }
    /// From a point to its early gate. The late one lies as far the other way.
    [[nodiscard]] Vec3 gateStep(Vec3 point) const;
    /// The error with the trend that puts the image where the points' ranges say. One that is
    /// placed already keeps its own, unless the ranges clearly contradict it.
    [[nodiscard]] Phases place(PhaseError error, const GatedHistories& histories) const;

private:
    struct Vote;

    [[nodiscard]] Vote vote(const Tone& tone, const History& correction,
                            const GatedHistories& histories, std::size_t point) const;

    const Collection* collection_;
    double wavenumber_ = 0;
    /// The band's standard deviation, in the same unit.
    double spread_ = 0;
    /// Over a wide angle a trend blurs the image, so the points' own places are the answer.
    bool isWide_ = false;
    Separation separation_;
};

} // namespace cw::sar
