#include "core/sar/model/harbour.hpp"

#include "core/sar/model/canvas.hpp"

namespace cw::sar {
namespace {

using namespace scenery;

/// A fixed number in [0, 1) for each place, with no visible order.
double scatter(double a, double b) {
    const double value = 9973 * std::sin(41.3 * a + 289.1 * b + 1);
    return value - std::floor(value);
}

constexpr Plot town{{222, 330}, -14};

double shoreline(double y) {
    return 92 + 0.22 * y + 26 * std::sin(y / 58 + 2.4) + 6 * std::sin(y / 19);
}

double riverbed(double x) {
    return 205 - 0.06 * x + 17 * std::sin(x / 41) + 5 * std::sin(x / 17);
}

float farmland(Spot p) {
    p *= std::conj(town.heading());
    const double row = std::floor(p.imag() / 46);
    const double along = p.real() / (48 + 40 * scatter(row, 0));
    const double column = std::floor(along);
    if (p.imag() - 46 * row < 2 || along - column < 0.03) {
        return roof;
    }
    return 0.13F + 0.5F * static_cast<float>(scatter(row, column));
}

void paintGround(Canvas& canvas) {
    canvas.paint({}, side, [](Spot p) {
        const double inland = p.real() - shoreline(p.imag());
        if (inland < 0) {
            const double swell = std::sin(p.real() / 2.5 + 2 * std::sin(p.imag() / 30));
            return water + static_cast<float>(0.14 * std::exp(inland / 22) * (1 + swell));
        }
        const double fromRiver = std::abs(p.imag() - riverbed(p.real()));
        const double halfWidth = 4 + 12 * std::exp(-inland / 50);
        if (fromRiver < halfWidth) {
            return water;
        }
        return std::min(inland, fromRiver - halfWidth) < 3 ? foliage : farmland(p);
    });
}

void paintAirfield(Canvas& canvas) {
    const Plot field{{338, 84}, -14};
    canvas.box(field, 330, 84, grass);
    canvas.box(field.at(0, -20), 300, 14, shadow);
    canvas.box(field.at(0, 4), 260, 6, shadow);
    canvas.box(field.at(10, 22), 150, 32, tarmac);
    for (const double along : {-127.0, 0.0, 127.0}) {
        canvas.box(field.at(along, -8), 6, 24, shadow);
    }
    for (int i = 0; i < 4; ++i) {
        canvas.aircraft(field.at(36 * i - 44, 22));
    }
    canvas.building(field.at(-90, 26), 24, 16);
    canvas.building(field.at(110, 26), 24, 16);
}

void paintTown(Canvas& canvas) {
    constexpr double block = 36;
    canvas.box(town.at(54, -110), 7, 130, tarmac);
    canvas.box(town.at(51, -108), 2, 34, wall);
    canvas.box(town.at(150, 18), 340, 7, tarmac);
    for (int row = -2; row < 4; ++row) {
        for (int column = 0; column < 5 - std::abs(row - 1); ++column) {
            const Plot plot = town.at(block * column, block * row);
            canvas.box(plot, block + 6, block + 6, tarmac);
            canvas.box(plot, block - 7, block - 7, grass);
            if (scatter(row, column) < 0.3) {
                canvas.building(plot, 20, 22);
                continue;
            }
            for (const Spot lot : {Spot(-7, -7), Spot(7, -7), Spot(-7, 7), Spot(7, 7)}) {
                const double size = scatter(row + lot.real(), column + lot.imag());
                canvas.building(plot.at(lot.real(), lot.imag()), 5 + 4 * size, 11 - 5 * size);
            }
        }
    }
}

void paintPort(Canvas& canvas) {
    canvas.box(town.at(-85, 45), 110, 190, water);
    canvas.box(town.at(-36, 45), 30, 190, grass);
    canvas.box(town.at(-51, 45), 2, 190, wall);
    for (int i = 0; i < 3; ++i) {
        const Plot pier = town.at(-88, 54 * i - 14);
        canvas.box(pier, 76, 10, roof);
        canvas.ship({pier.at(-4, 15).origin, town.degrees + 180}, 66 - 9 * i);
        canvas.building(town.at(-36, 54 * i + 12), 12, 34);
        for (int crane = -1; crane < 2; ++crane) {
            canvas.disc(pier.at(24 * crane, 0).origin, 2.2, metal);
        }
    }
    canvas.paint({150, 385}, 115, [](Spot p) {
        const bool onBreakwater =
            std::abs(std::abs(p) - 108) < 2 && p.real() < 30 && p.imag() > -18;
        return onBreakwater ? foliage : -1;
    });
    canvas.ship({{48, 232}, 72}, 74);
    canvas.ship({{38, 92}, -58}, 40);
    for (int i = 0; i < 6; ++i) {
        const auto [row, column] = std::div(i, 3);
        canvas.tower(town.at(26 * column + 66, 26 * row + 150).origin, 8, wall, grass);
    }
}

void paintWood(Canvas& canvas) {
    for (int tree = 0; tree < 260; ++tree) {
        const Spot offset = std::polar(std::sqrt(scatter(tree, 1)), twoPi * scatter(tree, 2));
        canvas.tower(Spot(455 + 62 * offset.real(), 440 + 75 * offset.imag()),
                     3 + 2 * scatter(tree, 3), foliage, roof);
    }
}

} // namespace

Picture harbour() {
    Canvas canvas;
    paintGround(canvas);
    paintWood(canvas);
    paintAirfield(canvas);
    paintPort(canvas);
    paintTown(canvas);
    return std::move(canvas.picture);
}

} // namespace cw::sar
