#pragma once

#include "core/radar/design/point_response.hpp"

namespace cw::radar {

inline constexpr int mostInterpolatorTaps = 8;

/// Short filters that read a profile between its cells, with the centre of its band removed.
class Interpolator {
public:
    /// Takes the fewest taps that keep a point's shape.
    explicit Interpolator(const RangeDesign& range);

    struct Kernel {
        /// The cell under its first tap.
        int first;
        std::span<const double> taps;
        /// The power of unit noise that passes it.
        double noise;
    };

    [[nodiscard]] int taps() const { return taps_; }
    [[nodiscard]] Kernel at(double cells) const;
    /// Of the noise that passes two kernels, counting only the cells from `first` to `last`.
    [[nodiscard]] double covariance(const Kernel& a, const Kernel& b, int first, int last) const;

private:
    int taps_ = 2;
    /// [fraction][tap]
    std::vector<double> kernels_;
    std::vector<double> noise_;
    const Lobe* noiseLobe_;
    /// Between cells, by their distance.
    std::vector<double> correlation_;
};

/// The taps that each pulse needs, for every row to follow its own velocity.
int bankTaps(const PointResponse& response, const Interpolator& interpolator);

/// Gives a burst its hypotheses, range filters and groups (Plante 2023, equation 5.19).
void designBank(BurstDesign& burst, const Search& search, const Interpolator& interpolator);

} // namespace cw::radar
