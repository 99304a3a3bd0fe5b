#pragma once

#include "core/base/numbers.hpp"

#include <span>
#include <vector>

namespace cw::radar {

/// A point's response along one axis of a map, at any distance in cells.
class Lobe {
public:
    /// Tabulated values in each cell.
    static constexpr int density = 8;

    Lobe() = default;
    /// The sum over k of band[k] exp(j 2 pi x (k - middle) / period), over its greatest modulus.
    /// The band is at most one longer than the period.
    Lobe(std::span<const Complex> band, int period);
    static Lobe ofWindow(std::span<const float> window, int period);

    /// Zero beyond half the period.
    [[nodiscard]] Complex at(double cells) const;
    [[nodiscard]] double extent() const {
        return 0.5 * static_cast<double>(values_.size()) / density;
    }
    [[nodiscard]] double peakPlace() const { return peakPlace_; }
    /// From the peak to half its amplitude: 1 cell for a Hann window, and 0.6 for none.
    [[nodiscard]] double halfWidth() const { return halfWidth_; }
    /// From the peak to the first minimum beyond that.
    [[nodiscard]] double firstNull() const { return firstNull_; }
    /// The greater modulus of both sides, by tabulated steps from the peak.
    [[nodiscard]] std::vector<float> moduli() const;

    struct Fit {
        /// From the middle cell.
        double offset;
        double amplitude;
    };
    /// The peak that gives three cells their amplitudes. A cell beyond the map's end is negative.
    [[nodiscard]] Fit fit(double before, double middle, double after) const;

private:
    [[nodiscard]] double offsetAtEnd(double share) const;
    [[nodiscard]] double vertex(double before, double middle, double after) const;

    /// From minus half the period.
    std::vector<Complex> values_;
    double peakPlace_ = 0;
    double halfWidth_ = 0;
    double firstNull_ = 0;
    /// What `vertex` makes of peaks from half a cell before the middle to half a cell after it.
    std::vector<double> vertices_;
};

/// The most that a response reaches at or beyond each distance from its peak.
class Envelope {
public:
    Envelope() = default;
    explicit Envelope(const Lobe& lobe);

    /// Raises it to cover another lobe too.
    void include(const Lobe& lobe);
    /// Adds to it up to a distance.
    void raise(double level, double cells);

    [[nodiscard]] double at(double cells) const {
        const double index = std::max(cells, 0.0) * Lobe::density;
        return index < static_cast<double>(levels_.size())
                   ? levels_[static_cast<std::size_t>(index)]
                   : 0;
    }
    /// The highest sidelobe.
    [[nodiscard]] double sidelobes() const { return at(mainLobe_); }
    /// The distance beyond which it stays below a level.
    [[nodiscard]] double reach(double level) const;

private:
    std::vector<float> levels_;
    double mainLobe_ = 0;
};

/// Where a parabola through three evenly spaced values turns, in steps from the middle one.
inline double turningPoint(double before, double middle, double after) {
    const double curvature = 2 * middle - before - after;
    return curvature == 0 ? 0 : 0.5 * (after - before) / curvature;
}

} // namespace cw::radar
