#pragma once

#include "core/base/numbers.hpp"
#include "core/io/picture.hpp"

#include <algorithm>

/// What the invented scenes are drawn with. They are lit from the left.
namespace cw::sar::scenery {

inline constexpr int side = 512;

// Amplitudes, in about the ratios that an X-band radar sees.
inline constexpr float shadow = 0.02F;
inline constexpr float water = 0.05F;
inline constexpr float tarmac = 0.07F;
inline constexpr float grass = 0.36F;
inline constexpr float roof = 0.75F;
inline constexpr float foliage = 1.1F;
inline constexpr float wall = 2.6F;
inline constexpr float metal = 4;

/// In pixels from the top left.
using Spot = std::complex<double>;

/// Coordinates turned about an origin, for things that stand in rows.
struct Plot {
    Spot origin;
    double degrees;

    [[nodiscard]] Spot heading() const { return std::polar(1.0, degrees * degree); }
    [[nodiscard]] Plot at(double along, double across) const {
        return {origin + Spot(along, across) * heading(), degrees};
    }
};

class Canvas {
public:
    /// `shade` gives the brightness at an offset from `center`, or a negative value for no paint.
    template <class Shade>
    void paint(Spot center, double reach, Shade shade) {
        const auto limit = [](double value) {
            return std::clamp(static_cast<int>(value), 0, side);
        };
        for (int y = limit(center.imag() - reach); y < limit(center.imag() + reach + 1); ++y) {
            for (int x = limit(center.real() - reach); x < limit(center.real() + reach + 1); ++x) {
                const float value = shade(Spot(x + 0.5, y + 0.5) - center);
                if (value >= 0) {
                    picture.brightness[y * picture.width + x] = value;
                }
            }
        }
    }

    void disc(Spot center, double radius, float value) {
        paint(center, radius, [=](Spot p) { return std::norm(p) < radius * radius ? value : -1; });
    }

    void box(const Plot& plot, double length, double width, float value) {
        const Spot turn = std::conj(plot.heading());
        paint(plot.origin, std::hypot(length, width) / 2, [=](Spot p) {
            p *= turn;
            return std::abs(p.real()) < length / 2 && std::abs(p.imag()) < width / 2 ? value : -1;
        });
    }

    /// The wall that faces the radar is bright, and a shadow lies behind.
    void building(const Plot& plot, double length, double width) {
        box({plot.origin + 4.0, plot.degrees}, length, width, shadow);
        box({plot.origin - 2.0, plot.degrees}, length, width, wall);
        box(plot, length, width, roof);
    }

    void tower(Spot center, double radius, float front, float top) {
        disc(center + radius, radius, shadow);
        disc(center - 2.0, radius, front);
        disc(center, radius, top);
    }

    void ship(const Plot& plot, double length) {
        const double beam = length / 5.5;
        box(plot, 0.8 * length, beam, wall);
        for (int step = 1; step < 4; ++step) {
            box(plot.at((0.37 + 0.045 * step) * length, 0), 0.05 * length, beam * (1 - step / 4.0),
                wall);
        }
        for (int hatch = -1; hatch < 3; ++hatch) {
            box(plot.at(0.14 * hatch * length, 0), 0.09 * length, 0.5 * beam, grass);
        }
        box(plot.at(-0.3 * length, 0), 0.1 * length, beam, metal);
    }

    /// Across the plot's heading.
    void aircraft(const Plot& plot) {
        box(plot, 3, 21, wall);
        box(plot.at(0, -2), 21, 3, wall);
        box(plot.at(0, 9), 9, 2, wall);
    }

    Picture picture{side, side, std::vector<float>(std::size_t{side} * side)};
};

} // namespace cw::sar::scenery
