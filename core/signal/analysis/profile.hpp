#pragma once

#include "core/base/axis.hpp"
#include "core/base/plot.hpp"
#include "core/signal/fft.hpp"
#include "core/signal/response.hpp"

namespace cw {

/// The power of the sum over k of terms[k] exp(j 2 pi k step x), for x up to `reach` from 0. Terms
/// over frequency give a profile in delay, and terms over time one in Doppler shift.
class Profile {
public:
    Profile(std::span<const Complex> terms, double step, double reach);

    struct Peak {
        double position = 0;
        double power = 0;
    };

    /// Found between the samples too. Only positions beyond `clearance` from 0 count.
    [[nodiscard]] Peak highest(double clearance = -1) const;
    /// Of the peak at 0, with every sidelobe within reach.
    [[nodiscard]] ResponseShape shape() const;
    /// In decibels, in full detail around the highest peak. Elsewhere a long one is thinned.
    [[nodiscard]] Curve curve(std::string label) const;

private:
    [[nodiscard]] Complex at(std::ptrdiff_t index) const;
    /// The powers from one sample to another, `factor` times finer.
    [[nodiscard]] std::vector<double> detail(std::ptrdiff_t first, std::ptrdiff_t last,
                                             std::ptrdiff_t factor) const;

    /// One period, from x = 0.
    AlignedVector<Complex> values_;
    double spacing_;
    /// The samples within reach on each side.
    std::ptrdiff_t half_;
    std::ptrdiff_t oversampling_;
};

/// Appends powers as decibels. Of more than `most`, only the lowest and highest of each stretch
/// are kept.
void appendLevels(Curve& curve, const Axis& x, std::span<const double> power, std::size_t most);

} // namespace cw
