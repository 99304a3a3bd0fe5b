#include "core/sar/model/landscape.hpp"

#include "core/base/random.hpp"
#include "core/sar/model/canvas.hpp"

namespace cw::sar {
namespace {

using namespace scenery;

constexpr Spot middle(side / 2.0, side / 2.0);

/// Draws in turn. Each draw has a statement or a place in braces to itself, since the order of a
/// function's arguments differs between compilers.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : random_(seed, "landscape") {}

    double between(double low, double high) {
        return std::lerp(low, high, random_.uniform(next_++));
    }
    int upTo(int most) { return static_cast<int>(between(0, most + 1)); }
    bool chance(double probability) { return between(0, 1) < probability; }
    Spot spot(double margin) {
        return {between(margin, side - margin), between(margin, side - margin)};
    }
    Spot within(double radius) {
        const double distance = radius * std::sqrt(between(0, 1));
        return std::polar(distance, between(0, twoPi));
    }

private:
    Random random_;
    std::uint64_t next_ = 0;
};

/// A line that wanders across the picture.
struct Meander {
    Spot origin;
    Spot turn;
    double swing;
    double period;
    double phase;

    static Meander from(Dice& dice, Spot origin, double swing) {
        return {origin, std::polar(1.0, dice.between(0, twoPi)), swing * dice.between(0.4, 1),
                dice.between(40, 90), dice.between(0, twoPi)};
    }

    [[nodiscard]] double offset(double along) const {
        return swing * (std::sin(along / period + phase) + 0.25 * std::sin(2.7 * along / period));
    }
    /// Positive on one side.
    [[nodiscard]] double distance(Spot p) const {
        p = (p - origin) * std::conj(turn);
        return p.imag() - offset(p.real());
    }
    [[nodiscard]] Spot at(double along, double aside = 0) const {
        return origin + turn * Spot(along, offset(along) + aside);
    }
};

class Landscape {
public:
    explicit Landscape(std::uint64_t seed) : dice_(seed), crops_(seed, "crops") {}

    Picture paint() && {
        paintFields();
        for (int woods = dice_.upTo(4); woods > 0; --woods) {
            paintWood();
        }
        for (int lakes = dice_.upTo(2); lakes > 0; --lakes) {
            paintLake();
        }
        if (dice_.chance(0.6)) {
            paintRiver();
        }
        if (dice_.chance(0.3)) {
            paintAirstrip();
        }
        for (int villages = 1 + dice_.upTo(2); villages > 0; --villages) {
            paintVillage();
        }
        if (dice_.chance(0.5)) {
            paintSea();
        }
        return std::move(canvas_.picture);
    }

private:
    [[nodiscard]] bool isDry(Spot p) const {
        const auto index = [](double value) {
            return static_cast<std::size_t>(std::clamp(value, 0.0, side - 1.0));
        };
        return canvas_.picture.brightness[index(p.imag()) * side + index(p.real())] > tarmac;
    }

    void paintFields() {
        const Spot turn = std::polar(1.0, dice_.between(0, pi));
        const double depth = dice_.between(30, 80);
        // Rows and columns of fields count from well outside the picture.
        const Spot corner(2 * side, 2 * side);
        constexpr std::size_t most = 128;
        std::vector<double> draws(most * most);
        for (std::size_t i = 0; i < draws.size(); ++i) {
            draws[i] = crops_.uniform(i);
        }
        canvas_.paint({}, side, [&](Spot p) {
            p = (p - middle) * turn + corner;
            const auto row = static_cast<std::size_t>(p.imag() / depth);
            const double length = depth * (1 + 1.2 * draws[row * most]);
            const auto column = static_cast<std::size_t>(p.real() / length);
            const double crop = draws[row * most + column];
            const bool onEdge = p.imag() - depth * static_cast<double>(row) < 1.5 ||
                                p.real() - length * static_cast<double>(column) < 1.5;
            return onEdge && crop > 0.3 ? roof : static_cast<float>(0.13 + 0.45 * crop);
        });
    }

    void paintWood() {
        const Spot center = dice_.spot(0);
        const Spot reach{dice_.between(25, 80), dice_.between(25, 80)};
        for (auto trees = static_cast<int>(reach.real() * reach.imag() / 14); trees > 0; --trees) {
            const Spot at = dice_.within(1);
            canvas_.tower(center + Spot(at.real() * reach.real(), at.imag() * reach.imag()),
                          dice_.between(2.5, 5), foliage, roof);
        }
    }

    void paintLake() {
        const Spot center = dice_.spot(0);
        const double radius = dice_.between(14, 50);
        const Spot phases{dice_.between(0, twoPi), dice_.between(0, twoPi)};
        canvas_.paint(center, 1.5 * radius, [=](Spot p) {
            const double shore = 1 + 0.28 * std::sin(2 * std::arg(p) + phases.real()) +
                                 0.14 * std::sin(3 * std::arg(p) + phases.imag());
            return std::abs(p) < radius * shore ? water : -1;
        });
    }

    void paintRibbon(const Meander& line, double radius, float value) {
        for (int along = -side; along < side; ++along) {
            canvas_.disc(line.at(along), radius, value);
        }
    }

    void paintRiver() {
        const Meander river = Meander::from(dice_, dice_.spot(100), 40);
        const double radius = dice_.between(3, 10);
        paintRibbon(river, radius + 2, foliage);
        paintRibbon(river, radius, water);
    }

    void paintAirstrip() {
        const Plot field{dice_.spot(120), dice_.between(0, 360)};
        const double length = dice_.between(200, 320);
        canvas_.box(field, length + 24, 76, grass);
        canvas_.box(field.at(0, -18), length, 13, shadow);
        canvas_.box(field.at(0, 0), 7, 30, shadow);
        canvas_.box(field.at(0, 18), 130, 30, tarmac);
        for (int i = dice_.upTo(3); i >= 0; --i) {
            canvas_.aircraft(field.at(30 * i - 45, 18));
        }
        canvas_.building(field.at(82, 20), 22, 16);
    }

    void paintVillage() {
        const Meander road = Meander::from(dice_, dice_.spot(70), 12);
        const Plot center{road.at(0), std::arg(road.turn) / degree};
        const double radius = dice_.between(25, 85);
        paintRibbon(road, dice_.between(2, 3.5), tarmac);
        constexpr double lot = 16;
        for (int row = -5; row < 5; ++row) {
            for (int column = -7; column < 7; ++column) {
                const Spot at(lot * (column + 0.5), lot * (row + 0.5));
                const Plot plot{road.at(at.real(), 1.15 * at.imag()), center.degrees};
                if (std::hypot(at.real() / 1.4, at.imag()) < radius * dice_.between(0.5, 1.1) &&
                    isDry(plot.origin)) {
                    const double length = dice_.between(5, 12);
                    canvas_.box(plot, lot, lot, grass);
                    canvas_.building(plot, length, dice_.between(5, 10));
                }
            }
        }
        for (int masts = dice_.upTo(3); masts > 0; --masts) {
            if (const Spot at = center.origin + dice_.within(2 * radius); isDry(at)) {
                canvas_.disc(at, 1.8, metal);
            }
        }
    }

    void paintSea() {
        Meander coast = Meander::from(dice_, middle, 35);
        coast.origin += coast.turn * Spot(0, dice_.between(20, 170));
        const auto swell = static_cast<float>(dice_.between(0.01, 0.06));
        canvas_.paint({}, side, [&](Spot p) {
            const double out = coast.distance(p);
            if (out < 0) {
                return out > -3 ? foliage : -1;
            }
            return water + swell * static_cast<float>(1 + std::sin(out / 2.5));
        });
        for (int berth = -2; berth <= 2; ++berth) {
            if (dice_.chance(0.5)) {
                const Plot plot{coast.at(90 * berth, dice_.between(55, 130)),
                                dice_.between(0, 360)};
                canvas_.ship(plot, dice_.between(25, 70));
            }
        }
    }

    Dice dice_;
    Random crops_;
    Canvas canvas_;
};

} // namespace

Picture landscape(std::uint64_t seed) {
    return Landscape(seed).paint();
}

} // namespace cw::sar
