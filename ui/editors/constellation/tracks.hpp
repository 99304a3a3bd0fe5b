#pragma once

#include "core/sar/model/constellation.hpp"

namespace cw::ui {

/// The platforms at one slow time.
struct Moment {
    double time = 0;
    Motion reference;
    std::vector<Motion> satellites{};
    std::vector<Beam> beams{};
};

/// A valid scenario's paths, sampled for drawing.
struct Tracks {
    /// Throws FieldError. It may read files, so it belongs on a worker.
    explicit Tracks(Scenario flown);

    /// Throws InputError if an orbit has decayed by then.
    [[nodiscard]] Moment at(double time) const;
    [[nodiscard]] bool transmits(std::size_t satellite) const;

    Scenario scenario;
    sar::Constellation constellation;
    bool inOrbit;
    Moment middle;
    /// Slow times: from the first pulse to the last, and a whole orbit, circle or fly-past.
    Span aperture;
    Span whole{};

    /// Earth-fixed, at each of `times`.
    std::vector<double> times;
    std::vector<Vec3> centre;
    std::vector<Vec3> groundTrack;
    std::vector<std::vector<Vec3>> paths;
    /// Each satellite's path as closeUp gives it.
    std::vector<std::vector<Vec3>> relativePaths;
    /// The centre's path during the aperture.
    std::vector<Vec3> aperturePath;

private:
    void sample(Span span);
};

/// A vector in the formation's axes: x across, y along and z up.
Vec3 closeUp(const Motion& reference, Vec3 vector);

} // namespace cw::ui
