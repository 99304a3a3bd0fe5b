#include "core/burst/model/profile.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>
#include <array>

namespace cw::burst {
namespace {

constexpr double widthsToSigma = 0.42466090014400953;
/// Further out, a Gaussian and an exponential are below 5e-5 of their peaks.
constexpr double gaussianReach = 4.5;
constexpr double tailReach = 10;
/// Further out, a Gaussian's integral is 0 or 1 in double.
constexpr double gaussianEnd = 8.5;

double density(double x) {
    return std::exp(-x * x / 2) / std::sqrt(twoPi);
}

double distribution(double x) {
    return std::erfc(-x / std::numbers::sqrt2) / 2;
}

constexpr double tableStep = 1.0 / 64;
/// [point]{density, first integral, second integral}
using NormalTable =
    std::array<std::array<double, 3>, static_cast<std::size_t>(2 * gaussianEnd / tableStep) + 1>;

NormalTable tabulate() {
    NormalTable table;
    for (std::size_t i = 0; i < table.size(); ++i) {
        const double x = static_cast<double>(i) * tableStep - gaussianEnd;
        table[i] = {density(x), distribution(x), x * distribution(x) + density(x)};
    }
    return table;
}

/// The standard normal density's first and second integrals, to 1e-15, from Taylor series about
/// the table's points. That is several times faster than erfc and exp.
CW_INLINE std::array<double, 2> normalIntegrals(double x) {
    static const NormalTable table = tabulate();
    if (std::abs(x) >= gaussianEnd) {
        return {x > 0 ? 1.0 : 0.0, std::max(x, 0.0)};
    }
    const auto i = static_cast<int>((x + gaussianEnd + tableStep / 2) / tableStep);
    const double at = i * tableStep - gaussianEnd;
    const double h = x - at;
    const auto [height, first, second] = table[i];
    // The density's derivatives are Hermite polynomials times itself.
    const double square = at * at;
    const double d1 = -at * h;
    const double d2 = (square - 1) * h * h;
    const double d3 = (square - 3) * d1 * h * h;
    const double d4 = (square * (square - 6) + 3) * (h * h) * (h * h);
    return {first + height * h * (1 + d1 / 2 + d2 * (1.0 / 6) + d3 * (1.0 / 24) + d4 * (1.0 / 120)),
            second + h * (first + height * h *
                                      (0.5 + d1 * (1.0 / 6) + d2 * (1.0 / 24) + d3 * (1.0 / 120)))};
}

/// The share of a standard normal pulse that a tail of rate `a` still holds back at x.
double heldBack(double x, double a) {
    const double z = a - x;
    if (z > 25) {
        // Mills's ratio, where the exponential would overflow.
        const double u = 1 / (z * z);
        return density(x) / z * (1 - u * (1 - 3 * u * (1 - 5 * u)));
    }
    return std::exp(a * (a / 2 - x)) * (z < 6 ? normalIntegrals(-z)[0] : distribution(-z));
}

/// The best boxcar's first bin and its end. A sum of profiles has one peak, so the best boxcar of
/// each width holds the best of the width before.
std::array<std::size_t, 2> growBoxcar(const std::vector<double>& bins, double& snr) {
    auto first = static_cast<std::size_t>(std::ranges::max_element(bins) - bins.begin());
    std::size_t end = first;
    std::array best{first, first + 1};
    double sum = 0;
    snr = 0;
    while (end - first < bins.size()) {
        const bool goesOn = end < bins.size() && (first == 0 || bins[end] >= bins[first - 1]);
        sum += goesOn ? bins[end++] : bins[--first];
        if (const double now = sum / std::sqrt(static_cast<double>(end - first)); now > snr) {
            snr = now;
            best = {first, end};
        }
    }
    return best;
}

} // namespace

Profile::Profile(PulseShape shape, double width, double scattering, double smear)
    : shape_(shape), width_(width), scattering_(scattering), smear_(smear) {
    // A difference over so short a smear would lose more digits than it gains.
    const double sharpest = shape == PulseShape::gaussian ? std::max(1.0, width) : 1;
    if (smear_ < 1e-3 * sharpest) {
        smear_ = 0;
    }
    if (scattering_ < 1e-6) {
        scattering_ = 0;
    }
}

double Profile::lead() const {
    return (shape_ == PulseShape::gaussian ? gaussianReach * widthsToSigma : 0.5) * width_ +
           smear_ / 2;
}

double Profile::end() const {
    return lead() + tailReach * scattering_;
}

double Profile::extent() const {
    return std::sqrt(1 + width_ * width_ + scattering_ * scattering_ + smear_ * smear_);
}

// A shape g scattered over the time T is the h with h + T h' = g. So each integral of h is that of
// g, less T times the integral before.
CW_INLINE Profile::Integrals Profile::integrals(double t) const {
    double first = 0;
    double second = 0;
    if (shape_ == PulseShape::boxcar) {
        const double inside = std::clamp(t + width_ / 2, 0.0, width_);
        const double after = std::max(t - width_ / 2, 0.0);
        first = inside / width_;
        second = inside * first / 2 + after;
        if (scattering_ > 0) {
            first += scattering_ / width_ * std::exp(-after / scattering_) *
                     std::expm1(-inside / scattering_);
        }
    } else {
        const double sigma = width_ * widthsToSigma;
        const double x = t / sigma;
        const auto normal = normalIntegrals(x);
        first = normal[0];
        second = normal[1] * sigma;
        if (scattering_ > 0 && x > -gaussianEnd) {
            first -= heldBack(x, sigma / scattering_);
        }
    }
    return {first, second - scattering_ * first};
}

double Profile::arrived(double t) const {
    if (smear_ == 0) {
        return integrals(t).first;
    }
    return (integrals(t + smear_ / 2).second - integrals(t - smear_ / 2).second) / smear_;
}

SweptPulse::SweptPulse(const Pulse& pulse, const Band& band)
    : pulse_(pulse), band_(&band), middle_(middleOf(band)) {
    for (const int channel : {0, band.channels() - 1}) {
        lead_ = std::max(lead_, profile(channel).lead());
        end_ = std::max(end_, profile(channel).end());
    }
}

double SweptPulse::fluence(int channel) const {
    const double frequency = band_->frequencies[channel];
    double envelope = 1;
    if (pulse_.subbandWidth > 0) {
        const double center = pulse_.subbandCenter > 0 ? pulse_.subbandCenter : middle_;
        const double x = (frequency - center) /
                         (std::max(pulse_.subbandWidth, band_->channelWidth) * widthsToSigma);
        if (std::abs(x) > 6) {
            return 0;
        }
        envelope = std::exp(-x * x / 2);
    }
    return pulse_.spectralIndex == 0
               ? envelope
               : envelope * std::pow(frequency / middle_, pulse_.spectralIndex);
}

Profile SweptPulse::profile(int channel) const {
    double scattering = pulse_.scattering / band_->sampleTime;
    if (scattering > 0) {
        const double at = pulse_.scatteringFrequency > 0 ? pulse_.scatteringFrequency : middle_;
        scattering *= std::pow(band_->frequencies[channel] / at, pulse_.scatteringIndex);
    }
    return {pulse_.shape, pulse_.width / band_->sampleTime, scattering,
            pulse_.smeared ? band_->smear(pulse_.dm, channel) : 0};
}

double SweptPulse::typicalExtent() const {
    double total = 0;
    double weighted = 0;
    for (int channel = 0; channel < band_->channels(); ++channel) {
        const double share = fluence(channel);
        total += share;
        weighted += share / std::sqrt(profile(channel).extent());
    }
    return total > 0 ? std::pow(total / weighted, 2) : 1;
}

double SweptPulse::peak() const {
    // Of a unit fluence and extent, a boxcar gets 0.64 if it is exponential, and more otherwise.
    constexpr double leastSnr = 0.64;
    double highest = 0;
    double sum = 0;
    for (int channel = 0; channel < band_->channels(); ++channel) {
        const double share = fluence(channel);
        const double extent = profile(channel).extent();
        highest = std::max(highest, share / extent);
        sum += leastSnr * share / std::sqrt(extent);
    }
    return sum > 0 ? highest * pulse_.snr * std::sqrt(band_->channels()) / sum : 0;
}

SweptPulse::Boxcar SweptPulse::bestBoxcar(double sample, const std::vector<float>& noise) const {
    // Wide pulses are summed in bins of several samples, too fine to change the S/N by 0.3 %.
    const double extent = typicalExtent();
    const double step = std::max(1.0, std::floor(extent / 200));
    const double reach = std::ceil(8 * extent / step);
    const double phase = sample - std::floor(sample);
    std::vector<double> bins(static_cast<std::size_t>(2 * reach + 1));
    int live = 0;
    for (int channel = 0; channel < band_->channels(); ++channel) {
        if (!noise.empty() && noise[channel] == 0) {
            continue;
        }
        ++live;
        const double share = fluence(channel);
        const Profile shape = profile(channel);
        // Where bin 0 begins, for this channel's profile.
        const double origin =
            std::round(delay(channel)) - delay(channel) - phase - 0.5 - reach * step;
        const auto binOf = [&](double t) {
            return static_cast<int>(std::clamp((t - origin) / step, 0.0, 2 * reach));
        };
        const int first = binOf(-shape.lead());
        const int last = binOf(shape.end());
        double before = shape.arrived(origin + first * step);
        for (int bin = first; bin <= last && share > 0; ++bin) {
            const double after = shape.arrived(origin + (bin + 1) * step);
            bins[bin] += share * (after - before);
            before = after;
        }
    }
    double snr = 0;
    const auto [first, end] = growBoxcar(bins, snr);
    return {live > 0 ? snr / std::sqrt(step * live) : 0,
            (static_cast<double>(first + end) / 2 - reach) * step - 0.5 - phase,
            static_cast<double>(end - first) * step};
}

} // namespace cw::burst
