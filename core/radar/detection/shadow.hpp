#pragma once

#include "core/radar/design/point_response.hpp"
#include "core/radar/detection/peaks.hpp"

namespace cw::radar {

/// All that a target may put into the maps of its stream, known from its strongest peak.
class Shadow {
public:
    /// `mirrored` is for the image that real samples have of it, at the opposite range and motion.
    Shadow(const Design& design, const BurstDesign& burst, const Peak& peak, bool mirrored);

    /// From the target's place in a cell's map to that cell.
    struct Offset {
        double rows;
        double columns;
    };
    [[nodiscard]] Offset offsetOf(const Cell& cell) const;

    /// Amplitudes that it stays under in a cell.
    struct Bounds {
        /// From the filters' response to a point.
        double known;
        /// With what depends on details that no filter knows, such as how the echo was sampled.
        /// These lobes are symmetric about the target.
        double possible;
    };
    [[nodiscard]] Bounds boundsAt(const Cell& cell) const;

    /// About its amplitude before any canceller.
    [[nodiscard]] double strength() const { return leakScale_; }
    [[nodiscard]] double column() const { return column_; }
    /// The columns beyond which it puts less than an amplitude into any map.
    [[nodiscard]] double reach(double amplitude) const;

private:
    /// How a filter that follows another motion spreads the target to each side, and lowers it.
    struct Smear {
        double rows;
        double columns;
        double level;
    };
    [[nodiscard]] Smear smearOf(double velocity, double acceleration) const;
    [[nodiscard]] double rangeLevel(double columns, double detuning) const;
    [[nodiscard]] double dopplerLevel(double rows) const;
    [[nodiscard]] double ripple(double velocity, double rows, double slack) const;
    [[nodiscard]] double leakShare(double rows) const;

    const Search* search_;
    const BurstDesign* burst_;
    const PointResponse* response_;
    Peak peak_;
    /// The map in which it was measured, or -1 for an image.
    int map_;
    double column_;
    double velocity_;
    double followed_;
    double acceleration_;
    double filterVelocity_;
    /// The amplitudes, without any row's gain, to which its sidelobes and its leaks belong.
    double sidelobeScale_;
    double leakScale_;
    /// The canceller's notch cuts through its main lobe, and may leave it in pieces.
    bool notched_ = false;
};

} // namespace cw::radar
