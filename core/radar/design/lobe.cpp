#include "core/radar/design/lobe.hpp"

#include "core/signal/chirp_z.hpp"
#include "core/signal/fft.hpp"

#include <algorithm>

namespace cw::radar {
namespace {

constexpr int fitSteps = 64;

std::vector<Complex> transformed(std::span<const Complex> band, int period) {
    const int size = period * Lobe::density;
    const int count = static_cast<int>(band.size());
    AlignedVector<Complex> padded(size);
    for (int k = 0; k < count; ++k) {
        padded[wrap(k - count / 2, size)] = band[k];
    }
    AlignedVector<Complex> sums(size);
    Fft(size, FftSign::inverse)(padded, sums);
    std::vector<Complex> values(size);
    std::ranges::rotate_copy(sums, sums.begin() + size / 2, values.begin());
    // An even band has its middle between two of its values.
    for (int i = 0; count % 2 == 0 && i < size; ++i) {
        values[i] *= phasor(0.5 * (i - 0.5 * size) / size);
    }
    return values;
}

float modulus(Complex value) {
    return static_cast<float>(std::sqrt(powerOf(value)));
}

} // namespace

Lobe::Lobe(std::span<const Complex> band, int period) : values_(transformed(band, period)) {
    const auto top = std::ranges::max_element(values_, {}, powerOf);
    const double nearest = static_cast<double>(top - values_.begin()) / density - extent();
    const double step = 1.0 / density;
    peakPlace_ = nearest + step * turningPoint(modulus(at(nearest - step)), modulus(*top),
                                               modulus(at(nearest + step)));
    const float peak = modulus(at(peakPlace_));
    for (Complex& value : values_) {
        value /= peak;
    }

    const std::vector<float> side = moduli();
    std::size_t i = 1;
    while (i + 1 < side.size() && side[i] > 0.5F) {
        ++i;
    }
    const double overshoot = side[i] > 0.5F ? 0 : (0.5 - side[i]) / (side[i - 1] - side[i]);
    halfWidth_ = step * (static_cast<double>(i) - overshoot);
    while (i + 1 < side.size() && side[i + 1] < side[i]) {
        ++i;
    }
    firstNull_ = step * static_cast<double>(i);

    for (int k = 0; k <= fitSteps; ++k) {
        const double offset = static_cast<double>(k) / fitSteps - 0.5;
        vertices_.push_back(
            vertex(modulus(at(-1 - offset)), modulus(at(-offset)), modulus(at(1 - offset))));
    }
}

Lobe Lobe::ofWindow(std::span<const float> window, int period) {
    return {std::vector<Complex>(window.begin(), window.end()), period};
}

Complex Lobe::at(double cells) const {
    const double place = (cells + extent()) * density;
    if (place < 0 || place >= static_cast<double>(values_.size())) {
        return {};
    }
    const auto i = static_cast<std::size_t>(place);
    if (i == 0 || i + 2 >= values_.size()) {
        return values_[i];
    }
    // Lagrange's cubic.
    const auto x = static_cast<float>(place - static_cast<double>(i));
    return (values_[i + 2] * (x + 1) - values_[i - 1] * (x - 2)) * (x * (x - 1) / 6) +
           (values_[i] * (x - 1) - values_[i + 1] * x) * ((x + 1) * (x - 2) / 2);
}

std::vector<float> Lobe::moduli() const {
    const std::ptrdiff_t size = std::ssize(values_);
    const std::ptrdiff_t peak = std::lround((peakPlace_ + extent()) * density);
    std::vector<float> side(size / 2 + 1);
    for (std::ptrdiff_t i = 0; i < size; ++i) {
        const std::ptrdiff_t distance = std::abs(i - peak);
        float& level = side[std::min(distance, size - distance)];
        level = std::max(level, modulus(values_[i]));
    }
    return side;
}

double Lobe::vertex(double before, double middle, double after) const {
    // The fourth root of a tapered lobe is close to a parabola, however much motion widens it. A
    // bare lobe has its nulls at the neighbours, where a root would magnify the noise.
    const auto flattened = [&](double x) {
        return halfWidth_ > 0.75 ? std::sqrt(std::sqrt(x)) : x;
    };
    return turningPoint(flattened(before), flattened(middle), flattened(after));
}

/// How far a peak lies towards its only neighbour, which has this share of its own cell's
/// amplitude.
double Lobe::offsetAtEnd(double share) const {
    const auto shareAt = [&](double offset) {
        return modulus(at(1 - offset)) / modulus(at(-offset));
    };
    constexpr double step = 1.0 / fitSteps;
    double offset = 0.5;
    while (offset > -0.5 && shareAt(offset - step / 2) > share &&
           shareAt(offset - step) < shareAt(offset)) {
        offset -= step;
    }
    return offset;
}

Lobe::Fit Lobe::fit(double before, double middle, double after) const {
    double offset = 0;
    if (before >= 0 && after >= 0) {
        const double measured = std::clamp(vertex(before, middle, after), -0.5, 0.5);
        int k = 1;
        while (k < fitSteps && vertices_[k] < measured) {
            ++k;
        }
        const double rise = vertices_[k] - vertices_[k - 1];
        const double part = rise > 0 ? (measured - vertices_[k - 1]) / rise : 0.5;
        offset = (k - 1 + std::clamp(part, 0.0, 1.0)) / fitSteps - 0.5;
    } else if (after >= 0) {
        offset = offsetAtEnd(after / middle);
    } else if (before >= 0) {
        offset = -offsetAtEnd(before / middle);
    }
    // Of a lobe that motion has widened, the cell misses less.
    double missed = -std::log(std::max(modulus(at(-offset)), 0.5F));
    const double expected =
        modulus(at(-1 - offset)) * modulus(at(1 - offset)) / powerOf(at(-offset));
    if (before > 0 && after > 0 && halfWidth_ > 0.75 && expected < 1) {
        const double narrowness = std::log(before * after / (middle * middle)) / std::log(expected);
        missed *= std::clamp(narrowness, 0.0, 1.0);
    }
    return {offset, middle * std::exp(missed)};
}

Envelope::Envelope(const Lobe& lobe) : mainLobe_(lobe.firstNull()) {
    include(lobe);
}

void Envelope::include(const Lobe& lobe) {
    const std::vector<float> side = lobe.moduli();
    levels_.resize(std::max(levels_.size(), side.size()));
    float highest = 0;
    for (std::size_t i = side.size(); i-- > 0;) {
        highest = std::max(highest, side[i]);
        levels_[i] = std::max(levels_[i], highest);
    }
}

void Envelope::raise(double level, double cells) {
    const auto count = std::min(static_cast<std::size_t>(cells * Lobe::density), levels_.size());
    for (float& value : std::span(levels_).first(count)) {
        value += static_cast<float>(level);
    }
}

double Envelope::reach(double level) const {
    const auto end = std::ranges::partition_point(levels_, [&](float x) { return x >= level; });
    return static_cast<double>(end - levels_.begin()) / Lobe::density;
}

} // namespace cw::radar
