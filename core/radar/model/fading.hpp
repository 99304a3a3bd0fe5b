#pragma once

#include "core/base/numbers.hpp"

#include <vector>

namespace cw::radar {

/// How clutter changes from pulse to pulse. Independent snapshots lie at even steps along a burst,
/// and a pulse is a weighted sum of the nearest. The weights are a filter whose power spectrum is
/// the clutter's, so a pulse costs the same however long the burst is.
class Fading {
public:
    /// The Gaussian spectrum's middle and standard deviation are in turns a pulse.
    Fading(int pulses, double center, double width);

    [[nodiscard]] int snapshots() const { return snapshots_; }
    /// How many consecutive snapshots serve each clutterGroup of pulses, and the first of them.
    [[nodiscard]] int terms() const { return terms_; }
    [[nodiscard]] int firstOf(int group) const;
    /// A pulse's weights have powers that sum to 1.
    [[nodiscard]] Complex weight(int pulse, int snapshot) const;

private:
    double center_;
    /// In pulses, as are the next two. At this lag the filter has fallen to 1 / e.
    double duration_;
    double step_ = 1;
    /// Where the first snapshot lies.
    double start_ = 0;
    int snapshots_ = 1;
    int terms_ = 1;
    /// The filter at each whole lag, if the spectrum is so wide that it folds.
    std::vector<double> taps_;
};

} // namespace cw::radar
