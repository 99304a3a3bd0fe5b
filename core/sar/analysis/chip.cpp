#include "core/sar/analysis/chip.hpp"

namespace cw::sar {
namespace {

/// A windowed sinc that errs by 0.3 % where the band fills 0.87 of the sampling rate.
constexpr int taps = 24;
constexpr double windowShape = 5;
constexpr int phases = 128;
constexpr double fullestBand = 0.95;
constexpr double mostReach = 256;

struct Span {
    std::size_t first = 0;
    std::size_t stride = 1;
    Axis values;
};

Span spanOf(const Axis& axis, double center, double reach, double band) {
    const auto last = static_cast<double>(axis.count - 1);
    const double stride =
        std::floor(std::clamp(0.5 / (band * axis.step), 1.0, std::max(1.0, last / taps)));
    const double step = stride * axis.step;
    const double middle = std::clamp(std::round((center - axis.start) / axis.step), 0.0, last);
    const double wanted = std::min(std::ceil(reach / step) + 0.5 * taps, mostReach);
    const double before = std::min(wanted, std::floor(middle / stride));
    const double after = std::min(wanted, std::floor((last - middle) / stride));
    const auto first = static_cast<std::size_t>(middle - before * stride);
    return {first,
            static_cast<std::size_t>(stride),
            {axis.at(first), step, static_cast<std::size_t>(before + after + 1)}};
}

std::vector<Complex> carrierAlong(const Axis& axis, double cyclesPerMetre) {
    std::vector<Complex> carrier;
    carrier.reserve(axis.count);
    for (std::size_t i = 0; i < axis.count; ++i) {
        carrier.emplace_back(
            std::polar(1.0, -twoPi * cyclesPerMetre * axis.step * static_cast<double>(i)));
    }
    return carrier;
}

/// The weights of the samples of an axis that lie around a position.
struct Weights {
    Weights(const Axis& axis, double position) {
        static const std::vector<float> kernel = [] {
            std::vector<float> table(taps / 2 * phases + 2);
            for (int i = 0; i < taps / 2 * phases; ++i) {
                const double x = static_cast<double>(i) / phases;
                const double window =
                    std::exp(windowShape * (std::sqrt(1 - std::pow(2 * x / taps, 2)) - 1));
                table[i] = static_cast<float>(sinc(x) * window);
            }
            return table;
        }();
        const double index = (position - axis.start) / axis.step;
        const double lowest = std::floor(index) + 1 - 0.5 * taps;
        const auto size = static_cast<double>(axis.count);
        first = static_cast<std::size_t>(std::clamp(lowest, 0.0, size));
        count = static_cast<std::size_t>(std::clamp(lowest + taps, 0.0, size)) - first;
        for (std::size_t i = 0; i < count; ++i) {
            const double place = std::abs(static_cast<double>(first + i) - index) * phases;
            const auto below = static_cast<std::size_t>(place);
            values[i] = kernel[below] + (kernel[below + 1] - kernel[below]) *
                                            static_cast<float>(place - static_cast<double>(below));
        }
    }

    std::size_t first = 0;
    std::size_t count = 0;
    std::array<float, taps> values{};
};

} // namespace

Chip::Chip(const Raster& image, Vec3 center, Vec3 reach, const IdealResponse::Band& band) {
    const Span x = spanOf(image.info().x.values, center.x, reach.x, band.extent.x);
    const Span y = spanOf(image.info().y.values, center.y, reach.y, band.extent.y);
    x_ = x.values;
    y_ = y.values;
    const auto holds = [](const Axis& axis, double extent) {
        return axis.count == 1 || extent * axis.step <= fullestBand;
    };
    sampledWell_ = holds(x_, band.extent.x) && holds(y_, band.extent.y);

    const std::vector<Complex> alongX = carrierAlong(x_, band.center.x);
    const std::vector<Complex> alongY = carrierAlong(y_, band.center.y);
    const std::size_t width = (x_.count - 1) * x.stride + 1;
    // Each read from a device has a cost of its own.
    const std::size_t rowsAtOnce = y.stride == 1 ? y_.count : 1;
    std::vector<Complex> rows(width * rowsAtOnce);
    values_.reserve(x_.count * y_.count);
    for (std::size_t j = 0; j < y_.count; ++j) {
        if (j % rowsAtOnce == 0) {
            image.read({x.first, y.first + j * y.stride, width, rowsAtOnce}, rows);
        }
        for (std::size_t i = 0; i < x_.count; ++i) {
            values_.push_back(rows[j % rowsAtOnce * width + i * x.stride] * alongX[i] * alongY[j]);
        }
    }
}

bool Chip::contains(Vec3 place) const {
    return std::abs(place.x - x_.clamp(place.x)) < 1e-3 * x_.step &&
           std::abs(place.y - y_.clamp(place.y)) < 1e-3 * y_.step;
}

Complex Chip::at(Vec3 place) const {
    const Weights x(x_, place.x);
    const Weights y(y_, place.y);
    Complex sum;
    for (std::size_t j = 0; j < y.count; ++j) {
        const Complex* row = values_.data() + (y.first + j) * x_.count + x.first;
        Complex inRow;
        for (std::size_t i = 0; i < x.count; ++i) {
            inRow += x.values[i] * row[i];
        }
        sum += y.values[j] * inRow;
    }
    return sum;
}

Vec3 Chip::climb(Vec3 place) const {
    double best = powerAt(place);
    for (double share = 0.5; share > 1.0 / 1024;) {
        const Vec3 from = place;
        for (const Vec3 move : {Vec3{x_.step, 0, 0}, Vec3{-x_.step, 0, 0}, Vec3{0, y_.step, 0},
                                Vec3{0, -y_.step, 0}}) {
            const Vec3 next = from + share * move;
            if (const double power = contains(next) ? powerAt(next) : 0; power > best) {
                best = power;
                place = next;
            }
        }
        share /= place == from ? 2 : 1;
    }
    return place;
}

} // namespace cw::sar
