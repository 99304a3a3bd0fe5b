#include "core/transponder/secondary/interrogator.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>

namespace cw::transponder {
namespace {

// Along the aperture, for x from -1/2 to 1/2, the sum is lit by 1 + taper cos(2 pi x) and the
// difference by swing sin(2 pi x), which takes the same power. Their patterns are functions of
// u = sin(angle) * length / wavelength.
constexpr double taper = 0.5;
constexpr double swing = 1.5;
constexpr double halfPowerU = 0.53798;
/// What the reflector lets through, straight behind it.
constexpr double backLobe = 0.03;
/// The control is one element that sees all round, less some of the sum, which cuts a notch for
/// the main lobe.
constexpr double controlLevel = 0.14;
constexpr double notchDepth = 0.9;

double wavelengthsOf(const Interrogator& interrogator) {
    return halfPowerU / std::sin(interrogator.beamwidth / 2);
}

} // namespace

double compassAngle(double angle) {
    const double turns = angle / twoPi - std::floor(angle / twoPi);
    return turns < 1 ? twoPi * turns : 0;
}

double Interrogator::azimuthAt(double time) const {
    return compassAngle(azimuth + twoPi * time / turn);
}

Question Interrogator::questionOf(std::int64_t n) const {
    return pattern[static_cast<std::size_t>(wrap<std::int64_t>(n, std::ssize(pattern)))];
}

double turnaround(Question question) {
    // ICAO Annex 10, volume IV, 3.1.1.7.10 and 3.1.2.10.3.8.
    return question == Question::allCall ? 128e-6 : 3e-6;
}

Gains gainsAt(const Interrogator& interrogator, double angle) {
    const double u = wavelengthsOf(interrogator) * std::sin(angle);
    const double reflector = 1 + (1 - backLobe) * std::min(std::cos(angle), 0.0);
    const double right = sinc(u - 1);
    const double left = sinc(u + 1);
    const double sum = reflector * (sinc(u) + taper / 2 * (right + left));
    return {sum, reflector * swing / 2 * (right - left), controlLevel * (1 - notchDepth * sum)};
}

double angleOfRatio(const Interrogator& interrogator, double ratio) {
    // The root of ratio = swing u / (1 - (1 - taper) u^2) that lies between the sum's nulls.
    const double u =
        2 * ratio / (swing + std::sqrt(swing * swing + 4 * (1 - taper) * ratio * ratio));
    return std::asin(u / wavelengthsOf(interrogator));
}

} // namespace cw::transponder
