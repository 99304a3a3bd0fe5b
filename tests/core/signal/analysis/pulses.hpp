#pragma once

#include "core/run/report.hpp"
#include "core/signal/analysis/pulse.hpp"
#include "core/signal/sampled_pulse.hpp"

namespace cw::test {

inline Waveform played(std::vector<Complex> samples, double rate) {
    return {Playback{std::make_shared<SampledPulse>(std::move(samples)), rate}, 1e9, rate};
}

/// Rectangular chips, in a band so wide that its filter hardly rounds them.
inline std::vector<Complex> barker13(std::size_t samplesInChip) {
    std::vector<Complex> samples;
    for (const char sign : std::string_view("+++++--++-+-+")) {
        samples.insert(samples.end(), samplesInChip, sign == '+' ? 1.0F : -1.0F);
    }
    return samples;
}

inline const Figure& named(const std::vector<Figure>& figures, std::string_view key) {
    return figures.at(std::ranges::find(figures, key, &Figure::key) - figures.begin());
}

inline double amplitudeOf(double decibels) {
    return std::pow(10, decibels / 20);
}

/// Where a curve is highest, and its value there.
inline std::pair<double, double> topOf(const Curve& curve) {
    const auto top = std::ranges::max_element(curve.y);
    return {curve.x.at(top - curve.y.begin()), *top};
}

} // namespace cw::test
